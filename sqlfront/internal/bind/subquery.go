package bind

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var comparisons = map[string]expr.Op{
	ast.EqualStr: expr.OpEqual, ast.NotEqualStr: expr.OpNotEqual, ast.NullSafeEqualStr: expr.OpNullSafeEqual,
	ast.LessThanStr: expr.OpLess, ast.LessEqualStr: expr.OpLessOrEqual,
	ast.GreaterThanStr: expr.OpGreater, ast.GreaterEqualStr: expr.OpGreaterOrEqual,
}

// addSubquery returns the expression of a subquery. Like gives its type.
func (b *binder) addSubquery(s *logical.Subquery, like *expr.Expr, left ...*expr.Expr) *expr.Expr {
	summary := b.Summarize(s.Query)
	s.Outer = summary.Outer
	volatility := expr.PerRow
	if summary.Volatile {
		volatility = expr.Volatile
	}
	b.Subqueries = append(b.Subqueries, s)
	e := b.x.Subquery(len(b.Subqueries)-1, like.Type, like.Nullable, volatility, left...)
	if s.Kind == logical.Scalar {
		e.Strength = like.Strength
	}
	return e
}

// onlyRow returns the expression of a query that gives at most one row, whose value is output.
func (b *binder) onlyRow(q *query, output *expr.Expr) *expr.Expr {
	if _, always := q.Root.(logical.One); always {
		return output
	}
	s := &logical.Subquery{Kind: logical.Scalar, Block: q.number, Query: logical.Query{Root: q.Root, Outputs: []*expr.Expr{output}}}
	return b.addSubquery(s, nullable(output))
}

func (b *binder) scalarSubquery(tree *ast.Subquery) (*expr.Expr, error) {
	q, err := b.query(tree.Select)
	if err != nil {
		return nil, err
	}
	if len(q.Outputs) != 1 {
		return nil, scalar.ErrOperandColumns(1)
	}
	return b.onlyRow(q, q.Outputs[0]), nil
}

func (b *binder) exists(tree *ast.Subquery) (*expr.Expr, error) {
	q, err := b.query(tree.Select)
	if err != nil {
		return nil, err
	}
	s := &logical.Subquery{Kind: logical.Exists, Block: q.number, Query: logical.Query{Root: q.Root}}
	return b.addSubquery(s, &expr.Expr{Type: value.BoolType}), nil
}

// withRow binds one side of a comparison that may have several columns, and then an expression of them.
func (b *binder) withRow(tree ast.Expr, build func([]*expr.Expr) (*expr.Expr, error)) (*expr.Expr, error) {
	trees := []ast.Expr{tree}
	switch n := unparenthesized(tree).(type) {
	case *ast.Subquery:
		return b.withSubqueryRow(n, build)
	case ast.ValTuple:
		if trees = n; len(n) == 1 {
			return b.withRow(n[0], build)
		}
	}
	columns, err := b.expressions(trees)
	if err != nil {
		return nil, err
	}
	return b.x.Holding(columns, build)
}

func (b *binder) withSubqueryRow(tree *ast.Subquery, build func([]*expr.Expr) (*expr.Expr, error)) (*expr.Expr, error) {
	q, err := b.query(tree.Select)
	if err != nil {
		return nil, err
	}
	if len(q.Outputs) == 1 {
		return b.x.Holding([]*expr.Expr{b.onlyRow(q, q.Outputs[0])}, build)
	}
	if _, always := q.Root.(logical.One); always {
		return b.x.Holding(q.Outputs, build)
	}
	// A subquery for each column might find another row for each.
	return b.x.Holding([]*expr.Expr{b.onlyRow(q, b.x.Pack(q.Outputs))}, func(held []*expr.Expr) (*expr.Expr, error) {
		return build(b.x.Unpack(held[0], q.Outputs))
	})
}

func asSubquery(tree ast.Expr) *ast.Subquery {
	if list, ok := tree.(ast.ValTuple); ok && len(list) == 1 { // IN ((SELECT ...)) has only more parentheses.
		tree = list[0]
	}
	subquery, _ := unparenthesized(tree).(*ast.Subquery)
	return subquery
}

