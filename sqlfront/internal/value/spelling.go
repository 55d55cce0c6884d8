package value

import (
	"strconv"
	"strings"
	"time"
)

// fields are the year, month, day, hour, minute and second.
type fields [6]int

// civil checks each field by itself. Whether the month has the day is for [Mode.Allows] to say.
func (f fields) civil(fraction Duration) (Civil, Reading) {
	if f[1] > 12 || f[2] > 31 || f[3] > 23 || f[4] > 59 || f[5] > 59 {
		return 0, Invalid
	}
	c := NewCivil(f[0], f[1], f[2], Duration(f[3])*Hour+Duration(f[4])*Minute+Duration(f[5])*Second)
	if c, ok := c.carry(fraction); ok {
		return c, Complete
	}
	return 0, Invalid
}

// Reading says how much of a value was a date or a time.
type Reading uint8

// The outcomes of reading a date or a time.
const (
	Invalid Reading = iota
	Partial         // something else followed it, or it was out of range
	Complete
)

// FullYear gives a year of two digits its century.
func FullYear(year int) int {
	if year < 70 {
		return 2000 + year
	}
	return 1900 + year
}

func isPunctuation(c byte) bool {
	return c > ' ' && c < 0x7F && !isDigit(c) && (c|0x20 < 'a' || c|0x20 > 'z')
}

// ParseDatetime reads a date with an optional time, in any spelling that MySQL
// accepts: any punctuation or none between the fields, which need no leading
// zeros, and a year of two digits or four. A time with an offset from UTC is moved
// to the zone. The precision is the number of digits of fraction, or -1 if no time is given.
// The month or the day may be zero, and the day past the month's end.
func ParseDatetime(text string, zone Zone) (t Civil, precision int, reading Reading) {
	text = strings.Trim(text, blanks)
	// Where digits alone are given, their count decides the width of the year.
	yearWidth, packed := 0, false
	if run := len(text) - len(strings.TrimLeft(text, "0123456789T")); run == len(text) || text[run] == '.' && run > 4 {
		yearWidth, packed = 2, true
		if run == 4 || run == 8 || run >= 14 {
			yearWidth = 4
		}
	}
	var f fields
	count, at := 0, 0
	for ; count < len(f) && at < len(text) && isDigit(text[at]); count++ {
		end := digitsEnd(text, at)
		switch {
		case packed && count == 0:
			end = min(end, at+yearWidth)
		case packed:
			end = min(end, at+2)
		case count == 0:
			yearWidth = end - at
		}
		f[count], _ = strconv.Atoi(text[at:end]) // Too many digits give the largest value.
		if f[count] > 9999 {
			return 0, 0, Invalid
		}
		at = skipSeparator(text, end, count)
	}
	if count < 3 {
		return 0, 0, Invalid
	}
	if yearWidth == 2 && f != (fields{}) {
		f[0] = FullYear(f[0])
	}
	fraction, precision, rest := cutFraction(text[at:])
	if count == 3 {
		precision = -1
	}
	t, reading = f.civil(fraction)
	if offset, ok := parseOffset(rest); ok && count == len(f) && t.IsValid() {
		t = zone.Civil(InstantOf(t.Time().Add(-offset)))
		if !t.IsValid() {
			return 0, 0, Invalid
		}
	} else if rest != "" {
		reading = min(reading, Partial)
	}
	return t, precision, reading
}

// skipSeparator moves past what may follow the nth field.
func skipSeparator(text string, at, n int) int {
	if n == 2 && at < len(text) && text[at] == 'T' {
		return at + 1
	}
	for n < 5 && at < len(text) && (isPunctuation(text[at]) || n == 2 && text[at] <= ' ') {
		at++
	}
	return at
}

// cutFraction reads a point and its digits, if text starts with one.
func cutFraction(text string) (fraction Duration, digits int, rest string) {
	if text == "" || text[0] != '.' {
		return 0, 0, text
	}
	end := digitsEnd(text, 1)
	tenths, _ := strconv.Atoi((text[1:end] + "0000000")[:MaxPrecision+1])
	return Duration(tenths+5) / 10, min(end-1, MaxPrecision), text[end:]
}

