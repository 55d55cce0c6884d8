package accounts

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// grantDatabase is where SQL can read the grant tables.
const grantDatabase = "mysql"

// Options are the settings of one node. They are not stored.
type Options struct {
	// RootPassword replaces root's stored password on this node, until ALTER USER
	// stores another, and lets root in from any host.
	RootPassword string
	// FileDirectory is the only place where SQL may read and write files. Empty
	// turns file access off.
	FileDirectory string
}

// Check refuses the options that Open would.
func (o Options) Check() error {
	if len(o.RootPassword) > maxPasswordLength {
		return fmt.Errorf("the root password may have at most %d bytes", maxPasswordLength)
	}
	_, err := openDirectory(o.FileDirectory)
	return err
}

// Accounts holds the accounts of one node. It is safe for concurrent use.
type Accounts struct {
	node   *engine.Node
	tables *mysql_db.MySQLDb
	files  directory
	root   rootOverride

	// stamp is 1 + the stamp of the catalog that tables reflects.
	stamp   atomic.Uint64
	current atomic.Pointer[generation]

	mu      sync.Mutex
	entries []engine.Entry      // what tables was built from
	proofs  map[string][32]byte // by stored hash: the double SHA-256 of a password that matched it
}

// generation is the accounts that are in force. It is never changed in place.
type generation struct {
	records map[name]record
	rights  map[name]*Rights
}

func newGeneration(records map[name]record) *generation {
	g := &generation{records: records, rights: make(map[name]*Rights, len(records))}
	for who := range records {
		g.rights[who] = rightsOf(records, who)
	}
	return g
}

// Open loads a node's accounts.
func Open(node *engine.Node, o Options) (*Accounts, error) {
	files, err := openDirectory(o.FileDirectory)
	if err != nil {
		return nil, err
	}
	a := &Accounts{node: node, tables: mysql_db.CreateEmptyMySQLDb(), files: files}
	if a.root, err = newRootOverride(node.Catalog(), o.RootPassword); err != nil {
		return nil, err
	}
	if err := a.Refresh(); err != nil {
		return nil, err
	}
	return a, nil
}

// Refresh brings the grant tables up to the node's catalog. It takes no lock
// unless the catalog has changed.
func (a *Accounts) Refresh() error {
	if a.stamp.Load() == a.node.Catalog().Stamp()+1 {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	catalog := a.node.Catalog()
	entries := catalog.Entries("", entryKind)
	if a.stamp.Load() == 0 || !slices.EqualFunc(entries, a.entries, sameEntry) {
		records, err := decodeRecords(entries)
		if err != nil {
			return fmt.Errorf("loading accounts: %w", err)
		}
		a.root.apply(records)
		fillTables(a.tables, records)
		a.current.Store(newGeneration(records))
		a.entries, a.proofs = entries, make(map[string][32]byte)
	}
	a.stamp.Store(catalog.Stamp() + 1)
	return nil
}

// GrantTables returns the database mysql, which is a copy of the accounts for SQL to read.
func (a *Accounts) GrantTables() sql.Database { return a.tables }

func sameEntry(a, b engine.Entry) bool { return bytes.Equal(a.Value, b.Value) }

// name identifies an account. Host may be a pattern.
type name struct {
	User string `json:"user"`
	Host string `json:"host"`
}

func sessionName(ctx *sql.Context) name {
	client := ctx.Client()
	return name{client.User, client.Address}
}

func (n name) String() string {
	return mysql_db.User{User: n.User, Host: n.Host}.UserHostToString("'")
}

func (n name) quoted() string { return syntax.QuoteName(n.User) + "@" + syntax.QuoteName(n.Host) }

func (n name) key() mysql_db.UserPrimaryKey {
	return mysql_db.UserPrimaryKey{User: n.User, Host: n.Host}
}
