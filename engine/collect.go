package engine

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
)

// Collected says what a collection deleted.
type Collected struct {
	Objects int
	Bytes   int64
}

// Collect deletes what no retained moment, pin or local reader reaches. A managed
// node first takes a checkpoint if that would empty sparse packs. It needs no free space.
func (n *Node) Collect(ctx context.Context) (Collected, error) {
	var c Collected
	err := n.maintain(ctx, func(ctx context.Context) error {
		r, err := n.leader()
		if err != nil {
			return err
		}
		r.collected = Collected{}
		defer func() { c = r.collected }()
		if !n.Manual() {
			leaving, err := n.planEvacuation(ctx, n.state.Load(), fullEvacuation)
			if len(leaving) > 0 {
				err = n.checkpointOnce(ctx, fullEvacuation)
			}
			if err != nil && !isFull(err) {
				return err
			}
		}
		if _, err := n.collect(ctx, r, r.policy); err != nil {
			return err
		}
		if err := n.tendReserve(ctx, r); !isFull(err) {
			return err
		}
		return nil
	})
	return c, err
}

// collect lists first, then finds what is reachable, then confirms the term, and
// only then deletes. So nothing that it deletes can be the work of a later build,
// checkpoint or leader.
func (n *Node) collect(ctx context.Context, r *reign, policy history.Policy) (history.Plan, error) {
	if err := n.finishCheckpoint(ctx, r); err != nil {
		return history.Plan{}, err
	}
	folders := []string{manifest.Folder, manifest.PinFolder, packFolder}
	if !r.tidied {
		folders = append(folders, term.HintFolder, term.LeaseFolder)
	}
	listed := map[string][]store.Object{}
	for _, folder := range folders {
		objects, err := n.store.List(ctx, folder)
		if listed[folder] = objects; err != nil {
			return history.Plan{}, err
		}
	}
	keep, err := n.reachable(ctx, r, policy, listed)
	if coding.IsDamage(err) {
		err = n.unlessDeposed(ctx, r, n.explain(ctx, err))
	}
	if err != nil {
		return history.Plan{}, err
	}
	for _, folder := range folders {
		listed[folder] = slices.DeleteFunc(listed[folder], func(o store.Object) bool { return keep.has(folder, o) })
	}
	if oldest := keep.Oldest(); oldest.ID.Number > 0 && !n.Manual() {
		if listed[commitlog.Folder], err = n.log.Before(ctx, commitlog.Start(oldest.ID.Term, oldest.Timestamp+1)); err != nil {
			return history.Plan{}, err
		}
	}
	if err := n.deleteGarbage(ctx, r, listed); err != nil {
		return history.Plan{}, err
	}
	r.tidied, r.collectAt = true, keep.review
	return keep.Plan, nil
}

// deleteGarbage takes two steps. The first takes moments out of history, by deleting
// the objects with which they begin. The second deletes what those moments needed.
// The term is confirmed in between too, since a successor that still saw a moment
// may have restored a table from it.
func (n *Node) deleteGarbage(ctx context.Context, r *reign, garbage map[string][]store.Object) error {
	// A follower that finds the log trimmed must find a hint that leads past the gap.
	// It is written again, in case a delayed write has put back an older one. On a
	// full disk that has to wait.
	log := garbage[commitlog.Folder]
	if len(log) > 0 {
		r.announced = 0
	}
	if err := n.announce(ctx, r); err != nil && !isFull(err) {
		return err
	}
	var beginnings, rest []store.Object
	for _, o := range log {
		if commitlog.First(o) == 1 { // It stands for the empty store, which has no manifest.
			beginnings = append(beginnings, o)
		} else {
			rest = append(rest, o)
		}
	}
	beginnings = slices.Concat(beginnings, garbage[manifest.Folder], garbage[manifest.PinFolder])
	rest = slices.Concat(rest, garbage[packFolder], garbage[term.HintFolder], garbage[term.LeaseFolder])

	if len(beginnings) > 0 {
		n.timelines.changes.Add(1)
		defer n.timelines.changes.Add(1)
		if err := n.confirmAndDelete(ctx, r, beginnings, 1); err != nil {
			return err
		}
	}
	if err := n.confirmAndDelete(ctx, r, rest, n.env.parallelism()); err != nil {
		return err
	}
	if err := n.announce(ctx, r); !isFull(err) {
		return err
	}
	return nil
}

func (n *Node) confirmAndDelete(ctx context.Context, r *reign, garbage []store.Object, atOnce int) error {
	if err := n.confirm(ctx, r); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, o := range garbage {
		group.Go(func() error { return n.store.Delete(ctx, o.Name) })
		r.collected.Objects, r.collected.Bytes = r.collected.Objects+1, r.collected.Bytes+o.Size
	}
	return group.Wait()
}
