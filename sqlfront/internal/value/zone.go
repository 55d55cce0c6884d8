package value

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Zone is a session's time zone. The zero value is UTC, and zones of one name are equal.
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

// IsUTC reports whether the zone's clock is always UTC's.
func (z Zone) IsUTC() bool { return z.location == nil }

// Location returns the zone as package time knows it.
func (z Zone) Location() *time.Location {
	if z.IsUTC() {
		return time.UTC
	}
	return z.location
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// Instant is a TIMESTAMP, in microseconds since 1970 began in UTC.
type Instant int64

// ZeroInstant stands for 0000-00-00 00:00:00, and lies before every date.
const ZeroInstant Instant = -62169984000 * Instant(Second)

// InstantOf returns the instant of t.
func InstantOf(t time.Time) Instant { return Instant(t.UnixMicro()) }

// Time returns the instant in UTC.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)).UTC() }

// Civil returns what the zone's clock shows at an instant.
func (z Zone) Civil(i Instant) Civil {
	if i == ZeroInstant {
		return 0
	}
	if !z.IsUTC() {
		i += Instant(offsetAt(i.Time().In(z.location)).Microseconds())
	}
	return CivilOfMicroseconds(int64(i))
}

// Instant returns when the zone's clock first shows a date and time. For one that
// the clock skips, it returns the instant of the jump and false.
func (z Zone) Instant(c Civil) (Instant, bool) {
	if c == 0 {
		return ZeroInstant, true
	}
	if z.IsUTC() {
		return Instant(c.Microseconds()), true
	}
	const day = 24 * time.Hour
	reading := c.Time()
	before, after := offsetAt(reading.Add(-day).In(z.location)), offsetAt(reading.Add(day).In(z.location))
	for _, offset := range [...]time.Duration{before, after} {
		if instant := reading.Add(-offset); before == after || offsetAt(instant.In(z.location)) == offset {
			return InstantOf(instant), true
		}
	}
	jump, _ := reading.Add(-before).In(z.location).ZoneBounds()
	return InstantOf(jump), false
}