func parseOffset(text string) (time.Duration, bool) {
	if len(text) != len("+00:00") {
		return 0, false
	}
	zoned, err := time.Parse("-07:00", text)
	_, seconds := zoned.Zone()
	return time.Duration(seconds) * time.Second, err == nil
}

// datetimeOfNumber reads YYMMDD, YYYYMMDD, and either followed by HHMMSS.
func datetimeOfNumber(n int64, fraction Duration) (Civil, Reading) {
	switch {
	case n == 0:
		return 0, Complete
	case n < 101 || n > 9999_12_31_23_59_59:
		return 0, Invalid
	case n <= 9999_12_31:
		n, fraction = n*1_000_000, 0
	}
	var f fields
	for i := len(f) - 1; i > 0; i-- {
		f[i], n = int(n%100), n/100
	}
	if f[0] = int(n); n < 100 {
		f[0] = FullYear(f[0])
	}
	return f.civil(fraction)
}

// ParseDuration reads [-][D ]H:M[:S], [-]D H or [-]HHMMSS, each with an optional
// fraction, or the time of a full date and time.
func ParseDuration(text string) (Duration, Reading) {
	text = strings.Trim(text, blanks)
	if len(text) >= 12 && (strings.ContainsAny(text[4:], " T") || digitsEnd(text, 0) >= 12) {
		if t, precision, reading := ParseDatetime(text, Zone{}); reading != Invalid && precision >= 0 {
			return t.Clock(), reading
		}
	}
	text, negative := strings.CutPrefix(text, "-")
	if text == "" || !isDigit(text[0]) && text[0] != '.' && text[0] != ':' {
		return 0, Invalid
	}
	next := func() int64 {
		end := digitsEnd(text, 0)
		n, _ := strconv.ParseInt(text[:end], 10, 32) // Too many digits give the largest value.
		text = text[end:]
		return n
	}
	follows := func(separator byte) bool {
		ok := len(text) > 1 && text[0] == separator && isDigit(text[1])
		if ok {
			text = text[1:]
		}
		return ok
	}
	hours, minutes, seconds := next(), int64(0), int64(0)
	hasDays := follows(' ')
	if hasDays {
		hours = hours*24 + next()
	}
	if follows(':') {
		if minutes = next(); follows(':') {
			seconds = next()
		}
	} else if !hasDays {
		hours, minutes, seconds = hours/10000, hours/100%100, hours%100
	}
	fraction, _, rest := cutFraction(text)
	d, reading := duration(hours, minutes, seconds, fraction)
	if rest != "" {
		reading = min(reading, Partial)
	}
	if negative {
		d = -d
	}
	return d, reading
}

func duration(hours, minutes, seconds int64, fraction Duration) (Duration, Reading) {
	if minutes > 59 || seconds > 59 {
		return 0, Invalid
	}
	d := Duration(min(hours, 1000))*Hour + Duration(minutes)*Minute + Duration(seconds)*Second + fraction
	if d > MaxDuration {
		return MaxDuration, Partial
	}
	return d, Complete
}

func durationOfNumber(n int64, fraction Duration) (Duration, Reading) {
	switch {
	case n < -838_59_59:
		return 0, Invalid
	case n < 0 || fraction < 0:
		d, reading := duration(-n/10000, -n/100%100, -n%100, -fraction)
		return -d, reading
	case n >= 1e10:
		t, reading := datetimeOfNumber(n, fraction)
		return t.Clock(), reading
	case n > 838_59_59:
		return 0, Invalid
	}
	return duration(n/10000, n/100%100, n%100, fraction)
}

// FractionDigits returns how many digits follow the seconds of a date or a time.
func FractionDigits(text string) int {
	isClock := strings.Contains(text, ":") && !strings.ContainsAny(strings.TrimSpace(text), " T")
	if _, precision, reading := ParseDatetime(text, Zone{}); !isClock && reading != Invalid && (precision >= 0 || !strings.Contains(text, ":")) {
		return max(precision, 0)
	}
	_, digits, _ := cutFraction(text[max(strings.LastIndexByte(text, '.'), 0):])
	return digits
}
