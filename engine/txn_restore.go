package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/layered"
)

// RestoreTable is [Txn.CreateTable] for an incarnation that begins with the trees and
// the counters that the table from had at a point. It shares their pages, and writes
// only what was then in ingest. It has no attachments, and define makes its definition
// from the old one. It fails with [NotFound] if no table had the name.
func (t *Txn) RestoreTable(
	ctx context.Context, from Name, at Point, to Name, define func(old []byte) ([]byte, error),
) (*Table, error) {
	n := t.node
	n.locks.Enlist(&t.owner)
	r, err := n.historian()
	if err = cmp.Or(err, t.checkWritable()); err != nil {
		return nil, err
	}
	ts, err := n.Locate(ctx, at)
	if err != nil {
		return nil, err
	}
	var old *state.Incarnation
	var s *state.State
	if err := n.maintain(ctx, func(ctx context.Context) (err error) {
		s, old, err = t.holdPast(ctx, r, from, AtTimestamp(ts))
		return err
	}); err != nil {
		return nil, err
	}

	d := old.Table.Describe()
	d.ID, d.Name, d.Attachments = n.newTableID(), t.spelled(to), nil
	if d.Definition, err = define(d.Definition); err != nil {
		return nil, err
	}
	w := layered.NewWriter(n.cache, t.beginBuild(r), n.env.layout)
	for i, tree := range old.Trees {
		if d.Trees[i].Root, err = tree.Drain(w, s.Last, nil); err != nil {
			return nil, t.explain(err)
		}
		d.Trees[i].HasRoot = true
	}
	if err := w.Close(); err != nil {
		return nil, t.explain(err)
	}
	table := tableOf(state.NewTable(d, nil))
	if err := t.stage(record.Change{Kind: record.CreateTable, Table: d}, table); err != nil {
		return nil, err
	}
	return table, t.LockTable(ctx, table, Exclusive, 0)
}

// holdPast keeps collection from a past table's packs until the transaction ends. It
// takes nothing on trust from memory, since the table is about to depend on them.
// The caller holds the maintenance lock.
func (t *Txn) holdPast(ctx context.Context, r *reign, name Name, at Point) (*state.State, *state.Incarnation, error) {
	n := t.node
	if n.reign.Load() != r {
		return nil, nil, errDeposed
	}
	n.timelines.changes.Add(1)
	s, err := n.findState(ctx, at)
	if outside, ok := errors.AsType[*history.OutsideError](err); ok {
		err = n.errOutside(ctx, at, outside.Reason)
	}
	if err != nil {
		return nil, nil, n.unlessDeposed(ctx, r, n.explain(ctx, err))
	}
	table, found := s.Catalog.Table(name)
	if !found {
		return nil, nil, errorf(NotFound, "table %s did not exist at %s", name, at)
	}
	stored, err := n.listPacks(ctx)
	if err != nil {
		return nil, nil, err
	}
	old := s.Find(table.ID())
	for _, tree := range old.Trees {
		for id := range tree.Root().Packs() {
			if _, ok := stored[id]; !ok {
				return nil, nil, n.unlessDeposed(ctx, r, n.explain(ctx, coding.Missing(packName(id))))
			}
		}
	}
	n.generations.hold(s.Generation)
	t.pinned = append(t.pinned, s.Generation)
	return s, old, nil
}
