package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
	"github.com/layersql/layersql/layered"
)

func TestADayOfHistoryKeepsFewCheckpoints(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		n := s.found(nil, "t")
		const minutes, every = 30 * 60, 5
		var moments []moment
		for minute := 0; minute < minutes; minute += every {
			s.commit(n, put("t", 0, minute+1))
			s.pass(every * time.Minute)
			moments = append(moments, moment{uint64(n.Status().LastTimestamp), s.now().Add(-time.Second)})
			require.NoError(t, n.Tend())
		}
		require.Less(t, len(must(n.Checkpoints(background))), 25)
		follower := s.start(engine.Follower, nil)
		for i, m := range moments {
			c, err := contentsAt(follower, engine.AtTime(m.time))
			if age := s.now().Sub(m.time); age <= s.options.Retain {
				require.NoError(t, err)
				require.Equal(t, i*every+1, c.Tables["t"].Rows[0])
			} else if age > s.options.Retain*7/6 {
				requireKind(t, engine.OutsideHistory, err)
			}
		}
	})
}

func TestHistoryStaysWithinItsSize(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		s.layout, s.options.RetainSize = layered.Layout{PackSize: 128 << 10}, 4<<20
		n := s.found(nil)
		s.commit(n, create("big", 0, false))
		for batch := range 8 {
			s.commit(n, bulk("big", batch))
		}
		s.checkpoint(n)
		live, random := s.size("pack/"), rand.New(rand.NewPCG(1, 1))
		for range 200 {
			s.commit(n, bulk("big", random.IntN(8)))
			s.pass(time.Minute)
			require.NoError(t, n.Tend())
			require.Less(t, s.size(""), 2*live+s.options.RetainSize+6*3*64<<10)
		}
		oldest := must(n.History(background))
		require.Greater(t, s.now().Sub(oldest.OldestTime), 15*time.Minute)
		require.NoError(t, errorOf(n.Locate(background, engine.AtTimestamp(oldest.OldestTimestamp))))
		requireKind(t, engine.OutsideHistory, errorOf(n.Locate(background, engine.AtTimestamp(oldest.OldestTimestamp-1))))
	})
}

func TestTheLastMinutesStayWhateverTheirSize(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	s.options.RetainSize = 1
	n := s.found(nil, "t")
	s.commit(n, fill("t", 20, 1))
	before := engine.AtTimestamp(n.Status().LastTimestamp)
	s.commit(n, drop("t"))
	s.checkpoint(n)
	s.pass(4 * time.Minute)
	require.NoError(t, errorOf(n.Collect(background)))
	require.Len(t, must(contentsAt(n, before)).Tables["t"].Rows, 20)
	s.pass(time.Minute)
	require.NoError(t, n.Tend())
	requireKind(t, engine.OutsideHistory, errorOf(contentsAt(n, before)))
}

func TestHistoryPastItsSizeGoesAsSoonAsItMay(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	s.options.RetainSize, s.options.CheckpointInterval = 1, 10*time.Second
	n := s.found(nil, "t")
	for second := range 500 {
		s.commit(n, put("t", 0, second+1))
		s.pass(time.Second)
		require.NoError(t, n.Tend())
		require.LessOrEqual(t, len(s.names("checkpoint/")), 5*6+1, "after %d s", second)
	}
}

func TestADamagedPinHoldsUpCollectionUntilItIsGivenUp(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	n := s.found(nil, "t")
	must(n.Pin(background, "lost"))
	s.checkpoint(n)
	require.NoError(t, s.disk.Direct().Delete(background, s.names("pin/")[0]))
	requireKind(t, engine.Damaged, errorOf(n.Collect(background)))
	require.NoError(t, n.Unpin(background, "lost"))
	require.NoError(t, errorOf(n.Collect(background)))
}

func TestAPinThatASuccessorCollectedIsNoDamage(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	old := s.found(nil, "t")
	must(old.Pin(background, "p"))
	next := s.start(engine.Leader, nil)
	require.NoError(t, next.Unpin(background, "p"))
	s.expire(next)
	require.Empty(t, s.names("pin/"))
	requireKind(t, engine.NotLeader, errorOf(old.Collect(background)))
}

func TestTheStoreRemembersItsRetention(t *testing.T) {
	s := newSite(t, faultstore.Files)
	s.options.Retain = 100 * time.Hour
	n := s.found(nil, "t")
	first := engine.AtTimestamp(n.Status().LastTimestamp)
	s.commit(n, put("t", 1, 1))
	require.NoError(t, n.Close())
	s.pass(50 * time.Hour)

	s.options = engine.DefaultOptions()
	for range 2 {
		require.NoError(t, s.start(engine.Leader, nil).Close())
	}
	require.NoError(t, errorOf(s.start(engine.Follower, nil).Locate(background, first)))
	s.options.RetainGiven = true
	require.NoError(t, s.start(engine.Leader, nil).Close())
	requireKind(t, engine.OutsideHistory, errorOf(s.start(engine.Follower, nil).Locate(background, first)))
}

func TestCommitTimesNeverGoBack(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	s.found(nil, "a")
	s.pass(-time.Hour)
	n := s.start(engine.Leader, nil)
	s.commit(n, rename("a", "b"))
	s.checkpoint(n)
	s.commit(n, alter("b", 0, true, emptyTrees))
	s.commit(n, drop("b"))
	var listed []string
	var previous time.Time
	for _, c := range must(s.start(engine.Follower, nil).SchemaChanges(background)) {
		require.True(t, c.Time.After(previous))
		require.Equal(t, c.Timestamp, must(n.Locate(background, engine.AtTime(c.Time))))
		listed, previous = append(listed, fmt.Sprint(c.Operation, " ", c.Kind, " ", c.Name)), c.Time
	}
	require.Equal(t, []string{"create database ", "create table a", "rename table a", "truncate table b", "drop table b"}, listed)
}

