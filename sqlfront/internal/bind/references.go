package bind

import ast "github.com/dolthub/vitess/go/vt/sqlparser"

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

// noteReference records that a name stands for a column of a scope, if References asks.
func (b *binder) noteReference(name *ast.ColName, s *scope, c *column) {
	if b.references == nil || c == nil {
		return
	}
	for _, table := range s.from.sources {
		if table.alias != "" && table.alias == c.origin.Table && table.hasColumn(c) {
			b.references[name] = Reference{table.database, table.alias, c.name}
		}
	}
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
