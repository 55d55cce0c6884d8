package bind

import (
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// expression binds an expression in the current scope and clause.
func (b *binder) expression(tree ast.Expr) (*expr.Expr, error) {
	e, err := b.node(tree)
	if err != nil {
		return nil, err
	}
	return b.rolledUp(b.scope, e), nil
}

func (b *binder) expressions(trees []ast.Expr) (bound []*expr.Expr, err error) {
	bound = make([]*expr.Expr, len(trees))
	for i, tree := range trees {
		if bound[i], err = b.expression(tree); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

// conditions binds a condition as a clause of the current scope, and returns the terms of its AND.
func (b *binder) conditions(tree ast.Expr, in clause) ([]*expr.Expr, error) {
	defer b.inClause(in)()
	e, err := b.expression(tree)
	if err != nil {
		return nil, err
	}
	if in == whereClause {
		e = b.x.Rewrite(e, b.zeroDateAsNull)
	}
	return appendConjuncts(nil, b.x.Truth(e)), nil
}

// zeroDateAsNull makes IS NULL find the zero date in a column that is NOT NULL, as MySQL's WHERE does.
func (b *binder) zeroDateAsNull(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpAnd || e.Op == expr.OpOr {
		return nil
	}
	if e.Op != expr.OpIsNull || e.Args[0].Op != expr.OpColumn || e.Args[0].Type.Kind() != value.KindDatetime {
		return e
	}
	date := e.Args[0]
	scan := b.Columns[date.Column].Scan
	if scan == nil || scan.Table.Columns[scan.Position(date.Column)].Nullable {
		return e
	}
	isZero, _ := b.x.Compare(expr.OpEqual, date, b.x.Literal(value.Civil(0).Value(), date.Type)) // Dates always compare.
	if date.Nullable {
		return b.x.Or(e, isZero)
	}
	return isZero
}

func appendConjuncts(terms []*expr.Expr, e *expr.Expr) []*expr.Expr {
	if e.Op != expr.OpAnd {
		return append(terms, e)
	}
	for _, arg := range e.Args {
		terms = appendConjuncts(terms, arg)
	}
	return terms
}

// inClause moves the current scope to a clause, and returns the function that moves it back.
func (b *binder) inClause(in clause) (leave func()) {
	s, before := b.scope, b.scope.clause
	s.clause = in
	return func() { s.clause = before }
}

// node binds what needs a scope, and leaves the rest to package scalar.
func (b *binder) node(tree ast.Expr) (*expr.Expr, error) {
	switch n := tree.(type) {
	case *ast.ParenExpr:
		return b.node(n.Expr)
	case *ast.ColName:
		return b.name(n)
	case *ast.SQLVal:
		if n.Type == ast.ValArg {
			return b.placeholder(n)
		}
	case *ast.Subquery:
		return b.scalarSubquery(n)
	case *ast.ExistsExpr:
		return b.exists(n.Subquery)
	case *ast.ComparisonExpr:
		if e, err := b.subqueryComparison(n); e != nil || err != nil {
			return e, err
		}
	case *ast.FuncExpr:
		if e, err := b.function(n); e != nil || err != nil {
			return e, err
		}
	case *ast.GroupConcatExpr:
		return b.groupConcat(n)
	case *ast.MatchExpr:
		return b.match(n)
	case *ast.Default, *ast.ValuesFuncExpr:
		return b.columnFunction(tree)
	}
	return scalar.Bind(b.x, tree, b.expression)
}

func (b *binder) placeholder(n *ast.SQLVal) (*expr.Expr, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(string(n.Val), ":v"))
	if err != nil {
		return nil, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near '%s'", n.Val)
	}
	return b.x.Param(number - 1), nil
}

// function binds the calls that depend on their query block. It returns nil for any other.
func (b *binder) function(call *ast.FuncExpr) (*expr.Expr, error) {
	name := call.Name.Lowered()
	switch {
	case !call.Qualifier.IsEmpty():
		return b.storedFunction(call)
	case call.Over != nil:
		return b.windowFunction(call)
	case name == "any_value":
		return b.anyValue(call)
	case name == syntax.ArrayFunction:
		return nil, ErrMisplacedArrayCast()
	case name == "grouping":
		return b.grouping(call)
	case name == syntax.AssignFunction:
		return b.assignment(call)
	case expr.IsAggregate(name):
		return b.aggregateFunction(call)
	case call.Distinct:
		return nil, errSyntaxIn(call)
	case !scalar.IsFunction(name):
		return b.storedFunction(call)
	}
	return nil, nil
}

// argumentsOf returns the arguments of a call, none of which may be *.
func argumentsOf(call *ast.FuncExpr) ([]ast.Expr, error) {
	args, ok := expressionsOf(call.Exprs)
	if !ok {
		return nil, errSyntaxIn(call)
	}
	return args, nil
}

func expressionsOf(list ast.SelectExprs) (trees []ast.Expr, ok bool) {
	for _, each := range list {
		aliased, ok := each.(*ast.AliasedExpr)
		if !ok {
			return nil, false
		}
		trees = append(trees, aliased.Expr)
	}
	return trees, true
}

func errSyntaxIn(call *ast.FuncExpr) error {
	return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: wrong arguments for %s", call.Name.String())
}

func unparenthesized(tree ast.Expr) ast.Expr {
	for {
		parenthesized, ok := tree.(*ast.ParenExpr)
		if !ok {
			return tree
		}
		tree = parenthesized.Expr
	}
}
