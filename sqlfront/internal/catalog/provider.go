package catalog

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// Session is what the session of every context must also be.
type Session interface {
	Txn() *rowstore.Txn
}

func txnOf(ctx *sql.Context) *rowstore.Txn { return ctx.Session.(Session).Txn() }

// useTables tells a session that wants to know that its statement has reached a stored table.
func useTables(ctx *sql.Context) error {
	if session, ok := ctx.Session.(interface{ UseTables() error }); ok {
		return session.UseTables()
	}
	return nil
}

// Provider gives the library one node's databases. It is safe for concurrent use.
type Provider struct {
	system   []sql.Database
	links    objects.Cache
	analyzer *analyzer.Analyzer // set by Install
}

var _ sql.DatabaseProvider = (*Provider)(nil)

// NewProvider returns a provider that also has some read-only databases.
func NewProvider(system ...sql.Database) *Provider { return &Provider{system: system} }

// Database implements sql.DatabaseProvider.
func (p *Provider) Database(ctx *sql.Context, name string) (sql.Database, error) {
	for _, system := range p.system {
		if strings.EqualFold(system.Name(), name) {
			return system, nil
		}
	}
	txn := txnOf(ctx)
	stored, ok := txn.Engine().Catalog().Database(name)
	if !ok && readsSnapshot(txn) && txn.Engine().HasSnapshot() {
		stored, ok = txn.Engine().Snapshot().Database(name)
	}
	if !ok {
		return nil, sql.ErrDatabaseNotFound.New(name)
	}
	return &database{provider: p, stored: stored}, nil
}

// HasDatabase implements sql.DatabaseProvider.
func (p *Provider) HasDatabase(ctx *sql.Context, name string) bool {
	_, err := p.Database(ctx, name)
	return err == nil
}

// AllDatabases implements sql.DatabaseProvider.
func (p *Provider) AllDatabases(ctx *sql.Context) []sql.Database {
	all := slices.Clone(p.system)
	for _, stored := range txnOf(ctx).Engine().Catalog().Databases() {
		all = append(all, &database{provider: p, stored: stored})
	}
	slices.SortFunc(all, func(a, b sql.Database) int { return strings.Compare(a.Name(), b.Name()) })
	return all
}

// Links returns the triggers and foreign keys of a catalog.
func (p *Provider) Links(catalog *engine.Catalog) (*objects.Links, error) { return p.links.Of(catalog) }

// readsSnapshot reports whether the open statement neither writes nor locks.
func readsSnapshot(txn *rowstore.Txn) bool {
	s := txn.Statement()
	return s.Kind == rowstore.Query && s.Lock == rowstore.NoLock && txn.ImplicitLock() == rowstore.NoLock
}
