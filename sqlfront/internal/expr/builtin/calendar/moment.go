// Package calendar is MySQL's calendar: day and week numbers, INTERVAL arithmetic, and
// the formats of DATE_FORMAT and STR_TO_DATE. It knows no zone and no clock.
package calendar

import "github.com/layersql/layersql/sqlfront/internal/value"

// Amounts of time, in microseconds.
const (
	Second = int64(value.Second)
	Minute = int64(value.Minute)
	Hour   = int64(value.Hour)
	Day    = int64(value.Day)
)

const (
	unixEpoch = 719_528
	// FirstDayNumber is that of 0001-01-01.
	FirstDayNumber = 366
	// LastDayNumber is that of 9999-12-31.
	LastDayNumber = 3_652_424
)

// Moment is a date and a time of day, unpacked. Its month or its day may be zero, for unknown.
type Moment struct {
	Year, Month, Day int
	// Clock is in microseconds since midnight.
	Clock int64
}

// Of unpacks a date.
func Of(c value.Civil) Moment { return Moment{c.Year(), c.Month(), c.Day(), int64(c.Clock())} }

// Civil packs the date.
func (m Moment) Civil() value.Civil {
	return value.NewCivil(m.Year, m.Month, m.Day, value.Duration(m.Clock))
}

var daysBefore = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334}

// newYear returns the day number of the first of January.
func newYear(year int) int {
	past := year - 1
	return 365*year + past/4 - past/100 + past/400 + 1
}

// YearDay counts from 1 on the first of January.
func (m Moment) YearDay() int {
	day := daysBefore[max(m.Month-1, 0)] + m.Day
	if m.Month > 2 && value.DaysInMonth(m.Year, 2) == 29 {
		day++
	}
	return day
}

// DayNumber counts from 1 on 0000-01-01. The year 0 has 365 days.
func (m Moment) DayNumber() int { return newYear(m.Year) + m.YearDay() - 1 }

// Microseconds counts from the start of day number 0.
func (m Moment) Microseconds() int64 { return int64(m.DayNumber())*Day + m.Clock }

// FromDayNumber is the inverse of DayNumber. Days before the year 1 or after 9999 give the zero date.
func FromDayNumber(n int64) Moment {
	if n < FirstDayNumber || n > LastDayNumber {
		return Moment{}
	}
	return Of(value.CivilOfMicroseconds((n - unixEpoch) * Day))
}

func weekdayOf(dayNumber int) int { return ((dayNumber+5)%7 + 7) % 7 }

// Weekday counts from 0 on Monday.
func (m Moment) Weekday() int { return weekdayOf(m.DayNumber()) }

// WeekMode is one of the eight modes of WEEK.
type WeekMode uint8

// The bits of a mode.
const (
	MondayFirst WeekMode = 1 << iota
	// AcrossYears counts the days around New Year to the week of which they are a part, so that there is no week 0.
	AcrossYears
	otherFirstWeek

	// ISO is the mode of ISO 8601.
	ISO = MondayFirst | AcrossYears
)

// firstWeek returns the day number on which week 1 of a year starts. It is the first week
// with four days in the year, or else the first that starts in it.
func (mode WeekMode) firstWeek(year int) int {
	start := newYear(year)
	late := weekdayOf(start)
	if mode&MondayFirst == 0 {
		late = (late + 1) % 7
	}
	needsFourDays := (mode&MondayFirst != 0) != (mode&otherFirstWeek != 0)
	if late == 0 || needsFourDays && late < 4 {
		return start - late
	}
	return start - late + 7
}

// Week returns the number of the week, and the year in which it counts.
func (m Moment) Week(mode WeekMode) (week, year int) {
	today, year := m.DayNumber(), m.Year
	if mode&AcrossYears != 0 {
		if today < mode.firstWeek(year) {
			year--
		} else if today >= mode.firstWeek(year+1) {
			year++
		}
	}
	return (today - mode.firstWeek(year) + 7) / 7, year
}
