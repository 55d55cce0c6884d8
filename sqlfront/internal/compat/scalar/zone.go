package scalar

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
)

// Zone is a session's time zone. The zero value is UTC, and zones of one name are equal.
//
// SQL computes with readings of a clock, which are held as times in UTC whatever the
// zone. Only a TIMESTAMP column stores an instant.
type Zone struct{ location *time.Location }

var (
	offsetSpelling = regexp.MustCompile(`^([+-])(\d{1,2}):([0-5]\d)$`)
	nameSpelling   = regexp.MustCompile(`^[A-Za-z][\w+-]*(/[\w+-]+)*$`)
	knownZones     sync.Map // by name
)

// ParseZone reads SYSTEM, an offset from UTC, or a name of the system's zone database.
func ParseZone(name string) (Zone, bool) {
	if known, ok := knownZones.Load(name); ok {
		return known.(Zone), true
	}
	location := locationNamed(name)
	if location == nil {
		return Zone{}, false
	}
	now := time.Now().In(location)
	if since, until := now.ZoneBounds(); offsetAt(now) == 0 && since.IsZero() && until.IsZero() {
		location = nil
	}
	known, _ := knownZones.LoadOrStore(name, Zone{location})
	return known.(Zone), true
}

func locationNamed(name string) *time.Location {
	switch offset := offsetSpelling.FindStringSubmatch(name); {
	case offset != nil:
		hours, _ := strconv.Atoi(offset[2])
		minutes, _ := strconv.Atoi(offset[3])
		if minutes += hours * 60; offset[1] == "-" {
			minutes = -minutes
		}
		if minutes > -14*60 && minutes <= 14*60 {
			return time.FixedZone(name, minutes*60)
		}
	case strings.EqualFold(name, "SYSTEM"):
		return time.Local
	case strings.EqualFold(name, "UTC"):
		return time.UTC
	case nameSpelling.MatchString(name):
		location, _ := time.LoadLocation(name)
		return location
	}
	return nil
}

// ZoneOf returns the zone of a statement's session.
func ZoneOf(ctx *sql.Context) Zone {
	if ctx != nil {
		if session, ok := ctx.Session.(interface{ Zone() Zone }); ok {
			return session.Zone()
		}
	}
	return Zone{}
}

// Location returns the zone as package time has it.
func (z Zone) Location() *time.Location {
	if z.IsUTC() {
		return time.UTC
	}
	return z.location
}

// IsUTC reports whether readings and instants are the same.
func (z Zone) IsUTC() bool { return z.location == nil }

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// again marks a reading as that of the second pass, after the clock was put back. It
// changes no comparison, and lets a row that was read be found and written as it was.
var again = time.FixedZone("UTC", 0)

// Reading returns what the zone's clock shows at an instant.
func (z Zone) Reading(instant time.Time) time.Time {
	if z.IsUTC() || IsZeroDate(instant) {
		return instant.UTC()
	}
	reading := instant.Add(offsetAt(instant.In(z.location))).UTC()
	if first, _ := z.Instant(reading); !first.Equal(instant) {
		return reading.In(again)
	}
	return reading
}

// Instant returns when the zone's clock first shows a reading, unless Reading marked it.
// For one that the clock skips, it returns the instant of the jump and false.
func (z Zone) Instant(reading time.Time) (time.Time, bool) {
	if z.IsUTC() || IsZeroDate(reading) {
		return reading.UTC(), true
	}
	const day = 24 * time.Hour
	before, after := offsetAt(reading.Add(-day).In(z.location)), offsetAt(reading.Add(day).In(z.location))
	offsets := [...]time.Duration{before, after}
	if reading.Location() == again {
		offsets = [...]time.Duration{after, before}
	}
	for _, offset := range offsets {
		if instant := reading.Add(-offset); before == after || offsetAt(instant.In(z.location)) == offset {
			return instant.UTC(), true
		}
	}
	jump, _ := reading.Add(-before).In(z.location).ZoneBounds()
	return jump.UTC(), false
}
