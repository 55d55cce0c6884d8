package dictionary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// wordedQuery returns a view's query as MySQL words it: every column qualified, every result named, and every
// operator in parentheses. The view's own database is named only if qualified is set.
//
// A dump must restore the same view. So the query stays as it was written if it has anything that
// queryWriter does not know, or if a name in the new text would stand for another column.
func (s *Source) wordedQuery(r *relation, written string, qualified bool) string {
	mode := syntax.ParseMode(r.view.SQLMode)
	mode.AnsiQuotes, mode.NoBackslashEscapes = false, false // The text has been respelled for those.
	tree, references, ok := s.resolve(r.name.Database, written, mode)
	if !ok {
		return written
	}
	w := queryWriter{references: references, database: r.name.Database, qualified: qualified}
	worded := w.query(tree, true)
	if w.unknown {
		return written
	}
	again, itsReferences, ok := s.resolve(r.name.Database, worded, syntax.Mode{})
	if !ok || !slices.Equal(inOrder(tree, references), inOrder(again, itsReferences)) {
		return written
	}
	return worded
}

func inOrder(tree ast.SelectStatement, references map[*ast.ColName]bind.Reference) (ordered []bind.Reference) {
	syntax.Visit(tree, func(node any) {
		if name, ok := node.(*ast.ColName); ok {
			ordered = append(ordered, references[name])
		}
	})
	return ordered
}

func (s *Source) resolve(database, query string, mode syntax.Mode) (ast.SelectStatement, map[*ast.ColName]bind.Reference, bool) {
	tree, ok := syntax.ParsePlainQuery(query, mode)
	if !ok || s.Txn.HasTemporaries() { // A temporary table could hide one of the view's.
		return nil, nil, false
	}
	references, err := s.Host.References(database, tree)
	return tree, references, err == nil
}

// queryWriter words a query.
type queryWriter struct {
	references map[*ast.ColName]bind.Reference
	database   string
	qualified  bool
	aliases    []string // of the tables so far
	// unknown is set by a part that it cannot word, and makes the text worthless.
	unknown bool
}

func (w *queryWriter) needs(known bool) { w.unknown = w.unknown || !known }

// query names its results if they are those of a view or a derived table.
func (w *queryWriter) query(tree ast.SelectStatement, named bool) string {
	switch n := tree.(type) {
	case *ast.Select:
		return w.block(n, named)
	case *ast.SetOp:
		w.needs(n.With == nil && isUnlocked(n.Lock) && strings.HasPrefix(n.Type, ast.UnionStr))
		right, isBlock := n.Right.(*ast.Select)
		w.needs(isBlock && isUnordered(right) && isUnordered(n.Left))
		operator := strings.TrimSuffix(n.Type, " distinct")
		return w.query(n.Left, true) + " " + operator + " " + w.query(n.Right, true) + w.ending(n.OrderBy, n.Limit)
	}
	w.needs(false)
	return ""
}

func isUnlocked(clause *ast.Lock) bool { return clause == nil || clause.Type == "" }

func isUnordered(tree ast.SelectStatement) bool {
	switch n := tree.(type) {
	case *ast.Select:
		return len(n.OrderBy) == 0 && n.Limit == nil && n.With == nil
	case *ast.SetOp:
		return len(n.OrderBy) == 0 && n.Limit == nil
	}
	return false
}

func (w *queryWriter) block(n *ast.Select, named bool) string {
	w.needs(n.With == nil && isUnlocked(n.Lock) && len(n.Window) == 0 && !n.QueryOpts.StraightJoinHint)
	from := w.tables(n.From)
	// An unnamed item could not be found by the other clauses.
	named = named || len(n.GroupBy) > 0 || n.Having != nil || len(n.OrderBy) > 0
	text := words{"select"}
	text.addIf(n.QueryOpts.Distinct, "distinct")
	text = append(text, list(n.SelectExprs, func(item ast.SelectExpr) string { return w.item(item, named) }))
	text.addIf(from != "", "from", from)
	if n.Where != nil {
		text = append(text, "where", w.expression(n.Where.Expr))
	}
	text.addIf(len(n.GroupBy) > 0, "group by", list(n.GroupBy, w.term))
	if n.Having != nil {
		text = append(text, "having", w.expression(n.Having.Expr))
	}
	return text.String() + w.ending(n.OrderBy, n.Limit)
}

