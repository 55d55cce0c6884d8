package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/term"
)

// follow applies the next part of the log, and reports whether there may be more.
// Where the log seems to end, a thorough call also looks for the other things that
// could follow: a newer term, or a checkpoint behind which the log was trimmed.
func (n *Node) follow(ctx context.Context, thorough bool) (more bool, err error) {
	began := n.env.now()
	batch, unreadable := n.reader.Read(ctx, n.state.Load().Log)
	if len(batch.Groups) > 0 || batch.Fenced || unreadable != nil || thorough {
		if err := n.checkIdentity(ctx); err != nil {
			return false, err
		}
	}
	if n.log.Fences() {
		if err := n.replay(batch.Groups); err != nil {
			return false, err
		}
		batch.Groups = nil
	}
	// Groups from a file count only if their term is the latest after they were read.
	if len(batch.Groups) > 0 || batch.Fenced || unreadable != nil || thorough && batch.End {
		if crossed, err := n.crossSeal(ctx); crossed || err != nil {
			return crossed, err
		}
	}
	if err := n.replay(batch.Groups); err != nil {
		return false, err
	}
	if !batch.End || thorough {
		reached := n.state.Load().Log
		if err := n.followHint(ctx); err != nil || n.state.Load().Log != reached {
			return err == nil, err
		}
	}
	if batch.End {
		n.watcher.caughtUp.Store(began.UnixNano())
	}
	return !batch.End && unreadable == nil, unreadable
}

// followHint picks up the checkpoint that the term's leader has announced. That is
// what bounds a follower's memory, whether it keeps up or has fallen behind.
func (n *Node) followHint(ctx context.Context) error {
	s := n.state.Load()
	number, err := n.terms.HintOf(ctx, s.Log.Term)
	if err == nil && number > s.Checkpoint.ID.Number {
		m, unread := n.manifestOf(ctx, term.Checkpoint{Term: s.Log.Term, Number: number})
		if err = unread; err == nil {
			return n.pickUp(m)
		}
	}
	if coding.IsDamage(err) {
		return n.pickUpNewest(ctx)
	}
	return err
}

func (n *Node) pickUpNewest(ctx context.Context) error {
	m, _, err := n.newestCheckpoint(ctx)
	if err != nil {
		return err
	}
	return n.pickUp(m)
}

// crossSeal does nothing unless the term that the node is replaying has a
// successor. Then it obeys the seal, and moves on.
func (n *Node) crossSeal(ctx context.Context) (crossed bool, err error) {
	s := n.state.Load()
	t := s.Log.Term
	if superseded, err := n.terms.Superseded(t)(ctx); !superseded {
		return false, err
	}
	seal, err := n.sealOf(ctx, t)
	switch {
	case errors.Is(err, errUnsealed):
		return false, nil
	case err != nil:
		return false, err
	case seal.Broken:
		return n.crossBrokenSeal(ctx, t)
	case s.Last > seal.Last:
		return true, n.goBack(ctx)
	case seal.Checkpoint.Number > s.Checkpoint.ID.Number:
		if err := n.pickUpNewest(ctx); err != nil {
			return false, err
		}
	}
	for s = n.state.Load(); s.Log.Term == t && s.Last < seal.Last; s = n.state.Load() {
		if err := n.replaySealed(ctx, s, seal.Last); err != nil {
			return false, err
		}
	}
	if s.Log.Term != t {
		return true, nil
	}
	return true, n.enterTerm(t + 1)
}

// crossBrokenSeal has only one way on: a checkpoint from the recovery that wrote it.
func (n *Node) crossBrokenSeal(ctx context.Context, t Term) (crossed bool, err error) {
	if err := n.pickUpNewest(ctx); err != nil {
		return false, err
	}
	if n.state.Load().Log.Term == t {
		return false, term.BrokenSeal(t)
	}
	return true, nil
}

// replaySealed takes the node from s towards last, which the log is known to reach.
func (n *Node) replaySealed(ctx context.Context, s *state.State, last Timestamp) error {
	batch, err := n.reader.Read(ctx, s.Log)
	groups := slices.DeleteFunc(batch.Groups, func(g commitlog.Group) bool { return g.After.Next-1 > last })
	if len(groups) > 0 {
		return n.replay(groups)
	}
	if err == nil {
		err = n.reader.Lost(ctx, s.Log)
	}
	if newer := n.pickUpNewest(ctx); newer != nil || n.state.Load().Log != s.Log {
		return newer
	}
	return err
}

// goBack reloads a node that has applied records which the seal makes void. Only
// damage to the log, found by whoever sealed it, can lead here.
func (n *Node) goBack(ctx context.Context) error {
	m, _, err := n.newestCheckpoint(ctx)
	if err != nil {
		return err
	}
	n.logger.Warn().Uint64("checkpoint", m.ID.Number).Msg("the log was sealed below what this node had applied; it reloads")
	return n.update(func(s *state.State) error {
		*s = *s.Restored(m, n.cache)
		s.Resets++
		return nil
	})
}

func (n *Node) replay(groups []commitlog.Group) error {
	if len(groups) == 0 {
		return nil
	}
	n.turn.Lock()
	defer n.turn.Unlock()
	return n.replayLocked(groups)
}

func (n *Node) replayLocked(groups []commitlog.Group) error {
	d := n.newDraft(n.state.Load())
	for _, g := range groups {
		if err := d.Replay(g, len(g.Records)); err != nil {
			return err
		}
	}
	n.publishLocked(d.Finish())
	return nil
}
