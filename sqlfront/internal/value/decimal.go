package value

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// A decimal is small, an int64 and a scale, whenever its digits fit, and otherwise big.
// A KindInt has the layout of a small decimal without a fraction, so whatever here
// reads a decimal reads a KindInt too.

// maxSmallScale keeps the sum of two scales within their byte.
const maxSmallScale = 100

var smallPowers = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// SmallDecimal returns the decimal with these digits, of which scale follow the point.
func SmallDecimal(digits int64, scale int) Value {
	return Value{bits: uint64(digits), tag: uint64(KindDecimal) | uint64(uint8(scale))<<scaleShift}
}

// BigDecimal returns the decimal d, which must never change again.
func BigDecimal(d *apd.Decimal) Value {
	if d.Exponent > 0 {
		d = roundBig(d, 0, Down)
	}
	if d.Coeff.IsInt64() && d.Exponent >= -maxSmallScale {
		return SmallDecimal(int64(d.Sign())*d.Coeff.Int64(), int(-d.Exponent))
	}
	if d.Negative && d.Coeff.IsUint64() && d.Coeff.Uint64() == -math.MinInt64 && d.Exponent >= -maxSmallScale {
		return SmallDecimal(math.MinInt64, int(-d.Exponent))
	}
	return Value{ref: unsafe.Pointer(d), tag: uint64(KindDecimal)}
}

// Decimal returns the number as a decimal.
func (n Wide) Decimal() Value {
	if n.Magnitude <= math.MaxInt64 {
		return SmallDecimal(int64(n.Bits()), 0)
	}
	d := &apd.Decimal{Negative: n.Negative}
	d.Coeff.SetUint64(n.Magnitude)
	return BigDecimal(d)
}

// Small reads a decimal as its digits and scale, and reports false if it is big.
func (v Value) Small() (digits int64, scale int, ok bool) {
	return v.Int(), v.smallScale(), v.ref == nil
}

func (v Value) smallScale() int { return int(uint8(v.tag >> scaleShift)) }

// Big reads any decimal. The caller must not change the result.
func (v Value) Big() *apd.Decimal {
	if v.ref != nil {
		return (*apd.Decimal)(v.ref)
	}
	return apd.New(v.Int(), int32(-v.smallScale()))
}

// Scale returns the digits that follow a decimal's point.
func (v Value) Scale() int {
	if v.ref != nil {
		return int(-v.Big().Exponent)
	}
	return v.smallScale()
}

// Sign returns that of a decimal.
func (v Value) Sign() int {
	switch {
	case v.ref != nil:
		return v.Big().Sign()
	case v.Int() < 0:
		return -1
	}
	return int(min(v.bits, 1))
}

// WholeDigits returns the place of a decimal's first digit: 1 for units, 0 for tenths or zero.
func (v Value) WholeDigits() int {
	switch {
	case v.Sign() == 0:
		return 0
	case v.ref != nil:
		return int(v.Big().NumDigits()) - v.Scale()
	}
	return digitCount(Signed(v.Int()).Magnitude) - v.smallScale()
}

// ParseDecimal reads what [NumberPrefix] returned. A number beyond the reach of
// DECIMAL becomes one just beyond it, or zero.
func ParseDecimal(number string) Value {
	if v, ok := parseSmallDecimal(number); ok {
		return v
	}
	const reach = 82
	if len(number) > 4*reach {
		f, _ := strconv.ParseFloat(number, 64) // Out of range is infinite.
		number = strconv.FormatFloat(f, 'e', -1, 64)
	}
	d, _, err := apd.NewFromString(number)
	if err == nil && d.Form == apd.Finite {
		if d.IsZero() {
			return SmallDecimal(0, min(max(int(-d.Exponent), 0), reach))
		}
		if place := int(d.NumDigits()) + int(d.Exponent); place < reach && place > -reach {
			return BigDecimal(roundBig(d, min(max(int(-d.Exponent), 0), reach), HalfUp))
		}
	}
	f, _ := strconv.ParseFloat(number, 64)
	if math.Abs(f) < 1 {
		return SmallDecimal(0, 0)
	}
	return BigDecimal(apd.New(int64(math.Copysign(1, f)), reach))
}

func parseSmallDecimal(number string) (Value, bool) {
	if len(number) >= len(smallPowers) {
		return Value{}, false
	}
	digits, scale, sign := int64(0), 0, int64(1)
	for i := range len(number) {
		switch c := number[i]; {
		case isDigit(c):
			digits = 10*digits + int64(c-'0')
		case c == '.':
			scale = len(number) - i - 1
		case c == '-':
			sign = -1
		case c != '+':
			return Value{}, false
		}
	}
	return SmallDecimal(sign*digits, scale), true
}

