package state

import (
	"bytes"
	"maps"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
)

// merged returns another node's checkpoint with this node's own work on top: its
// pending creates and drops, its rows above the checkpoint's timestamp, and its
// prepared transactions.
func (s *State) merged(m *manifest.Manifest, cache *layered.Cache) (*State, error) {
	summary := epoch.Checkpoint{Epoch: m.Epoch}
	for _, held := range m.Tables {
		summary.Tables = append(summary.Tables, epoch.Table{ID: held.ID, Name: held.Name, CreateEpoch: held.CreateEpoch})
	}
	ledger, same, err := s.Ledger.PickUp(summary)
	if err != nil {
		return nil, refusef(CheckpointRefused, "cannot pick up checkpoint %d: %w", m.ID.Number, err)
	}
	next := s.successor(m)
	next.Ledger, next.Log, next.Last = ledger, s.Log, max(s.Last, m.Timestamp)
	if next.StableSet = s.StableSet || m.StableSet; next.StableSet {
		next.Stable = max(s.Stable, m.Timestamp)
	}
	entries := mergeEntries(s.Checkpoint.Entries, s.Catalog.stored(), m.Entries)
	for _, e := range entries {
		next.Catalog.put(e)
	}
	if err := next.mergeTables(s, same, cache); err != nil {
		return nil, err
	}
	for e := range next.Catalog.entries.Values() {
		if _, ok := next.Catalog.Database(e.Key.Database); !ok && e.Key.Database != "" {
			next.Catalog.entries = next.Catalog.entries.Without(e.Key.folded())
		}
	}
	next.Prepared, err = s.Prepared.Rewrite(func(payload []byte) ([]byte, error) {
		branch, err := record.DecodeBranch(payload)
		branch.Retarget(same)
		return branch.Encode(), err
	})
	next.Prepared = next.Prepared.PickUp(m.Timestamp, m.Prepared)
	return next, err
}

// mergeTables fills a successor of old. same maps each table that old created
// itself to the checkpoint's table that it turned out to be.
func (s *State) mergeTables(old *State, same map[TableID]TableID, cache *layered.Cache) error {
	own := map[TableID]*Incarnation{}
	for c := range old.contents.Values() {
		if id, adopted := same[c.Table.id]; adopted {
			own[id] = c
		} else if own[c.Table.id] == nil {
			own[c.Table.id] = c
		}
	}
	attached := map[TableID][]byte{}
	for _, held := range old.Checkpoint.Tables {
		attached[held.ID] = held.Attachments
	}
	m, dropped := s.Checkpoint, pendingDrops(s.Ledger)
	for _, held := range m.Tables {
		mine := own[held.ID]
		if mine != nil && !mine.Table.shapedAs(held.Definition, TreeIDs(held.Table)) {
			if !mine.dropped {
				return refusef(CheckpointRefused, "cannot pick up checkpoint %d: it holds %s, created at epoch %d, with another "+
					"definition than this node gave it; drop this node's table, or restart the node", m.ID.Number, held.Name, held.CreateEpoch)
			}
			mine = nil
		}
		if mine != nil && !bytes.Equal(mine.Table.attachments, attached[held.ID]) {
			held.Attachments = mine.Table.attachments
		}
		c := s.incarnate(held, cache)
		if c.dropped = dropped[held.ID]; mine != nil {
			c.keepNewer(mine, held, m.Timestamp)
		}
		s.hold(c)
	}
	for id := range s.Ledger.Creates() {
		c := own[id].clone()
		c.database = old.databaseOf(c)
		s.hold(c)
	}
	return nil
}

// keepNewer gives a checkpoint's table what the node's own has above ts.
func (c *Incarnation) keepNewer(mine *Incarnation, held manifest.Table, ts Timestamp) {
	if c.Table = mine.Table; !c.Table.describedBy(held) {
		c.Table = NewTable(held.Table, mine.Table)
	}
	c.Table.observe(held.Marks)
	for i, described := range held.Trees {
		c.Trees[i].Tree = mine.Trees[i].Rebase(described.Root, ts)
	}
}

// mergeEntries returns theirs, with what ours has changed since base on top.
func mergeEntries(base, ours, theirs []record.Entry) map[string]record.Entry {
	before, now, merged := byKey(base), byKey(ours), byKey(theirs)
	maps.DeleteFunc(merged, func(key string, _ record.Entry) bool {
		_, had := before[key]
		_, has := now[key]
		return had && !has
	})
	for key, e := range now {
		if old, had := before[key]; !had || !bytes.Equal(old.Value, e.Value) {
			merged[key] = e
		}
	}
	return merged
}

func byKey(entries []record.Entry) map[string]record.Entry {
	keyed := make(map[string]record.Entry, len(entries))
	for _, e := range entries {
		keyed[keyOf(e).folded()] = e
	}
	return keyed
}
