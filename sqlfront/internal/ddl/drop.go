package ddl

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func (r *run) dropTables(s *ast.DDL) error {
	var (
		tables  []rowstore.Table
		missing []string
	)
	for _, given := range s.FromTables {
		name, err := r.target(given, sql.PrivilegeType_Drop)
		if s.Temporary && sqlerr.Is(err, sqlerr.TableDenied) {
			err = nil // It cannot reach a table that is not the session's own.
		}
		if err != nil {
			return err
		}
		if includes(tables, name) {
			return sqlerr.New(tableNamedTwice, "Not unique table/alias: '%s'", name.Table)
		}
		table, found := rowstore.Table{}, false
		if !s.Temporary || r.Txn.HasTemporary(name) {
			if table, found, err = r.find(name); err != nil {
				return err
			}
		}
		switch {
		case found:
			tables = append(tables, table)
		case s.IfExists:
			r.note(errUnknownTables(name.String()))
		default:
			missing = append(missing, name.String())
		}
	}
	if len(missing) > 0 {
		return errUnknownTables(missing...)
	}
	return r.dropAll(tables)
}

func errUnknownTables(names ...string) error {
	return sqlerr.New(sqlerr.UnknownTable, "Unknown table '%s'", strings.Join(names, ","))
}

func sameTable(a, b engine.Name) bool { return a.Folded() == b.Folded() }

func includes(tables []rowstore.Table, name engine.Name) bool {
	return slices.ContainsFunc(tables, func(t rowstore.Table) bool { return sameTable(t.Name(), name) })
}

// dropAll drops tables that may refer to each other, but to which no other refers.
func (r *run) dropAll(tables []rowstore.Table) error {
	for _, table := range tables {
		if _, err := r.Txn.LockDefinition(r.ctx, table); err != nil {
			return err
		}
	}
	for _, table := range tables {
		child, err := r.childOutside(table, tables)
		if err != nil {
			return err
		}
		if child != nil {
			return sqlerr.New(dropsParent, "Cannot drop table '%s' referenced by a foreign key constraint '%s' on table '%s'.",
				table.Name().Table, child.Key.Name, child.Child.Table)
		}
	}
	for _, table := range tables {
		if err := r.Txn.Drop(r.ctx, table); err != nil {
			return err
		}
	}
	return nil
}

// childOutside returns an enforced foreign key to a locked table from beyond some tables, or nil.
func (r *run) childOutside(parent rowstore.Table, tables []rowstore.Table) (*objects.Reference, error) {
	if parent.Temporary() || !r.checksForeignKeys() {
		return nil, nil
	}
	links, err := r.links()
	if err != nil {
		return nil, err
	}
	for _, reference := range links.Children(parent.Name()) {
		if !includes(tables, reference.Child) {
			return &reference, nil
		}
	}
	return nil, nil
}

func (r *run) truncate(given ast.TableName) error {
	name, err := r.target(given, sql.PrivilegeType_Drop)
	if err != nil {
		return err
	}
	table, err := r.lock(name)
	if sqlerr.Is(err, notBaseTable) {
		return sqlerr.New(sqlerr.NoSuchTable, "Table '%s' doesn't exist", name)
	}
	if err != nil {
		return err
	}
	child, err := r.childOutside(table, []rowstore.Table{table})
	if err != nil {
		return err
	}
	if child != nil {
		return sqlerr.New(truncatesParent, "Cannot truncate a table referenced in a foreign key constraint (`%s`.`%s`, CONSTRAINT `%s`)",
			child.Child.Database, child.Child.Table, child.Key.Name)
	}
	return r.Txn.Truncate(r.ctx, table)
}
