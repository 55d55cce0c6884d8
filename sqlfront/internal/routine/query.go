package routine

import (
	"sync/atomic"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Query is a statement of a program, or an expression as the SELECT of it.
type Query struct {
	*syntax.Statement
	Scope *Scope
	// ID tells it from every other query of the process, as its text cannot: that does not say what its names mean.
	// It is 0 for one that runs once.
	ID uint64
	// Tableless says that an expression can reach no table, and so needs no transaction.
	Tableless bool
}

var queries atomic.Uint64

// query also gives each column of NEW and OLD in the statement its place in the frame.
func (c *compiler) query(s *syntax.Statement) *Query {
	q := &Query{Statement: s, Scope: c.scope, Tableless: true}
	if !c.alone {
		q.ID = queries.Add(1)
	}
	syntax.Visit(s.AST, func(node any) {
		switch n := node.(type) {
		case *ast.ColName:
			c.field(n)
		case *ast.Limit:
			c.checkLimit(n.Offset)
			c.checkLimit(n.Rowcount)
		case *ast.Subquery:
			q.Tableless = false
		case *ast.FuncExpr:
			q.Tableless = q.Tableless && n.Qualifier.IsEmpty() && scalar.IsFunction(n.Name.Lowered())
		}
	})
	return q
}

func (c *compiler) checkLimit(count ast.Expr) {
	if name, ok := count.(*ast.ColName); ok {
		if v := c.scope.find(name.Name.String()); v != nil && !c.program.types[v.slot].IsInteger() {
			c.fail(sqlerr.Syntax, "The variable \"%s\" has a non-integer based type", v.Name)
		}
	}
}

// Selecting returns the query that computes an expression.
func Selecting(e ast.Expr) *syntax.Statement {
	tree := &ast.Select{SelectExprs: ast.SelectExprs{&ast.AliasedExpr{Expr: e, As: ast.NewColIdent("the value")}}}
	return &syntax.Statement{AST: tree, Locks: syntax.LocksOf(tree)}
}
