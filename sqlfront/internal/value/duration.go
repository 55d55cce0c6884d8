package value

import "strconv"

// Duration is a TIME, or a time of day, in microseconds.
type Duration int64

// The units, and the largest TIME, 838:59:59.
const (
	Second Duration = 1_000_000
	Minute          = 60 * Second
	Hour            = 60 * Minute
	Day             = 24 * Hour

	MaxDuration = 839*Hour - Second
)

var fractionUnits = [MaxPrecision + 1]Duration{Second, 100_000, 10_000, 1000, 100, 10, 1}

// Round rounds to this many digits of fraction, halves away from zero.
func (d Duration) Round(precision int) Duration {
	half := fractionUnits[precision] / 2
	if d < 0 {
		half = -half
	}
	return (d + half).Truncate(precision)
}

// Truncate drops all but this many digits of fraction.
func (d Duration) Truncate(precision int) Duration { return d - d%fractionUnits[precision] }

func (d Duration) precision() int {
	if d%Second == 0 {
		return 0
	}
	return MaxPrecision
}

// Append appends HH:MM:SS, with this many digits of fraction.
func (d Duration) Append(dst []byte, precision int) []byte {
	if d = d.Round(precision); d < 0 {
		dst, d = append(dst, '-'), -d
	}
	dst = append(appendPadded(dst, int(d/Hour), 2), ':')
	dst = append(appendPadded(dst, int(d%Hour/Minute), 2), ':')
	dst = appendPadded(dst, int(d%Minute/Second), 2)
	if precision == 0 {
		return dst
	}
	return appendPadded(append(dst, '.'), int(d%Second/fractionUnits[precision]), precision)
}

func appendPadded(dst []byte, n, width int) []byte {
	for limit := 10; width > 1; width, limit = width-1, limit*10 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// number returns HHMMSS with its fraction, added to the digits of a date.
func (d Duration) number(date int64, precision int) Value {
	whole := date + int64(d/Hour*10000+d%Hour/Minute*100+d%Minute/Second)
	if precision == 0 {
		return Int(whole)
	}
	return AddDecimals(Int(whole), SmallDecimal(int64(d%Second/fractionUnits[precision]), precision))
}
