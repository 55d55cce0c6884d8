package history

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
)

const (
	maxMoments = 64
	// tableBytes is about what a table takes in a state, without its ingest.
	tableBytes = 2 << 10
)

// Moments makes past states, and keeps those that were used last. It makes one at a
// time, so that its memory is bounded however many ask. It is safe for concurrent use.
type Moments struct {
	archive *Archive
	pages   *layered.Cache
	budget  int64
	making  chan struct{}

	mu   sync.Mutex
	kept []moment // least recently used first
}

type moment struct {
	source
	state *state.State
	bytes int64
	// until is the time of the next commit, or zero if that is not known.
	until time.Time
}

// source is what a moment was made from, and for which lineage of the store.
type source struct {
	manifest term.Checkpoint
	pinned   bool
	lineage  term.Term
	resets   uint64
}

// NewMoments returns a cache of states whose pages are read through the given one.
// Beside the state that was used last, it keeps about budget bytes.
func NewMoments(a *Archive, pages *layered.Cache, budget int64) *Moments {
	return &Moments{archive: a, pages: pages, budget: budget, making: make(chan struct{}, 1)}
}

// At returns the state at the end of a route, for a node whose own state is now.
func (c *Moments) At(ctx context.Context, now *state.State, r Route) (*state.State, error) {
	from := source{manifest: r.From.ID, lineage: now.Lineage, resets: now.Resets}
	matches := func(m moment) bool {
		if m.source != from || r.Least == r.Most {
			return m.source == from && m.state.Last == r.Most
		}
		return m.state.Last >= r.Least && !m.state.Time.IsZero() && !r.Time.Before(m.state.Time) && r.Time.Before(m.until)
	}
	return c.get(ctx, matches, func() (moment, error) {
		m, err := c.archive.Manifest(ctx, r.From.ID)
		if err != nil {
			return moment{}, err
		}
		d := state.NewDraft(state.Empty().Restored(m, c.pages), c.pages, false)
		until, err := c.archive.replay(ctx, d, r, now.Log.Term)
		if err == nil && d.Last > r.Least && d.Time.IsZero() {
			err = errUntimed
		}
		return finish(d, from, now, until), err
	})
}

// Pinned returns the state that a pin keeps.
func (c *Moments) Pinned(ctx context.Context, now *state.State, pin record.Pin) (*state.State, error) {
	from := source{manifest: pin.Manifest, pinned: true, lineage: now.Lineage, resets: now.Resets}
	return c.get(ctx, func(m moment) bool { return m.source == from }, func() (moment, error) {
		m, err := c.archive.PinManifest(ctx, pin.Manifest)
		if err != nil {
			return moment{}, err
		}
		return finish(state.NewDraft(state.Empty().Restored(m, c.pages), c.pages, false), from, now, time.Time{}), nil
	})
}

func finish(d *state.Draft, from source, now *state.State, until time.Time) moment {
	if d.Lineage != now.Lineage {
		d.Discard(now.Discarded.Tables)
	}
	s := d.Finish()
	s.Resets, s.Generation = now.Resets, &state.Generation{Roots: s.Roots()}
	return moment{from, s, s.IngestBytes + tableBytes*int64(len(s.Generation.Roots)), until}
}

func (c *Moments) get(ctx context.Context, matches func(moment) bool, build func() (moment, error)) (*state.State, error) {
	if s := c.find(matches); s != nil {
		return s, nil
	}
	select {
	case c.making <- struct{}{}:
		defer func() { <-c.making }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s := c.find(matches); s != nil {
		return s, nil
	}
	m, err := build()
	if err != nil {
		return nil, err
	}
	c.keep(m)
	return m.state, nil
}

func (c *Moments) find(matches func(moment) bool) *state.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.kept, matches)
	if i < 0 {
		return nil
	}
	m := c.kept[i]
	c.kept = append(slices.Delete(c.kept, i, i+1), m)
	return m.state
}

func (c *Moments) keep(m moment) {
	c.mu.Lock()
	defer c.mu.Unlock()
	first, bytes := len(c.kept), m.bytes
	for ; first > 0 && len(c.kept)-first+1 < maxMoments; first-- {
		if bytes += c.kept[first-1].bytes; bytes > c.budget {
			break
		}
	}
	c.kept = append(slices.Delete(c.kept, 0, first), m)
}

// Evict forgets every state. Those in use stay good.
func (c *Moments) Evict() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = nil
}

// Busy reports whether a state is being made, for which another would have to wait.
func (c *Moments) Busy() bool { return len(c.making) > 0 }