func floatAsDecimal(f float64) Value { return ParseDecimal(strconv.FormatFloat(f, 'e', -1, 64)) }

func (v Value) decimalAsFloat() float64 {
	// One division of two exact floats rounds rightly.
	if digits, scale, ok := v.Small(); ok && digits < 1<<53 && digits > -1<<53 && scale < len(smallPowers) {
		return float64(digits) / float64(smallPowers[scale])
	}
	f, _ := v.Big().Float64() // A DECIMAL is always in range.
	return f
}

// DecimalToInt rounds d. If no Wide holds that, it returns the nearest and false.
func DecimalToInt(d Value) (Wide, bool) {
	if d = RoundDecimal(d, 0, HalfUp); d.ref == nil {
		return Signed(d.Int()), true
	}
	big := d.Big()
	if !big.Coeff.IsUint64() {
		return Wide{math.MaxUint64, big.Negative}, false
	}
	return Wide{big.Coeff.Uint64(), big.Negative}, true
}

func (v Value) appendDecimal(dst []byte) []byte {
	digits, scale, ok := v.Small()
	if !ok || scale >= len(smallPowers) {
		return v.Big().Append(dst, 'f')
	}
	n, unit := Signed(digits), uint64(smallPowers[scale])
	if n.Negative {
		dst = append(dst, '-')
	}
	if dst = strconv.AppendUint(dst, n.Magnitude/unit, 10); scale == 0 {
		return dst
	}
	// Adding the unit keeps the fraction's leading zeros, behind a 1 that becomes the point.
	point := len(dst)
	dst = strconv.AppendUint(dst, unit+n.Magnitude%unit, 10)
	dst[point] = '.'
	return dst
}

// Rounding is a way to drop digits.
type Rounding = apd.Rounder

// The roundings.
const (
	HalfUp  = apd.RoundHalfUp // halves away from zero
	Down    = apd.RoundDown   // towards zero
	Floor   = apd.RoundFloor
	Ceiling = apd.RoundCeiling
)

// RoundDecimal returns d with exactly scale digits after the point, or none if
// scale is negative and so rounds to tens or more.
func RoundDecimal(d Value, scale int, rounding Rounding) Value {
	digits, from, small := d.Small()
	switch {
	case !small || scale < 0 || scale > maxSmallScale || from-scale >= len(smallPowers):
	case scale >= from:
		if scaled, ok := scaleUp(digits, scale-from); ok {
			return SmallDecimal(scaled, scale)
		}
	default:
		unit := smallPowers[from-scale]
		kept, rest := digits/unit, digits%unit
		if rest > 0 && (rounding == HalfUp && 2*rest >= unit || rounding == Ceiling) {
			kept++
		} else if rest < 0 && (rounding == HalfUp && -2*rest >= unit || rounding == Floor) {
			kept--
		}
		return SmallDecimal(kept, scale)
	}
	return BigDecimal(roundBig(d.Big(), scale, rounding))
}

func roundBig(d *apd.Decimal, scale int, rounding Rounding) *apd.Decimal {
	out := &apd.Decimal{Negative: d.Negative, Exponent: int32(-scale)}
	if shift := int(d.Exponent) + scale; shift >= 0 {
		out.Coeff.Mul(&d.Coeff, powerOfTen(shift))
	} else {
		var rest apd.BigInt
		unit := powerOfTen(-shift)
		out.Coeff.QuoRem(&d.Coeff, unit, &rest)
		if rest.Sign() != 0 && rounding.ShouldAddOne(&out.Coeff, d.Negative, rest.Add(&rest, &rest).Cmp(unit)) {
			out.Coeff.Add(&out.Coeff, powerOfTen(0))
		}
	}
	out.Negative = out.Negative && !out.IsZero()
	return out
}

var bigPowers = func() (powers [128]apd.BigInt) {
	powers[0].SetInt64(1)
	for i := 1; i < len(powers); i++ {
		powers[i].Mul(&powers[i-1], apd.NewBigInt(10))
	}
	return powers
}()

func powerOfTen(n int) *apd.BigInt {
	if n < len(bigPowers) {
		return &bigPowers[n]
	}
	return new(apd.BigInt).Exp(&bigPowers[1], apd.NewBigInt(int64(n)), nil)
}
