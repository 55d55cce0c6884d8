package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/layered"
)

// Kind is the class of an [Error]. Unless it says otherwise, the call that failed
// changed nothing.
type Kind uint8

// The kinds of error.
const (
	NotLeader         Kind = iota + 1 // only the leader can do that
	EpochRule                         // a publish, advance or rename breaks a rule
	TimestampRule                     // a timestamp is too low
	CheckpointRefused                 // a checkpoint or a pick-up would lose something
	Panicked                          // the node has stopped; a write in flight may be durable
	OutcomeUnknown                    // the write may be durable, now or later
	Damaged                           // an object is missing or is not what was written
	WrongMode                         // the call belongs to the other mode
	SnapshotTooOld                    // the leader has collected what the snapshot reads
	TooLarge                          // past the memory cap
	Deadlock                          // roll the transaction back, and it can be retried
	Aborted                           // the node has ended the transaction; roll it back
	Timeout                           // a lock or a timestamp did not come in time
	WouldWait                         // the lock is held, and the caller would not wait
	TableChanged                      // the transaction has used another definition of the table
	Replan                            // the table has changed; look it up again and retry
	Exists                            // the name is taken
	NotFound                          // no database or table has the name
	UnknownXID                        // no prepared transaction has the xid
	DuplicateXID                      // a prepared transaction has the xid
	Unavailable                       // the store failed; the call can be retried
	InUse                             // the store has a live leader
	Invalid                           // the caller's mistake, or a store of a newer format
	Closed                            // the node is closed
	OutsideHistory                    // a point is unknown, too old, in the future or ambiguous
)

// Error is a failure of the engine. A context's error is returned as it is.
type Error struct {
	Kind  Kind
	cause error
}

func (e *Error) Error() string { return e.cause.Error() }

func (e *Error) Unwrap() error { return e.cause }

// KindOf returns the kind of the [Error] in err, or zero if it has none.
func KindOf(err error) Kind {
	if err == nil {
		return 0
	}
	if e := (*Error)(nil); errors.As(err, &e) {
		return e.Kind
	}
	return 0
}

func errorf(kind Kind, format string, operands ...any) *Error {
	return &Error{kind, fmt.Errorf(format, operands...)}
}

var (
	errClosed   = errorf(Closed, "the node is closed")
	errFollower = errorf(NotLeader, "this node is a follower: send changes to the leader, or step this node up")
	errDeposed  = errorf(NotLeader, "another node has become the leader, and this one a follower: send changes there")
	errReadOnly = errorf(NotLeader, "the store is open read-only")
)

// classify gives a kind to an error from the packages below.
func classify(ctx context.Context, err error) error {
	var page *layered.DamageError
	switch err = refusalOf(err); {
	case err == nil || KindOf(err) != 0:
		return err
	case errors.As(err, &page):
		return classify(ctx, &coding.DamageError{Object: packName(page.Pack), Reason: page.Reason})
	case coding.IsDamage(err):
		return errorf(Damaged, "%w; restore the object or a backup", err)
	case errors.Is(err, coding.ErrNewerFormat) || errors.Is(err, layered.ErrNewerFormat):
		return &Error{Invalid, err}
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return errorf(Unavailable, "the store failed: %w", err)
}

// explain is classify for a running node, which also knows why it has stopped and
// what a missing pack means.
func (n *Node) explain(ctx context.Context, err error) error {
	if err == nil || KindOf(err) != 0 {
		return err
	}
	if missing := (*missingPack)(nil); errors.As(err, &missing) && n.Err() == nil {
		err = n.explainMissing(ctx, missing.id)
	}
	if stopped := n.Err(); stopped != nil {
		return stopped
	}
	return classify(ctx, err)
}

var kindOfRule = [...]Kind{
	state.EpochRule: EpochRule, state.TimestampRule: TimestampRule, state.CheckpointRefused: CheckpointRefused,
	state.Damaged: Damaged, state.WrongMode: WrongMode, state.Exists: Exists, state.NotFound: NotFound,
	state.UnknownXID: UnknownXID, state.DuplicateXID: DuplicateXID,
}

// refusalOf gives its kind to an error from package state, and leaves any other as it is.
func refusalOf(err error) error {
	if refusal, ok := errors.AsType[*state.Refusal](err); ok {
		return &Error{kindOfRule[refusal.Rule], refusal.Cause}
	}
	return err
}
