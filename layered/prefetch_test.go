package layered

import (
	"bytes"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// roundTrips runs work on a cold tree of a distant source, and returns how many
// reads it waited for, one after another.
func roundTrips(t *testing.T, tb *table, work func(*testing.T, *Tree)) (trips int) {
	tb.parallel, tb.delay = 32, time.Second
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		work(t, NewTree(NewCache(tb, 256<<20), tb.tree.Root()))
		trips = int(time.Since(start) / tb.delay)
		time.Sleep(time.Hour) // for the reads that were not needed
	})
	return trips
}

func TestADistantSourceIsReadInParallel(t *testing.T) {
	const rows = 100_000
	tb := loadTable(t, rows, 1<<20)
	for range 3 {
		tb.update(tb.random.Perm(rows)[:2000])
		tb.drain(t, nil)
	}
	var keys [][]byte
	for _, n := range tb.random.Perm(rows)[:300] {
		keys = append(keys, rowKey(n))
	}
	require.LessOrEqual(t, roundTrips(t, tb, func(t *testing.T, tree *Tree) {
		for i, key := range keys {
			tree.Prefetch(key, slices.Values(keys[i+1:]))
			_, found, err := tree.Get(key)
			require.NoError(t, err)
			require.True(t, found)
		}
	}), 15)
	require.LessOrEqual(t, roundTrips(t, tb, func(t *testing.T, tree *Tree) {
		sample, err := tree.Sample(32)
		require.NoError(t, err)
		require.Len(t, sample, 32)
		require.True(t, slices.IsSortedFunc(sample, bytes.Compare))
	}), 6)
	for _, reverse := range []bool{false, true} {
		before := tb.bytesRead.Load()
		require.LessOrEqual(t, roundTrips(t, tb, func(t *testing.T, tree *Tree) {
			pairs, err := scan(tree, nil, nil, reverse)
			require.NoError(t, err)
			require.Len(t, pairs, rows)
		}), 30)
		require.Less(t, tb.bytesRead.Load()-before, 2*tb.tree.Root().Bytes())
	}
}

func TestChangedReadsOnlyWhatDiffers(t *testing.T) {
	tb := loadTable(t, 100_000, 1<<20)
	older := tb.tree
	tb.update([]int{5, 70_000})
	tb.drain(t, nil)
	tb.update([]int{40_000})
	before := tb.reads.Load()
	var keys [][]byte
	require.NoError(t, tb.tree.Changed(older, func(key []byte) error {
		keys = append(keys, key)
		return nil
	}))
	require.ElementsMatch(t, [][]byte{rowKey(5), rowKey(40_000), rowKey(70_000)}, keys)
	require.Less(t, tb.reads.Load()-before, int64(20))
}
