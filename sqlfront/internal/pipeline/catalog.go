package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/dictionary"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

const invalidView sqlerr.Code = 1356

// definitions is the world as the connection's open statement sees it.
type definitions struct{ conn *Conn }

// open finds a table. A statement that writes or locks finds the newest, and any other that of its snapshot.
func (d definitions) open(name engine.Name, lock rowstore.Lock) (rowstore.Table, bool, error) {
	txn := d.conn.session.Txn()
	if lock == rowstore.NoLock {
		lock = txn.ImplicitLock()
	}
	return txn.Open(name, lock)
}

// Source implements bind.Catalog.
func (d definitions) Source(name engine.Name, lock rowstore.Lock) (bind.Source, error) {
	if virtual, system, err := d.conn.virtualTable(name); system {
		return bind.Source{Virtual: virtual}, err
	}
	table, found, err := d.open(name, lock)
	if found || err != nil {
		return bind.Source{Table: &table}, err
	}
	catalog := d.conn.session.Txn().Engine().Catalog()
	if view, found, err := objects.Views.Get(catalog, name.Database, name.Table); found || err != nil {
		return bind.Source{View: view.Definition}, err
	}
	if _, found := catalog.Database(name.Database); !found {
		return bind.Source{}, sqlerr.New(sqlerr.UnknownDatabase, "Unknown database '%s'", name.Database)
	}
	return bind.Source{}, sqlerr.New(sqlerr.NoSuchTable, "Table '%s.%s' doesn't exist", name.Database, name.Table)
}

// Unchanged implements plancache.Catalog.
func (d definitions) Unchanged(dependency bind.Dependency) bool {
	table, found, _ := d.open(dependency.Name, dependency.Lock) // Binding anew meets any error again.
	return found && table.Source() == dependency.Table.Source()
}

// Stamp implements plancache.Catalog.
func (d definitions) Stamp() uint64 {
	txn := d.conn.session.Txn()
	main := txn.Engine()
	if newest := main.Catalog(); !txn.HasTemporaries() && (!main.HasSnapshot() || main.Snapshot() == newest) {
		return newest.Stamp()
	}
	return 0
}

// Use implements plancache.Catalog.
func (d definitions) Use(table *rowstore.Table) bool {
	_, err := d.conn.session.Txn().OpenSource(table.Source())
	return err == nil // Binding anew meets any error again.
}

// Authorize implements bind.Catalog.
func (d definitions) Authorize(p bind.Privilege) error {
	c := d.conn
	if p.Type == sql.PrivilegeType_Select && dictionary.IsPublic(p.On.Database) {
		return nil // Its rows show each account what that may see.
	}
	rights, err := c.db.accounts.Rights(c.ctx)
	if p.AsDefiner {
		rights, err = c.db.accounts.RightsOf(accounts.ParseDefiner(p.Definer))
	}
	if err != nil {
		return err
	}
	object := accounts.Object{Database: p.On.Database, Table: p.On.Table}
	if p.Type == sql.PrivilegeType_Execute {
		object = accounts.Routine(syntax.Function, p.On)
	}
	err = rights.Require(object, p.Type)
	if err != nil && p.View != (engine.Name{}) { // The reader may not be allowed to learn what the view is made of.
		return sqlerr.New(invalidView, "View '%s.%s' references invalid table(s) or column(s) or function(s) "+
			"or definer/invoker of view lack rights to use them", p.View.Database, p.View.Table)
	}
	return err
}

// UserVariable implements bind.Catalog.
func (d definitions) UserVariable(name string) value.Type {
	_, t := d.conn.session.UserVariable(name)
	return t
}

// SystemVariable implements bind.Catalog.
func (d definitions) SystemVariable(name, scope string) (value.Type, error) {
	return variables.TypeOf(name, scope)
}
