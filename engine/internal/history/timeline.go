package history

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
)

// Checkpoint is a manifest without its catalog, and with the packs that its roots reach.
type Checkpoint struct {
	manifest.Manifest
	Packs []layered.PackID
}

func summarize(m *manifest.Manifest) *Checkpoint {
	c := &Checkpoint{Manifest: *m, Packs: slices.Collect(maps.Keys(PacksOf(m.Roots())))}
	c.Entries, c.Tables, c.Prepared, c.Carry = nil, nil, nil, manifest.CarryOver{}
	return c
}

// PackUse is how many bytes of each pack some roots reach.
type PackUse map[layered.PackID]int64

// PacksOf adds up what the roots reach.
func PacksOf(roots iter.Seq[layered.Root]) PackUse {
	use := PackUse{}
	for root := range roots {
		for id, bytes := range root.Packs() {
			use[id] += bytes
		}
	}
	return use
}

// Has reports whether the roots reach a pack.
func (u PackUse) Has(id layered.PackID) bool { return u[id] > 0 }

// Timeline is the checkpoints from which a store can be replayed, oldest first. It
// is never empty. Until the log is first trimmed it begins with the empty store,
// whose number is zero.
type Timeline struct {
	Checkpoints []*Checkpoint
	// Damage, unless nil, is why it goes back no further.
	Damage error
}

// Oldest returns the checkpoint with which history begins.
func (t Timeline) Oldest() *Checkpoint { return t.Checkpoints[0] }

// Archive reads a store's history. It is safe for concurrent use.
type Archive struct {
	store    store.Store
	terms    *term.Registry
	log      *commitlog.Log
	identity term.Identity
	fetchers int

	mu    sync.Mutex
	known map[term.Checkpoint]*Checkpoint // replaced whole, never changed
}

// NewArchive returns the archive of a store, which makes up to so many requests at a time.
func NewArchive(s store.Store, id term.Identity, terms *term.Registry, log *commitlog.Log, fetchers int) *Archive {
	return &Archive{store: s, terms: terms, log: log, identity: id, fetchers: fetchers}
}

// Manifest reads a checkpoint's manifest.
func (a *Archive) Manifest(ctx context.Context, id term.Checkpoint) (*manifest.Manifest, error) {
	if id.Number == 0 {
		return a.origin(), nil
	}
	data, err := a.get(ctx, manifest.Name(id))
	if err != nil {
		return nil, err
	}
	return manifest.Decode(id, data)
}

// PinManifest reads a pin's manifest.
func (a *Archive) PinManifest(ctx context.Context, id term.Checkpoint) (*manifest.Manifest, error) {
	data, err := a.get(ctx, manifest.PinName(id))
	if err != nil {
		return nil, err
	}
	return manifest.DecodePin(id, data)
}

func (a *Archive) get(ctx context.Context, name string) ([]byte, error) {
	data, err := a.store.Get(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, coding.Missing(name)
	}
	return data, err
}

// origin describes the store when it was empty.
func (a *Archive) origin() *manifest.Manifest {
	return &manifest.Manifest{Created: a.identity.Created, Time: a.identity.Created}
}

// Timeline lists the store, and returns the timeline that ends with newest.
func (a *Archive) Timeline(ctx context.Context, newest *manifest.Manifest) (Timeline, error) {
	manifests, err := a.store.List(ctx, manifest.Folder)
	if err != nil {
		return Timeline{}, err
	}
	return a.TimelineOf(ctx, newest, manifests)
}

// TimelineOf is Timeline with a listing that the caller has made.
func (a *Archive) TimelineOf(ctx context.Context, newest *manifest.Manifest, manifests []store.Object) (Timeline, error) {
	if newest.ID.Number == 0 {
		return Timeline{Checkpoints: []*Checkpoint{summarize(a.origin())}}, nil
	}
	ids, err := a.predecessors(ctx, newest.ID, manifests)
	if err != nil {
		return Timeline{}, err
	}
	t, err := a.read(ctx, ids)
	if err != nil {
		return Timeline{}, err
	}
	t.Checkpoints = append(t.Checkpoints, summarize(newest))
	known := map[term.Checkpoint]*Checkpoint{}
	for _, c := range t.Checkpoints {
		known[c.ID] = c
	}
	a.mu.Lock()
	a.known = known
	a.mu.Unlock()
	if !a.identity.Manual {
		if t.Damage == nil {
			t.Checkpoints = slices.Insert(t.Checkpoints, 0, summarize(a.origin()))
		}
		t.Checkpoints, err = a.withLog(ctx, t.Checkpoints)
	}
	return t, err
}

// predecessors returns the listed checkpoints before newest that no seal has made void.
func (a *Archive) predecessors(ctx context.Context, newest term.Checkpoint, manifests []store.Object) ([]term.Checkpoint, error) {
	var ids []term.Checkpoint
	for _, o := range manifests {
		id, ok := manifest.ParseName(o.Name)
		if !ok || id.Term > newest.Term || id.Number >= newest.Number {
			continue
		}
		if id.Term < newest.Term {
			seal, found, err := a.terms.SealOf(ctx, id.Term)
			if !found && err == nil {
				err = term.MissingSeal(id.Term)
			}
			if err != nil {
				return nil, err
			}
			if seal.Checkpoint.Term != id.Term || id.Number > seal.Checkpoint.Number {
				continue
			}
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// read summarizes manifests, less any that has been collected since it was listed.
func (a *Archive) read(ctx context.Context, ids []term.Checkpoint) (Timeline, error) {
	a.mu.Lock()
	known := a.known
	a.mu.Unlock()
	checkpoints, damage := make([]*Checkpoint, len(ids)), make([]error, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(a.fetchers)
	for i, id := range ids {
		if checkpoints[i] = known[id]; checkpoints[i] != nil {
			continue
		}
		group.Go(func() error {
			data, err := a.store.Get(ctx, manifest.Name(id))
			if errors.Is(err, store.ErrNotFound) {
				return nil
			} else if err != nil {
				return err
			}
			m, err := manifest.Decode(id, data)
			if coding.IsDamage(err) {
				damage[i] = err
				return nil
			} else if err == nil {
				checkpoints[i] = summarize(m)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Timeline{}, err
	}
	var t Timeline
	for i, c := range checkpoints {
		if damage[i] != nil {
			t = Timeline{Damage: damage[i]} // Nothing says which packs the log before it names.
		} else if c != nil {
			t.Checkpoints = append(t.Checkpoints, c)
		}
	}
	return t, nil
}

// withLog returns the checkpoints from the first whose log has not been trimmed.
// That is the empty store in a young one, and is otherwise the first but for a
// manifest that a delayed write has brought back.
func (a *Archive) withLog(ctx context.Context, all []*Checkpoint) ([]*Checkpoint, error) {
	first := 0
	for i, c := range all[:len(all)-1] {
		next := all[i+1]
		if c.Timestamp == next.Timestamp {
			continue
		}
		if next.Lineage != c.Lineage && c.ID.Number > 0 {
			break // Its log was discarded.
		}
		continues, err := a.log.Continues(ctx, commitlog.Start(c.ID.Term, c.Timestamp+1), next.ID.Term)
		if err != nil {
			return nil, err
		}
		if continues {
			break
		}
		first = i + 1
	}
	return all[first:], nil
}

// age returns how long ago the checkpoint was taken.
func (c *Checkpoint) age(now time.Time) time.Duration { return now.Sub(c.Created) }
