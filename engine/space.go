package engine

import (
	"context"
	"errors"
	"time"

	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/reserve"
	"github.com/layersql/layersql/engine/internal/store"
)

// A leader meets a full disk in three ways. It takes a record that adds data only
// while its reserve is whole. It spends the reserve on the writes that lead to free
// space: see package reserve. And when a write is refused it makes room, at the
// cost of history if need be, and tries the write again.

const (
	// headroom must be free, beside the reserve, before a full disk takes data again.
	headroom = 256 << 10
	// exhaustedFor is how long a node that could make no room waits before it tries
	// again, unless something has been deleted or dropped.
	exhaustedFor = 5 * time.Second
	// maxCompactions bounds the rounds of emptying sparse packs in one attempt.
	maxCompactions = 64
)

var errFull = errorf(Unavailable, "%w, and takes no new data: drop tables, delete rows or free other space", store.ErrFull)

// isFull reports whether a write was refused, for certain, for lack of space.
func isFull(err error) bool {
	return errors.Is(err, store.ErrFull) && KindOf(err) != OutcomeUnknown && KindOf(err) != Panicked
}

// holdReserve sets aside the space that a checkpoint needs once ingest has so much more.
func (n *Node) holdReserve(r *reign, more int) error {
	need := reserve.For(n.state.Load().IngestBytes + int64(more))
	if n.Manual() {
		need = reserve.For(0) // The caller says when ingest is written.
	}
	if r.full.Load() {
		if err := n.probeSpace(r, need); err != nil {
			return err
		}
		if r.full.Swap(false) {
			n.logger.Info().Msg("the store has room again")
		}
	} else if more > 0 && n.reserve.Holds(need) {
		return nil
	}
	return n.reserve.Hold(need)
}

func (n *Node) probeSpace(r *reign, need int64) error {
	if n.log.Fences() {
		return n.putLease(n.life, r, false)
	}
	return n.reserve.Hold(need + headroom)
}

// tendReserve fits the reserve to ingest, and makes room for it.
func (n *Node) tendReserve(ctx context.Context, r *reign) error {
	hold := func() error { return n.holdReserve(r, 0) }
	if err := hold(); !isFull(err) {
		return err
	}
	return n.makeRoom(ctx, r, hold)
}

// submitWithinReserve is submit for a managed leader.
func (n *Node) submitWithinReserve(r *reign, p *proposal) error {
	if p.Record.Grows() {
		if err := n.holdReserve(r, len(p.encoded)); err != nil {
			return n.explain(n.life, err)
		}
		return n.submit(p)
	}
	floor := reserve.ForDrops
	if len(p.Record.Writes) > 0 {
		floor = reserve.ForDeletes
	}
	for {
		if err := n.submit(p); !isFull(err) || !n.reserve.Spend(len(p.encoded), floor) {
			return err
		}
	}
}

// withRoom runs a write, for a caller that does not hold the maintenance lock.
func (n *Node) withRoom(r *reign, write func() error) error {
	err := write()
	if !isFull(err) {
		return err
	}
	began := false
	failed := n.maintain(n.life, func(ctx context.Context) error {
		began, err = true, n.makeRoom(ctx, r, write)
		return nil
	})
	if !began && KindOf(failed) != Panicked {
		return failed
	}
	return err
}

// makeRoom frees space, by ever more costly means, until the disk takes a write
// that it has refused. It returns that write's result. The caller holds the
// maintenance lock.
func (n *Node) makeRoom(ctx context.Context, r *reign, write func() error) error {
	err := write()
	if !isFull(err) {
		return err
	}
	if r.full.Load() && n.state.Load().Last == r.exhausted.last && n.env.now().Sub(r.exhausted.at) < exhaustedFor {
		return errFull
	}
	for remedy := range n.remedies(ctx, r) {
		if n.reign.Load() != r {
			return errDeposed
		}
		if failed := remedy(); failed != nil && !isFull(failed) {
			return err
		}
		if err = write(); !isFull(err) {
			return err
		}
	}
	r.exhausted.last, r.exhausted.at = n.state.Load().Last, n.env.now()
	if !r.full.Swap(true) {
		n.logger.Error().Err(err).Msg("the store is full: the node reads, deletes and drops, but takes no new data")
	}
	return errFull
}

// remedies yields the ways to free space, the harmless ones first. Then history
// goes, from its oldest end, and last of all what is kept for followers.
func (n *Node) remedies(ctx context.Context, r *reign) func(yield func(func() error) bool) {
	var kept history.Plan
	policy := r.policy
	collect := func() (err error) {
		before := kept
		if kept, err = n.collect(ctx, r, policy); err == nil && before.Checkpoints != nil && kept.Oldest().ID != before.Oldest().ID {
			n.logger.Warn().Uint64("oldest_timestamp", uint64(kept.Oldest().Timestamp)).
				Msg("the store is full, so history was cut short")
		}
		return err
	}
	checkpoint := func(effort evacuation) error {
		if s := n.state.Load(); !n.Manual() && (s.Last != s.Checkpoint.Timestamp || effort != noEvacuation) {
			if err := n.checkpointOnce(ctx, effort); err != nil && !isFull(err) {
				return err
			}
		}
		return collect()
	}
	drain := func() error { return checkpoint(noEvacuation) }

	return func(yield func(func() error) bool) {
		if !yield(collect) || !yield(drain) {
			return
		}
		for _, quarters := range []int64{3, 2, 2, 0} {
			if policy.Size = kept.Bytes / 4 * quarters; !yield(collect) {
				return
			}
		}
		for _, policy.Time = range []time.Duration{policy.Grace / 5, 0} {
			if !yield(collect) {
				return
			}
		}
		if !yield(drain) || n.Manual() {
			return
		}
		for range maxCompactions {
			before := n.state.Load().Checkpoint
			leaving, err := n.planEvacuation(ctx, n.state.Load(), thriftyEvacuation)
			if err != nil || len(leaving) == 0 || !yield(func() error { return checkpoint(thriftyEvacuation) }) {
				return
			}
			if n.state.Load().Checkpoint == before {
				return
			}
		}
	}
}
