package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
)

// Backup copies a store, which may be live, to an empty place, as one checkpoint
// of all that the source held at one moment. The copy is a store of its own. It
// becomes one with the last write, so an unfinished backup never opens.
func Backup(ctx context.Context, from, to string, progress Progress) (CheckpointInfo, error) {
	n, err := openToLook(ctx, from, progress)
	if err != nil {
		return CheckpointInfo{}, err
	}
	defer n.Crash()
	target, err := store.Open(ctx, to, false)
	if err != nil {
		return CheckpointInfo{}, errorf(Unavailable, "cannot open the backup's place: %w", err)
	}
	info, err := n.backUp(ctx, target, progress)
	if closeErr := target.Close(); err == nil {
		err = closeErr
	}
	if err = n.explain(ctx, err); KindOf(err) != 0 {
		err = errorf(KindOf(err), "cannot back up to %s: %w", to, err)
	}
	return info, err
}

// backUp writes the node's state to target. The backup's first term follows the
// source's, so that its new packs and tables take no name that it has copied.
func (n *Node) backUp(ctx context.Context, target store.Store, progress Progress) (CheckpointInfo, error) {
	s := n.state.Load()
	identity := n.newIdentity(s.log.Term + 1)
	terms, r := term.NewRegistry(target, identity), &reign{term: identity.First}
	if err := n.claimEmpty(ctx, target, terms); err != nil {
		return CheckpointInfo{}, err
	}
	m, err := s.describe(r.term, n.Manual())
	if err != nil {
		return CheckpointInfo{}, err
	}
	m.Created, m.Span, m.Pins = n.env.now(), manifest.Span{}, nil
	if err := s.drain(m, layered.NewWriter(n.cache, r.sink(ctx, target), n.env.layout), nil); err != nil {
		return CheckpointInfo{}, err
	}
	shared := history.PacksOf(m.Roots())
	maps.DeleteFunc(shared, func(id layered.PackID, _ int64) bool { return Term(id.Term) == r.term })
	for _, step := range []func() error{
		func() error { return n.copyPacks(ctx, shared, target, progress) },
		func() error { return createOwn(ctx, target, manifest.Name(m.ID), m.Encode()) },
		func() error { return terms.PutHint(ctx, m.ID) },
		func() error { return terms.PutLease(ctx, r.term, term.Lease{Released: true}) },
		func() error { return term.CreateIdentity(ctx, target, identity) },
	} {
		if err := step(); err != nil && !errors.Is(err, store.ErrExists) {
			return CheckpointInfo{}, err
		}
	}
	return infoOf(m), nil
}

func (n *Node) claimEmpty(ctx context.Context, target store.Store, terms *term.Registry) error {
	retention, err := n.recordedRetention(ctx, n.state.Load().log.Term)
	if err != nil {
		return err
	}
	objects, err := target.ListRange(ctx, store.Range{Limit: 1})
	won := false
	if err == nil && len(objects) == 0 {
		won, err = terms.Claim(ctx, terms.First(), term.Claim{Token: n.env.random(), Retention: retention})
	}
	if err == nil && !won {
		return errorf(Exists, "it is not empty, and a backup never overwrites: name a new place")
	}
	return err
}

func (n *Node) copyPacks(ctx context.Context, packs history.PackUse, target store.Store, progress Progress) error {
	work := tally{report: progress}
	for _, bytes := range packs {
		work.total += bytes
	}
	for _, id := range slices.SortedFunc(maps.Keys(packs), layered.PackID.Compare) {
		data, err := n.store.Get(ctx, packName(id))
		if errors.Is(err, store.ErrNotFound) {
			err = &missingPack{id}
		}
		if err == nil {
			err = layered.VerifyPack(loadedPack(data), id)
		}
		if err == nil {
			err = createOwn(ctx, target, packName(id), data)
		}
		if err != nil {
			return err
		}
		work.add(packs[id])
	}
	return nil
}

// loadedPack is a source of the one pack whose bytes it holds.
type loadedPack []byte

func (l loadedPack) ReadPack(_ layered.PackID, p []byte, offset int64) (int, error) {
	return copy(p, l[min(offset, int64(len(l))):]), nil
}
