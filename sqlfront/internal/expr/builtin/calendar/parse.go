package calendar

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/locale"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Parse reads text by a format of DATE_FORMAT, as STR_TO_DATE does, and returns what
// follows it. Where the text ends early, the remaining fields are zero. The caller
// checks that the month has the day.
func Parse(text, format string) (m Moment, rest string, ok bool) {
	r := reader{rest: text, week: -1, weekYear: -1, weekday: -1}
	if !r.read(format) {
		return m, "", false
	}
	m, ok = r.moment()
	return m, strings.TrimSpace(r.rest), ok
}

type reader struct {
	rest                              string
	year, month, day, yearDay         int
	hour, minute, second, microsecond int
	twelveHours                       bool
	afternoon                         int
	// These are -1 until they are read.
	week, weekYear, weekday int
	weekMode, weekYearMode  WeekMode
}

func (r *reader) read(format string) bool {
	for i := 0; i < len(format); i++ {
		r.rest = strings.TrimLeftFunc(r.rest, unicode.IsSpace)
		if r.rest == "" {
			break
		}
		ok := unicode.IsSpace(rune(format[i]))
		if format[i] == '%' && i+1 < len(format) {
			i++
			ok = r.field(format[i])
		} else if !ok {
			r.rest, ok = strings.CutPrefix(r.rest, format[i:i+1])
		}
		if !ok {
			return false
		}
	}
	return true
}

func (r *reader) field(specifier byte) bool {
	english := locale.English()
	switch specifier {
	case 'Y':
		return r.readYear(4)
	case 'y':
		return r.readYear(2)
	case 'm', 'c':
		return r.number(&r.month, 2) > 0
	case 'M':
		return r.name(&r.month, 1, english.Months)
	case 'b':
		return r.name(&r.month, 1, english.ShortMonths)
	case 'd', 'e':
		return r.number(&r.day, 2) > 0
	case 'D':
		digits := r.number(&r.day, 2)
		r.rest = r.rest[min(len("th"), len(r.rest)):]
		return digits > 0
	case 'j':
		return r.number(&r.yearDay, 3) > 0
	case 'W':
		return r.name(&r.weekday, 0, english.Days)
	case 'a':
		return r.name(&r.weekday, 0, english.ShortDays)
	case 'w':
		var fromSunday int
		digits := r.number(&fromSunday, 1)
		r.weekday = (fromSunday + 6) % 7
		return digits > 0 && fromSunday < 7
	case 'U', 'u', 'V', 'v':
		r.weekMode = weekModes[specifier]
		return r.number(&r.week, 2) > 0 && r.week <= 53 && (r.week > 0 || r.weekMode&AcrossYears == 0)
	case 'X', 'x':
		r.weekYearMode = weekModes[specifier]
		return r.number(&r.weekYear, 4) > 0
	case '.':
		return r.skip(func(c rune) bool { return unicode.IsPunct(c) || unicode.IsSymbol(c) })
	case '@':
		return r.skip(unicode.IsLetter)
	case '#':
		return r.skip(unicode.IsDigit)
	}
	return r.clockField(specifier)
}

func (r *reader) clockField(specifier byte) bool {
	switch specifier {
	case 'h', 'I', 'l':
		r.twelveHours = true
		return r.number(&r.hour, 2) > 0
	case 'H', 'k':
		return r.number(&r.hour, 2) > 0
	case 'i':
		return r.number(&r.minute, 2) > 0
	case 's', 'S':
		return r.number(&r.second, 2) > 0
	case 'f':
		digits := r.number(&r.microsecond, 6)
		for range 6 - digits {
			r.microsecond *= 10
		}
		return digits > 0
	case 'p':
		if len(r.rest) < 2 || !r.twelveHours {
			return false
		}
		r.afternoon, r.rest = slices.Index(halvesOfDay, strings.ToUpper(r.rest[:2])), r.rest[2:]
		return r.afternoon >= 0
	case 'r':
		return r.read(twelveHourFormat)
	case 'T':
		return r.read(clockFormat)
	}
	return false
}

func (r *reader) skip(class func(rune) bool) bool {
	r.rest = strings.TrimLeftFunc(r.rest, class)
	return true
}

func (r *reader) readYear(width int) bool {
	digits := r.number(&r.year, width)
	if digits <= 2 {
		r.year = value.FullYear(r.year)
	}
	return digits > 0
}

func (r *reader) number(field *int, width int) (digits int) {
	digits = min(len(r.rest)-len(strings.TrimLeft(r.rest, "0123456789")), width)
	*field, _ = strconv.Atoi(r.rest[:digits]) // The caller checks for no digits.
	r.rest = r.rest[digits:]
	return digits
}

// name reads a word that starts just one of the names, of which the first has this number.
func (r *reader) name(field *int, first int, names []string) bool {
	after := strings.TrimLeftFunc(r.rest, unicode.IsLetter)
	word := r.rest[:len(r.rest)-len(after)]
	matches := 0
	for i, name := range names {
		if len(word) <= len(name) && strings.EqualFold(name[:len(word)], word) {
			*field = first + i
			matches++
		}
	}
	r.rest = after
	return matches == 1
}

func (r *reader) moment() (Moment, bool) {
	if r.twelveHours {
		if r.hour < 1 || r.hour > 12 {
			return Moment{}, false
		}
		r.hour = r.hour%12 + 12*r.afternoon
	}
	m := Moment{Year: r.year, Month: r.month, Day: r.day}
	if r.yearDay > 0 {
		m = FromDayNumber(int64(newYear(r.year) + r.yearDay - 1))
	}
	if r.week >= 0 && r.weekday >= 0 {
		// %V goes with %X, %v with %x, and %U and %u with a plain year.
		year, acrossYears := r.year, r.weekMode&AcrossYears != 0
		if acrossYears != (r.weekYear >= 0) || acrossYears && r.weekMode != r.weekYearMode {
			return m, false
		}
		if acrossYears {
			year = r.weekYear
		}
		day := r.weekday
		if r.weekMode&MondayFirst == 0 {
			day = (day + 1) % 7
		}
		m = FromDayNumber(int64(r.weekMode.firstWeek(year) + (r.week-1)*7 + day))
	}
	m.Clock = int64(r.hour)*Hour + int64(r.minute)*Minute + int64(r.second)*Second + int64(r.microsecond)
	return m, m.Month <= 12 && m.Day <= 31 && r.hour < 24 && r.minute < 60 && r.second < 60
}
