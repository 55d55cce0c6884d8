package builtin

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	for name, f := range map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "exp": math.Exp, "sqrt": math.Sqrt,
		"cot": func(x float64) float64 { return 1 / math.Tan(x) },
	} {
		define(function{name: name, params: params{float}, result: double, eval: ofFloat(f)})
	}
	define(
		function{name: "degrees", params: params{float}, result: double, nulls: onlyForNull,
			eval: ofFloat(func(x float64) float64 { return x * (180 / math.Pi) })},
		function{name: "radians", params: params{float}, result: double, nulls: onlyForNull,
			eval: ofFloat(func(x float64) float64 { return x * (math.Pi / 180) })},
		function{name: "atan", aliases: []string{"atan2"}, params: params{float, float}, optional: 1, result: double, eval: atan},
		function{name: "pow", aliases: []string{"power"}, params: params{float, float}, result: double, eval: power},
		function{name: "ln", params: params{float}, result: double, eval: logarithm(math.Log)},
		function{name: "log", params: params{float, float}, optional: 1, result: double, eval: logarithm(math.Log)},
		function{name: "log2", params: params{float}, result: double, eval: logarithm(math.Log2)},
		function{name: "log10", params: params{float}, result: double, eval: logarithm(log10)},
		function{name: "pi", result: fixed(value.Type{Base: value.Double, Length: 8, Scale: 6}), nulls: never, eval: pi},
		function{name: "sign", params: params{float}, result: bigint, nulls: onlyForNull, eval: sign},
		function{name: "abs", params: params{number}, result: absType, nulls: onlyForNull, eval: abs},
		function{name: "rand", params: params{bitmap}, optional: 1, takesNulls: true, result: double, nulls: never,
			volatility: expr.Volatile, bind: bindRand},
	)
}

// ofFloat gives NULL outside a function's domain, and an error past the range of floats.
func ofFloat(f func(float64) float64) body {
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		y := f(v[0].Float())
		if math.IsNaN(y) {
			return null, nil
		}
		return c.finite(env, y)
	}
}

func (c *call) finite(env *expr.Env, f float64) (value.Value, error) {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return null, c.errOutOfRange(env)
	}
	return value.Float(f), nil
}

func pi(*call, *expr.Env, []value.Value) (value.Value, error) { return value.Float(math.Pi), nil }

func atan(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if len(v) > 1 {
		return value.Float(math.Atan2(v[0].Float(), v[1].Float())), nil
	}
	return value.Float(math.Atan(v[0].Float())), nil
}

func power(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	return c.finite(env, pow(v[0].Float(), v[1].Float()))
}

// logarithm takes the first of two arguments for the base.
func logarithm(log func(float64) float64) body {
	return func(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
		x, hasBase := v[len(v)-1].Float(), len(v) > 1
		switch base := v[0].Float(); {
		case x <= 0 || hasBase && (base <= 0 || base == 1):
			env.Warn(value.InvalidLogarithm, "Invalid argument for logarithm")
			return null, nil
		case hasBase:
			return value.Float(log(x) / log(base)), nil
		}
		return value.Float(log(x)), nil
	}
}

// log10 is exact at the powers of ten, where Go's is not.
func log10(x float64) float64 {
	log := math.Log10(x)
	if power := math.Round(log); math.Pow10(int(power)) == x {
		return power
	}
	return log
}

func sign(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Int(int64(cmp.Compare(v[0].Float(), 0))), nil
}

func absType(_ *expr.Builder, c *call) value.Type {
	switch t := c.args[0].Type; {
	case t.IsInteger():
		return value.DigitsType(t.Whole(), t.Kind() == value.KindUint)
	case t.IsFloat() && t.Scale == value.FreeScale:
		return value.DoubleType
	case t.IsFloat():
		return value.Type{Base: value.Double, Length: t.Length, Scale: t.Scale}
	default:
		return value.Type{Base: value.Decimal, Length: t.Length, Scale: t.Scale}
	}
}

func abs(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	switch x := v[0]; {
	case x.Kind() == value.KindFloat:
		return value.Float(math.Abs(x.Float())), nil
	case x.Kind() == value.KindUint || x.Sign() >= 0:
		return x, nil
	case x.Kind() == value.KindDecimal:
		return value.NegateDecimal(x), nil
	case x.Int() == math.MinInt64:
		return null, c.errOutOfRange(env)
	default:
		return value.Int(-x.Int()), nil
	}
}

// generator gives the sequence that MySQL gives for a seed, on which applications rely.
type generator struct {
	a, b   uint64
	seeded bool
}

const generatorModulus = 1<<30 - 1

func (g *generator) seed(n uint32) {
	*g = generator{uint64(n*0x10001+55555555) % generatorModulus, uint64(n*0x10000001) % generatorModulus, true}
}

func (g *generator) next() float64 {
	g.a = (3*g.a + g.b) % generatorModulus
	g.b = (g.a + g.b + 33) % generatorModulus
	return float64(g.a) / generatorModulus
}

// bindRand seeds once for a steady seed, and otherwise for each row.
func bindRand(b *expr.Builder, c *call) (body, error) {
	if len(c.args) == 0 {
		return func(*call, *expr.Env, []value.Value) (value.Value, error) { return value.Float(rand.Float64()), nil }, nil
	}
	state, steady := expr.State[generator](b), c.args[0].IsSteady()
	return func(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
		g := state(env)
		if !g.seeded || !steady {
			g.seed(uint32(v[0].Uint()))
		}
		return value.Float(g.next()), nil
	}, nil
}