func TestAMomentInsideAGroup(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	s.live = true
	gate := make(chan struct{}, 1)
	gate <- struct{}{}
	n := s.found(func(faultstore.Op) faultstore.Fault {
		gate <- <-gate
		return faultstore.None
	}, "t")
	results := make(chan error)
	<-gate
	const writers = 20
	for key := range writers {
		go func() { results <- run(n, put("t", key, 1)) }()
	}
	require.Eventually(t, func() bool { return n.Queued() > 1 }, time.Minute, time.Millisecond)
	gate <- struct{}{}
	for range writers {
		require.NoError(t, <-results)
	}
	require.Less(t, n.Status().CommitGroups, n.Status().Commits)
	for rows := range writers {
		require.Len(t, must(contentsAt(n, engine.AtTimestamp(engine.Timestamp(2+rows)))).Tables["t"].Rows, rows)
	}
}

func TestMissingPagesOfThePastAreDamage(t *testing.T) {
	s := newSite(t, faultstore.Objects)
	n := s.found(nil, "t")
	s.commit(n, fill("t", 3, 1))
	require.NoError(t, errorOf(n.Pin(background, "p")))
	pack := s.names("pack/")[0]
	require.NoError(t, s.disk.Direct().Delete(background, pack))
	n.Evict()
	requireNamed(t, pack, errorOf(contentsAt(n, engine.AtPin("p"))))
	requireNamed(t, pack, run(n, restore("t", engine.AtPin("p"), "u")))
	requireNamed(t, pack, s.verify())
}

func TestTheFirstFormatHasTimestampsButNoTimes(t *testing.T) {
	s := firstFormat(t)
	s.pass(40 * 365 * 24 * time.Hour)
	n := s.start(engine.Leader, nil)
	last, checkpoint := n.Status().LastTimestamp, must(n.Checkpoints(background))[1]
	s.pass(time.Second)
	s.commit(n, setEntry("e", 1))
	for ts := range last + 1 {
		require.Equal(t, ts, must(n.Locate(background, engine.AtTimestamp(ts))))
	}
	require.ErrorContains(t, errorOf(n.Locate(background, engine.AtTime(checkpoint.Created.Add(time.Hour)))), "no times")
}

func TestParsePoint(t *testing.T) {
	berlin := must(time.LoadLocation("Europe/Berlin"))
	for text, want := range map[string]string{
		"42":                        "timestamp 42",
		"2026-07-01 12:00:00.25":    "2026-07-01 12:00:00.25+02:00",
		"2026-01-01":                "2026-01-01 00:00:00+01:00",
		"2026-10-25T02:30:00+01:00": "2026-10-25 02:30:00+01:00",
		"2026-07-01T12:00:00Z":      "2026-07-01 12:00:00Z",
		"release-1.2":               `"release-1.2"`,
	} {
		require.Equal(t, want, engine.ParsePoint(text, berlin).String())
	}
	n := newSite(t, faultstore.Files).found(nil)
	for _, unclear := range []string{"2001-03-25 02:30:00", "2000-10-29 02:30:00"} {
		err := errorOf(n.Locate(background, engine.ParsePoint(unclear, berlin)))
		requireKind(t, engine.OutsideHistory, err)
		require.ErrorContains(t, err, "give its offset")
	}
	for _, name := range []string{"", "7", "-1.5", "10m", "2026-01-01", "\xff"} {
		requireKind(t, engine.Invalid, errorOf(n.Pin(background, name)))
	}
}

func TestABranchSharesPacksAndOutlivesItsSource(t *testing.T) {
	source, branch := filepath.Join(t.TempDir(), "source"), filepath.Join(t.TempDir(), "branch")
	n := must(engine.Open(background, source, engine.DefaultOptions()))
	defer n.Crash()
	require.NoError(t, run(n, func(txn *engine.Txn) error { return txn.CreateDatabase(database, nil) }, create("t", 0, true), fill("t", 9, 1)))
	want := must(contentsOf(n))
	require.NoError(t, errorOf(n.Pin(background, "p")))
	require.NoError(t, run(n, drop("t")))

	requireKind(t, engine.OutsideHistory, errorOf(engine.Branch(background, source, branch, engine.AtPin("q"), nil)))
	require.NoDirExists(t, branch)
	require.ErrorContains(t, errorOf(engine.Branch(background, source, "mem://", engine.Point{}, nil)), "use backup")
	require.NoError(t, errorOf(engine.Branch(background, source, branch, engine.AtPin("p"), nil)))
	requireKind(t, engine.Exists, errorOf(engine.Branch(background, source, branch, engine.Point{}, nil)))
	pack := filepath.Base(must(filepath.Glob(filepath.Join(source, "pack", "*")))[0])
	packIn := func(store string) os.FileInfo { return must(os.Stat(filepath.Join(store, "pack", pack))) }
	require.True(t, os.SameFile(packIn(source), packIn(branch)))
	require.NotEqual(t, must(engine.Inspect(background, source)).ID, must(engine.Inspect(background, branch)).ID)

	n.Crash()
	require.NoError(t, os.RemoveAll(source))
	for range 2 {
		seeded := must(engine.Open(background, "mem://?from="+branch, engine.DefaultOptions()))
		require.Equal(t, want, must(contentsOf(seeded)))
		require.NoError(t, run(seeded, put("t", 0, 7)))
		require.NoError(t, seeded.Close())
	}
	require.NoError(t, engine.Verify(background, branch, nil))
}
