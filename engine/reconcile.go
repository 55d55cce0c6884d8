package engine

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

// reconcile returns the state of a node once m is its checkpoint. It does no I/O.
// Recovery, pick-up, step-up and the end of a checkpoint all come through here,
// and differ only in how much of m's history the node has applied itself:
//
//   - All of it, as the writer has and a managed follower that keeps up. The
//     catalog stands, and trees move to the new roots.
//   - Less, in managed mode. The node starts afresh from m, and replays from there.
//   - An unknown part, in manual mode, where the caller replays. The two are merged.
func (n *Node) reconcile(s *state, m *manifest.Manifest, own bool) (*state, error) {
	switch {
	case own || !n.Manual() && s.hasApplied(m):
		return s.rebased(m), nil
	case n.Manual():
		return s.merged(m, n.cache)
	}
	return s.restored(m, n.cache), nil
}

func (s *state) hasApplied(m *manifest.Manifest) bool {
	return m.Lineage == s.lineage && m.ID.Term <= s.log.Term && m.Timestamp <= s.last
}

func (s *state) rebased(m *manifest.Manifest) *state {
	next := *s
	next.checkpoint, next.generation = m, nil
	for _, held := range m.AllTables() {
		c := s.find(held.ID)
		if c == nil {
			continue
		}
		c = c.clone()
		c.createEpoch = held.CreateEpoch
		for _, described := range held.Trees {
			if t := c.tree(described.ID); t != nil && t.born <= m.Timestamp {
				t.Tree = t.Rebase(described.Root, m.Timestamp)
			}
		}
		next.set(c)
	}
	next.ledger = s.ledger.Retire(m.Epoch, m.LedgerLast)
	pending := pendingDrops(next.ledger)
	for c := range next.contents.Values() {
		if c.dropped && !pending[c.table.id] {
			next.forget(c)
		}
	}
	next.prepared = s.prepared.Retire(m.Timestamp)
	next.loggedPacks = slices.DeleteFunc(slices.Clone(s.loggedPacks), func(p manifest.LoggedPack) bool { return p.At <= m.Timestamp })
	next.changes = slices.DeleteFunc(slices.Clone(s.changes), func(c manifest.SchemaChange) bool { return c.Timestamp <= m.Timestamp })
	if m.Logged == (commitlog.Volume{}) { // Format version 1 does not count it.
		next.logged = m.Logged
	}
	if next.stableSet {
		next.stable = max(next.stable, m.Timestamp)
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
func (s *state) successor(m *manifest.Manifest) *state {
	next := emptyState()
	next.checkpoint, next.lineage, next.discarded = m, m.Lineage, m.Discarded
	next.time, next.logged, next.pins = m.Time, m.Logged, m.Pins
	next.revision, next.preparedRevision, next.resets = s.revision+1, s.preparedRevision+1, s.resets
	return next
}

// restored returns the state that m and its carry-over describe.
func (s *state) restored(m *manifest.Manifest, cache *layered.Cache) *state {
	next := s.successor(m)
	if m.Lineage != s.lineage {
		next.resets++
	}
	next.last, next.log = m.Timestamp, commitlog.Start(m.ID.Term, m.Timestamp+1)
	next.ledger = epoch.Restore(m.Epoch, m.LedgerLast, m.Carry.Ops)
	next.prepared = prepare.Set{}.PickUp(m.Timestamp, m.Prepared)
	for _, e := range m.Entries {
		next.catalog.put(e)
	}
	dropped := pendingDrops(next.ledger)
	for _, held := range m.AllTables() {
		c := next.incarnate(held, cache)
		if known := s.find(held.ID); known != nil && known.table.describedBy(held) {
			c.table = known.table // Its handle and the plans that use it stay good.
			c.table.observe(held.Marks)
		}
		c.dropped = dropped[held.ID]
		next.hold(c)
	}
	return next
}

func (t *Table) describedBy(held manifest.Table) bool {
	return t.id == held.ID && t.name == held.Name && t.shapedAs(held.Definition, treeIDs(held.Table)) &&
		bytes.Equal(t.attachments, held.Attachments)
}

// incarnate returns a checkpoint's table with nothing in ingest.
func (s *state) incarnate(held manifest.Table, cache *layered.Cache) *incarnation {
	c := &incarnation{table: newTable(held.Table, nil), database: held.Database, createEpoch: held.CreateEpoch}
	for _, described := range held.Trees {
		c.trees = append(c.trees, tree{Tree: layered.NewTree(cache, described.Root), written: s.revision})
	}
	return c
}

// hold adds an incarnation to a successor. A live one brings back its database,
// which may have been dropped above the checkpoint's epoch.
func (s *state) hold(c *incarnation) {
	if s.set(c); c.dropped {
		return
	}
	s.catalog.tables = s.catalog.tables.With(c.table.key, c.table)
	if _, ok := s.catalog.Database(c.table.name.Database); !ok {
		s.catalog.putDatabase(Database{c.table.name.Database, c.database})
	}
}

// databaseOf returns the definition of an incarnation's database.
func (s *state) databaseOf(c *incarnation) []byte {
	if database, ok := s.catalog.Database(c.table.name.Database); ok && !c.dropped {
		return database.Definition
	}
	return c.database
}
