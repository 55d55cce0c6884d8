package calendar

import (
	"slices"
	"strconv"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Field is a simple unit of time.
type Field uint8

// The fields. A compound unit spans neighbours from Years to Microseconds.
const (
	Years Field = iota
	Months
	Days
	Hours
	Minutes
	Seconds
	Microseconds
	Quarters
	Weeks
)

var fieldNames = []string{"year", "month", "day", "hour", "minute", "second", "microsecond", "quarter", "week"}

// Interval is an amount of calendar time.
type Interval struct{ Months, Microseconds int64 }

var fieldSizes = [...]Interval{
	Years: {Months: 12}, Quarters: {Months: 3}, Months: {Months: 1}, Weeks: {0, 7 * Day}, Days: {0, Day},
	Hours: {0, Hour}, Minutes: {0, Minute}, Seconds: {0, Second}, Microseconds: {0, 1},
}

// Times returns n of the field. It reports false for an amount that leaves the calendar from any date.
func (f Field) Times(n int64) (Interval, bool) {
	const beyondAnyDate = 20_000 * 366 * Day
	size := fieldSizes[f]
	limit := beyondAnyDate / (size.Months*31*Day + size.Microseconds)
	return Interval{n * size.Months, n * size.Microseconds}, -limit < n && n < limit
}

// Unit is the unit of an INTERVAL, such as DAY or DAY_MINUTE.
type Unit struct{ First, Last Field }

// Units returns all the units.
func Units() []Unit {
	units := []Unit{{Years, Months}}
	for f := range Weeks + 1 {
		units = append(units, Unit{f, f})
		for last := f + 1; f >= Days && last <= Microseconds; last++ {
			units = append(units, Unit{f, last})
		}
	}
	return units
}

// ParseUnit reads a unit's name in any case.
func ParseUnit(name string) (Unit, bool) {
	units := Units()
	if i := slices.IndexFunc(units, func(u Unit) bool { return strings.EqualFold(u.String(), name) }); i >= 0 {
		return units[i], true
	}
	return Unit{}, false
}

// String returns the name in lower case.
func (u Unit) String() string {
	if u.IsSimple() {
		return fieldNames[u.First]
	}
	return fieldNames[u.First] + "_" + fieldNames[u.Last]
}

// IsSimple reports whether the unit is one field.
func (u Unit) IsSimple() bool { return u.First == u.Last }

// HasClock reports whether the unit is finer than a day.
func (u Unit) HasClock() bool { return u.Last >= Hours && u.Last <= Microseconds }

// Parse reads an amount of a compound unit, such as '1 12:30'. Fields left out are the first.
func (u Unit) Parse(text string) (total Interval, ok bool) {
	const fractionDigits = 6
	parts := strings.FieldsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
	if len(parts) > int(u.Last-u.First)+1 {
		return total, false
	}
	for i, part := range parts {
		field := u.Last - Field(len(parts)-1-i)
		if field == Microseconds && len(part) < fractionDigits {
			part += strings.Repeat("0", fractionDigits-len(part))
		}
		n, _ := strconv.ParseInt(part, 10, 64) // Too many digits give the largest value.
		amount, ok := field.Times(n)
		if !ok {
			return total, false
		}
		total = Interval{total.Months + amount.Months, total.Microseconds + amount.Microseconds}
	}
	if strings.HasPrefix(strings.TrimSpace(text), "-") {
		total = total.Negated()
	}
	return total, true
}

// Negated returns the same amount backwards.
func (i Interval) Negated() Interval { return Interval{-i.Months, -i.Microseconds} }

// Add moves a complete date. A day that the new month lacks becomes its last.
// It reports false outside the years 0 to 9999.
func (m Moment) Add(i Interval) (Moment, bool) {
	if i.Months != 0 {
		months := int64(m.Year)*12 + int64(m.Month-1) + i.Months
		if months < 0 || months/12 > value.MaxYear {
			return m, false
		}
		m.Year, m.Month = int(months/12), int(months%12)+1
		m.Day = min(m.Day, value.DaysInMonth(m.Year, m.Month))
	}
	if clock := m.Clock + i.Microseconds; clock >= 0 && clock < Day {
		m.Clock = clock
		return m, true
	}
	total := m.Microseconds() + i.Microseconds
	moved := FromDayNumber(total / Day)
	moved.Clock = total % Day
	return moved, total >= 0 && total/Day <= LastDayNumber
}

// Between counts the whole fields from one complete date to another.
func (f Field) Between(from, to Moment) int64 {
	size, elapsed := fieldSizes[f], to.Microseconds()-from.Microseconds()
	if size.Months == 0 {
		return elapsed / size.Microseconds
	}
	if elapsed < 0 {
		return -f.Between(to, from)
	}
	months := int64(to.Year-from.Year)*12 + int64(to.Month-from.Month)
	if to.Day < from.Day || to.Day == from.Day && to.Clock < from.Clock {
		months--
	}
	return months / size.Months
}

// Extract returns the digits of a unit's fields in a row. The clock may be negative
// or beyond a day, as that of a TIME is.
func (u Unit) Extract(m Moment, mode WeekMode) int64 {
	var n int64
	for f := u.First; f <= u.Last; f++ {
		n *= 100
		switch f {
		case Years:
			n += int64(m.Year)
		case Quarters:
			n += int64(m.Month+2) / 3
		case Months:
			n += int64(m.Month)
		case Weeks:
			week, _ := m.Week(mode)
			n += int64(week)
		case Days:
			n += int64(m.Day)
		case Hours:
			n += m.Clock / Hour
		case Minutes:
			n += m.Clock / Minute % 60
		case Seconds:
			n += m.Clock / Second % 60
		case Microseconds:
			n = n*10_000 + m.Clock%Second
		}
	}
	return n
}
