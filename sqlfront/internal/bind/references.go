package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Reference is the column of a FROM clause that a name stands for.
type Reference struct {
	Database string // empty for a derived table
	Table    string // or its alias
	Column   string
}

// References binds a query, and returns what its names stand for. Those that are found in a select list are left out.
func References(c Context, tree ast.SelectStatement) (map[*ast.ColName]Reference, error) {
	b := newBinder(c, tree)
	b.references = map[*ast.ColName]Reference{}
	_, err := b.query(tree)
	return b.references, err
}

// Meaning binds a query, and returns what a view of it must keep.
func Meaning(c Context, tree ast.SelectStatement) (syntax.Meaning, error) {
	b := newBinder(c, tree)
	b.meaning = &syntax.Meaning{
		Columns: map[any][]string{}, Shared: map[*ast.JoinTableExpr][]string{}, Names: map[*ast.AliasedExpr]string{},
	}
	_, err := b.query(tree)
	return *b.meaning, err
}

// noteReference records that a name stands for a column of a scope, if References or Meaning asks.
func (b *binder) noteReference(name *ast.ColName, s *scope, c *column) {
	if b.references == nil && b.meaning == nil || c == nil {
		return
	}
	switch table := s.sourceOf(c); {
	case table == nil:
	case b.meaning != nil:
		b.meaning.Columns[name] = []string{s.qualifier(c) + syntax.QuoteName(name.Name.String())}
	default:
		b.references[name] = Reference{table.database, table.alias, c.name}
	}
}

// noteStar records the items that a star has become, if Meaning asks.
func (b *binder) noteStar(star *ast.StarExpr, items []*item) {
	if b.meaning == nil {
		return
	}
	columns := make([]string, len(items))
	for i, each := range items {
		columns[i] = b.scope.qualifier(each.column) + syntax.QuoteName(each.name)
	}
	b.meaning.Columns[star] = columns
}

// sourceOf returns nil for a column that belongs to no one table.
func (s *scope) sourceOf(c *column) *source {
	for _, table := range s.from.sources {
		if table.alias != "" && table.alias == c.origin.Table && table.hasColumn(c) {
			return table
		}
	}
	return nil
}

// qualifier returns what tells a column's table from the scope's others, with its dot.
func (s *scope) qualifier(c *column) string {
	table := s.sourceOf(c)
	if table == nil {
		return ""
	}
	isNamesake := func(other *source) bool { return other != table && strings.EqualFold(other.alias, table.alias) }
	if table.database != "" && slices.ContainsFunc(s.from.sources, isNamesake) {
		return syntax.QuoteName(table.database) + "." + syntax.QuoteName(table.alias) + "."
	}
	return syntax.QuoteName(table.alias) + "."
}

func (s *source) hasColumn(c *column) bool {
	for _, own := range s.columns {
		if own.name == c.name && own.value.Op == c.value.Op && own.value.Column == c.value.Column {
			return true
		}
	}
	return false
}

// ResultName returns the name of the column that an item of a select list gives.
func ResultName(item *ast.AliasedExpr) string { return nameOf(item) }
