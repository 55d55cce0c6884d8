package calendar

import (
	"strconv"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/locale"
)

// The specifiers of a format, by what they need.
const (
	DateSpecifiers  = "abcDdejMmUuVvWwXxYy"
	ClockSpecifiers = "fHhIiklprSsT"
	// CalendarSpecifiers have no meaning for a time without a date.
	CalendarSpecifiers = "abDjMUuVvWwXx"
)

// HasSpecifier reports whether a format has any of these specifiers.
func HasSpecifier(format, specifiers string) bool {
	for i := 0; i+1 < len(format); i++ {
		if format[i] == '%' {
			i++
			if strings.IndexByte(specifiers, format[i]) >= 0 {
				return true
			}
		}
	}
	return false
}

// FormatLength returns the most characters that a format gives.
func FormatLength(format string) int64 {
	var length int64
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) {
			length++
			continue
		}
		i++
		switch format[i] {
		case 'M', 'W':
			length += 64
		case 'a', 'b':
			length += 32
		case 'r':
			length += 11
		case 'T':
			length += 8
		case 'H', 'k':
			length += 7
		case 'f':
			length += 6
		case 'D', 'Y', 'X', 'x':
			length += 4
		case 'j':
			length += 3
		default:
			length += 2
		}
	}
	return length
}

func appendPadded(dst []byte, n int64, width int) []byte {
	for limit := int64(10); width > 1; width, limit = width-1, limit*10 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}

// AppendFormat appends the moment by a format of DATE_FORMAT. Its clock may lie beyond a
// day. It reports false if the format asks for the name of an unknown month or day.
func (m Moment) AppendFormat(dst []byte, format string, names *locale.Locale) ([]byte, bool) {
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) {
			dst = append(dst, format[i])
			continue
		}
		i++
		specifier := format[i]
		if n, width := m.number(specifier); width > 0 {
			dst = appendPadded(dst, n, width)
			continue
		}
		var ok bool
		if dst, ok = m.appendWords(dst, specifier, names); !ok {
			return dst, false
		}
	}
	return dst, true
}

var weekModes = [...]WeekMode{'U': 0, 'u': MondayFirst, 'V': AcrossYears, 'X': AcrossYears, 'v': ISO, 'x': ISO}

// number returns the value and the least digits of a specifier. For one that is no number the width is 0.
func (m Moment) number(specifier byte) (n int64, width int) {
	switch specifier {
	case 'Y':
		return int64(m.Year), 4
	case 'y':
		return int64(m.Year % 100), 2
	case 'm':
		return int64(m.Month), 2
	case 'c':
		return int64(m.Month), 1
	case 'd':
		return int64(m.Day), 2
	case 'e':
		return int64(m.Day), 1
	case 'j':
		return int64(m.YearDay()), 3
	case 'H':
		return m.Clock / Hour, 2
	case 'k':
		return m.Clock / Hour, 1
	case 'h', 'I':
		return (m.Clock/Hour+11)%12 + 1, 2
	case 'l':
		return (m.Clock/Hour+11)%12 + 1, 1
	case 'i':
		return m.Clock / Minute % 60, 2
	case 'S', 's':
		return m.Clock / Second % 60, 2
	case 'f':
		return m.Clock % Second, 6
	case 'U', 'u', 'V', 'v':
		week, _ := m.Week(weekModes[specifier])
		return int64(week), 2
	case 'X', 'x':
		_, year := m.Week(weekModes[specifier])
		return int64(max(year, 0)), 4
	}
	return 0, 0
}

func (m Moment) appendWords(dst []byte, specifier byte, names *locale.Locale) ([]byte, bool) {
	hasWeekday := m.Year != 0 || m.Month != 0
	switch specifier {
	case 'M':
		return append(dst, names.Months[max(m.Month-1, 0)]...), m.Month != 0
	case 'b':
		return append(dst, names.ShortMonths[max(m.Month-1, 0)]...), m.Month != 0
	case 'W':
		return append(dst, names.Days[m.Weekday()]...), hasWeekday
	case 'a':
		return append(dst, names.ShortDays[m.Weekday()]...), hasWeekday
	case 'w':
		return appendPadded(dst, int64(m.Weekday()+1)%7, 1), hasWeekday
	case 'D':
		suffix := "th"
		if last := m.Day % 10; m.Day/10 != 1 && last >= 1 && last <= 3 {
			suffix = [...]string{"st", "nd", "rd"}[last-1]
		}
		return append(appendPadded(dst, int64(m.Day), 1), suffix...), true
	case 'p':
		return append(dst, halvesOfDay[m.Clock%Day/(12*Hour)]...), true
	case 'r':
		return m.AppendFormat(dst, twelveHourFormat, names)
	case 'T':
		return m.AppendFormat(dst, clockFormat, names)
	}
	return append(dst, specifier), true
}

const (
	clockFormat      = "%H:%i:%s"
	twelveHourFormat = "%h:%i:%s %p"
)

var halvesOfDay = []string{"AM", "PM"}
