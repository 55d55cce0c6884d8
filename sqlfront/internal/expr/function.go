package expr

import (
	"math"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Function defines a function or an operator.
//
// What SQL writes with keywords is called with a [Builder.Keyword] for them:
//
//	date_add(date, amount, DAY), date_sub(...)   also for + and - with INTERVAL, ADDDATE and SUBDATE
//	timestampadd(DAY, amount, date), timestampdiff(DAY, from, to), extract(DAY, date), get_format(DATE, name)
//	trim(text), trim(text, removed, BOTH)        or LEADING or TRAILING
//	substring(text, from, length), locate(part, text), regexp_like(text, pattern), member_of(value, array)
//	json_extract(document, path)                 for ->, and within json_unquote for ->>
//	char(codes...)                               within CONVERT for its USING
type Function struct {
	// Name is in lower case. Two calls are the same if their names and arguments are.
	Name string
	// Min and Max bound the number of arguments.
	Min, Max int
	// Bind returns an Expr with its Type, Nullable and Eval, and for a string its Strength.
	// The builder fills in the rest. It may return one of the arguments.
	Bind func(b *Builder, args []*Expr) (*Expr, error)
	// Volatility is the function's own: PerExecution if it reads the session, its zone
	// or the clock, and Volatile if it has an effect or differs from call to call.
	Volatility Volatility
	// Strict promises that a NULL in any argument gives NULL. The planner relies on it.
	Strict bool
	// Spell returns SQL for a call, given that of its arguments. If nil, it is name(arguments).
	Spell func(args []string) string

	op      Op
	assigns bool                  // it is :=
	readAs  func(value.Type) Eval // of a user variable
}

// Unbounded is the Max of a function that takes any number of arguments.
const Unbounded = math.MaxInt

var functions = make(map[string]*Function)

// Register adds functions by their names. It is for a package's init.
func Register(list ...Function) {
	for _, f := range list {
		if functions[f.Name] != nil {
			panic("expr: function " + f.Name + " is registered twice")
		}
		functions[f.Name] = &f
	}
}

// IsFunction reports whether a name in lower case is registered.
func IsFunction(name string) bool { return functions[name] != nil }

// Call builds a call of a registered function or operator.
func (b *Builder) Call(name string, args ...*Expr) (*Expr, error) {
	f := functions[name]
	if f == nil {
		return nil, sqlerr.New(sqlerr.NoSuchRoutine, "FUNCTION %s does not exist", name)
	}
	if len(args) < f.Min || len(args) > f.Max {
		return nil, errArgumentCount(name)
	}
	return b.Apply(f, args...)
}

func errArgumentCount(name string) error {
	return sqlerr.New(1582, "Incorrect parameter count in the call to native function '%s'", name)
}

// Apply builds a call of a function, which need not be registered.
func (b *Builder) Apply(f *Function, args ...*Expr) (*Expr, error) {
	b.made++
	args = slices.Clone(args)
	volatility := max(f.Volatility, volatilityOf(args))
	operands := slices.Clone(args)
	if volatility > PerExecution {
		for i, arg := range args {
			operands[i] = b.memoized(arg)
		}
	}
	bound, err := f.Bind(b, operands)
	if err != nil {
		return nil, err
	}
	t := bound.Type
	t.SingleWeights = t.IsText() && bound.Strength < Explicit && keepsOldRules(t.Collation, args)
	return &Expr{
		Op: f.op, Function: f, Args: args, Eval: bound.Eval, Type: t, Nullable: bound.Nullable,
		Volatility: volatility, Strength: strengthOf(bound.Type, bound.Strength),
	}, nil
}

// must is Apply for a function whose Bind never fails.
func (b *Builder) must(f *Function, args ...*Expr) *Expr {
	e, err := b.Apply(f, args...)
	if err != nil {
		panic(err)
	}
	return e
}

// Keyword returns a word of a function's syntax, such as a unit of time, as an argument.
func (b *Builder) Keyword(word string) *Expr {
	e := b.Text(word)
	e.Function = keyword
	return e
}

var keyword = &Function{Name: "keyword"}

// memoized returns e so that, if it is steady, an execution computes it once.
func (b *Builder) memoized(e *Expr) *Expr {
	if !e.IsSteady() || e.Op == OpConstant || e.Op == OpParam {
		return e
	}
	slot, compute, copied := b.newMemo(), e.Eval, *e
	copied.Eval = func(env *Env) (value.Value, error) {
		if m := env.memo(slot); m.done {
			return m.value, nil
		}
		return env.remember(slot, compute)
	}
	return &copied
}

func (b *Builder) newMemo() int {
	b.memos++
	return b.memos - 1
}

func (env *Env) remember(slot int, compute Eval) (value.Value, error) {
	v, err := compute(env)
	*env.memo(slot) = memo{done: err == nil, value: v}
	return v, err
}

// Once returns prepare so that it runs once in each execution, if the expressions
// that it reads are steady. Otherwise it runs each time.
func Once[T any](b *Builder, prepare func(env *Env) (T, error), reads ...*Expr) func(env *Env) (T, error) {
	if volatilityOf(reads) > PerExecution {
		return prepare
	}
	slot := b.newMemo()
	return func(env *Env) (T, error) {
		if m := env.memo(slot); m.done {
			prepared, _ := m.prepared.(T) // A nil interface stays nil.
			return prepared, nil
		}
		prepared, err := prepare(env)
		*env.memo(slot) = memo{done: err == nil, prepared: prepared}
		return prepared, err
	}
}

// State returns a function that finds one call's state in an execution, such as the
// generator of RAND. The state starts as its zero value.
func State[T any](b *Builder) func(env *Env) *T {
	find := Once(b, func(*Env) (*T, error) { return new(T), nil })
	return func(env *Env) *T {
		state, _ := find(env) // Nothing can fail.
		return state
	}
}

// Strict1 returns an Eval that is NULL if the argument is, and otherwise f's result.
func Strict1(a *Expr, f func(env *Env, x value.Value) (value.Value, error)) Eval {
	first := a.Eval
	return func(env *Env) (value.Value, error) {
		x, err := first(env)
		if x.IsNull() || err != nil {
			return value.Value{}, err
		}
		return f(env, x)
	}
}

// Strict2 is Strict1 for two arguments.
func Strict2(a, b *Expr, f func(env *Env, x, y value.Value) (value.Value, error)) Eval {
	first, second := a.Eval, b.Eval
	return func(env *Env) (value.Value, error) {
		x, err := first(env)
		if x.IsNull() || err != nil {
			return value.Value{}, err
		}
		y, err := second(env)
		if y.IsNull() || err != nil {
			return value.Value{}, err
		}
		return f(env, x, y)
	}
}

// StrictN is Strict1 for any number of arguments. The slice lives only until f returns.
func StrictN(args []*Expr, f func(env *Env, values []value.Value) (value.Value, error)) Eval {
	return withArguments(args, true, f)
}

// LenientN is StrictN for a function that takes NULLs.
func LenientN(args []*Expr, f func(env *Env, values []value.Value) (value.Value, error)) Eval {
	return withArguments(args, false, f)
}

func withArguments(args []*Expr, strict bool, f func(env *Env, values []value.Value) (value.Value, error)) Eval {
	return func(env *Env) (value.Value, error) {
		base := len(env.stack)
		for _, arg := range args {
			v, err := arg.Eval(env)
			if strict && v.IsNull() || err != nil {
				env.stack = env.stack[:base]
				return value.Value{}, err
			}
			env.stack = append(env.stack, v)
		}
		v, err := f(env, env.stack[base:])
		env.stack = env.stack[:base]
		return v, err
	}
}
