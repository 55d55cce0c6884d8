package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
)

// Verify reads every object that a store's state rests on, and fails with [Damaged]
// at the first that is missing or has changed. It never writes, and works beside a
// live leader.
func Verify(ctx context.Context, location string, progress Progress) error {
	n, err := openToLook(ctx, location, progress)
	if err != nil {
		return err
	}
	defer n.Crash()
	return n.explain(ctx, n.audit(ctx, progress))
}

// Verify checks the node's ledger, and then its store as [Verify] does.
func (n *Node) Verify(ctx context.Context) error {
	if err := n.Err(); err != nil {
		return err
	}
	// The pin keeps a leader from collecting what the check is about to read.
	s := n.pin()
	defer s.generation.pins.Add(-1)
	if err := s.check(); err != nil {
		return err
	}
	// A second node takes nothing on trust from this one's memory.
	fresh := newNode(n.store, lookingOptions(), n.env)
	defer fresh.end()
	defer fresh.reader.Close()
	err := fresh.start(ctx)
	if err == nil {
		err = fresh.audit(ctx, nil)
	}
	return n.explain(ctx, fresh.explain(ctx, err))
}

// check reports the first broken invariant between the ledger and the tables.
func (s *state) check() error {
	if err := s.ledger.Check(); err != nil {
		return errorf(Damaged, "the schema ledger is inconsistent: %w", err)
	}
	for _, op := range s.ledger.Ops() {
		if c := s.find(op.Table); c == nil || op.Drop && !c.dropped {
			return errorf(Damaged, "the schema ledger has an operation on %s that its table does not show", op.Name)
		}
	}
	dropped := pendingDrops(s.ledger)
	for c := range s.contents.Values() {
		if listed, _ := s.catalog.Table(c.table.name); c.dropped != dropped[c.table.id] || c.dropped == (listed == c.table) {
			return errorf(Damaged, "the catalog and the schema ledger disagree on whether %s is dropped", c.table.name)
		}
	}
	return nil
}

// audit checks the store of a node that has just loaded it.
func (n *Node) audit(ctx context.Context, progress Progress) error {
	s := n.state.Load()
	if err := s.check(); err != nil {
		return err
	}
	if err := n.auditTerms(ctx, s); err != nil {
		return err
	}
	if err := n.auditLog(ctx, s.lineage); err != nil {
		return err
	}
	return n.auditPacks(ctx, s, progress)
}

func (n *Node) auditTerms(ctx context.Context, s *state) error {
	for t := n.terms.First(); t <= s.log.Term; t++ {
		_, err := n.terms.ClaimOf(ctx, t)
		if err == nil {
			_, err = n.terms.HintOf(ctx, t)
		}
		if err == nil {
			_, err = n.terms.LeaseOf(ctx, t)
		}
		if err == nil && t < s.log.Term {
			var seal term.Seal
			// A log that was discarded may have been too damaged to fence.
			if seal, err = n.sealOf(ctx, t); err == nil && !n.Manual() && t >= s.lineage {
				err = n.log.VerifyFence(ctx, commitlog.Start(t, seal.Last+1))
			}
		}
		if err != nil && !errors.Is(err, errUnsealed) {
			return err
		}
	}
	return nil
}

// auditLog passes over the terms before first, whose log has been discarded.
func (n *Node) auditLog(ctx context.Context, first Term) error {
	objects, err := n.store.List(ctx, commitlog.Folder)
	for i := 0; i < len(objects) && err == nil; i++ {
		t, _, _ := term.ParseName(commitlog.Folder, objects[i].Name)
		following := t + 1
		if i+1 < len(objects) {
			following, _, _ = term.ParseName(commitlog.Folder, objects[i+1].Name)
		}
		if t >= first {
			err = n.log.Verify(ctx, objects[i].Name, following != t)
		}
	}
	return err
}

// auditPacks checks the trees of s, and every byte of each pack that they or a
// retained checkpoint reach.
func (n *Node) auditPacks(ctx context.Context, s *state, progress Progress) error {
	timeline, err := n.archive.Timeline(ctx, s.checkpoint)
	if err = cmp.Or(err, timeline.Damage); err != nil {
		return err
	}
	sizes, err := n.listPacks(ctx)
	if err != nil {
		return err
	}
	roots := s.roots()
	for root := range s.checkpoint.Roots() {
		if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	live, work := history.PacksOf(slices.Values(roots)), tally{report: progress}
	all := map[layered.PackID]bool{}
	timeline.AddPacks(all)
	for id := range live {
		all[id] = true
	}
	for id := range all {
		work.total += live[id] + sizes[id]
	}

	source := n.packSource(ctx)
	for _, id := range slices.SortedFunc(maps.Keys(all), layered.PackID.Compare) {
		err := layered.VerifyPack(source, id)
		// A superseded checkpoint may lack packs. It may be on its way out, or a
		// delayed write may have brought back its manifest after it was collected.
		var missing *missingPack
		if err != nil && (live.Has(id) || !errors.As(err, &missing)) {
			return err
		}
		work.add(sizes[id])
	}
	for _, root := range roots {
		if err := layered.Verify(source, root); err != nil {
			return err
		}
		work.add(root.Bytes())
	}
	return nil
}