func list[T any](items []T, word func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = word(item)
	}
	return strings.Join(texts, ",")
}

func (w *queryWriter) item(item ast.SelectExpr, named bool) string {
	n, ok := item.(*ast.AliasedExpr)
	if !ok {
		return ast.String(item)
	}
	if !named && n.As.IsEmpty() {
		return w.expression(n.Expr)
	}
	name := bind.ResultName(n)
	w.needs(name != "" && len(name) <= sql.MaxIdentifierLength && name == strings.TrimSpace(name))
	return w.expression(n.Expr) + " AS " + syntax.QuoteName(name)
}

// term words one of GROUP BY or ORDER BY, where a number without its parentheses or sign would be a position.
func (w *queryWriter) term(e ast.Expr) string {
	text := w.expression(e)
	_, isLiteral := e.(*ast.SQLVal)
	w.needs(isLiteral || strings.Trim(text, "0123456789") != "")
	return text
}

func (w *queryWriter) ending(order ast.OrderBy, limit *ast.Limit) (text string) {
	if len(order) > 0 {
		text = " order by " + list(order, func(o *ast.Order) string {
			if o.Direction == ast.DescScr {
				return w.term(o.Expr) + " desc"
			}
			return w.term(o.Expr)
		})
	}
	switch {
	case limit == nil:
		return text
	case limit.Offset == nil:
		return text + " limit " + w.expression(limit.Rowcount)
	}
	return text + " limit " + w.expression(limit.Offset) + "," + w.expression(limit.Rowcount)
}

// tables words a list of tables as joins.
func (w *queryWriter) tables(from ast.TableExprs) (text string) {
	for i, each := range from {
		if i == 0 {
			text = w.table(each)
		} else {
			text = "(" + text + " join " + w.table(each) + ")"
		}
	}
	return text
}

func (w *queryWriter) table(tree ast.TableExpr) string {
	switch n := tree.(type) {
	case *ast.AliasedTableExpr:
		return w.source(n)
	case *ast.ParenTableExpr:
		return w.tables(n.Exprs)
	case *ast.JoinTableExpr:
		w.needs(len(n.Condition.Using) == 0 && (n.Join == ast.JoinStr || n.Join == ast.LeftJoinStr || n.Join == ast.RightJoinStr))
		text := w.table(n.LeftExpr) + " " + n.Join + " " + w.table(n.RightExpr)
		if n.Condition.On != nil {
			text += " on(" + w.expression(n.Condition.On) + ")"
		}
		return "(" + text + ")"
	}
	w.needs(false)
	return ""
}

func (w *queryWriter) source(n *ast.AliasedTableExpr) (text string) {
	w.needs(n.Hints == nil && n.AsOf == nil && len(n.Partitions) == 0 && !n.Lateral)
	switch from := n.Expr.(type) {
	case ast.TableName:
		if from.DbQualifier.IsEmpty() && strings.EqualFold(from.Name.String(), "dual") {
			return ""
		}
		text = w.inDatabase(cmp.Or(from.DbQualifier.String(), w.database)) + syntax.QuoteName(from.Name.String())
	case *ast.Subquery:
		w.needs(len(from.Columns) == 0)
		text = "(" + w.query(from.Select, true) + ")"
	default:
		w.needs(false)
	}
	if n.As.IsEmpty() {
		return text
	}
	w.aliases = append(w.aliases, n.As.String())
	return text + " " + syntax.QuoteName(n.As.String())
}

// inDatabase returns the qualifier of a table, with its dot.
func (w *queryWriter) inDatabase(name string) string {
	if name == "" || !w.qualified && objects.SameName(name, w.database) {
		return ""
	}
	return syntax.QuoteName(name) + "."
}
