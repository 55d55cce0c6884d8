package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/layered"
)

// Checkpoint makes the state at the stable timestamp and epoch durable in stable
// trees. Writers go on meanwhile. One that fails can be retried.
func (n *Node) Checkpoint(ctx context.Context) (info CheckpointInfo, err error) {
	err = n.maintain(ctx, func(ctx context.Context) error {
		if err := n.checkpoint(ctx, routineEvacuation); err != nil {
			return err
		}
		info = infoOf(n.state.Load().Checkpoint)
		return nil
	})
	return info, err
}

// A checkpoint goes through these steps, and holds up writers only for the first
// and the last, neither of which does I/O:
//
//  1. Capture the state, freeze its ingest, and start a new log object.
//  2. Drain the captured trees into packs.
//  3. Create the manifest. This is the commit point.
//  4. Confirm the term, since a manifest past the seal is void.
//  5. Reconcile the state, as it now is, with the manifest.
//
// If step 3 or 4 has no definite outcome the checkpoint stays pending, and is
// finished before the next one starts or anything is collected.
type checkpoint struct {
	manifest *manifest.Manifest
	tried    bool // the manifest may be in the store
}

// checkpoint takes one, and on a managed node makes room for it if the disk is full.
func (n *Node) checkpoint(ctx context.Context, effort evacuation) error {
	err := n.checkpointOnce(ctx, effort)
	if r := n.reign.Load(); r != nil && isFull(err) && !n.Manual() {
		return n.makeRoom(ctx, r, func() error { return n.checkpointOnce(ctx, noEvacuation) })
	}
	return err
}

func (n *Node) checkpointOnce(ctx context.Context, effort evacuation) error {
	r, err := n.leader()
	if err != nil {
		return err
	}
	began := time.Now()
	if err = n.explain(ctx, n.takeCheckpoint(ctx, r, effort)); err != nil {
		if err = n.unlessDeposed(ctx, r, err); KindOf(err) == NotLeader {
			return err
		}
		r.collectBy(n.env.now()) // It may have left packs.
		if ctx.Err() == nil {
			r.checkpointFailure.Store(&err)
		}
		return err
	}
	m, took := n.state.Load().Checkpoint, time.Since(began)
	n.counts.checkpointLatency.Observe(took)
	n.logger.Debug().Uint64("checkpoint", m.ID.Number).Uint64("timestamp", uint64(m.Timestamp)).
		Uint64("epoch", uint64(m.Epoch)).Dur("took", took).Msg("took a checkpoint")
	return nil
}

func (n *Node) takeCheckpoint(ctx context.Context, r *reign, effort evacuation) error {
	if err := n.resolveDoubt(r); err != nil {
		return err
	}
	if err := n.finishCheckpoint(ctx, r); err != nil {
		return err
	}
	s, m, err := n.capture(r)
	if err != nil {
		return err
	}
	leaving, err := n.planEvacuation(ctx, s, effort)
	if err != nil {
		return err
	}
	w := layered.NewWriter(n.cache, n.packs.keeping(r.sink(ctx, n.essential)), n.env.layout)
	err = s.Drain(m, w, leaving.Has)
	if n.counts.checkpointBytes.Add(w.Written()); err != nil {
		return err
	}
	m.Created = n.env.now()
	m.Span.Open = !n.Manual() && m.Lineage == s.Checkpoint.Lineage && !r.policy.MilestoneDue(m, n.log)
	r.pending = &checkpoint{manifest: m}
	return n.finishCheckpoint(ctx, r)
}

func (n *Node) capture(r *reign) (s *state.State, m *manifest.Manifest, err error) {
	err = n.update(func(next *state.State) error {
		switch {
		case n.reign.Load() != r:
			return errDeposed
		case r.doubt.Load() != nil:
			return errInDoubt
		}
		if m, err = next.Describe(r.term, n.Manual()); err != nil {
			return err
		}
		next.Freeze()
		r.writer.Roll()
		next.Log, s = r.writer.Position(), next
		return nil
	})
	return s, m, err
}

// finishCheckpoint takes the pending checkpoint, if there is one, through its last three steps.
func (n *Node) finishCheckpoint(ctx context.Context, r *reign) error {
	c := r.pending
	if c == nil {
		return nil
	}
	m, encoded := c.manifest, c.manifest.Encode()
	err := createOwn(ctx, n.essential, manifest.Name(m.ID), encoded)
	if !c.tried && errors.Is(err, store.ErrNotWritten) {
		r.pending = nil
		return err
	}
	if c.tried = true; err == nil {
		err = n.confirm(ctx, r)
	}
	switch {
	case KindOf(err) == NotLeader || n.Err() != nil:
		return cmp.Or(n.Err(), err)
	case err != nil:
		return errorf(OutcomeUnknown, "checkpoint %d may or may not be in the store; take another: %w", m.ID.Number, err)
	}
	err = n.update(func(s *state.State) error {
		next, err := n.reconcile(s, m, true)
		if err == nil {
			*s = *next
		}
		return err
	})
	r.pending, r.checkpointedAt, r.checkpoints = nil, n.env.now(), backoff{}
	r.collectBy(r.checkpointedAt.Add(r.policy.Grace))
	n.counts.checkpoints.Add(1)
	n.counts.checkpointBytes.Add(int64(len(encoded)))
	if failed := n.announce(ctx, r); failed != nil {
		n.logger.Warn().Err(failed).Msg("followers have not been told of the checkpoint yet")
	}
	return cmp.Or(err, n.Err())
}

// announce tells followers of the leader's checkpoint, unless it has.
func (n *Node) announce(ctx context.Context, r *reign) error {
	id := n.state.Load().Checkpoint.ID
	if id.Term != r.term || id.Number == r.announced {
		return nil
	}
	err := n.terms.PutHint(ctx, id)
	if err == nil {
		r.announced = id.Number
	}
	return err
}
