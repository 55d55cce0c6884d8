package engine_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
	"github.com/layersql/layersql/layered"
)

func TestCollectionNeedsNoSpace(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		full := false
		n := s.found(func(faultstore.Op) faultstore.Fault {
			if full {
				return faultstore.NoSpace
			}
			return faultstore.None
		}, "t")
		for round := range 10 {
			s.commit(n, fill("t", 200, 4*round+3))
			s.checkpoint(n)
		}
		s.pass(s.options.Retain)
		before := s.size("")
		full = true
		require.Positive(t, must(n.Collect(background)).Objects)
		require.Less(t, s.size(""), before/5)
		require.NoError(t, s.verify())
	})
}

// bulk writes 64 KiB that do not compress, under keys from 64*batch on.
func bulk(name string, batch int) statement {
	return on(name, engine.Exclusive, func(txn *engine.Txn, table *engine.Table) (err error) {
		random, value := rand.NewChaCha8([32]byte{byte(batch), byte(batch >> 8)}), make([]byte, 1<<10)
		for key := 64 * batch; key < 64*(batch+1) && err == nil; key++ {
			must(random.Read(value))
			err = txn.Put(table, rowTree, encodeKey(key), value)
		}
		return err
	})
}

// smallDisk has room for a few megabytes, and tables of one tree.
func smallDisk(t *testing.T) (*site, *engine.Node) {
	s := newSite(t, faultstore.Files)
	s.layout = layered.Layout{PackSize: 256 << 10}
	n := s.found(nil)
	s.commit(n, create("big", 0, false), create("small", 0, false), fill("small", 5, 1))
	s.disk.Limit(6 << 20)
	return s, n
}

func fillDisk(t *testing.T, n *engine.Node) (batches int) {
	for ; batches < 1000; batches++ {
		if err := run(n, bulk("big", batches)); err != nil {
			requireKind(t, engine.Unavailable, err)
			require.ErrorContains(t, err, "full")
			break
		}
	}
	require.InDelta(t, 6<<20, batches*64<<10, 1<<20, "the data takes most of the disk")
	require.ErrorContains(t, n.Leading(), "full")
	return batches
}

func TestAFullDiskIsNotFinal(t *testing.T) {
	for name, free := range map[string]func(s *site, n *engine.Node, batches int){
		"drop":     func(s *site, n *engine.Node, _ int) { s.commit(n, drop("big")) },
		"truncate": func(s *site, n *engine.Node, _ int) { s.commit(n, alter("big", 0, false, emptyTrees)) },
		"delete half of each pack": func(s *site, n *engine.Node, batches int) {
			for batch := 0; batch < batches; batch += 2 {
				var deletes []statement
				for key := range 64 {
					deletes = append(deletes, put("big", 64*batch+key, 0))
				}
				s.commit(n, deletes...)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, n := smallDisk(t)
			batches := fillDisk(t, n)
			s.disk.Limit(0)
			n.Crash()
			n = s.start(engine.Leader, nil)
			require.Len(t, s.rows(n, "small"), 5)
			requireKind(t, engine.Unavailable, run(n, bulk("big", batches)))
			require.Error(t, n.Leading())

			free(s, n, batches)
			require.NoError(t, n.Tend())
			require.NoError(t, n.Leading())
			s.commit(n, bulk("small", 1))
			require.NoError(t, n.Close())
			require.NoError(t, s.verify())
		})
	}
}

func TestHistoryGivesWayToNewData(t *testing.T) {
	s, n := smallDisk(t)
	for round := range 400 {
		s.commit(n, bulk("big", round%8))
		s.pass(10 * time.Second)
		require.NoError(t, n.Tend())
	}
	require.Greater(t, len(must(n.Checkpoints(background))), 1, "no more went than had to")
	require.NoError(t, s.verify())
}

func TestFailingCheckpointsSlowDownAndLeaveNothing(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		n := s.found(nil, "a", "z")
		s.commit(n, fill("z", 200, 3))
		s.expire(n)
		// The table that is drained last has a damaged pack.
		require.NoError(t, s.disk.Direct().Delete(background, s.names("pack/")[0]))
		n.Evict()
		s.commit(n, fill("a", 200, 3), fill("z", 200, 7))
		packs, before := s.names("pack/"), n.Status().Store.Puts
		s.pass(s.options.CheckpointInterval)
		requireKind(t, engine.Damaged, n.Tend())
		attempt := n.Status().Store.Puts - before
		for range 1200 {
			s.pass(time.Second)
			requireKind(t, engine.Damaged, n.Tend())
		}
		require.Equal(t, packs, s.names("pack/"))
		require.Less(t, n.Status().Store.Puts-before, 30*attempt)
	})
}

func TestAFailedRebuildIsCollected(t *testing.T) {
	inBothForms(t, func(t *testing.T, s *site) {
		room := -1
		n := s.found(func(op faultstore.Op) faultstore.Fault {
			if op.Call == faultstore.Create && strings.HasPrefix(op.Name, "pack/") && room >= 0 {
				if room == 0 {
					return faultstore.FailBefore
				}
				room--
			}
			return faultstore.None
		}, "t")
		s.commit(n, fill("t", 2000, 3))
		s.expire(n)
		packs := s.names("pack/")
		room = 10
		require.Error(t, run(n, alter("t", 1, true, copyTrees)))
		require.Len(t, s.names("pack/"), len(packs)+10)
		require.NoError(t, n.Tend())
		require.Equal(t, packs, s.names("pack/"))
	})
}
