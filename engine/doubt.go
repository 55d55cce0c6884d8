package engine

import (
	"bytes"
	"errors"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/reserve"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/store"
)

// doubt is a group whose write failed, but may have happened or may yet. Its place
// in the log can take nothing else, so the leader refuses writes and repeats that
// one until the store gives a definite answer.
type doubt struct {
	records [][]byte
	time    time.Time
	bytes   int
}

var errUnsettled = errorf(Unavailable,
	"the store has not confirmed an earlier write, so the node cannot say what this read should find: try again")

// checkSettled refuses a read of a table that a group in doubt would change.
func checkSettled(s *state.State, id TableID) error {
	if s.Unsettled.Hides(id) {
		return errUnsettled
	}
	return nil
}

// Settled fails while a write whose outcome is unknown would change anything but
// rows. What [Node.Catalog] and [Node.Prepared] show must not be relied on until then.
func (n *Node) Settled() error { return checkSettled(n.state.Load(), 0) }

func (n *Node) unsettleLocked(records [][]byte) {
	n.publishLocked(n.state.Load().Unsettle(records))
}

var errInDoubt = errorf(Unavailable, "the store has not confirmed an earlier write, and the node takes no more until it does: try again")

func errUnknown(cause error) error {
	return errorf(OutcomeUnknown, "the outcome is unknown; check whether the change is there before you repeat it: %w", cause)
}

func (n *Node) doubtLocked(r *reign, records [][]byte, at time.Time, cause error) error {
	d := &doubt{time: at}
	for _, encoded := range records {
		d.records, d.bytes = append(d.records, bytes.Clone(encoded)), d.bytes+len(encoded)
	}
	n.unsettleLocked(records)
	r.doubt.Store(d)
	n.logger.Warn().Err(cause).Msg("a commit's outcome is unknown; writes are refused until the store answers")
	n.background.watch.soon()
	return errUnknown(cause)
}

// resolveDoubt repeats the write whose outcome is unknown, if there is one.
func (n *Node) resolveDoubt(r *reign) error {
	if r.doubt.Load() == nil {
		return nil
	}
	n.turn.Lock()
	defer n.turn.Unlock()
	d := r.doubt.Load()
	if d == nil || n.reign.Load() != r {
		return nil
	}
	group := commitlog.Group{Before: r.writer.Position(), Time: d.time, Records: d.records}
	switch err := r.writer.Retry(n.life); {
	case errors.Is(err, commitlog.ErrFenced):
		n.endReignLocked(r, reasonFenced)
		return nil
	case errors.Is(err, store.ErrFull):
		n.reserve.Spend(d.bytes, reserve.ForDrops)
		return err
	case err != nil:
		return err
	}
	group.After = r.writer.Position()
	if err := n.replayLocked([]commitlog.Group{group}); err != nil {
		return n.panicWith(err)
	}
	// The group's callers have let go of their locks, and others may have read under them.
	n.locks.RevokeAll()
	r.doubt.Store(nil)
	n.logger.Info().Msg("the store has confirmed the commit in doubt; the node takes writes again")
	return nil
}