// subqueryComparison binds a comparison that has a subquery for a side. It returns nil for any other.
func (b *binder) subqueryComparison(n *ast.ComparisonExpr) (*expr.Expr, error) {
	op, compares := comparisons[n.Operator]
	right := asSubquery(n.Right)
	switch {
	case n.Operator == ast.InStr && right != nil:
		return b.quantified(n.Left, expr.OpEqual, right, false)
	case n.Operator == ast.NotInStr && right != nil:
		return b.negated(b.quantified(n.Left, expr.OpEqual, right, false))
	case n.Operator == ast.InStr && asSubquery(n.Left) != nil:
		return b.subqueryInList(n)
	case n.Operator == ast.NotInStr && asSubquery(n.Left) != nil:
		return b.negated(b.subqueryInList(n))
	case !compares:
		return nil, nil
	}
	if call, ok := n.Right.(*ast.FuncExpr); ok && len(call.Exprs) == 1 {
		args, _ := expressionsOf(call.Exprs)
		switch name := call.Name.Lowered(); {
		case len(args) != 1 || asSubquery(args[0]) == nil:
		case name == syntax.AnyFunction:
			return b.quantified(n.Left, op, asSubquery(args[0]), false)
		case name == syntax.AllFunction:
			return b.negated(b.quantified(n.Left, op, asSubquery(args[0]), true))
		case name == syntax.MemberFunction:
			return nil, nil
		}
	}
	if right == nil && asSubquery(n.Left) == nil {
		return nil, nil
	}
	return b.withRow(n.Left, func(left []*expr.Expr) (*expr.Expr, error) {
		compared, err := b.compareWith(op, left, n.Right)
		if op != expr.OpNullSafeEqual || len(left) == 1 || right == nil || err != nil {
			return compared, err
		}
		// No row is not a row of NULLs.
		found, err := b.exists(right)
		if err != nil {
			return nil, err
		}
		return b.x.And(found, compared), nil
	})
}

func (b *binder) compareWith(op expr.Op, left []*expr.Expr, tree ast.Expr) (*expr.Expr, error) {
	return b.withRow(tree, func(right []*expr.Expr) (*expr.Expr, error) { return scalar.CompareRows(b.x, op, left, right) })
}

func (b *binder) negated(e *expr.Expr, err error) (*expr.Expr, error) {
	if e == nil || err != nil {
		return nil, err
	}
	return b.x.Not(e), nil
}

// subqueryInList binds (SELECT ...) IN (a list).
func (b *binder) subqueryInList(n *ast.ComparisonExpr) (*expr.Expr, error) {
	list, ok := n.Right.(ast.ValTuple)
	if !ok {
		return nil, nil
	}
	return b.withRow(n.Left, func(left []*expr.Expr) (_ *expr.Expr, err error) {
		tests := make([]*expr.Expr, len(list))
		for i, each := range list {
			if tests[i], err = b.compareWith(expr.OpEqual, left, each); err != nil {
				return nil, err
			}
		}
		return b.x.Or(tests...), nil
	})
}

// quantified binds whether a comparison holds for any row of a subquery, or with fails, whether it fails for any.
func (b *binder) quantified(leftTree ast.Expr, op expr.Op, tree *ast.Subquery, fails bool) (*expr.Expr, error) {
	return b.withRow(leftTree, func(left []*expr.Expr) (*expr.Expr, error) { return b.quantifiedOver(left, op, tree, fails) })
}

func (b *binder) quantifiedOver(left []*expr.Expr, op expr.Op, tree *ast.Subquery, fails bool) (*expr.Expr, error) {
	q, err := b.query(tree.Select)
	if err != nil {
		return nil, err
	}
	s := &logical.Subquery{Kind: logical.Any, Block: q.number, Query: q.Query, In: op == expr.OpEqual && !fails}
	if len(left) > 1 && !s.In {
		return nil, scalar.ErrOperandColumns(1)
	}
	if len(left) != len(q.Outputs) {
		return nil, scalar.ErrOperandColumns(len(left))
	}
	// A constant stays in the test, since it can decide how the two sides compare.
	compared := slices.Clone(left)
	for i, e := range left {
		held := b.columnLike("", e)
		s.Left = append(s.Left, held.Column)
		if e.Volatility > expr.PerExecution {
			compared[i] = held
		}
	}
	if s.Test, err = scalar.CompareRows(b.x, op, compared, q.Outputs); err != nil {
		return nil, err
	}
	if fails {
		s.Test = b.x.Not(s.Test)
	}
	return b.addSubquery(s, &expr.Expr{Type: value.BoolType, Nullable: s.Test.Nullable}, left...), nil
}
