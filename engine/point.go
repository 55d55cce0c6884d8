package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Point names a moment in a store's history. The zero value is the present.
type Point struct {
	kind      pointKind
	timestamp Timestamp
	time      time.Time
	text      string // a pin's name, or how a time was written
}

type pointKind uint8

const (
	present pointKind = iota
	atTimestamp
	atTime
	atPin
	atUnclearTime // a reading that a zone's clock shows twice, or never
)

// AtTimestamp is the moment when the last timestamp was ts.
func AtTimestamp(ts Timestamp) Point { return Point{kind: atTimestamp, timestamp: ts} }

// AtTime is the moment of the last commit at or before t.
func AtTime(t time.Time) Point { return Point{kind: atTime, time: t} }

// AtPin is the moment that a pin keeps.
func AtPin(name string) Point { return Point{kind: atPin, text: name} }

// readings are the ways to write a time without a zone. Seconds may have a fraction.
var readings = []string{time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04", time.DateOnly}

// ParsePoint reads a whole number as a timestamp, a date and time as that time, and
// anything else as a pin's name. A time is in zone, unless it has an offset as in
// RFC 3339. A point that names no moment fails when it is used.
func ParsePoint(text string, zone *time.Location) Point {
	if ts, err := strconv.ParseUint(text, 10, 64); err == nil {
		return AtTimestamp(Timestamp(ts))
	}
	if t, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1)); err == nil {
		return AtTime(t)
	}
	for _, layout := range readings {
		if reading, err := time.Parse(layout, text); err == nil {
			return atReading(reading, zone, text)
		}
	}
	return AtPin(text)
}

// atReading finds the one instant at which a zone's clock shows a reading, given in UTC.
func atReading(reading time.Time, zone *time.Location, text string) Point {
	const day = 24 * time.Hour
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	var instants []time.Time
	before, after := offsetAt(reading.Add(-day)), offsetAt(reading.Add(day))
	for _, offset := range slices.Compact([]time.Duration{before, after}) {
		if instant := reading.Add(-offset); offsetAt(instant) == offset {
			instants = append(instants, instant.In(zone))
		}
	}
	if len(instants) != 1 {
		return Point{kind: atUnclearTime, text: text}
	}
	return AtTime(instants[0])
}

// timeLayout shows a time to the microsecond, in a form that ParsePoint reads.
const timeLayout = "2006-01-02 15:04:05.999999Z07:00"

// String describes the point.
func (p Point) String() string {
	switch p.kind {
	case present:
		return "the present"
	case atTimestamp:
		return fmt.Sprintf("timestamp %d", p.timestamp)
	case atTime:
		return p.time.Format(timeLayout)
	}
	return fmt.Sprintf("%.100q", p.text)
}

const maxPinName = 64

// checkPinName refuses a name that could be taken for another kind of point, here or
// on the command line.
func checkPinName(name string) error {
	if name == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxPinName {
		return errorf(Invalid, "a pin's name must have from 1 to %d characters", maxPinName)
	}
	_, notDuration := time.ParseDuration(name)
	isNumber := strings.Trim(name, "+-.0123456789") == "" && strings.Count(name, ".") <= 1
	if isNumber || notDuration == nil || ParsePoint(name, time.UTC).kind != atPin {
		return errorf(Invalid, "%q cannot name a pin, since it reads as a number, a time or a duration", name)
	}
	return nil
}
