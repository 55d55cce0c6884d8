package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression/function"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/compat"
)

// login is USER(): who connected, and from where. Unlike CURRENT_USER(), it stays
// the same inside a program that runs as its definer.
type login struct{ function.NoArgFunc }

func loginFunction(name string) sql.Function {
	return sql.Function0{Name: name, Fn: func(*sql.Context) sql.Expression {
		return login{function.NoArgFunc{Name: name, SQLType: types.CreateText(compat.DefaultCollation)}}
	}}
}

func (login) Description() string      { return "returns the client's user name and host." }
func (login) IsNonDeterministic() bool { return true }

func (l login) WithChildren(_ *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	return function.NoArgFuncWithChildren(l, children)
}

func (login) Eval(ctx *sql.Context, _ sql.Row) (any, error) {
	return services{connOf(ctx)}.Login(), nil
}
