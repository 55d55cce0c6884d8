package value

import (
	"math"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Today returns the start of the day on which the statement began.
func (c *Context) Today() Civil { return c.Zone.Civil(InstantOf(c.Now)).Midnight() }

// ReadDatetime reads v as a date and time, and leaves no warning. It does not ask
// whether the calendar or the mode allows the date.
func (c *Context) ReadDatetime(v Value, t Type) (Civil, Reading) {
	if t.Dated {
		v, t = undated(v, t)
	}
	switch v.Kind() {
	case KindDatetime:
		return v.Civil(), Complete
	case KindInstant:
		return c.Zone.Civil(v.Instant()), Complete
	case KindTime:
		moved, _ := c.Today().Add(v.Duration()) // Today is far from either end of the calendar.
		return moved, Complete
	}
	if v = c.spelling(v, t); v.Kind() == KindString {
		civil, _, reading := ParseDatetime(v.Str(), c.Zone)
		return civil, reading
	}
	return datetimeOfNumber(splitNumber(c.ToDecimal(v, t)))
}

// undated returns the date or the time that a string of a Dated type was made of.
func undated(v Value, t Type) (Value, Type) {
	text := v.Str()
	if d, reading := ParseDuration(text); reading == Complete && strings.LastIndexByte(text, '-') <= 0 {
		return d.Value(), TimeType(FractionDigits(text))
	}
	civil, precision, reading := ParseDatetime(text, Zone{})
	switch {
	case reading != Complete:
		t.Dated = false
		return v, t
	case len(text) <= int(DateType.Width()):
		return civil.Value(), DateType
	}
	return civil.Value(), DatetimeType(max(precision, 0))
}

// spelling returns v as a string or a number.
func (c *Context) spelling(v Value, t Type) Value {
	if v.Kind() == KindMember {
		return String(v.Str())
	}
	if v.Kind() == KindJSON {
		return documentAsNumber(v.Document())
	}
	return c.Numeric(v, t)
}

func splitNumber(d Value) (whole int64, fraction Duration) {
	if d.WholeDigits() > len("YYYYMMDDHHMMSS") {
		return int64(d.Sign()) * math.MaxInt64, 0
	}
	d = RoundDecimal(d, MaxPrecision, HalfUp)
	units := RoundDecimal(d, 0, Down)
	return units.Int(), Duration(SubtractDecimals(d, units).Int())
}

// ToDatetime reads v as a date and time. It reports false, and warns, if v is none
// or the mode forbids it. A value that is a date already is taken as it is.
func (c *Context) ToDatetime(v Value, t Type) (Civil, bool) {
	civil, reading := c.ReadDatetime(v, t)
	switch {
	case t.HasDate():
	case reading == Invalid || !c.Mode.Allows(civil):
		c.WarnIncorrectDatetime(v, t)
		return 0, false
	case reading == Partial:
		c.WarnTruncated("datetime", c.ToText(v, t))
	}
	return civil, true
}

// ToValidDatetime is ToDatetime for whatever counts days, which needs a date of the calendar.
func (c *Context) ToValidDatetime(v Value, t Type) (Civil, bool) {
	civil, ok := c.ToDatetime(v, t)
	if ok && civil.HasZeroPart() {
		c.WarnIncorrectDatetime(v, t)
		return 0, false
	}
	return civil, ok
}

// WarnIncorrectDatetime records that v is not the date that was needed.
func (c *Context) WarnIncorrectDatetime(v Value, t Type) {
	c.Warn(sqlerr.WrongValue, "Incorrect datetime value: '%.128s'", c.ToText(v, t))
}

// ReadDuration reads v as a TIME, and leaves no warning.
func (c *Context) ReadDuration(v Value, t Type) (Duration, Reading) {
	if t.Dated {
		v, t = undated(v, t)
	}
	switch v.Kind() {
	case KindTime:
		return v.Duration(), Complete
	case KindDatetime, KindInstant:
		civil, reading := c.ReadDatetime(v, t)
		return civil.Clock(), reading
	}
	if v = c.spelling(v, t); v.Kind() == KindString {
		return ParseDuration(v.Str())
	}
	return durationOfNumber(splitNumber(c.ToDecimal(v, t)))
}

// ToDuration reads v as a TIME. It reports false, and warns, if v is none.
func (c *Context) ToDuration(v Value, t Type) (Duration, bool) {
	d, reading := c.ReadDuration(v, t)
	if reading != Complete {
		c.WarnTruncated("time", c.ToText(v, t))
	}
	return d, reading != Invalid
}
