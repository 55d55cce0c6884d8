package value

import (
	"math"
	"math/bits"
)

// Wide is any signed or unsigned 64-bit integer. Zero is never Negative.
type Wide struct {
	Magnitude uint64
	Negative  bool
}

// Signed returns n as a Wide.
func Signed(n int64) Wide {
	if n < 0 {
		return Wide{-uint64(n), true}
	}
	return Wide{Magnitude: uint64(n)}
}

// Bits returns the number in two's complement.
func (n Wide) Bits() uint64 {
	if n.Negative {
		return -n.Magnitude
	}
	return n.Magnitude
}

// Fits reports whether a BIGINT of this signedness holds the number.
func (n Wide) Fits(unsigned bool) bool {
	if unsigned {
		return !n.Negative
	}
	return n.Magnitude <= math.MaxInt64 || n.Negative && n.Magnitude == 1<<63
}

// Clamp returns the nearest signed number.
func (n Wide) Clamp() int64 {
	switch {
	case n.Fits(false):
		return int64(n.Bits())
	case n.Negative:
		return math.MinInt64
	}
	return math.MaxInt64
}

// Value returns the number as a BIGINT of this signedness holds it.
func (n Wide) Value(unsigned bool) Value {
	if unsigned {
		return Uint(n.Bits())
	}
	return Int(int64(n.Bits()))
}

// Negate returns the number with the other sign.
func (n Wide) Negate() Wide { return Wide{n.Magnitude, !n.Negative && n.Magnitude != 0} }

// Compare returns the sign of n - m.
func (n Wide) Compare(m Wide) int {
	switch {
	case n == m:
		return 0
	case n.Negative != m.Negative && n.Negative, n.Negative == m.Negative && n.Magnitude < m.Magnitude != n.Negative:
		return -1
	}
	return 1
}

// Wide reads a KindInt, a KindUint or the number of a KindMember.
func (v Value) Wide() Wide {
	if v.Kind() == KindInt {
		return Signed(v.Int())
	}
	return Wide{Magnitude: v.bits}
}

// WithSign returns the number with this magnitude and sign.
func WithSign(magnitude uint64, negative bool) Wide {
	return Wide{magnitude, negative && magnitude != 0}
}

// Add returns n + m, and false on overflow.
func (n Wide) Add(m Wide) (Wide, bool) {
	if n.Negative == m.Negative {
		sum, carry := bits.Add64(n.Magnitude, m.Magnitude, 0)
		return Wide{sum, n.Negative}, carry == 0
	}
	if n.Magnitude < m.Magnitude {
		n, m = m, n
	}
	return WithSign(n.Magnitude-m.Magnitude, n.Negative), true
}

// Multiply returns n * m, and false on overflow.
func (n Wide) Multiply(m Wide) (Wide, bool) {
	high, low := bits.Mul64(n.Magnitude, m.Magnitude)
	return WithSign(low, n.Negative != m.Negative), high == 0
}

// Float returns the nearest float.
func (n Wide) Float() float64 {
	if n.Negative {
		return -float64(n.Magnitude)
	}
	return float64(n.Magnitude)
}

// digitCount returns the decimal digits of n, of which zero has none.
func digitCount(n uint64) (count int) {
	for ; n > 0; n /= 10 {
		count++
	}
	return count
}
