package value

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"
)

// exact has room for the product of any two DECIMAL values. Its operations fail
// only on an exponent that no DECIMAL has.
var exact = apd.Context{Precision: 400, MaxExponent: 2000, MinExponent: -2000, Rounding: apd.RoundHalfUp}

func exactly(operation func(c *apd.Context, d, a, b *apd.Decimal) (apd.Condition, error), a, b Value) Value {
	d := new(apd.Decimal)
	_, _ = operation(&exact, d, a.Big(), b.Big())
	return BigDecimal(d)
}

// AddInts returns a + b, and false on overflow.
func AddInts(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum^a)&(sum^b) >= 0
}

// SubtractInts returns a - b, and false on overflow.
func SubtractInts(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// MultiplyInts returns a * b, and false on overflow.
func MultiplyInts(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-a>>63&b-b>>63&a == int64(low)>>63
}

func scaleUp(digits int64, places int) (int64, bool) {
	if places >= len(smallPowers) {
		return 0, digits == 0
	}
	return MultiplyInts(digits, smallPowers[places])
}

// aligned returns the digits of two decimals at the larger of their scales, if both are then small.
func aligned(a, b Value) (x, y int64, scale int, ok bool) {
	x, y, scale, ok = a.Int(), b.Int(), a.smallScale(), a.ref == nil && b.ref == nil
	switch other := b.smallScale(); {
	case !ok || scale == other:
	case scale < other:
		x, ok = scaleUp(x, other-scale)
		scale = other
	default:
		y, ok = scaleUp(y, scale-other)
	}
	return x, y, scale, ok
}

// AddDecimals returns a + b.
func AddDecimals(a, b Value) Value {
	if x, y, scale, ok := aligned(a, b); ok {
		if sum, ok := AddInts(x, y); ok {
			return SmallDecimal(sum, scale)
		}
	}
	return exactly((*apd.Context).Add, a, b)
}

// SubtractDecimals returns a - b.
func SubtractDecimals(a, b Value) Value {
	if x, y, scale, ok := aligned(a, b); ok {
		if difference, ok := SubtractInts(x, y); ok {
			return SmallDecimal(difference, scale)
		}
	}
	return exactly((*apd.Context).Sub, a, b)
}

// NegateDecimal returns -d.
func NegateDecimal(d Value) Value { return SubtractDecimals(Int(0), d) }

// MultiplyDecimals returns a * b.
func MultiplyDecimals(a, b Value) Value {
	product, ok := MultiplyInts(a.Int(), b.Int())
	if scale := a.smallScale() + b.smallScale(); ok && a.ref == nil && b.ref == nil && scale <= maxSmallScale {
		return SmallDecimal(product, scale)
	}
	return exactly((*apd.Context).Mul, a, b)
}

// RemainderOfDecimals returns a % b, with the sign of a. The divisor must not be zero.
func RemainderOfDecimals(a, b Value) Value {
	if x, y, scale, ok := aligned(a, b); ok {
		return SmallDecimal(x%y, scale)
	}
	return exactly((*apd.Context).Rem, a, b)
}

// Quotient returns a / b cut after scale digits. The divisor must not be zero.
func Quotient(a, b Value, scale int) Value {
	shift := scale + b.Scale() - a.Scale()
	if a.ref == nil && b.ref == nil && shift >= 0 && shift < len(smallPowers) && scale <= maxSmallScale {
		x, y := Signed(a.Int()), Signed(b.Int())
		if high, low := bits.Mul64(x.Magnitude, uint64(smallPowers[shift])); high < y.Magnitude {
			if quotient, _ := bits.Div64(high, low, y.Magnitude); quotient <= math.MaxInt64 {
				return SmallDecimal(int64(WithSign(quotient, x.Negative != y.Negative).Bits()), scale)
			}
		}
	}
	x, y, out := a.Big(), b.Big(), &apd.Decimal{Exponent: int32(-scale)}
	var scaled apd.BigInt
	if shift >= 0 {
		out.Coeff.Quo(scaled.Mul(&x.Coeff, powerOfTen(shift)), &y.Coeff)
	} else {
		out.Coeff.Quo(&x.Coeff, scaled.Mul(&y.Coeff, powerOfTen(-shift)))
	}
	out.Negative = x.Negative != y.Negative && !out.IsZero()
	return BigDecimal(out)
}

// DivideDecimals returns a / b as MySQL computes it for a div_precision_increment:
// in groups of nine digits, and so with more of them than it prints.
func DivideDecimals(a, b Value, increment int) Value {
	groups := func(digits int) int { return (digits + 8) / 9 * 9 }
	left, right := a.Scale(), b.Scale()
	scale := max(groups(left)+groups(right), groups(left+right+increment))
	return Quotient(a, b, min(scale, 72))
}

// CompareDecimals returns the sign of a - b.
func CompareDecimals(a, b Value) int {
	if x, y, _, ok := aligned(a, b); ok {
		return cmp.Compare(x, y)
	}
	return a.Big().Cmp(b.Big())
}
