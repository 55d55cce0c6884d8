package layered

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// leavesToHead returns the first key, and how many leaves the cursor went through for it.
func leavesToHead(t *testing.T, tree *Tree, reverse bool) (key []byte, leaves int64) {
	before, c := tree.cache.Stats(), tree.Cursor(nil, nil, reverse)
	require.True(t, c.Next())
	after := tree.cache.Stats()
	return c.Key(), after.Hits + after.Misses - before.Hits - before.Misses
}

func TestTheHeadOfAQueueStaysNear(t *testing.T) {
	const rows, taken = 40_000, 20_000
	for _, reverse := range []bool{false, true} {
		tb := loadTable(t, rows, 64<<20)
		job := func(n int) []byte {
			if reverse {
				return rowKey(rows - 1 - n)
			}
			return rowKey(n)
		}
		remove := func(from, to int) {
			e := tb.tree.Edit(false)
			for n := from; n < to; n++ {
				e.Delete(job(n), 1)
			}
			e.Put(job(rows-1), nil, 1)
			tb.tree = e.Tree()
		}
		remove(0, taken)
		// Each cursor is a commit behind, as on a busy table.
		for n := taken; n < taken+2000; n++ {
			behind := tb.tree
			remove(n, n+1)
			key, leaves := leavesToHead(t, behind, reverse)
			require.Equal(t, job(n), key)
			if n > taken+5 {
				require.LessOrEqual(t, leaves, int64(4), "job %d", n)
			}
		}
	}
}
