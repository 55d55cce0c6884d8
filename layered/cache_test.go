package layered

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCacheCountsRealMemory(t *testing.T) {
	const size = 8 << 20
	tb := loadTable(t, 60_000, size)
	tb.tree.cache.Evict()
	before := liveHeap()
	for n := 0; n < 60_000; n += 10 {
		_, _, err := tb.tree.Get(rowKey(n))
		require.NoError(t, err)
	}
	require.InEpsilon(t, size, liveHeap()-before, 0.05)
	require.InEpsilon(t, size, tb.tree.cache.Stats().Bytes, 0.01)
}

func TestWrittenPagesAreCached(t *testing.T) {
	tb := loadTable(t, 50_000, 64<<20)
	for _, count := range []int{100, 20_000} {
		tb.update(tb.random.Perm(50_000)[:count])
		tb.drain(t, nil)
	}
	_, err := scan(tb.tree, nil, nil, false)
	require.NoError(t, err)
	require.Zero(t, tb.reads.Load())
	require.Zero(t, tb.tree.cache.Stats().Misses)
}

func TestPagesInUseOutlastAScan(t *testing.T) {
	tb := loadTable(t, 20_000, 512<<10)
	get := func() {
		_, _, err := tb.tree.Get(rowKey(7))
		require.NoError(t, err)
	}
	get()
	for c, n := tb.tree.Cursor(nil, nil, false), 0; c.Next(); n++ {
		if n%1000 == 0 {
			reads := tb.reads.Load()
			get()
			require.Equal(t, reads, tb.reads.Load())
		}
	}
}

func TestALongScanEvictsNoHotPage(t *testing.T) {
	const rows = 60_000
	tb := loadTable(t, rows, 2<<20)
	readHot := func() (reads int64) {
		before := tb.reads.Load()
		for n := 0; n < rows; n += 500 {
			_, _, err := tb.tree.Get(rowKey(n))
			require.NoError(t, err)
		}
		return tb.reads.Load() - before
	}
	tb.tree.cache.Evict()
	require.Positive(t, readHot())
	for range 3 {
		_, err := scan(tb.tree, nil, nil, false)
		require.NoError(t, err)
	}
	require.Zero(t, readHot())
}

func TestARepeatedScanThatFitsDisplacesIdlePages(t *testing.T) {
	const rows = 60_000
	tb := loadTable(t, rows, 4<<20)
	for n := rows / 4; n < rows; n += 20 {
		_, _, err := tb.tree.Get(rowKey(n))
		require.NoError(t, err)
	}
	var misses int64
	for range 10 {
		before := tb.tree.cache.Stats().Misses
		_, err := scan(tb.tree, nil, rowKey(10_000), false)
		require.NoError(t, err)
		misses = tb.tree.cache.Stats().Misses - before
	}
	require.Zero(t, misses)
}

func TestReadersShareTreesWithAWriter(t *testing.T) {
	const rows = 5000
	tb := loadTable(t, rows, 256<<10)
	var readers sync.WaitGroup
	for round := range 20 {
		tb.update(tb.random.Perm(rows)[:100])
		tree := tb.tree
		readers.Go(func() {
			pairs, err := scan(tree, nil, nil, false)
			assert.NoError(t, err)
			for range 200 {
				want := pairs[rand.IntN(rows)]
				value, _, err := tree.Get([]byte(want.key))
				assert.NoError(t, err)
				assert.Equal(t, want.value, string(value))
			}
			tree.cache.Evict()
		})
		if round%3 == 2 {
			tb.drain(t, nil)
		}
	}
	readers.Wait()
}
