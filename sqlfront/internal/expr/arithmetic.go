package expr

import (
	"math"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// arithmetic is a binary operator in each of the three classes of number.
type arithmetic struct {
	symbol string
	// signed and wide report false on overflow. If they are nil, integers count as decimals.
	signed  func(x, y int64) (int64, bool)
	wide    func(x, y value.Wide) (value.Wide, bool)
	decimal func(x, y value.Value) value.Value
	float   func(x, y float64) float64
	// digits returns those of an exact result before and after its point.
	digits  func(x, y value.Type) (whole, scale int)
	divides bool
}

func sumDigits(x, y value.Type) (whole, scale int) {
	return max(x.Whole(), y.Whole()) + 1, int(max(x.Scale, y.Scale))
}

var (
	plus = arithmetic{
		symbol: "+", signed: value.AddInts, wide: value.Wide.Add, decimal: value.AddDecimals, digits: sumDigits,
		float: func(x, y float64) float64 { return x + y },
	}
	minus = arithmetic{
		symbol: "-", signed: value.SubtractInts, decimal: value.SubtractDecimals, digits: sumDigits,
		wide:  func(x, y value.Wide) (value.Wide, bool) { return x.Add(y.Negate()) },
		float: func(x, y float64) float64 { return x - y },
	}
	times = arithmetic{
		symbol: "*", signed: value.MultiplyInts, wide: value.Wide.Multiply, decimal: value.MultiplyDecimals,
		float:  func(x, y float64) float64 { return x * y },
		digits: func(x, y value.Type) (int, int) { return x.Whole() + y.Whole(), int(x.Scale + y.Scale) },
	}
	modulo = arithmetic{
		symbol: "%", decimal: value.RemainderOfDecimals, float: math.Mod, divides: true,
		signed: func(x, y int64) (int64, bool) { return x % y, true },
		wide: func(x, y value.Wide) (value.Wide, bool) {
			return value.WithSign(x.Magnitude%y.Magnitude, x.Negative), true
		},
		digits: func(x, y value.Type) (int, int) { return max(x.Whole(), y.Whole()), int(max(x.Scale, y.Scale)) },
	}
)

func init() {
	operator := func(name, symbol string, bind func(*Builder, []*Expr) (*Expr, error)) Function {
		return Function{Name: name, Min: 2, Max: 2, Strict: true, Spell: Infix(symbol), Bind: bind}
	}
	Register(
		operator("+", "+", plus.bind), operator("-", "-", minus.bind), operator("*", "*", times.bind),
		operator("/", "/", bindDivision), operator("%", "%", modulo.bind), operator("mod", "%", modulo.bind),
		operator("div", "DIV", bindIntegerDivision),
		Function{Name: "unary -", Min: 1, Max: 1, Strict: true, Bind: bindNegation, Spell: func(args []string) string {
			return "-(" + args[0] + ")"
		}},
	)
}

func (a arithmetic) bind(b *Builder, args []*Expr) (*Expr, error) {
	left, right := b.AsNumber(args[0]), b.AsNumber(args[1])
	x, y := left.Type.AsNumber(), right.Type.AsNumber()
	e := &Expr{Nullable: a.divides || AnyNullable(args...)}
	whole, scale := a.digits(x, y)
	switch {
	case x.IsFloat() || y.IsFloat():
		e.Type = floatType(whole, int(max(x.Scale, y.Scale)))
		e.Eval = a.floats(b.AsFloat(left), b.AsFloat(right))
	case x.IsInteger() && y.IsInteger() && a.wide != nil:
		unsigned := x.Unsigned || y.Unsigned && !a.divides
		e.Type = value.DigitsType(whole, unsigned && (a.symbol != "-" || !b.Mode.Has(value.NoUnsignedSubtraction)))
		e.Eval = a.integers(left, right, e.Type)
	default:
		if e.Type = value.DecimalType(whole, scale); x.Scale == value.FreeScale || y.Scale == value.FreeScale {
			e.Type = value.FreeDecimalType
		}
		e.Eval = a.decimals(b.AsDecimal(left), b.AsDecimal(right))
	}
	return e, nil
}

// floatType returns a DOUBLE that prints this many digits of fraction, or those that it has.
func floatType(whole, scale int) value.Type {
	if scale >= value.FreeScale {
		return value.DoubleType
	}
	return value.Type{Base: value.Double, Length: uint32(whole + scale), Scale: uint8(scale)}
}

func (a arithmetic) floats(left, right *Expr) Eval {
	return Strict2(left, right, func(env *Env, x, y value.Value) (value.Value, error) {
		if a.divides && y.Float() == 0 {
			return env.divisionByZero()
		}
		f := a.float(x.Float(), y.Float())
		if math.IsInf(f, 0) || math.IsNaN(f) {
			return value.Value{}, env.overflow(value.DoubleType, a.symbol, left, right)
		}
		return value.Float(f), nil
	})
}

func (a arithmetic) integers(left, right *Expr, t value.Type) Eval {
	signed := !left.Type.Unsigned && !right.Type.Unsigned
	return Strict2(left, right, func(env *Env, x, y value.Value) (value.Value, error) {
		if a.divides && y.Uint() == 0 {
			return env.divisionByZero()
		}
		if signed {
			if n, ok := a.signed(x.Int(), y.Int()); ok {
				return value.Int(n), nil
			}
		} else if n, ok := a.wide(x.Wide(), y.Wide()); ok && n.Fits(t.Unsigned) {
			return n.Value(t.Unsigned), nil
		}
		return value.Value{}, env.overflow(t, a.symbol, left, right)
	})
}

// decimals spells out [Strict2], since reports spend their time here.
func (a arithmetic) decimals(left, right *Expr) Eval {
	first, second, operation, divides := left.Eval, right.Eval, a.decimal, a.divides
	return func(env *Env) (value.Value, error) {
		x, err := first(env)
		if x.IsNull() || err != nil {
			return value.Value{}, err
		}
		y, err := second(env)
		if y.IsNull() || err != nil {
			return value.Value{}, err
		}
		if divides && y.Sign() == 0 {
			return env.divisionByZero()
		}
		d := operation(x, y)
		if _, scale, small := d.Small(); small && scale <= value.MaxDigits {
			return d, nil
		}
		if d.WholeDigits() > value.MaxComputedDigits {
			return value.Value{}, env.overflow(value.FreeDecimalType, a.symbol, left, right)
		}
		return value.RoundDecimal(d, min(d.Scale(), value.MaxDigits), value.Down), nil
	}
}

func bindDivision(b *Builder, args []*Expr) (*Expr, error) {
	increment, declared := int(b.DivisionDigits), int(args[0].Type.AsNumber().Scale%value.FreeScale)
	e, err := arithmetic{
		symbol: "/", divides: true,
		float:  func(x, y float64) float64 { return x / y },
		digits: func(x, y value.Type) (int, int) { return x.Whole() + int(y.Scale), int(x.Scale) + increment },
		decimal: func(x, y value.Value) value.Value {
			scale := min(max(declared, x.Scale())+increment, value.MaxScale)
			return value.RoundDecimal(value.DivideDecimals(x, y, increment), scale, value.HalfUp)
		},
	}.bind(b, args)
	if err == nil && e.Type.IsFloat() {
		e.Type = floatType(e.Type.Whole(), int(e.Type.Scale)+increment)
	}
	return e, err
}

func bindIntegerDivision(b *Builder, args []*Expr) (*Expr, error) {
	x, y := args[0].Type.AsNumber(), args[1].Type.AsNumber()
	t := value.DigitsType(min(x.Whole()+int(y.Scale), int(value.UnsignedType.Length)+1), x.Unsigned || y.Unsigned)
	eval := Strict2(b.AsDecimal(args[0]), b.AsDecimal(args[1]), func(env *Env, x, y value.Value) (value.Value, error) {
		if y.Sign() == 0 {
			return env.divisionByZero()
		}
		if n, ok := value.DecimalToInt(value.Quotient(x, y, 0)); ok && n.Fits(t.Unsigned) {
			return n.Value(t.Unsigned), nil
		}
		return value.Value{}, env.overflow(t, "DIV", args...)
	})
	return &Expr{Type: t, Nullable: true, Eval: eval}, nil
}

func bindNegation(b *Builder, args []*Expr) (*Expr, error) {
	operand := b.AsNumber(args[0])
	if args[0].Type.IsTemporal() {
		operand = b.Convert(operand, floatType(operand.Type.Whole(), int(operand.Type.Scale)))
	}
	t, e := operand.Type.AsNumber(), &Expr{Nullable: operand.Nullable}
	asDecimal := t.Base == value.Decimal
	if v, known := b.Peek(operand); known && t.IsInteger() && !v.IsNull() && !v.Wide().Negate().Fits(false) {
		_, asDecimal = b.Constant(operand)
	}
	switch {
	case asDecimal:
		if e.Type = value.FreeDecimalType; t.Scale != value.FreeScale {
			e.Type = value.DecimalType(t.Whole(), int(t.Scale))
		}
		e.Eval = Strict1(b.AsDecimal(operand), func(_ *Env, x value.Value) (value.Value, error) { return value.NegateDecimal(x), nil })
	case t.IsInteger():
		e.Type = value.DigitsType(t.Whole(), false)
		e.Eval = Strict1(operand, func(env *Env, x value.Value) (value.Value, error) {
			if n := x.Wide().Negate(); n.Fits(false) {
				return n.Value(false), nil
			}
			return value.Value{}, ErrOutOfRange(value.BigIntType, "-("+env.Describe(operand)+")")
		})
	default:
		e.Type = floatType(t.Whole(), int(t.Scale))
		e.Eval = Strict1(operand, func(_ *Env, x value.Value) (value.Value, error) { return value.Float(-x.Float()), nil })
	}
	return e, nil
}

func (env *Env) divisionByZero() (value.Value, error) {
	env.WarnDivisionByZero()
	return value.Value{}, nil
}

func (env *Env) overflow(t value.Type, symbol string, args ...*Expr) error {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = env.Describe(arg)
	}
	return ErrOutOfRange(t, Infix(symbol)(texts))
}

// ErrOutOfRange reports that the spelled expression has overflowed its type.
func ErrOutOfRange(t value.Type, spelled string) error {
	name := strings.ToUpper(t.Name())
	if t.Unsigned {
		name += " UNSIGNED"
	}
	return sqlerr.New(sqlerr.NumericOverflow, "%s value is out of range in '%.192s'", name, spelled)
}
