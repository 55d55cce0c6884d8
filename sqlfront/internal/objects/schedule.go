package objects

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	intervalOutOfRange sqlerr.Code = 1542
	wrongInterval      sqlerr.Code = 1525
)

// interval is the time between two runs of an event. One of its parts is zero.
type interval struct{ months, seconds int64 }

const longestInterval = 1_000_000_000

var (
	units = map[string]interval{
		"YEAR": {12, 0}, "QUARTER": {3, 0}, "MONTH": {1, 0},
		"WEEK": {0, 7 * 86400}, "DAY": {0, 86400}, "HOUR": {0, 3600}, "MINUTE": {0, 60}, "SECOND": {0, 1},
	}
	// fields are those that a unit such as DAY_MINUTE spans.
	fields = []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}
)

// SpellInterval checks the clause EVERY quantity unit, and returns it as it is stored.
func SpellInterval(quantity, unit string) (string, error) {
	unit = strings.ToUpper(unit)
	if strings.Contains(unit, "MICROSECOND") {
		return "", sqlerr.Unsupported("MICROSECOND")
	}
	every, ok := parseInterval(quantity, unit)
	switch {
	case !ok:
		return "", sqlerr.New(wrongInterval, "Incorrect INTERVAL value: '%s'", quantity)
	case strings.HasPrefix(quantity, "-") || every == interval{} || max(every.months, every.seconds) > longestInterval:
		return "", sqlerr.New(intervalOutOfRange, "INTERVAL is either not positive or too big")
	case !strings.Contains(unit, "_"):
		return numbersIn(quantity)[0] + " " + unit, nil
	}
	numbers, separator := numbersIn(quantity), ":"
	if unit == "YEAR_MONTH" {
		separator = "-"
	}
	for len(numbers) < len(fieldsOf(unit)) {
		numbers = slices.Insert(numbers, 0, "0")
	}
	spelled := strings.Join(numbers, separator)
	if strings.HasPrefix(unit, "DAY") {
		spelled = strings.Replace(spelled, ":", " ", 1)
	}
	return "'" + spelled + "' " + unit, nil
}

// SplitInterval returns the quantity and the unit of a stored interval.
func SplitInterval(every string) (quantity, unit string) {
	blank := strings.LastIndexByte(every, ' ')
	return every[:max(blank, 0)], every[blank+1:]
}

func numbersIn(quantity string) []string {
	return strings.FieldsFunc(quantity, func(c rune) bool { return c < '0' || c > '9' })
}

// fieldsOf returns those that a unit spans.
func fieldsOf(unit string) []string {
	named := strings.Split(unit, "_")
	first, last := slices.Index(fields, named[0]), slices.Index(fields, named[len(named)-1])
	if first < 0 || last < first {
		return named
	}
	return fields[first : last+1]
}

func parseInterval(quantity, unit string) (every interval, ok bool) {
	numbers := numbersIn(quantity)
	if !strings.Contains(unit, "_") && len(numbers) > 0 {
		numbers = numbers[:1]
	}
	spanned := fieldsOf(unit)
	if len(numbers) == 0 || len(numbers) > len(spanned) {
		return every, false
	}
	return sum(numbers, spanned[len(spanned)-len(numbers):])
}

func sum(numbers, of []string) (every interval, ok bool) {
	for i, digits := range numbers {
		n, _ := strconv.ParseInt(digits, 10, 32) // Too many digits give the largest value.
		unit, known := units[of[i]]
		if !known {
			return every, false
		}
		every.months, every.seconds = every.months+n*unit.months, every.seconds+n*unit.seconds
	}
	return every, true
}

// storedInterval also reads format version 1, which names just the fields that are not zero, as in '1:30' DAY_MINUTE.
func storedInterval(stored string) (interval, bool) {
	quantity, unit := SplitInterval(stored)
	if numbers, named := numbersIn(quantity), strings.Split(unit, "_"); len(numbers) == len(named) {
		return sum(numbers, named)
	}
	return parseInterval(quantity, unit)
}

// NextRun returns an event's first occurrence since it last ran or was defined.
func NextRun(event *codec.Event) (due time.Time, ok bool) {
	if !event.At.IsZero() {
		return event.At, event.Executed.Before(event.At)
	}
	every, ok := storedInterval(event.Every)
	if !ok || every == (interval{}) {
		return time.Time{}, false
	}
	occurrence := func(n int) time.Time {
		return time.Unix(addMonths(event.Starts.UTC(), n*int(every.months)).Unix()+int64(n)*every.seconds, 0)
	}
	isAhead := func(n int) bool {
		return occurrence(n).After(event.Executed) && occurrence(n).Unix() >= event.Altered.Unix()
	}
	bound := 1
	for !isAhead(bound) {
		bound *= 2
	}
	due = occurrence(sort.Search(bound, isAhead))
	return due, event.Ends.IsZero() || !due.After(event.Ends)
}

// addMonths keeps to the last day of a month that is too short.
func addMonths(t time.Time, months int) time.Time {
	later := t.AddDate(0, months, 0)
	if later.Day() != t.Day() {
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}
