package bind

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const routineArgumentCount sqlerr.Code = 1318

// Function is what a statement needs to know of a stored function.
type Function struct {
	Name    engine.Name
	Params  int
	Returns value.Type
	// Steady says that it is DETERMINISTIC, and does not claim to change data.
	Steady bool
	// Call runs it, on the environment's connection, for the values of some arguments.
	Call func(env *expr.Env, values []value.Value, args []*expr.Expr) (value.Value, error)
}

// storedFunction binds a call that names no builtin.
func (b *binder) storedFunction(call *ast.FuncExpr) (*expr.Expr, error) {
	if b.Function == nil {
		return nil, sqlerr.New(sqlerr.NoSuchRoutine, "FUNCTION %s does not exist", call.Name.String())
	}
	name := engine.Name{Database: cmp.Or(call.Qualifier.String(), b.Database), Table: call.Name.String()}
	if name.Database == "" {
		return nil, sqlerr.New(sqlerr.NoDatabase, "No database selected")
	}
	if err := b.require(Privilege{Type: sql.PrivilegeType_Execute, On: name}); err != nil {
		return nil, err
	}
	f, err := b.Function(name)
	if err != nil {
		return nil, err
	}
	b.Functions = append(b.Functions, f)
	trees, err := argumentsOf(call)
	if err != nil {
		return nil, err
	}
	if len(trees) != f.Params {
		return nil, sqlerr.New(routineArgumentCount, "Incorrect number of arguments for FUNCTION %s; expected %d, got %d", name, f.Params, len(trees))
	}
	args, err := b.expressions(trees)
	if err != nil {
		return nil, err
	}
	b.assigns, b.CallsPrograms = true, true
	return b.x.Apply(f.definition(), args...)
}

func (f *Function) definition() *expr.Function {
	name := syntax.QuoteName(f.Name.Database) + "." + syntax.QuoteName(f.Name.Table)
	definition := &expr.Function{Name: strings.ToLower(name), Max: expr.Unbounded, Volatility: expr.Volatile, Bind: f.bind}
	if f.Steady {
		definition.Volatility = expr.PerExecution
	}
	return definition
}

func (f *Function) bind(_ *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	eval := func(env *expr.Env) (_ value.Value, err error) {
		values := make([]value.Value, len(args))
		for i, arg := range args {
			if values[i], err = arg.Eval(env); err != nil {
				return value.Value{}, err
			}
		}
		return f.Call(env, values, args)
	}
	return &expr.Expr{Type: f.Returns, Nullable: true, Strength: expr.Coercible, Eval: eval}, nil
}
