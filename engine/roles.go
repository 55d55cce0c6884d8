package engine

import (
	"context"
	"fmt"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
)

// holdOffLeases is for how many leases a node that has stepped down leaves the
// lead to others.
const holdOffLeases = 3

// StepUp makes the node the leader, deposing any other, and returns after its
// first checkpoint. It takes writes before that. If only the checkpoint fails, the
// node leads and the error says so. On a leader that holds its term it does nothing.
func (n *Node) StepUp(ctx context.Context) error {
	if n.options.ReadOnly {
		return errReadOnly
	}
	return n.maintain(ctx, func(ctx context.Context) error {
		if leads, err := n.stillLeads(ctx); leads || err != nil {
			return err
		}
		latest, err := n.terms.Latest(ctx)
		if err != nil {
			return err
		}
		if err := n.takeOver(ctx, latest); err != nil {
			return err
		}
		err = n.checkpoint(ctx, noEvacuation)
		if kind := KindOf(err); kind != 0 && n.Role() == Leader {
			return errorf(kind, "the node leads, but its first checkpoint failed: %w", err)
		}
		return err
	})
}

// takeOver makes a follower the leader of the term after latest. It does all that
// it can before the claim, which stops the old leader.
func (n *Node) takeOver(ctx context.Context, latest Term) error {
	if err := n.rehearse(ctx); err != nil {
		return err
	}
	r, err := n.claim(ctx, latest+1)
	if err != nil {
		return err
	}
	// Giving up now would leave the store with no leader.
	if err := n.inherit(n.life, r); err != nil {
		r.release()
		// What seems to be missing, a later claimant may have collected.
		if superseded, _ := r.superseded(n.life); superseded && coding.IsDamage(err) {
			return errDeposed
		}
		return err
	}
	n.beginReign(r)
	r.full.Store(isFull(n.holdReserve(r, 0))) // After any other failure, the first write tries again.
	return nil
}

// rehearse fails if the node could not pick up what the store holds now. It leaves
// a manual node as it is.
func (n *Node) rehearse(ctx context.Context) error {
	if !n.Manual() {
		return n.unlessSalvaging(n.load(ctx))
	}
	m, _, err := n.newestCheckpoint(ctx)
	if s := n.state.Load(); err == nil && m.ID.Number > s.Checkpoint.ID.Number {
		_, err = n.reconcile(s, m, false)
	}
	return err
}

func livenessLock(token uint64) string { return fmt.Sprintf("leader-%016x", token) }

func (n *Node) claim(ctx context.Context, t Term) (r *reign, err error) {
	recorded, err := n.recordedRetention(ctx, t-1)
	if err != nil {
		return nil, err
	}
	bid := term.Claim{
		Token: n.env.random(), Lease: n.options.AutoStepUp, Discards: n.salvaging,
		Retention: n.options.givenRetention().Over(recorded),
	}
	r = &reign{term: t, superseded: n.terms.Superseded(t), policy: n.policyFor(bid.Retention)}
	if files, ok := n.store.(store.FileSystem); ok {
		if r.alive, err = files.Lock(livenessLock(bid.Token)); err != nil {
			return nil, err
		}
	}
	won, err := n.terms.Claim(ctx, t, bid)
	if won {
		return r, nil
	}
	r.release()
	if err == nil {
		err = errorf(NotLeader, "another node has just claimed term %d: send changes there, or step up again", t)
	}
	return nil, err
}

// inherit seals the term before r's, and brings the node to its end.
func (n *Node) inherit(ctx context.Context, r *reign) error {
	if err := n.upgrade(ctx); err != nil {
		return err
	}
	seal, err := n.sealOf(ctx, r.term-1)
	switch {
	case err != nil:
		return err
	case n.salvaging:
		return n.discardLog(ctx, r, seal)
	case n.Manual():
		m, err := n.manifestOf(ctx, seal.Checkpoint)
		if err != nil {
			return err
		}
		return n.pickUp(m)
	}
	return n.replayBefore(ctx, r.term)
}

// replayBefore applies the rest of every term before t, which is claimed.
func (n *Node) replayBefore(ctx context.Context, t Term) error {
	for n.state.Load().Log.Term < t {
		if crossed, err := n.crossSeal(ctx); err != nil {
			return err
		} else if !crossed {
			return term.MissingClaim(n.state.Load().Log.Term + 1)
		}
	}
	if n.state.Load().Log.Term > t {
		return errDeposed
	}
	return nil
}

// StepDown makes a leader a follower. It rolls back open writers, and keeps every
// commit and prepared transaction. On a follower it does nothing.
func (n *Node) StepDown(ctx context.Context) error {
	return n.maintain(ctx, func(ctx context.Context) error {
		if r := n.reign.Load(); r != nil {
			_ = n.resolveDoubt(r) // If the doubt stays, the next leader's seal settles it.
			n.watcher.holdOff = n.env.now().Add(holdOffLeases * n.options.AutoStepUp)
			n.endReign(r, "it has stepped down")
			n.releaseLease(ctx, r)
		}
		return nil
	})
}
