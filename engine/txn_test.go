package engine_test

import (
	"encoding/binary"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

func tableOf(n *engine.Node, name string) *engine.Table {
	table, _ := n.Catalog().Table(named(name))
	return table
}

// A transaction's writes lie over ingest, which lies over stable. A reader at any
// mark sees the three merged, even while the transaction goes on writing.
func TestOwnWritesAtEachMark(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, keys := newSite(t, faultstore.Objects), rapid.IntRange(0, 15)
		s.large = rapid.SampledFrom([]int64{0, 100, 1000}).Draw(t, "large")
		n := s.found(nil, "t")
		s.commit(n, fill("t", 8, 1))
		s.checkpoint(n)
		s.commit(n, put("t", 2, 0), put("t", 3, 2), put("t", 12, 2))
		rows, txn := s.rows(n, "t"), n.Begin()
		marks, past := []engine.Mark{txn.Mark()}, []map[int]int{maps.Clone(rows)}
		write := func(t *rapid.T) {
			key, value := keys.Draw(t, "key"), rapid.IntRange(0, 4).Draw(t, "value")
			check(put("t", key, value)(txn))
			if rows[key] = value; value == 0 {
				delete(rows, key)
			}
			marks, past = append(marks, txn.Mark()), append(past, maps.Clone(rows))
		}
		t.Repeat(map[string]func(*rapid.T){
			"write": write,
			"roll back": func(t *rapid.T) {
				i := len(marks) - 1 - rapid.IntRange(0, len(marks)-1).Draw(t, "steps")
				txn.RollbackTo(marks[i])
				rows, marks, past = maps.Clone(past[i]), marks[:i+1], past[:i+1]
			},
			"scan": func(t *rapid.T) {
				i, reverse := len(marks)-1-rapid.IntRange(0, len(marks)-1).Draw(t, "steps"), rapid.Bool().Draw(t, "reverse")
				lo, hi := keys.Draw(t, "lo"), 16-keys.Draw(t, "hi")
				want := slices.DeleteFunc(slices.Sorted(maps.Keys(past[i])), func(key int) bool { return key < lo || key >= hi })
				if reverse {
					slices.Reverse(want)
				}
				r := must(txn.Read(tableOf(n, "t"), rowTree, marks[i]))
				c := r.Cursor(encodeKey(lo), encodeKey(hi), reverse)
				for _, key := range want {
					if !c.Next() || int(binary.BigEndian.Uint32(c.Key())) != key || decodeValue(c.Value()) != past[i][key] {
						t.Fatalf("the cursor is at %x, not at %d", c.Key(), key)
					}
					write(t)
				}
				value, _, err := r.Get(encodeKey(lo))
				require.Equal(t, []any{false, past[i][lo], nil}, []any{c.Next(), decodeValue(value), err})
			},
		})
		require.Equal(t, rows, must(readRows(txn, tableOf(n, "t"))))
		check(commitAt(0)(txn))
		require.Equal(t, rows, s.rows(n, "t"))
	})
}

func TestAWaiterActsOnTheNewestRow(t *testing.T) {
	liveInBothForms(t, func(t *testing.T, s *site) {
		n := s.found(nil, "t")
		table, first, second := tableOf(n, "t"), n.Begin(), n.Begin()
		lock := func(txn *engine.Txn, key int) error {
			return errorOf(txn.LockKey(background, table, rowTree, encodeKey(key), engine.Exclusive, time.Minute))
		}
		require.NoError(t, put("t", 1, 10)(first))
		require.NoError(t, put("t", 2, 20)(second))
		second.Snapshot()
		requireKind(t, engine.Timeout, lock(second, 1))
		requireKind(t, engine.WouldWait, run(n, drop("t")))

		stale, granted := must(second.ReadLatest(table, rowTree, engine.Now)), make(chan error)
		go func() { granted <- lock(second, 1) }()
		wait(time.Second)
		requireKind(t, engine.Deadlock, lock(first, 2))
		require.NoError(t, commitAt(0)(first))
		require.NoError(t, <-granted)
		require.True(t, stale.Stale())
		require.Equal(t, map[int]int{2: 20}, must(readRows(second, table)), "plain reads keep their snapshot")
		require.NoError(t, update("t", 1, func(old int) int { return old + 1 })(second))
		require.NoError(t, commitAt(0)(second))
		require.Equal(t, map[int]int{1: 11, 2: 20}, s.rows(n, "t"))
		require.Zero(t, n.Status().Locks)
	})
}

