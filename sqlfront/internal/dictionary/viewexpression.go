package dictionary

import (
	"regexp"
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

func (w *queryWriter) expression(tree ast.Expr) string {
	switch n := tree.(type) {
	case *ast.ColName:
		return w.column(n)
	case *ast.SQLVal:
		if n.Type == ast.StrVal {
			return syntax.QuoteText(string(n.Val))
		}
		w.needs(n.Type == ast.IntVal || n.Type == ast.FloatVal)
		return string(n.Val)
	case *ast.NullVal:
		return "NULL"
	case ast.BoolVal:
		return ast.String(n)
	case *ast.ParenExpr:
		return w.expression(n.Expr)
	case ast.ValTuple:
		return "(" + list(n, w.expression) + ")"
	case *ast.AndExpr:
		return "(" + w.chained(n.Left, n) + " and " + w.expression(n.Right) + ")"
	case *ast.OrExpr:
		return "(" + w.chained(n.Left, n) + " or " + w.expression(n.Right) + ")"
	case *ast.NotExpr:
		return "(not(" + w.expression(n.Expr) + "))"
	case *ast.IsExpr:
		return "(" + w.expression(n.Expr) + " " + n.Operator + ")"
	case *ast.ComparisonExpr:
		w.needs(n.Escape == nil)
		return w.infix(n.Left, strings.Replace(n.Operator, "!=", "<>", 1), n.Right)
	case *ast.RangeCond:
		return "(" + w.expression(n.Left) + " " + n.Operator + " " + w.expression(n.From) + " and " + w.expression(n.To) + ")"
	case *ast.BinaryExpr:
		w.needs(n.Operator != ast.JSONExtractOp && n.Operator != ast.JSONUnquoteExtractOp)
		return w.infix(n.Left, n.Operator, n.Right)
	case *ast.UnaryExpr:
		w.needs(n.Operator == ast.UMinusStr)
		return "-(" + w.expression(n.Expr) + ")"
	case *ast.CaseExpr:
		return w.caseExpression(n)
	case *ast.Subquery:
		return "(" + w.query(n.Select, false) + ")"
	case *ast.ExistsExpr:
		return "exists" + w.expression(n.Subquery)
	case *ast.FuncExpr:
		return w.call(n)
	}
	w.needs(false)
	return ""
}

func (w *queryWriter) infix(left ast.Expr, operator string, right ast.Expr) string {
	return "(" + w.expression(left) + " " + operator + " " + w.expression(right) + ")"
}

// chained words the left operand of AND or OR, without its parentheses if it is the same operator.
func (w *queryWriter) chained(left, whole ast.Expr) string {
	text := w.expression(left)
	_, leftAnd := left.(*ast.AndExpr)
	_, leftOr := left.(*ast.OrExpr)
	if _, isAnd := whole.(*ast.AndExpr); isAnd && leftAnd || !isAnd && leftOr {
		return text[1 : len(text)-1]
	}
	return text
}

func (w *queryWriter) column(n *ast.ColName) string {
	to, found := w.references[n]
	if !found {
		to = bind.Reference{Database: n.Qualifier.DbQualifier.String(), Table: n.Qualifier.Name.String(), Column: n.Name.String()}
	}
	name := syntax.QuoteName(to.Column)
	switch {
	case to.Table == "":
		return name
	case slices.Contains(w.aliases, to.Table):
		return syntax.QuoteName(to.Table) + "." + name
	}
	return w.inDatabase(to.Database) + syntax.QuoteName(to.Table) + "." + name
}

func (w *queryWriter) caseExpression(n *ast.CaseExpr) string {
	text := words{"(case"}
	if n.Expr != nil {
		text = append(text, w.expression(n.Expr))
	}
	for _, arm := range n.Whens {
		text = append(text, "when", w.expression(arm.Cond), "then", w.expression(arm.Val))
	}
	if n.Else != nil {
		text = append(text, "else", w.expression(n.Else))
	}
	return text.String() + " end)"
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func (w *queryWriter) call(n *ast.FuncExpr) string {
	name := n.Name.Lowered()
	w.needs(n.Over == nil && n.Qualifier.IsEmpty() && plainName.MatchString(name))
	arguments := list(n.Exprs, func(argument ast.SelectExpr) string {
		if _, isStar := argument.(*ast.StarExpr); isStar && name == "count" {
			return "0"
		}
		return w.item(argument, false)
	})
	if n.Distinct {
		arguments = "distinct " + arguments
	}
	return name + "(" + arguments + ")"
}
