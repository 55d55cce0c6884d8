package engine_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

func TestATransactionLargerThanMemory(t *testing.T) {
	const rows = 20_000
	inBothForms(t, func(t *testing.T, s *site) {
		s.options.MemoryCap, s.layout.PageSize, s.layout.PackSize = 1<<20, 4096, 1<<20
		n := s.found(nil, "t", "u")
		follower, txn := s.start(engine.Follower, nil), n.Begin()
		s.commit(n, put("t", rows, 7))
		require.NoError(t, put("u", 1, 1)(txn))
		require.NoError(t, fill("t", rows, 1)(txn))
		requireKind(t, engine.WouldWait, run(n, put("t", rows+1, 1)))
		s.commit(n, put("u", 2, 2))
		require.Less(t, n.Status().Locks, int64(10))

		require.NoError(t, commitAt(0)(txn))
		require.Less(t, n.Status().IngestBytes+n.Status().LogBytes, int64(8<<10))
		require.NoError(t, follower.Watch())
		n.Crash()
		for _, n := range []*engine.Node{follower, s.start(engine.Leader, nil)} {
			require.Len(t, s.rows(n, "t"), rows+1)
			require.Equal(t, map[int]int{1: 1, 2: 2}, s.rows(n, "u"))
		}
		require.NoError(t, s.verify())
	})
}

// Another commit to the same table lands while the merge is writing its packs.
func TestAMergeHoldsUpNoOtherCommit(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	s.large = 4000
	var n *engine.Node
	var meanwhile func()
	n = s.found(func(op faultstore.Op) faultstore.Fault {
		if work := meanwhile; work != nil && filepath.Dir(op.Name) == "pack" {
			meanwhile = nil
			work()
		}
		return faultstore.None
	}, "t")
	s.commit(n, put("t", 100, 1), put("t", 101, 1), put("t", 5, 5))
	meanwhile = func() { s.commit(n, put("t", 100, 2), put("t", 101, 0), put("t", 102, 3)) }
	s.commit(n, fill("t", 50, 9))
	require.Nil(t, meanwhile)

	want := map[int]int{100: 2, 102: 3}
	for key := range 50 {
		want[key] = 9
	}
	require.Equal(t, want, s.rows(n, "t"))
	require.Equal(t, want, s.rows(s.start(engine.Follower, nil), "t"))
	s.checkpoint(n)
	require.Equal(t, want, s.rows(s.start(engine.Follower, nil), "t"))
}

func TestASpillThatFailsLosesNothing(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	s.large = 1000
	n := s.found(nil, "t")
	txn := n.Begin()
	require.NoError(t, put("t", 100, 1)(txn))
	mark, usable := txn.Mark(), t.TempDir()
	t.Setenv("TMPDIR", filepath.Join(usable, "missing"))
	requireKind(t, engine.TooLarge, fill("t", 50, 9)(txn))
	txn.RollbackTo(mark)
	require.NoError(t, commitAt(0)(txn))
	require.Equal(t, map[int]int{100: 1}, s.rows(n, "t"))
}

func TestManyLocksWaitForTheTableOnlyWhenTheyMust(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	s.options.MemoryCap = 1 << 20
	n := s.found(nil, "t")
	table, other, txn := tableOf(n, "t"), n.Begin(), n.Begin()
	require.NoError(t, put("t", 1<<20, 1)(other))
	require.NoError(t, txn.LockTable(background, table, engine.IntentExclusive, 0))
	var err error
	locked := 0
	for ; err == nil; locked++ {
		_, err = txn.LockKey(background, table, rowTree, encodeKey(locked), engine.Exclusive, time.Millisecond)
	}
	requireKind(t, engine.Timeout, err)
	require.Greater(t, locked, 1200)
	other.Rollback()
	require.NoError(t, put("t", locked, 1)(txn))
	require.EqualValues(t, 1, n.Status().Locks)
}
