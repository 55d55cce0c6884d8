package catalog

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// table is one mention of a stored table in one statement. The library derives
// copies from it, with fewer columns; they all share its use.
type table struct {
	*description
	provider *Provider
	stored   rowstore.Table
	use      *use

	projections []string   // nil is all columns
	positions   []int      // of the projections
	columns     sql.Schema // what a row holds
}

var (
	_ sql.IndexAddressableTable = (*table)(nil)
	_ sql.IndexedTable          = (*table)(nil)
	_ sql.ProjectedTable        = (*table)(nil)
	_ sql.PrimaryKeyTable       = (*table)(nil)
	_ sql.CheckTable            = (*table)(nil)
	_ sql.CommentedTable        = (*table)(nil)
	_ sql.TemporaryTable        = (*table)(nil)
	_ sql.StatisticsTable       = (*table)(nil)
	_ sql.Databaseable          = (*table)(nil)
)

func newTable(p *Provider, stored rowstore.Table) (*table, error) {
	d, err := describe(stored)
	if err != nil {
		return nil, err
	}
	return &table{description: d, provider: p, stored: stored, use: new(use), columns: copyColumns(d.schema.Schema)}, nil
}

// copyColumns guards a shared schema from the library, which changes columns in place.
func copyColumns(shared sql.Schema) sql.Schema {
	columns, schema := make([]sql.Column, len(shared)), make(sql.Schema, len(shared))
	for i, column := range shared {
		columns[i], schema[i] = *column, &columns[i]
	}
	return schema
}

func (t *table) Name() string                   { return t.name.Table }
func (t *table) String() string                 { return t.name.Table }
func (t *table) Database() string               { return t.name.Database }
func (t *table) Schema(*sql.Context) sql.Schema { return t.columns }
func (t *table) Collation() sql.CollationID     { return t.collation }
func (t *table) Comment() string                { return string(t.stored.Definition.Comment) }
func (t *table) IsTemporary() bool              { return t.stored.Temporary() }
func (t *table) Projections() []string          { return t.projections }

func (t *table) PrimaryKeySchema(*sql.Context) sql.PrimaryKeySchema {
	if t.projections != nil {
		return t.schema
	}
	return sql.PrimaryKeySchema{Schema: t.columns, PkOrdinals: t.schema.PkOrdinals}
}

func (t *table) GetChecks(*sql.Context) ([]sql.CheckDefinition, error) { return t.checks, nil }
func (t *table) GetIndexes(*sql.Context) ([]sql.Index, error)          { return slices.Clone(t.indexes), nil }

func (t *table) IndexedAccess(*sql.Context, sql.IndexLookup) sql.IndexedTable { return t }

// PreciseMatch is false so that the library keeps its filter: it rounds and
// converts the bounds of a lookup, and the filter has the last word.
func (t *table) PreciseMatch() bool { return false }

func (t *table) WithProjections(_ *sql.Context, names []string) (sql.Table, error) {
	narrowed := *t
	narrowed.projections, narrowed.positions = slices.Clone(names), make([]int, len(names))
	narrowed.columns = make(sql.Schema, len(names))
	if names == nil {
		narrowed.projections = []string{}
	}
	for i, name := range names {
		position := t.stored.Definition.ColumnNamed(name)
		if position < 0 {
			return nil, sql.ErrTableColumnNotFound.New(t.Name(), name)
		}
		narrowed.positions[i], narrowed.columns[i] = position, t.schema.Schema[position].Copy()
	}
	return &narrowed, nil
}
