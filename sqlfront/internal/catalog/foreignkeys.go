package catalog

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

var (
	_ sql.ForeignKeyTable  = (*table)(nil)
	_ sql.ForeignKeyEditor = (*editor)(nil)
	_ sql.ReferenceChecker = (*table)(nil)
)

func (t *table) GetDeclaredForeignKeys(*sql.Context) ([]sql.ForeignKeyConstraint, error) {
	return convertAll(objects.References(t.name, t.stored.Definition), nil, constraintOf)
}

func (t *table) GetReferencedForeignKeys(ctx *sql.Context) ([]sql.ForeignKeyConstraint, error) {
	if t.IsTemporary() {
		return nil, nil
	}
	links, err := t.provider.links.Of(newest(ctx))
	if err != nil {
		return nil, err
	}
	return convertAll(links.Children(t.name), nil, constraintOf)
}

// constraintOf always says "resolved", or the library would rewrite the
// definition in the middle of a statement that changes rows.
func constraintOf(r objects.Reference) sql.ForeignKeyConstraint {
	action := func(stored string) sql.ForeignKeyReferentialAction {
		return cmp.Or(sql.ForeignKeyReferentialAction(stored), sql.ForeignKeyReferentialAction_DefaultAction)
	}
	return sql.ForeignKeyConstraint{
		Name: r.Key.Name, Database: r.Child.Database, Table: r.Child.Table, Columns: slices.Clone(r.Columns),
		ParentDatabase: r.Key.ParentDatabase, ParentTable: r.Key.ParentTable, ParentColumns: slices.Clone(r.Key.ParentColumns),
		OnUpdate: action(r.Key.OnUpdate), OnDelete: action(r.Key.OnDelete), IsResolved: true,
	}
}

// errLibraryDDL answers the calls that the library's interface bundles with
// enforcement. No statement reaches them: package ddl makes those changes.
var errLibraryDDL = errors.New("foreign keys are not changed through the SQL library")

func (*table) CreateIndexForForeignKey(*sql.Context, sql.IndexDef) error  { return errLibraryDDL }
func (*table) AddForeignKey(*sql.Context, sql.ForeignKeyConstraint) error { return errLibraryDDL }
func (*table) DropForeignKey(*sql.Context, string, string, string) error  { return errLibraryDDL }
func (*table) UpdateForeignKey(*sql.Context, string, sql.ForeignKeyConstraint) error {
	return errLibraryDDL
}

func (t *table) GetForeignKeyEditor(*sql.Context) sql.ForeignKeyEditor { return &editor{table: t} }

func (e *editor) GetIndexes(ctx *sql.Context) ([]sql.Index, error) { return e.table.GetIndexes(ctx) }
func (e *editor) PreciseMatch() bool                               { return true }

// IndexedAccess looks for the children of a row that is changing. That row is
// locked, so no child can be added meanwhile.
func (e *editor) IndexedAccess(*sql.Context, sql.IndexLookup) sql.IndexedTable {
	children := *e.table
	children.use = &use{lock: rowstore.ForUpdate, view: rowstore.Constraint, changes: true}
	return &children
}

// SetReferenceCheck turns such a lookup into one for a parent, which must only stay.
func (t *table) SetReferenceCheck() error {
	*t.use = use{lock: rowstore.ForShare, view: rowstore.Constraint}
	return nil
}
