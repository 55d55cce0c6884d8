package wire

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// pollsOf returns in how many of so many waits the pollers, taking turns, ask their sockets.
func pollsOf(waits int, answer bool, streams ...*poller) (polls int) {
	for i := range waits {
		asked := false
		streams[i%len(streams)].poll(func(uintptr) bool {
			asked = true
			return answer
		}, 0)
		if asked {
			polls++
		}
	}
	return polls
}

func TestOnlyALoneAndQuickClientIsPolled(t *testing.T) {
	const waits = 10_000
	require.Zero(t, pollsOf(waits, true, &poller{}, &poller{}))
	require.Less(t, pollsOf(waits, false, &poller{}), waits/100)
	if runtime.NumCPU() > 1 {
		require.Greater(t, pollsOf(waits, true, &poller{}), waits/2)
	}
}
