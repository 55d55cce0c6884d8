// Package locale has the names of days and months, and the ways to write a number,
// that lc_time_names and FORMAT choose among.
package locale

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// table has a line for each locale, in the order of MySQL's numbers for them: its name,
// how it writes 1234567890.5, and the long and short names of months and of days.
//
//go:embed locales.txt
var table string

// Locale is the conventions of one language and region.
type Locale struct {
	Name string
	// Months start with January, and Days with Monday.
	Months, ShortMonths, Days, ShortDays []string

	point, separator string
	// group is the number of digits between separators, left of the last three.
	group int
}

var all = sync.OnceValue(func() []*Locale {
	var locales []*Locale
	for line := range strings.Lines(table) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "|")
		l := &Locale{
			Name:   fields[0],
			Months: strings.Split(fields[2], ";"), ShortMonths: strings.Split(fields[3], ";"),
			Days: strings.Split(fields[4], ";"), ShortDays: strings.Split(fields[5], ";"),
		}
		whole, rest, _ := strings.Cut(fields[1], "890")
		l.point = strings.TrimSuffix(rest, "5")
		l.separator = whole[strings.IndexByte(whole, '7')+1:]
		l.group = 3
		if !strings.Contains(whole, "567") {
			l.group = 2
		}
		locales = append(locales, l)
	}
	return locales
})

// English returns en_US, the default.
func English() *Locale { return all()[0] }

// Named finds a locale such as de_DE, in any case.
func Named(name string) (*Locale, bool) {
	return Numbered(slices.IndexFunc(all(), func(l *Locale) bool { return strings.EqualFold(l.Name, name) }))
}

// Numbered finds a locale by its number.
func Numbered(n int) (*Locale, bool) {
	if n < 0 || n >= len(all()) {
		return nil, false
	}
	return all()[n], true
}

// Number rewrites a number such as -1234.5 with the locale's separators.
func (l *Locale) Number(plain string) string {
	unsigned := strings.TrimPrefix(plain, "-")
	whole, fraction, hasPoint := strings.Cut(unsigned, ".")
	var out strings.Builder
	out.WriteString(plain[:len(plain)-len(unsigned)])
	for i := range len(whole) {
		if left := len(whole) - i; i > 0 && left >= 3 && (left-3)%l.group == 0 {
			out.WriteString(l.separator)
		}
		out.WriteByte(whole[i])
	}
	if hasPoint {
		out.WriteString(l.point + fraction)
	}
	return out.String()
}
