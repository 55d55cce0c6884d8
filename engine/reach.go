package engine

import (
	"context"
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
)

const (
	// recollectAfter is how soon collection returns to what a reader or a build made it spare.
	recollectAfter = time.Minute
	// collectionsPerGrace bounds how often time alone starts a collection. Under load,
	// each then frees several checkpoints. History that is past its size does not wait so.
	collectionsPerGrace = 10
)

// reach is what a collection must keep.
type reach struct {
	history.Plan
	term      Term
	manifests map[string]bool // of checkpoints and pins
	packs     map[layered.PackID]bool
	building  uint64    // this term's packs stay from this serial number on
	review    time.Time // when it is worth looking again, or zero
}

func (n *Node) reachable(ctx context.Context, r *reign, policy history.Policy, listed map[string][]store.Object) (*reach, error) {
	// Packs pass from a build or a restore, through doubt, to the state. So that is the order to look in.
	keep := &reach{term: r.term, building: n.builds.lowest(), manifests: map[string]bool{}, packs: map[layered.PackID]bool{}}
	generations := n.generations.inUse()
	if r.doubt.Load() != nil {
		return nil, errInDoubt
	}
	s, now := n.state.Load(), n.env.now()
	for _, p := range s.LoggedPacks {
		keep.packs[p.ID] = true
	}
	keep.addPacks(history.PacksOf(s.Checkpoint.Roots()))
	if err := n.keepPins(ctx, r, s, keep); err != nil {
		return nil, err
	}
	timeline, err := n.archive.TimelineOf(ctx, s.Checkpoint, listed[manifest.Folder])
	if err != nil {
		return nil, err
	}
	if timeline.Damage != nil {
		n.logger.Warn().Err(timeline.Damage).Msg("history before a damaged checkpoint is given up")
	}
	sizes := history.Sizes{Packs: packSizes(listed[packFolder]), Live: keep.packs, Manifests: map[string]int64{}, Log: n.log}
	for _, o := range listed[manifest.Folder] {
		sizes.Manifests[o.Name] = o.Size
	}
	keep.Plan = policy.Plan(timeline, sizes, now)
	keep.AddPacks(keep.packs)
	for _, c := range keep.Checkpoints {
		keep.manifests[manifest.Name(c.ID)] = true
	}
	for _, g := range generations {
		keep.addPacks(history.PacksOf(slices.Values(g.Roots)))
	}

	if keep.review = keep.Review; !keep.review.IsZero() && keep.Bytes <= policy.Size {
		keep.review = latest(keep.review, now.Add(policy.Grace/collectionsPerGrace))
	}
	if soon := now.Add(recollectAfter); len(generations) > 1 || keep.building <= r.packs.Load() {
		keep.review = earlier(keep.review, soon)
	}
	return keep, nil
}

// keepPins keeps the checkpoint's pins too, which a recovery to it would bring back.
func (n *Node) keepPins(ctx context.Context, r *reign, s *state.State, keep *reach) error {
	pinned := map[term.Checkpoint]history.PackUse{}
	for i, pin := range slices.Concat(s.Pins, s.Checkpoint.Pins) {
		use, known := r.pinned[pin.Manifest]
		if !known {
			m, err := n.archive.PinManifest(ctx, pin.Manifest)
			if coding.IsDamage(err) && i >= len(s.Pins) {
				continue // It has been given up, and no recovery could read it.
			} else if err != nil {
				return err
			}
			use = history.PacksOf(m.Roots())
		}
		pinned[pin.Manifest], keep.manifests[manifest.PinName(pin.Manifest)] = use, true
		keep.addPacks(use)
	}
	r.pinned = pinned
	return nil
}

func (k *reach) addPacks(use history.PackUse) {
	for id := range use {
		k.packs[id] = true
	}
}

// has is true also of an object whose name is not one of ours.
func (k *reach) has(folder string, o store.Object) bool {
	switch t, number, ok := term.ParseName(folder, o.Name); folder {
	case manifest.Folder, manifest.PinFolder:
		return !ok || k.manifests[o.Name]
	case packFolder:
		return !ok || k.packs[layered.PackID{Term: uint64(t), Serial: number}] || t == k.term && number >= k.building
	}
	t, ok := term.Of(folder, o.Name)
	return !ok || t >= k.term
}

// earlier returns the earlier of two times, where zero is never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
