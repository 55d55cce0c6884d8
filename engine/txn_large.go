package engine

import (
	"context"
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/writeset"
	"github.com/layersql/layersql/layered"
)

// On a managed node, a transaction that grows large changes its ways three times:
//
//   - Its commit merges its writes into new stable trees, and logs only their roots.
//     So it holds up no other commit, and fills neither ingest nor the log.
//   - Its writes spill to a temporary file.
//   - It trades its locks on keys for one on their table.
type largeSizes struct {
	merge int64 // of the writes
	spill int64 // of the writes in memory
	// At trade bytes of locks it takes a table's lock if that is free, and at twice that it waits for it.
	trade int64
}

// minorShare is the part of the size for a merge below which a tree's writes are logged as usual.
const minorShare = 16

func (n *Node) largeSizes() largeSizes {
	if n.env.large != (largeSizes{}) {
		return n.env.large
	}
	limit := n.options.MemoryCap
	return largeSizes{merge: limit / 64, spill: limit / 16, trade: limit / 8}
}

func (t *Txn) spillIfLarge() error {
	if t.writes.Bytes() <= t.node.largeSizes().spill || t.node.Manual() || len(t.staging.changes) > 0 {
		return nil
	}
	return t.explain(t.writes.Spill())
}

// tradeLocksIfMany runs before a lock on a key in a table.
func (t *Txn) tradeLocksIfMany(ctx context.Context, held *lockedTable, mode LockMode, wait time.Duration) error {
	// What the locks have grown by belongs to the table that was asked for last.
	total, sizes := t.owner.Bytes(), t.node.largeSizes()
	if total > t.countedLocks && t.lastLocked < len(t.locked) {
		t.locked[t.lastLocked].keyBytes += total - t.countedLocks
	}
	t.countedLocks, t.lastLocked = total, held.position
	if total <= sizes.trade || held.keyBytes <= sizes.trade/8 {
		return nil
	}
	insists := total > 2*sizes.trade && wait > 0
	if !insists {
		wait = 0
	}
	if err := t.LockTable(ctx, held.table, mode, wait); err != nil {
		if !insists && KindOf(err) == WouldWait {
			return nil
		}
		return err
	}
	t.node.locks.ReleaseWithin(&t.owner, held.table.ID(), mode)
	held.keyBytes, t.countedLocks = 0, t.owner.Bytes()
	return nil
}

// writtenBytes returns the memory that the writes would take if none were spilled.
func (t *Txn) writtenBytes() (total int64) {
	for _, bytes := range t.writes.Sizes {
		total += bytes
	}
	return total
}

// merges reports whether the commit should write stable trees itself.
func (t *Txn) merges(at Timestamp) bool {
	return t.writtenBytes() > t.node.largeSizes().merge && !t.node.Manual() && len(t.staging.changes) == 0 && at == 0
}

// commitByMerge holds the maintenance lock, so that no checkpoint takes from ingest
// what others commit between the state that it merges into and its record.
func (t *Txn) commitByMerge(ctx context.Context) (at Timestamp, err error) {
	n := t.node
	r := n.reign.Load()
	if err := t.checkWritable(); err != nil {
		return 0, err
	} else if r == nil {
		return 0, errFollower
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	var outcome error
	err = n.maintain(ctx, func(context.Context) error {
		attempt := func() (err error) {
			if at, err = t.mergeAndSubmit(r); err != nil {
				n.builds.end(t) // It may have left packs that nothing names.
			}
			return err
		}
		if t.writtenBytes() > n.options.MemoryCap {
			outcome = n.makeRoom(n.life, r, attempt)
		} else {
			outcome = attempt()
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return at, outcome
}

func (t *Txn) mergeAndSubmit(r *reign) (Timestamp, error) {
	n := t.node
	if err := t.checkWritable(); err != nil {
		return 0, err
	}
	if err := n.holdReserve(r, 1); err != nil {
		return 0, t.explain(err)
	}
	base := n.pin()
	defer base.Generation.Pins.Add(-1)
	merged, err := t.merge(base, n.packs.keeping(r.sink(n.life, n.store)))
	if err != nil {
		// A fenced leader's successor may have collected the pages that it merges into.
		if err = t.explain(err); KindOf(err) == SnapshotTooOld && KindOf(n.confirm(n.life, r)) == NotLeader {
			return 0, errDeposed
		}
		return 0, err
	}
	writes, err := t.netWrites(func(tree writeset.Tree) bool {
		return slices.ContainsFunc(merged, func(m record.MergedTree) bool { return m.Table == tree.Table && m.Tree == tree.ID })
	})
	if err != nil {
		return 0, err
	}
	p := &proposal{owner: &t.owner}
	p.Record = record.Record{Kind: record.CommitMerged, Merged: merged, Base: base.Last, Writes: writes}
	p.encoded = p.Record.Append(nil)
	if err := n.submitWithinReserve(r, p); err != nil {
		return 0, err
	}
	return p.At, nil
}

// merge writes each tree that has many writes anew, as base has it with those on top.
func (t *Txn) merge(base *state.State, sink layered.Sink) (merged []record.MergedTree, err error) {
	out := layered.NewWriter(t.node.cache, sink, t.node.env.layout)
	for id, bytes := range t.writes.Sizes {
		tree := base.Live(id.Table).Tree(id.ID)
		if tree == nil || bytes <= t.node.largeSizes().merge/minorShare {
			continue
		}
		root, err := t.writes.MergeInto(tree.Tree, out, id)
		if err != nil {
			return nil, err
		}
		merged = append(merged, record.MergedTree{Table: id.Table, Tree: id.ID, Root: root})
	}
	return merged, out.Close()
}
