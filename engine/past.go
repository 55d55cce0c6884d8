package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/state"
)

// Locate returns the timestamp of a point, or fails with [OutsideHistory]. It does
// the work of a first read of that moment.
func (n *Node) Locate(ctx context.Context, p Point) (Timestamp, error) {
	s, err := n.stateAt(ctx, p)
	if err != nil {
		return 0, err
	}
	return s.Last, nil
}

// stateAt returns the state at a point, whose generation is not yet pinned.
func (n *Node) stateAt(ctx context.Context, p Point) (*state.State, error) {
	if n.Manual() {
		return nil, errNoHistory
	}
	if err := n.reach(ctx, p); err != nil {
		return nil, err
	}
	s, err := n.findState(ctx, p)
	// What seems to be missing may have been collected since the node last looked.
	for tries := 1; coding.IsDamage(err) && tries < rereads; tries++ {
		if err = n.lookAgain(ctx); err == nil {
			s, err = n.findState(ctx, p)
		}
	}
	if outside, ok := errors.AsType[*history.OutsideError](err); ok {
		err = n.errOutside(ctx, p, outside.Reason)
	}
	return s, n.explain(ctx, err)
}

// reach sees to it that the node has every commit that a point may depend on.
func (n *Node) reach(ctx context.Context, p Point) error {
	s := n.state.Load()
	_, pinned := s.FindPin(p.text)
	switch {
	case p.kind == atTimestamp && p.timestamp <= s.Last, p.kind == atTime && p.time.Before(s.Time), p.kind == atPin && pinned:
		return nil
	case p.kind == atTime && p.time.After(latest(n.env.now(), s.Time)):
		return n.errOutside(ctx, p, "is in the future")
	}
	if err := n.refresh(ctx); err != nil {
		return err
	}
	// A group has its time before it is durable, so one may be on its way.
	n.turn.Lock()
	defer n.turn.Unlock()
	if n.state.Load().Unsettled != nil {
		return errUnsettled
	}
	return nil
}

// lookAgain forgets what the node has assumed of the store, even that it leads.
func (n *Node) lookAgain(ctx context.Context) error {
	n.timelines.changes.Add(1)
	if _, err := n.stillLeads(ctx); err != nil {
		return err
	}
	return n.refresh(ctx)
}

// refresh brings a follower up to date with the store.
func (n *Node) refresh(ctx context.Context) error {
	if n.Role() == Leader {
		return nil
	}
	_, err := n.PickUp(ctx)
	return err
}

func (n *Node) findState(ctx context.Context, p Point) (*state.State, error) {
	now := n.state.Load()
	if p.kind == present || p.kind == atTime && !now.Time.IsZero() && !p.time.Before(now.Time) {
		p = AtTimestamp(now.Last)
	}
	for _, pin := range now.Pins {
		if p.kind == atPin && pin.Name == p.text || p.kind == atTimestamp && pin.Timestamp == p.timestamp {
			return n.moments.Pinned(ctx, now, pin)
		}
	}
	timeline, err := n.timelineOf(ctx, now)
	if err != nil {
		return nil, err
	}
	var route history.Route
	switch {
	case p.kind == atPin:
		err = &history.OutsideError{Reason: "is not a timestamp, a date and time, or the name of a pin"}
	case p.kind == atUnclearTime:
		err = &history.OutsideError{Reason: "is skipped or repeated where the clocks change: " +
			"give its offset, as in 2026-10-25T02:30:00+02:00"}
	case p.kind == atTime:
		route, err = timeline.RouteToTime(p.time, now.Last)
	case p.timestamp > now.Last:
		err = &history.OutsideError{Reason: "is in the future"}
	default:
		route, err = timeline.RouteTo(p.timestamp)
	}
	if err != nil {
		return nil, err
	}
	return n.moments.At(ctx, now, route)
}

// errOutside refuses a point, and names the range that can be read.
func (n *Node) errOutside(ctx context.Context, p Point, reason string) error {
	h, err := n.History(ctx)
	if err != nil {
		return err
	}
	readable := fmt.Sprintf("timestamps %d to %d", h.OldestTimestamp, n.state.Load().Last)
	if !h.OldestTime.IsZero() {
		readable += ", and times from " + h.OldestTime.In(p.time.Location()).Format(timeLayout) + " until now"
	}
	return errorf(OutsideHistory, "%s %s; history has %s", p, reason, readable)
}

// ReadAt ends the transaction. From then on it and its successors read the moment of
// a point, catalog included, until ReadAt is given the present again. They take no
// locks and cannot write. If the moment cannot be read, [Txn.Err] and [Txn.Settled] say why.
func (t *Txn) ReadAt(p Point) {
	t.at = p
	t.Rollback()
}

// ReadsPast reports whether [Txn.ReadAt] has been given a point.
func (t *Txn) ReadsPast() bool { return t.at.kind != present }

var errPast = errorf(Invalid, "a transaction that reads the past cannot write")

// pinPast is pin for a transaction that reads the past. Where there is no such state
// it returns the present one, from which Err lets nothing be read.
func (t *Txn) pinPast() *state.State {
	n := t.node
	s, err := n.stateAt(n.life, t.at)
	if err != nil {
		t.doubtful = err
		return n.pin()
	}
	t.at = AtTimestamp(s.Last)
	n.generations.hold(s.Generation)
	return s
}

// explainPast says what it means that a pack of the snapshot's moment is missing.
func (t *Txn) explainPast(missing *missingPack) error {
	n := t.node
	if err := n.lookAgain(n.life); err != nil {
		return n.explain(n.life, err)
	}
	switch s, err := n.stateAt(n.life, t.at); {
	case err != nil:
		return err
	case s.Checkpoint.ID == t.snapshot.Checkpoint.ID:
		return n.explain(n.life, coding.Missing(packName(missing.id)))
	}
	return errorf(SnapshotTooOld, "the leader has collected %s, through which this transaction reads the past: run it again",
		packName(missing.id))
}
