package dictionary

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// kind is a set of sorts of relation.
type kind uint8

const (
	baseTable kind = 1 << iota
	view
	systemView
	allKinds = baseTable | view | systemView

	// namesOnly spares the work of finding a view's columns.
	namesOnly kind = 1 << 7
)

// relation is a table, a view or a system view.
type relation struct {
	*codec.Table // of a view, only the columns
	name         engine.Name
	kind         kind
	stored       *engine.Table // of a base table
	temporary    bool
	view         *codec.View
}

func (r *relation) object() accounts.Object {
	return accounts.Object{Database: r.name.Database, Table: r.name.Table}
}

// nextAutoIncrement reports false for a table that has no such column.
func (r *relation) nextAutoIncrement() (uint64, bool) {
	i := slices.IndexFunc(r.Columns, func(c codec.Column) bool { return c.AutoIncrement })
	if i < 0 || r.kind != baseTable {
		return 0, false
	}
	last := r.stored.AutoIncrement().Last()
	if t := typeOf(&r.Columns[i]); t.IsInteger() {
		if _, high := t.Range(); last == high.Magnitude {
			return last, true
		}
	}
	return max(last+1, last), true
}

// perRelation defines a table that has some rows for each relation of some kinds.
func perRelation(kinds kind, described columns, rowsOf func(*Source, *relation) ([]row, error)) *table {
	return perDatabase(described, func(s *Source, database string, f filter) (rows []row, _ error) {
		for _, name := range s.relationNames(database, kinds, f) {
			r, err := s.relation(engine.Name{Database: database, Table: name}, kinds, f.temporary)
			if err != nil {
				return nil, err
			}
			if r == nil {
				continue
			}
			its, err := rowsOf(s, r)
			if err != nil {
				return nil, err
			}
			rows = append(rows, its...)
		}
		return rows, nil
	})
}

// perDatabase defines a table whose rows each belong to a database.
func perDatabase(described columns, rowsOf func(s *Source, database string, f filter) ([]row, error)) *table {
	return &table{described, func(s *Source, f filter) (rows []row, _ error) {
		for _, database := range s.databases(f) {
			its, err := rowsOf(s, database, f)
			if err != nil {
				return nil, err
			}
			rows = append(rows, its...)
		}
		return rows, nil
	}}
}

// databases returns those that the filter admits and the account sees, as they are spelled.
func (s *Source) databases(f filter) (names []string) {
	if f.database != nil {
		if name, ok := s.database(*f.database); ok {
			names = []string{name}
		}
	} else {
		names = slices.Collect(maps.Keys(s.dictionary.databases))
		for _, stored := range s.Catalog.Databases() {
			if !s.dictionary.Has(stored.Name) {
				names = append(names, stored.Name)
			}
		}
		slices.Sort(names)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !s.sees(accounts.Object{Database: name}) })
}

// database returns a database's name as it was created.
func (s *Source) database(name string) (string, bool) {
	if s.dictionary.Has(name) {
		return strings.ToLower(name), true
	}
	stored, ok := s.Catalog.Database(name)
	return stored.Name, ok
}

func (s *Source) sees(o accounts.Object) bool { return IsPublic(o.Database) || s.Rights.Sees(o) }

func (s *Source) relationNames(database string, kinds kind, f filter) (names []string) {
	switch {
	case f.table != nil:
		return []string{*f.table}
	case s.dictionary.Has(database):
		return slices.Sorted(maps.Keys(s.dictionary.databases[database]))
	}
	if kinds&baseTable != 0 {
		for _, stored := range s.Catalog.Tables(database) {
			names = append(names, stored.Name().Table)
		}
	}
	if kinds&view != 0 {
		names = append(names, objects.Views.Names(s.Catalog, database)...)
	}
	slices.Sort(names)
	return names
}

// relation returns nil unless a name is that of one of these kinds which the account sees.
func (s *Source) relation(name engine.Name, kinds kind, temporary bool) (*relation, error) {
	if err := s.Ctx.Err(); err != nil {
		return nil, err
	}
	if temporary && s.Txn.HasTemporary(name) {
		table, _, err := s.Txn.Open(name, rowstore.NoLock)
		if err != nil {
			return nil, err
		}
		return &relation{Table: table.Definition, name: table.Name(), kind: baseTable, stored: table.Source(), temporary: true}, nil
	}
	if !s.sees(accounts.Object{Database: name.Database, Table: name.Table}) {
		return nil, nil
	}
	if s.dictionary.Has(name.Database) {
		virtual, ok := s.dictionary.Table(name)
		if !ok || kinds&systemView == 0 {
			return nil, nil
		}
		return &relation{Table: definitionOf(resultColumns(virtual)), name: virtual.Name, kind: systemView}, nil
	}
	if stored, ok := s.Catalog.Table(name); ok && kinds&baseTable != 0 {
		definition, err := codec.Unmarshal[codec.Table](stored.Definition())
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
		return &relation{Table: definition, name: stored.Name(), kind: baseTable, stored: stored}, nil
	}
	found, ok, err := objects.Views.Get(s.Catalog, name.Database, name.Table)
	if !ok || kinds&view == 0 {
		return nil, err
	}
	name.Table = found.Name
	r := &relation{Table: &codec.Table{}, name: name, kind: view, view: found.Definition}
	if kinds&namesOnly == 0 {
		described, err := s.Host.DescribeView(name)
		if err != nil { // One view that has lost its tables must not hide the others.
			refusal := sqlerr.From(err)
			s.Ctx.Warn(refusal.Num, "%s", refusal.Message)
		}
		r.Table = viewDefinition(described)
	}
	return r, nil
}

// viewDefinition gives a view's columns the defaults and comments of those that they show.
func viewDefinition(results []bind.Result) *codec.Table {
	var described []result.Column
	for _, r := range results {
		described = append(described, result.Column{Name: r.Name, Type: r.Type, Nullable: r.Nullable})
	}
	t := definitionOf(described)
	for i, r := range results {
		c, computed := &t.Columns[i], r.Layout == nil
		if !computed {
			origin := &r.Layout.Definition.Columns[r.Position]
			c.Default, c.Comment, computed = origin.Default, origin.Comment, origin.AutoIncrement
		}
		if computed && !r.Nullable && r.Type.IsInteger() {
			c.Default = "0"
		}
	}
	return t
}

// definitionOf returns that of a table that would hold a result.
func definitionOf(described []result.Column) *codec.Table {
	t := &codec.Table{Collation: collation.Name(), Indexes: []codec.Index{{Kind: codec.Primary}}}
	for _, c := range described {
		t.Columns = append(t.Columns, codec.Column{
			Name: c.Name, Slot: t.NewSlot(), Type: codec.TypeFor(c.Type), Nullable: c.Nullable,
		})
	}
	return t
}