func TestWritesUseTheCurrentDefinition(t *testing.T) {
	for name, change := range map[string][]statement{
		"alter": {alter("t", 1, false, keepTrees)}, "recreate": {drop("t"), create("t", 0, true)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, faultstore.Files)
			n := s.found(nil, "t")
			old, hasRead, hasNot := tableOf(n, "t"), n.Begin(), n.Begin()
			require.NoError(t, errorOf(readRows(hasRead, old)))
			s.commit(n, change...)

			requireKind(t, engine.TableChanged, put("t", 1, 1)(hasRead))
			requireKind(t, engine.Replan, hasNot.LockTable(background, old, engine.IntentExclusive, 0))
			require.NoError(t, put("t", 1, 1)(hasNot))
		})
	}
}

func TestRollbackToUndoesDDL(t *testing.T) {
	s := newSite(t, faultstore.Files)
	n := s.found(nil, "t")
	s.commit(n, put("t", 1, 1))
	txn := n.Begin()
	require.NoError(t, put("t", 2, 2)(txn))
	mark := txn.Mark()
	for _, undone := range []statement{alter("t", 1, true, emptyTrees), put("t", 3, 3), rename("t", "u"), create("t", 2, false)} {
		require.NoError(t, undone(txn))
	}
	require.Len(t, n.Catalog().Tables(database), 1, "nobody else sees it")
	txn.RollbackTo(mark)
	require.NoError(t, commitAt(0)(txn))
	require.Equal(t, map[int]int{1: 1, 2: 2}, s.rows(n, "t"))
	require.Equal(t, imageOf(t, n), s.durable())
}

func TestABuilderRefusesADuplicateKey(t *testing.T) {
	for _, manual := range []bool{false, true} {
		s := newSite(t, faultstore.Files)
		s.options.Manual = manual
		err := run(s.found(nil), create("t", 0, false), on("t", engine.Exclusive, func(txn *engine.Txn, table *engine.Table) error {
			b := must(txn.NewBuilder())
			for _, key := range []string{"b", "a", "b"} {
				check(b.Add([]byte(key), nil))
			}
			return errorOf(txn.AlterTable(table, engine.Alteration{Trees: treesOf(true), Built: map[engine.TreeID]*engine.Builder{indexTree: b}}))
		}))
		var duplicate *engine.DuplicateKeyError
		require.ErrorAs(t, err, &duplicate)
		require.Equal(t, "b", string(duplicate.Key))
	}
}

func TestNoPreparedNumberIsIssuedAgain(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		n := s.found(nil, "t")
		for round := range 4 {
			require.EqualValues(t, 1+10*round, tableOf(n, "t").AutoIncrement().Take(10))
			require.NoError(t, prepare(n, "x", put("t", 1, 1)))
			require.NoError(t, decide(n, "x", false, 0))
			if round%2 == 1 {
				s.checkpoint(n)
			}
			n.Crash()
			n = s.start(engine.Leader, nil)
		}
	})
}

func TestACheckpointKeepsTheDatabaseOfATableThatItKeeps(t *testing.T) {
	s := newSite(t, faultstore.Files)
	s.options.Manual = true
	n := s.found(nil, "t")
	s.commit(n, put("t", 1, 1))
	require.NoError(t, n.AdvanceEpoch(background, 1))
	dropDatabase := func(txn *engine.Txn) error { return txn.DropDatabase("DB") }
	s.commit(n, dropDatabase)
	require.NoError(t, n.Close())

	n = s.start(engine.Leader, nil)
	require.Equal(t, map[int]int{1: 1}, s.rows(n, "t"))
	s.commit(n, dropDatabase)
	require.NoError(t, errorOf(n.Publish(background, named("t"), 2)))
	require.NoError(t, n.AdvanceEpoch(background, 2))
	require.NoError(t, n.Close())
	require.Empty(t, s.start(engine.Leader, nil).Catalog().Databases())
}
