package bind

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

func isVariable(name *ast.ColName) bool {
	return strings.HasPrefix(name.Name.String(), "@") && name.Qualifier.IsEmpty() || strings.HasPrefix(name.Qualifier.Name.String(), "@@")
}

// variable binds @name or @@name.
func (b *binder) variable(name *ast.ColName) (*expr.Expr, error) {
	text := spell(name)
	system, isSystem := strings.CutPrefix(text, "@@")
	if !isSystem {
		return b.userVariable(text[1:]), nil
	}
	system, scope := strings.ToLower(system), ""
	if first, rest, qualified := strings.Cut(system, "."); qualified {
		switch first {
		case "global":
			scope, system = "global", rest
		case "session", "local":
			scope, system = "session", rest
		}
	}
	system = strings.Trim(system, "`'\"")
	t, err := b.Catalog.SystemVariable(system, scope)
	if err != nil {
		return nil, err
	}
	return b.x.SystemVariable(system, scope, t), nil
}

func (b *binder) userVariable(name string) *expr.Expr {
	if field := b.fieldVariable(name); field != nil {
		return field
	}
	t := b.Catalog.UserVariable(name)
	b.UserVariables = append(b.UserVariables, UserVariable{name, t})
	e := *b.x.UserVariable(name, t)
	// A variable that stands still can bound a search.
	e.Volatility = expr.PerExecution
	if b.assigns {
		e.Volatility = expr.Volatile
	}
	return &e
}

// assignment binds @name := value.
func (b *binder) assignment(call *ast.FuncExpr) (*expr.Expr, error) {
	args, err := argumentsOf(call)
	if err != nil {
		return nil, err
	}
	if len(args) == 2 {
		if name, ok := args[0].(*ast.SQLVal); ok {
			e, err := b.expression(args[1])
			if err != nil {
				return nil, err
			}
			return b.x.AssignUserVariable(string(name.Val), e), nil
		}
	}
	return nil, sqlerr.New(sqlerr.NoSuchRoutine, "FUNCTION %s does not exist", call.Name.String())
}

func assignsVariable(tree ast.SQLNode) (found bool) {
	if insert, ok := tree.(*ast.Insert); ok {
		if _, listed := insert.Rows.(*ast.AliasedValues); listed {
			return true // A long list is costly to visit, and searches nothing.
		}
	}
	syntax.Visit(tree, func(node any) {
		if call, ok := node.(*ast.FuncExpr); ok && call.Name.EqualString(syntax.AssignFunction) {
			found = true
		}
	})
	return found
}
