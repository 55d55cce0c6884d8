package engine

import (
	"context"
	"errors"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/epoch"
)

// AdvanceEpoch sets the stable epoch, which is at least 1 and never falls.
func (n *Node) AdvanceEpoch(ctx context.Context, e Epoch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return n.propose(proposing(record.Record{Kind: record.Advance, Epoch: e}))
}

// Publish stamps every unpublished create and drop of a name with an epoch, and
// returns how many there were. With no stable epoch set it panics the node: the
// caller believes that its tables were held back, and they were not.
func (n *Node) Publish(ctx context.Context, name Name, e Epoch) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if err := n.Writable(); err != nil {
		return 0, err
	}
	if _, _, err := n.state.Load().Ledger.Publish(name, e); errors.Is(err, epoch.ErrNoEpoch) {
		return 0, n.panicWith(err)
	}
	p := proposing(record.Record{Kind: record.Publish, Name: name, Epoch: e})
	if err := n.propose(p); err != nil {
		return 0, err
	}
	return p.Stamped, nil
}

// SetStableTimestamp sets, in manual mode, the timestamp of the next checkpoint.
func (n *Node) SetStableTimestamp(ctx context.Context, ts Timestamp) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !n.Manual() {
		return errorf(WrongMode, "on a managed node the stable timestamp follows the last commit; only a manual one takes the caller's")
	}
	return n.update(func(s *state.State) error {
		if err := n.Writable(); err != nil {
			return err
		}
		if ts < max(s.Stable, s.Checkpoint.Timestamp) {
			return errorf(TimestampRule, "the stable timestamp cannot be set to %d: use at least its present value (%d) and the checkpoint's (%d)",
				ts, s.Stable, s.Checkpoint.Timestamp)
		}
		s.Stable, s.StableSet = ts, true
		return nil
	})
}
