package builtin

import (
	"fmt"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/locale"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(
		function{name: "round", params: params{number, integer}, optional: 1, nulls: onlyForNull,
			result: roundedType(1), eval: round(apd.RoundHalfUp, math.RoundToEven)},
		function{name: "truncate", params: params{number, integer}, nulls: onlyForNull,
			result: roundedType(0), eval: round(apd.RoundDown, math.Trunc)},
		function{name: "ceiling", aliases: []string{"ceil"}, params: params{number}, nulls: onlyForNull,
			result: wholeType, eval: round(apd.RoundCeiling, math.Ceil)},
		function{name: "floor", params: params{number}, nulls: onlyForNull, result: wholeType, eval: round(apd.RoundFloor, math.Floor)},
		function{name: "format", params: params{number, integer, ownText}, optional: 1, takesNulls: true,
			result: formattedType, eval: format},
		function{name: "format_bytes", params: params{float}, result: systemName(11), eval: formatAmount(byteUnits, "%4.0f bytes")},
		function{name: "format_pico_time", params: params{float}, result: systemName(11), eval: formatAmount(timeUnits, "%3.0f ps")},
	)
}

// roundedType types a rounding that may carry into this many more digits.
func roundedType(carry int) typing {
	return func(b *expr.Builder, c *call) value.Type {
		t := c.args[0].Type
		switch {
		case t.IsFloat():
			return value.DoubleType
		case t.IsInteger():
			return value.IntegerType(value.BigInt, t.Kind() == value.KindUint)
		case len(c.args) == 1:
			return value.DecimalType(t.Whole()+carry, 0)
		}
		scale := min(int64(t.Scale), value.MaxScale)
		if places, ok := b.Constant(c.args[1]); ok && places.Int() < scale {
			return value.DecimalType(t.Whole()+carry, int(max(places.Int(), 0)))
		}
		return value.DecimalType(t.Whole(), int(scale))
	}
}

// wholeType types CEILING and FLOOR.
func wholeType(b *expr.Builder, c *call) value.Type {
	if t := c.args[0].Type; t.Base == value.Decimal && t.Whole() < 18 {
		return value.BigIntType
	}
	return roundedType(1)(b, c)
}

// round rounds exact numbers one way and floats another, at the place that the second argument gives.
func round(exact value.Rounding, inexact func(float64) float64) body {
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		x, places, t := v[0], count(v, 1, 0), c.args[0].Type
		switch {
		case t.IsFloat():
			return c.finite(env, roundFloat(x.Float(), places, inexact))
		case t.IsInteger() && places >= 0:
			return x, nil
		}
		const pastAnyDigit = -80
		rounded := value.RoundDecimal(env.ToDecimal(x, t), int(min(max(places, pastAnyDigit), int64(c.result.Scale))), exact)
		if c.result.Base == value.Decimal {
			return value.RoundDecimal(rounded, int(c.result.Scale), exact), nil
		}
		n, ok := value.DecimalToInt(rounded)
		if !ok || !n.Fits(c.result.Unsigned) {
			return null, c.errOutOfRange(env)
		}
		return n.Value(c.result.Unsigned), nil
	}
}

func roundFloat(f float64, places int64, round func(float64) float64) float64 {
	unit := math.Pow10(int(min(max(places, -places), 400)))
	switch {
	case places < 0 && math.IsInf(unit, 0):
		return 0
	case places < 0:
		return round(f/unit) * unit
	case math.IsInf(f*unit, 0) || math.IsInf(unit, 0):
		return f
	}
	return round(f*unit) / unit
}

func formattedType(_ *expr.Builder, c *call) value.Type {
	width := c.args[0].Type.Width()
	if c.args[0].Type.IsFloat() {
		width = 310
	}
	return value.StringType(width+width/3+value.MaxScale+2, c.collation)
}

func format(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() || v[1].IsNull() {
		return null, nil
	}
	conventions := locale.English()
	if len(v) > 2 {
		if named, ok := locale.Named(v[2].Str()); ok {
			conventions = named
		} else {
			env.Warn(unknownLocale, "Unknown locale: '%.64s'", v[2].Str())
		}
	}
	places := int(min(max(v[1].Int(), 0), value.MaxScale))
	rounded, t := v[0], value.Type{Base: value.Double, Scale: uint8(places)}
	if rounded.Kind() == value.KindFloat {
		rounded = value.Float(roundFloat(rounded.Float(), int64(places), math.RoundToEven))
	} else {
		rounded, t.Base = env.ToDecimal(rounded, c.args[0].Type), value.Decimal
	}
	return value.String(conventions.Number(env.ToText(rounded, t))), nil
}

// amountUnit is a unit for FORMAT_BYTES or FORMAT_PICO_TIME. They are listed from the largest down.
type amountUnit struct {
	size float64
	name string
}

var (
	byteUnits = []amountUnit{{1 << 60, "EiB"}, {1 << 50, "PiB"}, {1 << 40, "TiB"}, {1 << 30, "GiB"}, {1 << 20, "MiB"}, {1 << 10, "KiB"}}
	timeUnits = []amountUnit{{86400e12, "d"}, {3600e12, "h"}, {60e12, "min"}, {1e12, "s"}, {1e9, "ms"}, {1e6, "us"}, {1e3, "ns"}}
)

func formatAmount(units []amountUnit, smallFormat string) body {
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		amount := v[0].Float()
		for _, unit := range units {
			if math.Abs(amount) < unit.size {
				continue
			}
			style := byte('f')
			if math.Abs(amount/unit.size) >= 100_000 {
				style = 'e'
			}
			return value.String(strconv.FormatFloat(amount/unit.size, style, 2, 64) + " " + unit.name), nil
		}
		return value.String(fmt.Sprintf(smallFormat, math.Trunc(amount))), nil
	}
}
