package state

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

// Reconcile returns the state of a node once m is its checkpoint. It does no I/O.
// Recovery, pick-up, step-up and the end of a checkpoint all come through here,
// and differ only in how much of m's history the node has applied itself:
//
//   - All of it, as the writer has and a managed follower that keeps up. The
//     catalog stands, and trees move to the new roots.
//   - Less, in managed mode. The node starts afresh from m, and replays from there.
//   - An unknown part, in manual mode, where the caller replays. The two are merged.
func (s *State) Reconcile(m *manifest.Manifest, own, manual bool, cache *layered.Cache) (*State, error) {
	switch {
	case own || !manual && s.hasApplied(m):
		return s.rebased(m), nil
	case manual:
		return s.merged(m, cache)
	}
	return s.Restored(m, cache), nil
}

func (s *State) hasApplied(m *manifest.Manifest) bool {
	return m.Lineage == s.Lineage && m.ID.Term <= s.Log.Term && m.Timestamp <= s.Last
}

func (s *State) rebased(m *manifest.Manifest) *State {
	next := *s
	next.Checkpoint, next.Generation = m, nil
	for _, held := range m.AllTables() {
		c := s.Find(held.ID)
		if c == nil {
			continue
		}
		c = c.clone()
		c.createEpoch = held.CreateEpoch
		for _, described := range held.Trees {
			if t := c.Tree(described.ID); t != nil && t.born <= m.Timestamp {
				t.Tree = t.Rebase(described.Root, m.Timestamp)
			}
		}
		next.set(c)
	}
	next.Ledger = s.Ledger.Retire(m.Epoch, m.LedgerLast)
	pending := pendingDrops(next.Ledger)
	for c := range next.contents.Values() {
		if c.dropped && !pending[c.Table.id] {
			next.forget(c)
		}
	}
	next.Prepared = s.Prepared.Retire(m.Timestamp)
	next.LoggedPacks = slices.DeleteFunc(slices.Clone(s.LoggedPacks),
		func(p manifest.LoggedPack) bool { return p.At <= m.Timestamp })
	next.changes = slices.DeleteFunc(slices.Clone(s.changes),
		func(c manifest.SchemaChange) bool { return c.Timestamp <= m.Timestamp })
	if m.Logged == (commitlog.Volume{}) { // Format version 1 does not count it.
		next.Logged = m.Logged
	}
	if next.StableSet {
		next.Stable = max(next.Stable, m.Timestamp)
	}
	return &next
}

func pendingDrops(l epoch.Ledger) map[TableID]bool {
	drops := map[TableID]bool{}
	for _, op := range l.Ops() {
		if op.Drop {
			drops[op.Table] = true
		}
	}
	return drops
}

// successor returns a state that has checkpoint m and, so far, nothing in it.
func (s *State) successor(m *manifest.Manifest) *State {
	next := Empty()
	next.Checkpoint, next.Lineage, next.Discarded = m, m.Lineage, m.Discarded
	next.Time, next.Logged, next.Pins = m.Time, m.Logged, m.Pins
	next.revision, next.PreparedRevision, next.Resets = s.revision+1, s.PreparedRevision+1, s.Resets
	return next
}

// Restored returns the state that m and its carry-over describe.
func (s *State) Restored(m *manifest.Manifest, cache *layered.Cache) *State {
	next := s.successor(m)
	if m.Lineage != s.Lineage {
		next.Resets++
	}
	next.Last, next.Log = m.Timestamp, commitlog.Start(m.ID.Term, m.Timestamp+1)
	next.Ledger = epoch.Restore(m.Epoch, m.LedgerLast, m.Carry.Ops)
	next.Prepared = prepare.Set{}.PickUp(m.Timestamp, m.Prepared)
	for _, e := range m.Entries {
		next.Catalog.put(e)
	}
	dropped := pendingDrops(next.Ledger)
	for _, held := range m.AllTables() {
		c := next.incarnate(held, cache)
		if known := s.Find(held.ID); known != nil && known.Table.describedBy(held) {
			c.Table = known.Table // Its handle and the plans that use it stay good.
			c.Table.observe(held.Marks)
		}
		c.dropped = dropped[held.ID]
		next.hold(c)
	}
	return next
}

func (t *Table) describedBy(held manifest.Table) bool {
	return t.id == held.ID && t.name == held.Name && t.shapedAs(held.Definition, TreeIDs(held.Table)) &&
		bytes.Equal(t.attachments, held.Attachments)
}

// incarnate returns a checkpoint's table with nothing in ingest.
func (s *State) incarnate(held manifest.Table, cache *layered.Cache) *Incarnation {
	c := &Incarnation{Table: NewTable(held.Table, nil), database: held.Database, createEpoch: held.CreateEpoch}
	for _, described := range held.Trees {
		c.Trees = append(c.Trees, Tree{Tree: layered.NewTree(cache, described.Root), Written: s.revision})
	}
	return c
}

// hold adds an incarnation to a successor. A live one brings back its database,
// which may have been dropped above the checkpoint's epoch.
func (s *State) hold(c *Incarnation) {
	if s.set(c); c.dropped {
		return
	}
	s.Catalog.putTable(c.Table)
	if _, ok := s.Catalog.Database(c.Table.name.Database); !ok {
		s.Catalog.putDatabase(Database{c.Table.name.Database, c.database})
	}
}

// databaseOf returns the definition of an incarnation's database.
func (s *State) databaseOf(c *Incarnation) []byte {
	if database, ok := s.Catalog.Database(c.Table.name.Database); ok && !c.dropped {
		return database.Definition
	}
	return c.database
}
