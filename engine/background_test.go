package engine_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

const lease = 4 * time.Second

// liveInBothForms runs nodes with their own loops, on a clock that jumps ahead
// whenever all of them wait.
func liveInBothForms(t *testing.T, test func(*testing.T, *site)) {
	for _, form := range faultstore.Forms {
		t.Run(string(form), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newSite(t, form)
				s.live, s.options.Retain = true, 5*time.Minute
				test(t, s)
			})
		})
	}
}

func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// link is a node's way to its store, which a test can cut.
type link struct{ cut atomic.Bool }

func (l *link) plan(faultstore.Op) faultstore.Fault {
	if l.cut.Load() {
		return faultstore.FailBefore
	}
	return faultstore.None
}

func leadersAmong(nodes []*engine.Node) (leaders []*engine.Node) {
	for _, n := range nodes {
		if n.Writable() == nil {
			leaders = append(leaders, n)
		}
	}
	return leaders
}

func TestOneFollowerTakesOver(t *testing.T) {
	for name, c := range map[string]struct {
		leave  func(*engine.Node, *link)
		within time.Duration
	}{
		"crash":      {func(n *engine.Node, _ *link) { n.Crash() }, 2 * lease},
		"cut off":    {func(_ *engine.Node, l *link) { l.cut.Store(true) }, 2 * lease},
		"clean stop": {func(n *engine.Node, _ *link) { check(n.Close()) }, lease / 2},
		"step-down":  {func(n *engine.Node, _ *link) { check(n.StepDown(background)) }, lease / 2},
	} {
		t.Run(name, func(t *testing.T) {
			liveInBothForms(t, func(t *testing.T, s *site) {
				s.options.AutoStepUp = lease
				var toStore link
				old := s.found(toStore.plan, "t")
				followers := []*engine.Node{s.start(engine.Follower, nil), s.start(engine.Follower, nil), s.start(engine.Follower, nil)}
				wait(10 * lease)
				require.Empty(t, leadersAmong(followers), "the lease is live")
				requireKind(t, engine.InUse, errorOf(s.open(engine.Leader, nil)))
				s.commit(old, put("t", 1, 1))

				c.leave(old, &toStore)
				wait(c.within)
				leaders := leadersAmong(followers)
				require.Len(t, leaders, 1)
				s.commit(leaders[0], put("t", 2, 2))

				toStore.cut.Store(false)
				wait(10 * lease)
				require.Equal(t, leaders, leadersAmong(append(followers, old)))
				for _, n := range followers {
					require.Equal(t, map[int]int{1: 1, 2: 2}, s.rows(n, "t"))
					require.EqualValues(t, 2, n.Status().Term)
					require.EqualValues(t, 3+1, n.Status().LastTimestamp)
				}
			})
		})
	}
}

func TestAnOutageOfTheStoreDeposesNobody(t *testing.T) {
	liveInBothForms(t, func(t *testing.T, s *site) {
		s.options.AutoStepUp = lease
		var toStore link
		leader, follower := s.found(toStore.plan, "t", "u"), s.start(engine.Follower, toStore.plan)
		s.commit(leader, fill("t", 20, 1), fill("u", 20, 1))
		s.checkpoint(leader)
		before := s.rows(leader, "u")
		s.commit(leader, put("t", 0, 1))
		toStore.cut.Store(true)
		requireKind(t, engine.OutcomeUnknown, run(leader, put("t", 0, 2)))
		requireKind(t, engine.Unavailable, run(leader, put("t", 1, 2)))
		wait(time.Hour / 10)
		require.Equal(t, before, s.rows(leader, "u"), "cached reads go on")
		requireKind(t, engine.Unavailable, errorOf(contentsOf(leader)))
		require.Greater(t, follower.Status().Lag, time.Minute)

		toStore.cut.Store(false)
		wait(2 * lease)
		s.commit(leader, put("t", 2, 2))
		require.NoError(t, follower.Wait(background, leader.Status().LastTimestamp, lease))
		before[0], before[2] = 2, 2
		require.Equal(t, before, s.rows(follower, "t"))
	})
}

