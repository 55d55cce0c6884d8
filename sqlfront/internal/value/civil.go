package value

import "time"

// Civil is a date and a time of day, in no zone. Its month or day may be zero, and
// the zero Civil is 0000-00-00. Civils compare as integers.
type Civil int64

// From the lowest bits up come the microseconds of the day, the day, the month and the year.
const (
	dayShift   = 37
	monthShift = dayShift + 5
	yearShift  = monthShift + 4

	// MaxYear is the last that a date can have.
	MaxYear = 9999
)

// NewCivil returns the date with this time of day. It checks nothing.
func NewCivil(year, month, day int, clock Duration) Civil {
	return Civil(year)<<yearShift | Civil(month)<<monthShift | Civil(day)<<dayShift | Civil(clock)
}

// CivilOf returns what t's own clock shows.
func CivilOf(t time.Time) Civil {
	return CivilOfMicroseconds(t.UnixMicro() + offsetAt(t).Microseconds())
}

// Counting from a first of March puts each leap day at the end of its year. The count
// starts one era, of 400 years, before the year 0, so that no date is negative.
const (
	daysPerEra     = 146097
	daysBefore1970 = 719468 + daysPerEra
)

// CivilOfMicroseconds is the reverse of [Civil.Microseconds].
func CivilOfMicroseconds(microseconds int64) Civil {
	since := uint64(microseconds + daysBefore1970*int64(Day))
	days, clock := uint32(since/uint64(Day)), Duration(since%uint64(Day))
	century, inCentury := (4*days+3)/daysPerEra, (4*days+3)%daysPerEra|3
	year, inYear := 100*century+inCentury/1461, inCentury%1461/4
	month := (5*inYear + 2) / 153
	day := inYear - (153*month+2)/5 + 1
	if month += 3; month > 12 {
		year, month = year+1, month-12
	}
	return NewCivil(int(year)-400, int(month), int(day), clock)
}

// Microseconds counts from the start of 1970. A day past the month's end runs into the next.
func (c Civil) Microseconds() int64 {
	year, month, day := c.Date()
	if year += 400; month < 3 {
		year, month = year-1, month+12
	}
	days := year*365 + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + day - 1
	return int64(days-daysBefore1970)*int64(Day) + int64(c.Clock())
}

// Time returns the date as a time in UTC. The month and the day must not be zero.
func (c Civil) Time() time.Time { return time.UnixMicro(c.Microseconds()).UTC() }

// Date returns the year, the month and the day.
func (c Civil) Date() (year, month, day int) { return c.Year(), c.Month(), c.Day() }

// Year returns the year.
func (c Civil) Year() int { return int(c >> yearShift) }

// Month returns the month, from 0 to 12.
func (c Civil) Month() int { return int(c>>monthShift) & 15 }

// Day returns the day of the month, from 0 to 31.
func (c Civil) Day() int { return int(c>>dayShift) & 31 }

// Clock returns the time since midnight.
func (c Civil) Clock() Duration { return Duration(c & (1<<dayShift - 1)) }

// Midnight returns the start of the day.
func (c Civil) Midnight() Civil { return c - Civil(c.Clock()) }

// HasZeroPart reports whether the month or the day is zero.
func (c Civil) HasZeroPart() bool { return c.Month() == 0 || c.Day() == 0 }

// IsValid reports whether the calendar has the date, and its year has four digits.
func (c Civil) IsValid() bool {
	year, month, day := c.Date()
	return !c.HasZeroPart() && year >= 0 && year <= MaxYear && day <= DaysInMonth(year, month)
}

// Floor returns the last moment of the calendar that is not after c, or the zero date if there is none.
func (c Civil) Floor() Civil {
	year, month, day := c.Date()
	switch {
	case c.IsValid():
		return c
	case month == 0, month == 1 && day == 0:
		year, month = year-1, 12
	case day == 0:
		month--
	}
	if year < 0 {
		return 0
	}
	return NewCivil(year, month, DaysInMonth(year, month), Day-1)
}

// DaysInMonth returns the length of a month from 1 to 12. To MySQL the year 0 is no leap year.
func DaysInMonth(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0 && year != 0) {
		return 29
	}
	return int([...]int8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1])
}

// Allows reports whether a date may be written in this mode.
func (m Mode) Allows(c Civil) bool {
	switch {
	case c == 0:
		return !m.Has(NoZeroDate)
	case c.HasZeroPart():
		return !m.Has(NoZeroInDate)
	}
	return c.IsValid() || m.Has(AllowInvalidDates)
}

// Add moves a valid date. It reports false if the result is none.
func (c Civil) Add(d Duration) (Civil, bool) {
	const reach = (MaxYear + 1) * 366 * Day
	if d > reach || d < -reach || c.Microseconds()+int64(d) < int64(ZeroInstant) {
		return 0, false
	}
	moved := CivilOfMicroseconds(c.Microseconds() + int64(d))
	return moved, moved.IsValid()
}

// carry adds up to a second to any date, and reports false if there is no next day to carry into.
func (c Civil) carry(d Duration) (Civil, bool) {
	if c.Clock()+d < Day {
		return c + Civil(d), true
	}
	if !c.IsValid() {
		return 0, false
	}
	return c.Add(d)
}

// Round rounds to this many digits of fraction. It reports false if that passes the last date.
func (c Civil) Round(precision int) (Civil, bool) {
	return c.carry(c.Clock().Round(precision) - c.Clock())
}

// Truncate drops all but this many digits of fraction.
func (c Civil) Truncate(precision int) Civil {
	return c.Midnight() + Civil(c.Clock().Truncate(precision))
}

// AppendDate appends YYYY-MM-DD.
func (c Civil) AppendDate(dst []byte) []byte {
	dst = append(appendPadded(dst, c.Year(), 4), '-')
	dst = append(appendPadded(dst, c.Month(), 2), '-')
	return appendPadded(dst, c.Day(), 2)
}

// Append appends the date and the time, with this many digits of fraction.
func (c Civil) Append(dst []byte, precision int) []byte {
	if rounded, ok := c.Round(precision); ok {
		c = rounded
	}
	return c.Clock().Truncate(precision).Append(append(c.AppendDate(dst), ' '), precision)
}

func (c Civil) number(t Type) Value {
	date := int64(c.Year()*10000 + c.Month()*100 + c.Day())
	if t.Base == Date {
		return Int(date)
	}
	return c.Clock().number(date*1_000_000, int(t.Scale))
}
