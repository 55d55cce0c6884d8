package summary

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestEvictionKeepsTheCostlyAndLosesNoCall(t *testing.T) {
	const connections, shapes = 4, 2 * maxEntries
	var table Table
	var cheap Shortcut
	var running sync.WaitGroup
	table.Count(Execution{Took: time.Hour}, nil, func() Key { return Key{Shape: "costly"} })
	for range connections {
		running.Go(func() {
			for i := range shapes {
				table.Count(Execution{Took: time.Second}, nil, func() Key { return Key{Shape: strconv.Itoa(i)} })
				table.Count(Execution{}, &cheap, func() Key { return Key{Shape: "cheap"} })
			}
		})
	}
	running.Wait()

	all := table.All()
	require.LessOrEqual(t, len(all), maxEntries+1)
	require.Equal(t, "costly", all[0].Shape)
	var sum Totals
	for i := range all {
		sum.add(&all[i])
	}
	require.EqualValues(t, 1+2*connections*shapes, sum.Calls)
}
