package objects

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

func TestNextRun(t *testing.T) {
	day := func(month, day int) time.Time { return time.Date(2030, time.Month(month), day, 0, 0, 0, 0, time.UTC) }
	for name, test := range map[string]struct {
		event codec.Event
		want  time.Time
	}{
		"at its start":         {codec.Event{Every: "1 DAY", Starts: day(1, 5), Altered: day(1, 5)}, day(1, 5)},
		"not before it was":    {codec.Event{Every: "2 DAY", Starts: day(1, 1), Altered: day(1, 10)}, day(1, 11)},
		"after a late run":     {codec.Event{Every: "2 DAY", Starts: day(1, 1), Executed: day(1, 20)}, day(1, 21)},
		"in a short month":     {codec.Event{Every: "1 MONTH", Starts: day(1, 31), Executed: day(1, 31)}, day(2, 28)},
		"after a short month":  {codec.Event{Every: "1 MONTH", Starts: day(1, 31), Executed: day(2, 28)}, day(3, 31)},
		"past its end":         {codec.Event{Every: "1 DAY", Starts: day(1, 1), Executed: day(1, 3), Ends: day(1, 3)}, time.Time{}},
		"in several units":     {codec.Event{Every: "'1 24:0' DAY_MINUTE", Starts: day(1, 1), Executed: day(1, 1)}, day(1, 3)},
		"in version 1's units": {codec.Event{Every: "'1:1440' DAY_MINUTE", Starts: day(1, 1), Executed: day(1, 1)}, day(1, 3)},
		"once":                 {codec.Event{At: day(1, 1), Executed: day(1, 1)}, time.Time{}},
	} {
		due, ok := NextRun(&test.event)
		require.Equal(t, !test.want.IsZero(), ok, name)
		require.True(t, !ok || due.Equal(test.want), "%s: %v", name, due)
	}
}
