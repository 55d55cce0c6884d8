// Package scalar binds the nodes of the parser's tree that need no scope: literals,
// operators, casts and plain function calls. Its caller binds their operands.
package scalar

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Bind builds one node, and calls operand for each of its children, in the order in which they are written.
func Bind(b *expr.Builder, node ast.Expr, operand func(ast.Expr) (*expr.Expr, error)) (*expr.Expr, error) {
	return binder{b, operand}.node(node)
}

type binder struct {
	*expr.Builder
	operand func(ast.Expr) (*expr.Expr, error)
}

func (b binder) operands(trees ...ast.Expr) (bound []*expr.Expr, err error) {
	bound = make([]*expr.Expr, len(trees))
	for i, tree := range trees {
		if bound[i], err = b.operand(tree); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func (b binder) call(name string, trees ...ast.Expr) (*expr.Expr, error) {
	args, err := b.operands(trees...)
	if err != nil {
		return nil, err
	}
	return b.Call(name, args...)
}

// wrap binds an operand and applies a step that cannot fail.
func (b binder) wrap(tree ast.Expr, step func(*expr.Expr) *expr.Expr) (*expr.Expr, error) {
	e, err := b.operand(tree)
	if err != nil {
		return nil, err
	}
	return step(e), nil
}

func (b binder) node(tree ast.Expr) (*expr.Expr, error) {
	switch n := tree.(type) {
	case *ast.SQLVal:
		return b.literal(n)
	case *ast.NullVal:
		return b.Null(), nil
	case ast.BoolVal:
		return b.True(bool(n)), nil
	case *ast.ParenExpr:
		return b.operand(n.Expr)
	case ast.ValTuple:
		if len(n) == 1 {
			return b.operand(n[0])
		}
		return nil, ErrOperandColumns(1)
	case *ast.AndExpr:
		return b.chain(n, b.And)
	case *ast.OrExpr:
		return b.chain(n, b.Or)
	case *ast.XorExpr:
		return b.call("xor", n.Left, n.Right)
	case *ast.NotExpr:
		return b.wrap(n.Expr, b.Not)
	case *ast.IsExpr:
		return b.is(n)
	case *ast.ComparisonExpr:
		return b.comparison(n)
	case *ast.RangeCond:
		return b.between(n)
	case *ast.BinaryExpr:
		return b.binary(n)
	case *ast.UnaryExpr:
		return b.unary(n)
	case *ast.CaseExpr:
		return b.caseExpr(n)
	}
	return b.function(tree)
}

// chain binds a run of AND or of OR. The parser nests it to the left, as deep as it is long.
func (b binder) chain(tree ast.Expr, join func(...*expr.Expr) *expr.Expr) (*expr.Expr, error) {
	var trees []ast.Expr
	_, isAnd := tree.(*ast.AndExpr)
	for {
		if n, ok := tree.(*ast.AndExpr); ok && isAnd {
			tree, trees = n.Left, append(trees, n.Right)
		} else if n, ok := tree.(*ast.OrExpr); ok && !isAnd {
			tree, trees = n.Left, append(trees, n.Right)
		} else {
			break
		}
	}
	trees = append(trees, tree)
	slices.Reverse(trees)
	terms, err := b.operands(trees...)
	if err != nil {
		return nil, err
	}
	return join(terms...), nil
}

func (b binder) is(n *ast.IsExpr) (*expr.Expr, error) {
	switch n.Operator {
	case ast.IsNullStr:
		return b.wrap(n.Expr, b.IsNull)
	case ast.IsNotNullStr:
		return b.wrap(n.Expr, b.IsNotNull)
	}
	return b.call(n.Operator, n.Expr)
}

func (b binder) between(n *ast.RangeCond) (*expr.Expr, error) {
	args, err := b.operands(n.Left, n.From, n.To)
	if err != nil {
		return nil, err
	}
	e, err := b.Between(args[0], args[1], args[2])
	if err == nil && n.Operator == ast.NotBetweenStr {
		e = b.Not(e)
	}
	return e, err
}

func (b binder) binary(n *ast.BinaryExpr) (*expr.Expr, error) {
	operator := strings.ToLower(n.Operator)
	if interval, ok := n.Right.(*ast.IntervalExpr); ok && operator == ast.PlusStr {
		return b.withKeyword("date_add", interval.Unit, n.Left, interval.Expr, nil)
	} else if ok && operator == ast.MinusStr {
		return b.withKeyword("date_sub", interval.Unit, n.Left, interval.Expr, nil)
	}
	if interval, ok := n.Left.(*ast.IntervalExpr); ok && operator == ast.PlusStr {
		return b.withKeyword("date_add", interval.Unit, n.Right, interval.Expr, nil)
	}
	switch operator {
	case ast.JSONExtractOp:
		return b.call("json_extract", n.Left, n.Right)
	case ast.JSONUnquoteExtractOp:
		extracted, err := b.call("json_extract", n.Left, n.Right)
		if err != nil {
			return nil, err
		}
		return b.Call("json_unquote", extracted)
	}
	return b.call(operator, n.Left, n.Right)
}

func (b binder) unary(n *ast.UnaryExpr) (*expr.Expr, error) {
	switch operator := strings.TrimSpace(strings.ToLower(n.Operator)); operator {
	case ast.UMinusStr:
		return b.negation(n.Expr)
	case ast.TildaStr:
		return b.call("~", n.Expr)
	case ast.BangStr:
		return b.wrap(n.Expr, b.Not)
	case ast.UPlusStr:
		return b.operand(n.Expr)
	case "binary":
		return b.wrap(n.Expr, func(e *expr.Expr) *expr.Expr { return b.CastToString(e, value.Binary, -1) })
	default:
		return b.introduced(n.Expr, strings.TrimPrefix(operator, "_"))
	}
}

// negation makes one literal of a minus and a number.
func (b binder) negation(tree ast.Expr) (*expr.Expr, error) {
	e, err := b.call("unary -", tree)
	if err == nil && e.Args[0].Op == expr.OpConstant && e.Args[0].Type.IsNumber() {
		if v, ok := b.Constant(e); ok {
			return b.Literal(v, e.Type), nil
		}
	}
	return e, err
}

func (b binder) caseExpr(n *ast.CaseExpr) (_ *expr.Expr, err error) {
	var subject *expr.Expr
	if n.Expr != nil {
		if subject, err = b.operand(n.Expr); err != nil {
			return nil, err
		}
	}
	var trees []ast.Expr
	for _, when := range n.Whens {
		trees = append(trees, when.Cond, when.Val)
	}
	otherwise := n.Else
	if otherwise == nil {
		otherwise = &ast.NullVal{}
	}
	arms, err := b.operands(append(trees, otherwise)...)
	if err != nil {
		return nil, err
	}
	return b.Case(subject, arms...)
}

func errSyntax(near ast.Expr) error {
	return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near '%.80s'", ast.String(near))
}
