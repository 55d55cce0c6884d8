package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Meaning is what the parts of a query stand for, as its tables are now.
type Meaning struct {
	// Columns has the quoted and qualified columns of each *ast.ColName and *ast.StarExpr.
	Columns map[any][]string
	// Shared has the columns that each natural join compares.
	Shared map[*ast.JoinTableExpr][]string
	// Names has the name of each result that is named by its own text.
	Names map[*ast.AliasedExpr]string
}

// FreezeView returns the query of a CREATE VIEW in a form that keeps its meaning when its tables gain columns. Each
// star becomes its columns, each column names its table, and each natural join lists what it compares. So
//
//	SELECT t.*, c+1 FROM t NATURAL JOIN u
//
// becomes
//
//	SELECT `t`.`a`, `t`.`b`, `u`.`c`+1 AS `c+1` FROM t JOIN u USING (`a`)
//
// If a database is given, tables that name none get that one.
func FreezeView(statement string, mode Mode, database string, resolve func(ast.SelectStatement) (Meaning, error)) (string, error) {
	text, err := queryWithStars(statement, mode)
	if err != nil {
		return "", err
	}
	r, _, err := read(text, mode)
	if err != nil {
		return "", err
	}
	parsed := *r
	if parsed.parse(); parsed.err != nil {
		return "", parsed.err
	}
	tree, ok := parsed.AST.(ast.SelectStatement)
	if !ok {
		return "", syntaxError(text, 0)
	}
	meaning, err := resolve(tree)
	if err != nil {
		return "", err
	}
	tables, err := r.unqualifiedTables(tree, database)
	if err != nil {
		return "", err
	}
	for _, token := range tables {
		r.insertBefore(token, QuoteName(database)+".")
	}
	r.freezeColumns(tree, meaning)
	r.freezeJoins(tree, meaning)
	for _, block := range namingBlocks(tree) {
		for _, each := range block.SelectExprs {
			if item, ok := each.(*ast.AliasedExpr); ok && needsName(tree, block, meaning.Names[item]) {
				r.keepName(parsed.itemTokens(item), meaning.Names[item])
			}
		}
	}
	return r.respelled(), nil
}

// queryWithStars returns the query of a CREATE VIEW, with the star that each TABLE implies.
func queryWithStars(statement string, mode Mode) (string, error) {
	r, _, err := read(statement, mode)
	if err != nil {
		return "", err
	}
	query := r.viewQuery()
	for i := query.first; i < query.end; i++ {
		if r.is(i, "TABLE") && r.text(i-1) != "." {
			r.replace(i, 1, "SELECT * FROM")
		}
	}
	return r.edited(query), nil
}

func (r *reading) freezeColumns(tree ast.SelectStatement, meaning Meaning) {
	unread := map[any]bool{} // EXISTS does not look at its star.
	for _, exists := range nodesOf[*ast.ExistsExpr](tree) {
		if block, ok := exists.Subquery.Select.(*ast.Select); ok && len(block.SelectExprs) == 1 {
			unread[block.SelectExprs[0]] = true
		}
	}
	names := map[string]bool{}
	for _, name := range nodesOf[*ast.ColName](tree) {
		names[name.Name.Lowered()] = true
	}
	found := map[int]any{}
	r.locate(namesAndStars(tree), r.tokensThat(func(i int) bool {
		if r.text(i) == "*" {
			return r.isAny(i+1, ",", "FROM") && r.text(i-1) != "("
		}
		return r.isName(i) && names[strings.ToLower(r.value(i))] && r.text(i-1) != "." && !r.isAny(i+1, ".", "(")
	}), found)
	for last, node := range found {
		if columns := meaning.Columns[node]; columns != nil && !unread[node] {
			first := last
			for r.text(first-1) == "." {
				first -= 2
			}
			r.replace(first, last+1-first, strings.Join(columns, ", "))
		}
	}
}

// afterJoinedTable are the tokens that may follow the right side of a join.
var afterJoinedTable = []string{
	",", ")", "JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "NATURAL", "STRAIGHT_JOIN", "ON", "USING",
	"WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "UNION", "EXCEPT", "INTERSECT", "FOR", "LOCK",
}

func (r *reading) freezeJoins(tree ast.SelectStatement, meaning Meaning) {
	joins := nodesOf[*ast.JoinTableExpr](tree)
	for _, natural := range r.tokensThat(func(i int) bool { return r.is(i, "NATURAL") && r.text(i-1) != "." }) {
		right := span{r.find(span{natural, len(r.tokens)}, "JOIN") + 1, len(r.tokens)}
		last := r.find(right, afterJoinedTable...) - 1
		rewrite := func(r *reading, condition string) {
			r.replace(natural, 1, "")
			r.insertAfter(last, " "+condition)
		}
		marked, _ := r.parseEdited(func(r *reading) { rewrite(r, "USING ("+mark(natural)+")") }) // One that fails has no joins.
		others := nodesOf[*ast.JoinTableExpr](marked)
		i := slices.IndexFunc(others, func(j *ast.JoinTableExpr) bool {
			return len(j.Condition.Using) == 1 && strings.HasPrefix(j.Condition.Using[0].String(), markPrefix)
		})
		if i < 0 || len(others) != len(joins) || ast.String(others[i].LeftExpr) != ast.String(joins[i].LeftExpr) {
			continue
		}
		if shared, known := meaning.Shared[joins[i]]; len(shared) > 0 {
			rewrite(r, "USING ("+QuoteNames(shared, ", ")+")")
		} else if known {
			rewrite(r, "ON TRUE")
		}
	}
}

// namingBlocks returns the blocks whose results are the columns of a query, or of a derived table in it.
func namingBlocks(tree ast.SelectStatement) []*ast.Select {
	blocks := appendBlocks(nil, tree)
	for _, source := range nodesOf[*ast.AliasedTableExpr](tree) {
		if derived, ok := source.Expr.(*ast.Subquery); ok {
			blocks = appendBlocks(blocks, derived.Select)
		}
	}
	return blocks
}

func appendBlocks(blocks []*ast.Select, tree ast.SelectStatement) []*ast.Select {
	switch n := tree.(type) {
	case *ast.ParenSelect:
		return appendBlocks(blocks, n.Select)
	case *ast.SetOp:
		return appendBlocks(appendBlocks(blocks, n.Left), n.Right)
	case *ast.Select:
		if !slices.Contains(blocks, n) {
			return append(blocks, n)
		}
	}
	return blocks
}

// longestColumnName is in characters.
const longestColumnName = 64

// needsName reports whether a result of a block must keep the name that its text gave it. One that is too long for the view's
// column has been replaced there, and MySQL would refuse it as an alias when it restores a dump.
func needsName(tree ast.SelectStatement, block *ast.Select, name string) bool {
	if utf8.RuneCountInString(name) <= longestColumnName || !slices.Contains(appendBlocks(nil, tree), block) {
		return name != ""
	}
	return slices.ContainsFunc(nodesOf[*ast.ColName](tree), func(c *ast.ColName) bool { return c.Name.EqualString(name) })
}

// keepName gives an item an alias if its text has been edited.
func (r *reading) keepName(item span, name string) {
	if item.first >= item.end {
		return
	}
	start, end := int(r.tokens[item.first].start), int(r.tokens[item.end-1].end)
	if slices.ContainsFunc(r.edits, func(e edit) bool { return start <= e.start && e.start < end }) {
		r.insertAfter(item.end-1, " AS "+QuoteName(name))
	}
}
