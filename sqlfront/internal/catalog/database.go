package catalog

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/ddl"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// database is a stored database. Its contents are read anew at each call.
type database struct {
	provider *Provider
	stored   engine.Database
}

var (
	_ sql.CollatedDatabase        = (*database)(nil)
	_ sql.ViewDatabase            = (*database)(nil)
	_ sql.TriggerDatabase         = (*database)(nil)
	_ sql.StoredProcedureDatabase = (*database)(nil)
	_ sql.EventDatabase           = (*database)(nil)
)

func (d *database) Name() string { return d.stored.Name }

func (d *database) nameOf(object string) engine.Name {
	return engine.Name{Database: d.stored.Name, Table: object}
}

func newest(ctx *sql.Context) *engine.Catalog { return txnOf(ctx).Engine().Catalog() }

func (d *database) GetTableInsensitive(ctx *sql.Context, name string) (sql.Table, bool, error) {
	txn, lock := txnOf(ctx), rowstore.ForShare
	if readsSnapshot(txn) {
		lock = rowstore.NoLock
	}
	stored, found, err := txn.Open(d.nameOf(name), lock)
	if !found {
		return nil, false, err
	}
	t, err := newTable(d.provider, stored)
	return t, err == nil, err
}

// GetTableInsensitiveAsOf implements sql.VersionedDatabase.
func (d *database) GetTableInsensitiveAsOf(ctx *sql.Context, name string, point any) (sql.Table, bool, error) {
	txn := txnOf(ctx)
	stored, found, err := txn.OpenAt(ctx, d.nameOf(name), rowstore.ParsePoint(ctx, point, txn.Statement().Zone))
	if !found {
		return nil, false, err
	}
	t, err := newTable(d.provider, stored)
	return t, err == nil, err
}

// GetTableNamesAsOf implements sql.VersionedDatabase.
func (d *database) GetTableNamesAsOf(ctx *sql.Context, point any) (names []string, _ error) {
	past := txnOf(ctx).Node().Begin()
	defer past.Rollback()
	past.ReadAt(rowstore.ParsePoint(ctx, point, txnOf(ctx).Statement().Zone))
	for _, t := range past.Catalog().Tables(d.stored.Name) {
		names = append(names, t.Name().Table)
	}
	return names, past.Err()
}

func (d *database) GetTableNames(ctx *sql.Context) ([]string, error) {
	tables := newest(ctx).Tables(d.stored.Name)
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name().Table
	}
	return names, nil
}

// GetCollation has no way to fail. DDL, which acts on the answer, reads it itself.
func (d *database) GetCollation(*sql.Context) sql.CollationID {
	collation, err := ddl.CollationOf(d.stored)
	if err != nil {
		return compat.DefaultCollation
	}
	return collation
}

func (d *database) SetCollation(ctx *sql.Context, collation sql.CollationID) error {
	return ddl.SetCollation(ctx, txnOf(ctx), d.stored.Name, collation)
}

// lockObject keeps other DDL off the name of a view, trigger, procedure or event.
// A view shares its namespace with tables, and so has no prefix.
func (d *database) lockObject(ctx *sql.Context, prefix, name string) error {
	if err := txnOf(ctx).LockName(ctx, d.nameOf(prefix+name)); err != nil {
		return err
	}
	if _, ok := newest(ctx).Database(d.stored.Name); !ok {
		return sql.ErrDatabaseNotFound.New(d.stored.Name)
	}
	return nil
}

// sqlMode returns the session's modes in MySQL's order. The library would sort them.
func sqlMode(ctx *sql.Context) string {
	value, _ := ctx.GetSessionVariable(ctx, "sql_mode") // Every session has it.
	modes, _ := value.(string)
	return modes
}

// convertAll returns f of each element, unless listing them failed.
func convertAll[From, To any](from []From, err error, f func(From) To) ([]To, error) {
	to := make([]To, len(from))
	for i := range from {
		to[i] = f(from[i])
	}
	return to, err
}
