package engine

import (
	"context"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/state"
)

// PickUp makes the store's newest checkpoint the node's, and returns it. A managed
// follower also replays the log to its end. A leader has it already.
func (n *Node) PickUp(ctx context.Context) (CheckpointInfo, error) {
	err := n.maintain(ctx, func(ctx context.Context) error {
		if leads, err := n.stillLeads(ctx); leads || err != nil {
			return err
		}
		return n.load(ctx)
	})
	if err != nil {
		return CheckpointInfo{}, err
	}
	return infoOf(n.state.Load().Checkpoint), nil
}

// load brings a follower up to date with the store, and finds damage in its log.
func (n *Node) load(ctx context.Context) (err error) {
	for range rereads {
		if err = n.loadOnce(ctx); !coding.IsDamage(err) {
			break
		}
	}
	return err
}

func (n *Node) loadOnce(ctx context.Context) error {
	if err := n.checkIdentity(ctx); err != nil {
		return err
	}
	m, latest, err := n.newestCheckpoint(ctx)
	if err != nil {
		return err
	}
	if err := n.pickUp(m); err != nil {
		return err
	}
	if n.Manual() {
		return n.enterTerm(latest)
	}
	if err := n.catchUp(ctx, latest); err != nil {
		return err
	}
	_, err = n.reader.CheckEnd(ctx, n.state.Load().Log)
	return err
}

// progressInterval is the time between the log lines of a node that is catching up.
const progressInterval = 2 * time.Second

// catchUp replays the log up to where it ends now, in the latest term. The goal is
// fixed, since the leader may write faster than this node reads.
func (n *Node) catchUp(ctx context.Context, latest Term) error {
	began := n.env.now()
	more, err := n.follow(ctx, true)
	if !more || err != nil {
		return err
	}
	from := n.state.Load()
	goal, err := n.log.Backlog(ctx, commitlog.Start(latest, from.Last+1))
	for reportAt := began.Add(progressInterval); more && err == nil; {
		more, err = n.follow(ctx, true)
		s := n.state.Load()
		if err == nil && goal.Newest != 0 && s.Log.Term >= latest && s.Last >= goal.Newest {
			n.watcher.caughtUp.Store(max(began.UnixNano(), n.watcher.caughtUp.Load()))
			break
		}
		if read := s.Logged.Since(from.Logged).Bytes; n.env.progress != nil {
			n.env.progress(read, max(goal.Bytes, read))
		}
		if more && due(&reportAt, n.env.now(), progressInterval) {
			n.logger.Info().Uint64("timestamp", uint64(s.Last)).Uint64("goal", uint64(max(goal.Newest, s.Last))).
				Msg("catching up with the log")
		}
	}
	return err
}

// pickUp reconciles a follower with a checkpoint that counts, if it is newer than its own.
func (n *Node) pickUp(m *manifest.Manifest) error {
	n.turn.Lock()
	defer n.turn.Unlock()
	s := n.state.Load()
	if m.ID.Number <= s.Checkpoint.ID.Number {
		return nil
	}
	next, err := n.reconcile(s, m, false)
	if err != nil {
		return err
	}
	if n.publishLocked(next); n.Manual() {
		n.locks.RevokeAll()
	}
	n.logger.Debug().Uint64("checkpoint", m.ID.Number).Uint64("timestamp", uint64(m.Timestamp)).Msg("picked up a checkpoint")
	return nil
}

// enterTerm moves a node that has all of the earlier terms to the start of t.
func (n *Node) enterTerm(t Term) error {
	return n.update(func(s *state.State) error {
		s.Log, s.Unsettled = commitlog.Start(t, s.Last+1), nil
		return nil
	})
}
