package catalog

import (
	"context"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/fulltext"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// index is an index of any kind, the primary key included.
type index struct {
	table  engine.Name
	layout *rowstore.Layout
	stored *rowstore.Index
}

var (
	_ sql.OrderedIndex = (*index)(nil)
	_ fulltext.Index   = (*index)(nil)
)

func (x *index) ID() string                            { return x.stored.Name }
func (x *index) Database() string                      { return x.table.Database }
func (x *index) Table() string                         { return x.table.Table }
func (x *index) Comment() string                       { return string(x.stored.Definition.Comment) }
func (x *index) IsUnique() bool                        { return x.stored.IsUnique() }
func (x *index) IsSpatial() bool                       { return x.stored.Kind == codec.Spatial }
func (x *index) IsFullText() bool                      { return x.stored.Kind == codec.FullText }
func (x *index) IsVector() bool                        { return false }
func (x *index) IsGenerated() bool                     { return false }
func (x *index) CanSupportOrderBy(sql.Expression) bool { return false }
func (x *index) Reversible(*sql.Context) bool          { return x.stored.IsOrdered() }

// CanSupport keeps the library's own lookups off a full-text index; see search.go.
func (x *index) CanSupport(*sql.Context, ...sql.Range) bool { return !x.IsFullText() }

func (x *index) IndexType() string {
	if x.IsFullText() || x.IsSpatial() {
		return strings.ToUpper(string(x.stored.Kind))
	}
	return "BTREE"
}

func (x *index) Order(*sql.Context) sql.IndexOrder {
	if x.stored.IsOrdered() {
		return sql.IndexOrderAsc
	}
	return sql.IndexOrderNone
}

func (x *index) Expressions() []string {
	expressions := make([]string, len(x.stored.Parts))
	for i, part := range x.stored.Parts {
		expressions[i] = x.table.Table + "." + part.Name
	}
	return expressions
}

func (x *index) ColumnExpressionTypes(*sql.Context) []sql.ColumnExpressionType {
	parts := make([]sql.ColumnExpressionType, len(x.stored.Parts))
	for i, part := range x.stored.Parts {
		parts[i] = sql.ColumnExpressionType{Expression: x.table.Table + "." + part.Name, Type: keyType(part.Codec.Type())}
	}
	return parts
}

// keyType is the type to which the library converts what it looks up.
func keyType(column sql.Type) sql.Type {
	if text, ok := column.(sql.StringType); ok {
		return anyLength{text}
	}
	return column
}

// anyLength takes a string that is too long for its column. Such a key is merely
// absent, and must not fail the statement.
type anyLength struct{ sql.StringType }

func (t anyLength) Convert(ctx context.Context, v any) (any, sql.ConvertInRange, error) {
	return t.Promote().Convert(ctx, v)
}

func (x *index) PrefixLengths() []uint16 {
	if !x.stored.HasPrefix() {
		return nil
	}
	lengths := make([]uint16, len(x.stored.Parts))
	for i, part := range x.stored.Parts {
		lengths[i] = uint16(part.Prefix)
	}
	return lengths
}

func (x *index) CoversColumns(names []string) bool {
	positions := make([]int, len(names))
	for i, name := range names {
		if positions[i] = x.layout.Definition.ColumnNamed(name); positions[i] < 0 {
			return false
		}
	}
	return x.stored.Covers(positions)
}

// FullTextTableNames answers a binder that wants five tables for each full-text
// index. It only needs them to exist, since Prepare replaces what would read them.
func (x *index) FullTextTableNames(*sql.Context) (fulltext.IndexTableNames, error) {
	name := x.table.Table
	return fulltext.IndexTableNames{Config: name, Position: name, DocCount: name, GlobalCount: name, RowCount: name}, nil
}

func (x *index) FullTextKeyColumns(*sql.Context) (fulltext.KeyColumns, error) {
	return fulltext.KeyColumns{Type: fulltext.KeyType_None}, nil
}
