package builtin

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// function defines a function by the forms of its arguments.
type function struct {
	name    string
	aliases []string
	params  []param
	// optional is how many of the last params may be left out.
	optional int
	// repeats is how many of the last params may be given again, as a group.
	repeats int

	result typing
	nulls  nullability
	// strength is that of a string result that takes no collation from its arguments.
	strength expr.Strength

	// eval computes the result. For a function that prepares something first, bind returns it.
	eval body
	bind func(b *expr.Builder, c *call) (body, error)
	// takesNulls passes NULL arguments to the body. Otherwise they make the result NULL.
	takesNulls bool
	volatility expr.Volatility
	spell      func(args []string) string
}

// body computes a call from the values of its arguments, which live only until it returns.
type body func(c *call, env *expr.Env, v []value.Value) (value.Value, error)

// typing chooses the type of a call's result.
type typing func(b *expr.Builder, c *call) value.Type

// nullability says when a function gives NULL.
type nullability uint8

const (
	sometimes nullability = iota
	onlyForNull
	never
)

// call is a function bound to arguments. It is immutable once it is built.
type call struct {
	name string
	// written are the arguments as the statement has them, and args their conversions.
	written, args []*expr.Expr
	result        value.Type

	// collation is that in which the text arguments meet, or else the connection's.
	collation sql.CollationID
	units
	paths []func(env *expr.Env, text string) (jsonpath.Path, error) // by argument
}

var null value.Value

func define(functions ...function) {
	for _, f := range functions {
		most := len(f.params)
		if f.repeats > 0 {
			most = expr.Unbounded
		}
		for _, name := range append([]string{f.name}, f.aliases...) {
			expr.Register(expr.Function{
				Name: name, Min: len(f.params) - f.optional, Max: most, Bind: f.build, Volatility: f.volatility, Spell: f.spell,
				Strict: !f.takesNulls && !slices.Contains(f.params, jsonValue) && !slices.Contains(f.params, jsonKey),
			})
		}
	}
}

func (f *function) param(i int) param {
	if extra := i - len(f.params); extra >= 0 {
		i = len(f.params) - f.repeats + extra%f.repeats
	}
	return f.params[i]
}

func (f *function) build(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	if f.repeats > 1 && (len(args)-len(f.params))%f.repeats != 0 {
		return nil, errArgumentCount(f.name)
	}
	c := &call{name: f.name, written: args, args: make([]*expr.Expr, len(args))}
	strength, err := f.settleCollation(b, c)
	if err != nil {
		return nil, err
	}
	for i := range args {
		c.args[i] = f.param(i).convert(b, c, i)
	}
	c.result = f.result(b, c)
	run := f.eval
	if f.bind != nil {
		if run, err = f.bind(b, c); err != nil {
			return nil, err
		}
	}
	withValues := expr.StrictN
	if f.takesNulls {
		withValues = expr.LenientN
	}
	return &expr.Expr{
		Type: c.result, Strength: strength,
		Nullable: f.nulls == sometimes || f.nulls == onlyForNull && expr.AnyNullable(c.args...),
		Eval:     withValues(c.args, func(env *expr.Env, v []value.Value) (value.Value, error) { return run(c, env, v) }),
	}, nil
}

func (f *function) settleCollation(b *expr.Builder, c *call) (strength expr.Strength, err error) {
	var sources []*expr.Expr
	compares := false
	for i, arg := range c.written {
		if p := f.param(i); p == text || p == comparedText {
			sources, compares = append(sources, arg), p == comparedText
		}
	}
	c.collation, strength, err = b.CommonCollation(f.name, sources...)
	if compares && err == nil {
		_, err = b.ComparisonCollation(f.name, sources...)
	}
	c.units = units{bytes: c.collation == value.Binary}
	return max(strength, f.strength), err
}

// count returns integer argument i, or absent if the call has no such argument. It can
// be added to without overflow.
func count(v []value.Value, i int, absent int64) int64 {
	if i >= len(v) {
		return absent
	}
	const limit = 1 << 40
	return min(max(v[i].Int(), -limit), limit)
}

// cached returns compile so that an execution runs it again only when the key changes.
func cached[K comparable, T any](b *expr.Builder, compile func(key K) (T, error)) func(env *expr.Env, key K) (T, error) {
	type entry struct {
		key      K
		compiled T
		filled   bool
	}
	state := expr.State[entry](b)
	return func(env *expr.Env, key K) (T, error) {
		last := state(env)
		if last.filled && last.key == key {
			return last.compiled, nil
		}
		compiled, err := compile(key)
		*last = entry{key, compiled, err == nil}
		return compiled, err
	}
}
