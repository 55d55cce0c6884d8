package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
)

// Backup copies a store, which may be live, to an empty place, as one checkpoint
// of all that the source held at one moment. The copy is a store of its own. It
// becomes one with the last write, so an unfinished backup never opens.
func Backup(ctx context.Context, from, to string, progress Progress) (CheckpointInfo, error) {
	return BackupAt(ctx, from, to, Point{}, progress)
}

// BackupAt is [Backup] for the moment of a point. The copy has no pins, and its
// history begins with that moment.
func BackupAt(ctx context.Context, from, to string, at Point, progress Progress) (CheckpointInfo, error) {
	return copyStore(ctx, from, to, copying{at: at, progress: progress})
}

// Branch is [BackupAt] without reading the data: the two stores share their packs, by
// hard links in a directory and by the server's own copies on S3. Neither depends on
// the other afterwards. It fails with [Invalid] where the two cannot share.
func Branch(ctx context.Context, from, to string, at Point, progress Progress) (CheckpointInfo, error) {
	return copyStore(ctx, from, to, copying{at: at, progress: progress, shares: true})
}

// copying says how a store is copied.
type copying struct {
	at       Point
	shares   bool
	progress Progress
}

func copyStore(ctx context.Context, from, to string, how copying) (CheckpointInfo, error) {
	n, err := openToLook(ctx, from, how.progress)
	if err != nil {
		return CheckpointInfo{}, err
	}
	defer n.Crash()
	s, err := n.stateToCopy(ctx, how)
	if err != nil {
		return CheckpointInfo{}, err
	}
	target, err := store.Open(ctx, to, false)
	if err != nil {
		return CheckpointInfo{}, errorf(Unavailable, "cannot open the copy's place: %w", err)
	}
	info, err := n.copyTo(ctx, target, s, how)
	if closeErr := target.Close(); err == nil {
		err = closeErr
	}
	if err = n.explain(ctx, err); KindOf(err) != 0 {
		verb := "back up"
		if how.shares {
			verb = "branch"
		}
		err = errorf(KindOf(err), "cannot %s to %s: %w", verb, to, err)
	}
	return info, err
}

func (n *Node) stateToCopy(ctx context.Context, how copying) (*state.State, error) {
	switch {
	case how.shares && n.Manual():
		return nil, errNoHistory
	case how.at.kind == present:
		return n.state.Load(), nil
	}
	return n.stateAt(ctx, how.at)
}

// seed fills an empty store in memory with what another holds now.
func seed(ctx context.Context, target store.Store, from string) error {
	n, err := openToLook(ctx, from, nil)
	if err != nil {
		return err
	}
	defer n.Crash()
	s, err := n.stateToCopy(ctx, copying{shares: true})
	if err == nil {
		_, err = n.copyTo(ctx, target, s, copying{shares: target.CanShare(ctx, n.connection) == nil})
	}
	return n.explain(ctx, err)
}

// copyTo writes a state to target. The copy's first term follows the source's latest,
// so that its new packs and tables take no name that it has copied.
func (n *Node) copyTo(ctx context.Context, target store.Store, s *state.State, how copying) (CheckpointInfo, error) {
	transfer := n.copyPacks
	if how.shares {
		if err := target.CanShare(ctx, n.connection); errors.Is(err, store.ErrApart) {
			return CheckpointInfo{}, errorf(Invalid, "%w: use backup, which copies the data", err)
		} else if err != nil {
			return CheckpointInfo{}, err
		}
		transfer = n.sharePacks
	}
	identity := n.newIdentity(n.state.Load().Log.Term + 1)
	terms, r := term.NewRegistry(target, identity), &reign{term: identity.First}
	if err := n.claimEmpty(ctx, target, terms); err != nil {
		return CheckpointInfo{}, err
	}
	m, err := s.Describe(r.term, n.Manual())
	if err != nil {
		return CheckpointInfo{}, err
	}
	m.Created, m.Span, m.Pins = n.env.now(), manifest.Span{}, nil
	if err := s.Drain(m, layered.NewWriter(n.cache, r.sink(ctx, target), n.env.layout), nil); err != nil {
		return CheckpointInfo{}, err
	}
	shared := history.PacksOf(m.Roots())
	maps.DeleteFunc(shared, func(id layered.PackID, _ int64) bool { return Term(id.Term) == r.term })
	for _, step := range []func() error{
		func() error { return transfer(ctx, shared, target, how.progress) },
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
	retention, err := n.recordedRetention(ctx, n.state.Load().Log.Term)
	if err != nil {
		return err
	}
	objects, err := target.ListRange(ctx, store.Range{Limit: 1})
	won := false
	if err == nil && len(objects) == 0 {
		won, err = terms.Claim(ctx, terms.First(), term.Claim{Token: n.env.random(), Retention: retention})
	}
	if err == nil && !won {
		return errorf(Exists, "it is not empty, and a copy never overwrites: name a new place")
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

// sharedAtOnce is how many packs are shared between two reports of progress.
const sharedAtOnce = 256

func (n *Node) sharePacks(ctx context.Context, packs history.PackUse, target store.Store, progress Progress) error {
	work := tally{report: progress}
	for _, bytes := range packs {
		work.total += bytes
	}
	for ids := range slices.Chunk(slices.SortedFunc(maps.Keys(packs), layered.PackID.Compare), sharedAtOnce) {
		var names []string
		var bytes int64
		for _, id := range ids {
			names, bytes = append(names, packName(id)), bytes+packs[id]
		}
		if err := target.Share(ctx, n.connection, names); errors.Is(err, store.ErrNotFound) {
			return cmp.Or(n.findMissing(ctx, ids), err)
		} else if err != nil {
			return err
		}
		work.add(bytes)
	}
	return nil
}

func (n *Node) findMissing(ctx context.Context, ids []layered.PackID) error {
	stored, err := n.listPacks(ctx)
	for _, id := range ids {
		if _, ok := stored[id]; !ok && err == nil {
			return &missingPack{id}
		}
	}
	return err
}

// loadedPack is a source of the one pack whose bytes it holds.
type loadedPack []byte

func (l loadedPack) ReadPack(_ layered.PackID, p []byte, offset int64) (int, error) {
	return copy(p, l[min(offset, int64(len(l))):]), nil
}
