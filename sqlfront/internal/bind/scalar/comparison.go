package scalar

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

var comparisons = map[string]expr.Op{
	ast.EqualStr: expr.OpEqual, ast.NotEqualStr: expr.OpNotEqual, ast.NullSafeEqualStr: expr.OpNullSafeEqual,
	ast.LessThanStr: expr.OpLess, ast.LessEqualStr: expr.OpLessOrEqual,
	ast.GreaterThanStr: expr.OpGreater, ast.GreaterEqualStr: expr.OpGreaterOrEqual,
}

// ErrOperandColumns refuses a row, or a subquery, of the wrong width.
func ErrOperandColumns(wanted int) error {
	return sqlerr.New(1241, "Operand should contain %d column(s)", wanted)
}

func (b binder) comparison(n *ast.ComparisonExpr) (e *expr.Expr, err error) {
	operator, negated := strings.CutPrefix(n.Operator, "not ")
	call, isCall := n.Right.(*ast.FuncExpr)
	switch {
	case operator == ast.InStr:
		e, err = b.in(n)
	case operator == ast.LikeStr && n.Escape != nil:
		e, err = b.call("like", n.Left, n.Right, n.Escape)
	case operator == ast.LikeStr:
		e, err = b.call("like", n.Left, n.Right)
	case operator == ast.RegexpStr:
		e, err = b.call("regexp_like", n.Left, n.Right)
	case isCall && call.Name.Lowered() == syntax.MemberFunction:
		array, ok := argumentsOf(call.Exprs)
		if !ok || len(array) != 1 {
			return nil, errSyntax(n)
		}
		return b.call("member_of", n.Left, array[0])
	case isCall && call.Name.Lowered() == syntax.SoundsFunction:
		left := &ast.FuncExpr{Name: ast.NewColIdent("soundex"), Exprs: ast.SelectExprs{&ast.AliasedExpr{Expr: n.Left}}}
		return b.compare(&ast.ComparisonExpr{Operator: ast.EqualStr, Left: left, Right: &ast.FuncExpr{Name: left.Name, Exprs: call.Exprs}})
	default:
		return b.compare(n)
	}
	if err == nil && negated {
		e = b.Not(e)
	}
	return e, err
}

func (b binder) compare(n *ast.ComparisonExpr) (*expr.Expr, error) {
	op, ok := comparisons[n.Operator]
	if !ok {
		return nil, errSyntax(n)
	}
	if err := checkShapes(n.Left, n.Right); err != nil {
		return nil, err
	}
	left, err := b.operands(flattened(nil, n.Left)...)
	if err != nil {
		return nil, err
	}
	right, err := b.operands(flattened(nil, n.Right)...)
	if err != nil {
		return nil, err
	}
	if len(left) == 1 {
		return CompareRows(b.Builder, op, left, right)
	}
	return b.Holding(slices.Concat(left, right), func(held []*expr.Expr) (*expr.Expr, error) {
		return CompareRows(b.Builder, op, held[:len(left)], held[len(left):])
	})
}

// columnsOf returns the columns of a row, or nil for a single value.
func columnsOf(tree ast.Expr) []ast.Expr {
	switch n := tree.(type) {
	case *ast.ParenExpr:
		return columnsOf(n.Expr)
	case ast.ValTuple:
		if len(n) == 1 {
			return columnsOf(n[0])
		}
		return n
	}
	return nil
}

// checkShapes requires two rows to have as many columns, and so too the rows within them.
func checkShapes(left, right ast.Expr) error {
	lefts, rights := columnsOf(left), columnsOf(right)
	if len(lefts) != len(rights) {
		return ErrOperandColumns(max(len(lefts), 1))
	}
	for i := range lefts {
		if err := checkShapes(lefts[i], rights[i]); err != nil {
			return err
		}
	}
	return nil
}

func flattened(values []ast.Expr, tree ast.Expr) []ast.Expr {
	columns := columnsOf(tree)
	if columns == nil {
		return append(values, tree)
	}
	for _, column := range columns {
		values = flattened(values, column)
	}
	return values
}

// CompareRows spells a comparison of rows out in comparisons of their columns.
func CompareRows(b *expr.Builder, op expr.Op, left, right []*expr.Expr) (_ *expr.Expr, err error) {
	if len(left) != len(right) {
		return nil, ErrOperandColumns(len(left))
	}
	if len(left) == 1 {
		return b.Compare(op, left[0], right[0])
	}
	strict := expr.OpGreater
	switch op {
	case expr.OpEqual, expr.OpNullSafeEqual, expr.OpNotEqual:
		terms := make([]*expr.Expr, len(left))
		for i := range terms {
			if terms[i], err = b.Compare(op, left[i], right[i]); err != nil {
				return nil, err
			}
		}
		if op == expr.OpNotEqual {
			return b.Or(terms...), nil
		}
		return b.And(terms...), nil
	case expr.OpLess, expr.OpLessOrEqual:
		strict = expr.OpLess
	}
	decides, err := b.Compare(strict, left[0], right[0])
	if err != nil {
		return nil, err
	}
	same, err := b.Compare(expr.OpEqual, left[0], right[0])
	if err != nil {
		return nil, err
	}
	rest, err := CompareRows(b, op, left[1:], right[1:])
	if err != nil {
		return nil, err
	}
	return b.Or(decides, b.And(same, rest)), nil
}

func (b binder) in(n *ast.ComparisonExpr) (*expr.Expr, error) {
	list, ok := n.Right.(ast.ValTuple)
	if !ok {
		return nil, errSyntax(n)
	}
	subject, err := b.operands(flattened(nil, n.Left)...)
	if err != nil {
		return nil, err
	}
	if len(subject) == 1 {
		return b.among(n, subject, list)
	}
	return b.Holding(subject, func(held []*expr.Expr) (*expr.Expr, error) { return b.among(n, held, list) })
}

func (b binder) among(n *ast.ComparisonExpr, subject []*expr.Expr, list ast.ValTuple) (_ *expr.Expr, err error) {
	items := make([]*expr.Expr, len(list))
	for i, tree := range list {
		if err := checkShapes(n.Left, tree); err != nil {
			return nil, err
		}
		if items[i], err = b.item(subject, tree); err != nil {
			return nil, err
		}
	}
	if len(subject) > 1 {
		return b.Or(items...), nil
	}
	return b.In(subject[0], items...)
}

// item binds one of a list's values, or for a row the test that it equals the subject.
func (b binder) item(subject []*expr.Expr, tree ast.Expr) (*expr.Expr, error) {
	if len(subject) == 1 {
		return b.operand(tree)
	}
	row, err := b.operands(flattened(nil, tree)...)
	if err != nil {
		return nil, err
	}
	return CompareRows(b.Builder, expr.OpEqual, subject, row)
}