func TestAnIdleStoreIsOnlyRead(t *testing.T) {
	liveInBothForms(t, func(t *testing.T, s *site) {
		leader, follower := s.found(nil, "t"), s.start(engine.Follower, nil)
		s.commit(leader, put("t", 1, 1))
		wait(s.options.CheckpointInterval + 2*s.options.Retain)
		require.Zero(t, follower.Status().IngestBytes, "the timer has taken a checkpoint, and the follower has it")
		for _, n := range []*engine.Node{leader, follower} {
			before := n.Status().Store
			wait(2 * s.options.Retain)
			after := n.Status().Store
			require.Equal(t, before.Puts+before.Lists+before.Deletes, after.Puts+after.Lists+after.Deletes)
		}
	})
}

func TestAnIdleLeaderNoticesItsSuccessor(t *testing.T) {
	liveInBothForms(t, func(t *testing.T, s *site) {
		old, next := s.found(nil, "t"), s.start(engine.Follower, nil)
		require.NoError(t, next.StepUp(background))
		s.commit(next, put("t", 1, 1))
		wait(5 * time.Second)
		require.Equal(t, engine.Follower, old.Role())
		require.Equal(t, map[int]int{1: 1}, s.rows(old, "t"))
		requireKind(t, engine.Timeout, old.Wait(background, next.Status().LastTimestamp+1, time.Minute))
	})
}

func TestIdleHandlesAreSwept(t *testing.T) {
	liveInBothForms(t, func(t *testing.T, s *site) {
		n := s.found(nil, "idle", "used")
		txn := n.Begin()
		require.NoError(t, errorOf(readContents(txn)))
		txn.Rollback()
		table, _ := txn.Snapshot().Table(named("used"))
		require.NoError(t, errorOf(readRows(txn, table)))
		open := func() []bool { return []bool{n.Tables()[0].HandleOpen, n.Tables()[1].HandleOpen} }

		wait(25 * time.Second)
		require.Equal(t, []bool{true, true}, open())
		wait(10 * time.Second)
		require.Equal(t, []bool{false, true}, open())
		require.Zero(t, n.Sweep())
		txn.Rollback()
		require.Equal(t, 1, n.Sweep())
	})
}

func TestACutOffLeaderDoesNotClaimToLead(t *testing.T) {
	for _, autoStepUp := range []time.Duration{0, lease} {
		liveInBothForms(t, func(t *testing.T, s *site) {
			s.options.AutoStepUp = autoStepUp
			var toStore link
			old, next := s.found(toStore.plan, "t"), s.start(engine.Follower, nil)
			for range 100 {
				wait(lease / 10)
				require.NoError(t, old.Leading())
			}
			toStore.cut.Store(true)
			for range 100 {
				wait(lease / 50)
				require.False(t, old.Leading() == nil && next.Leading() == nil)
			}
			requireKind(t, engine.Unavailable, old.Leading())
			require.Equal(t, autoStepUp > 0, next.Leading() == nil)
		})
	}
}

func TestADistantNodeCatchesUpWithABusyLeader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, faultstore.Objects)
		s.live, s.options.CheckpointInterval = true, 0
		leader := s.found(nil, "t")
		var writer sync.WaitGroup
		defer writer.Wait()
		writer.Go(func() {
			for key := 0; key < 6000 && run(leader, put("t", key%50, 1)) == nil; key++ {
				time.Sleep(20 * time.Millisecond)
			}
		})
		wait(time.Minute)

		began := time.Now()
		distant := s.start(engine.Follower, func(op faultstore.Op) faultstore.Fault {
			if op.Call == faultstore.Read || op.Call == faultstore.List {
				time.Sleep(50 * time.Millisecond)
			}
			return faultstore.None
		})
		require.Less(t, time.Since(began), 10*time.Second)
		for range 20 {
			wait(time.Second)
			behind := time.Duration(leader.Status().LastTimestamp-distant.Status().LastTimestamp) * 20 * time.Millisecond
			require.InDelta(t, behind, distant.Status().Lag, float64(100*time.Millisecond))
		}
		require.Less(t, distant.Status().Lag, 2*time.Second)
		began = time.Now()
		require.NoError(t, distant.StepUp(background))
		require.Less(t, time.Since(began), 10*time.Second)
	})
}
