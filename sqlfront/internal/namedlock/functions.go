package namedlock

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const longestName = 64

// Functions returns the SQL functions that work on t.
func (t *Table) Functions() []sql.Function {
	return []sql.Function{
		define("get_lock", 2, t.getLock),
		define("release_lock", 1, func(ctx *sql.Context, name string, _ any) (any, error) {
			exists, released := t.Release(ctx.ID(), name)
			if !exists {
				return nil, nil
			}
			return truth(released), nil
		}),
		define("is_free_lock", 1, func(_ *sql.Context, name string, _ any) (any, error) {
			_, held := t.Holder(name)
			return truth(!held), nil
		}),
		define("is_used_lock", 1, func(_ *sql.Context, name string, _ any) (any, error) {
			if owner, held := t.Holder(name); held {
				return int64(owner), nil
			}
			return nil, nil
		}),
		define("release_all_locks", 0, func(ctx *sql.Context, _ string, _ any) (any, error) {
			return int64(t.ReleaseAll(ctx.ID())), nil
		}),
	}
}

func (t *Table) getLock(ctx *sql.Context, name string, timeout any) (any, error) {
	const forever = 1 << 31 // seconds
	converted, _, err := types.Float64.Convert(ctx, timeout)
	if err != nil {
		return nil, err
	}
	seconds, _ := converted.(float64)
	wait := time.Duration(-1)
	if seconds >= 0 && seconds < forever {
		wait = time.Duration(seconds * float64(time.Second))
	}
	acquired, err := t.Acquire(ctx, ctx.ID(), name, wait)
	return truth(acquired), err
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// body computes a function from its lock name and second argument, where it has them.
type body func(ctx *sql.Context, name string, second any) (any, error)

func define(name string, arity int, run body) sql.Function {
	return sql.FunctionN{Name: name, Fn: func(_ *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		if len(args) != arity {
			return nil, sql.ErrInvalidArgumentNumber.New(name, arity, len(args))
		}
		return &call{name: name, args: args, run: run}, nil
	}}
}

// call is one of the functions in a plan.
type call struct {
	name string
	args []sql.Expression
	run  body
}

var _ sql.NonDeterministicExpression = (*call)(nil)

func (c *call) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	var values [2]any
	var err error
	for i, arg := range c.args {
		if values[i], err = arg.Eval(ctx, row); err != nil {
			return nil, err
		}
	}
	var name string
	if len(c.args) > 0 {
		if name, err = lockName(ctx, values[0]); err != nil {
			return nil, err
		}
	}
	return c.run(ctx, name, values[1])
}

func lockName(ctx *sql.Context, value any) (string, error) {
	converted, _, err := types.LongText.Convert(ctx, value)
	if err != nil {
		return "", err
	}
	name, _ := converted.(string)
	switch {
	case name == "":
		return "", sqlerr.New(3057, "Incorrect user-level lock name '': it must not be empty or NULL")
	case utf8.RuneCountInString(name) > longestName:
		return "", sqlerr.New(4163, "User-level lock name '%.64s' should not exceed %d characters.", name, longestName)
	}
	return strings.ToLower(name), nil
}

func (c *call) Resolved() bool {
	for _, arg := range c.args {
		if !arg.Resolved() {
			return false
		}
	}
	return true
}

func (c *call) String() string {
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		args[i] = arg.String()
	}
	return c.name + "(" + strings.Join(args, ", ") + ")"
}

func (c *call) WithChildren(_ *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return &call{name: c.name, args: args, run: c.run}, nil
}

// FunctionName and Description let the library keep the call out of a CHECK.
func (c *call) FunctionName() string { return c.name }
func (c *call) Description() string  { return c.name }

func (c *call) Children() []sql.Expression { return c.args }
func (*call) Type(*sql.Context) sql.Type   { return types.Int64 }
func (*call) IsNullable(*sql.Context) bool { return true }
func (*call) IsNonDeterministic() bool     { return true }
