package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/state"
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
	defer s.Generation.Pins.Add(-1)
	if err := s.Check(); err != nil {
		return refusalOf(err)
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

// audit checks the store of a node that has just loaded it.
func (n *Node) audit(ctx context.Context, progress Progress) error {
	s := n.state.Load()
	if err := s.Check(); err != nil {
		return err
	}
	if err := n.auditTerms(ctx, s); err != nil {
		return err
	}
	if err := n.auditLog(ctx, s.Lineage); err != nil {
		return err
	}
	return n.auditPacks(ctx, s, progress)
}

func (n *Node) auditTerms(ctx context.Context, s *state.State) error {
	for t := n.terms.First(); t <= s.Log.Term; t++ {
		_, err := n.terms.ClaimOf(ctx, t)
		if err == nil {
			_, err = n.terms.HintOf(ctx, t)
		}
		if err == nil {
			_, err = n.terms.LeaseOf(ctx, t)
		}
		if err == nil && t < s.Log.Term {
			var seal term.Seal
			// A log that was discarded may have been too damaged to fence.
			if seal, err = n.sealOf(ctx, t); err == nil && !n.Manual() && t >= s.Lineage {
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
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(n.env.parallelism())
	for i := range objects {
		t, _, _ := term.ParseName(commitlog.Folder, objects[i].Name)
		following := t + 1
		if i+1 < len(objects) {
			following, _, _ = term.ParseName(commitlog.Folder, objects[i+1].Name)
		}
		if t >= first {
			group.Go(func() error { return n.log.Verify(ctx, objects[i].Name, following != t) })
		}
	}
	return group.Wait()
}

// auditPacks checks the trees of s, and every byte of each pack that they or a
// retained checkpoint reach. A pin's trees count as those of s.
func (n *Node) auditPacks(ctx context.Context, s *state.State, progress Progress) error {
	timeline, err := n.archive.Timeline(ctx, s.Checkpoint)
	if err = cmp.Or(err, timeline.Damage); err != nil {
		return err
	}
	sizes, err := n.listPacks(ctx)
	if err != nil {
		return err
	}
	roots := s.Roots()
	for root := range s.Checkpoint.Roots() {
		if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	for _, pin := range s.Pins {
		m, err := n.archive.PinManifest(ctx, pin.Manifest)
		if err != nil {
			return err
		}
		roots = slices.AppendSeq(roots, m.Roots())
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
