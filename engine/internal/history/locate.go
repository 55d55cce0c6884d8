package history

import (
	"fmt"
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/prepare"
)

// OutsideError says why a moment cannot be read.
type OutsideError struct{ Reason string }

func (e *OutsideError) Error() string { return e.Reason }

func outside(format string, operands ...any) error {
	return &OutsideError{fmt.Sprintf(format, operands...)}
}

var (
	errTooOld    = outside("is older than the history that is kept")
	errDiscarded = outside("was discarded by a recovery to a checkpoint")
	errUntimed   = outside("falls among commits of an earlier release, which have timestamps but no times")
)

// A Route is the replay that leads to a moment.
type Route struct {
	From *Checkpoint
	// It takes every record up to Least, and none past Most. Between the two it takes
	// those that were committed by Time.
	Least, Most prepare.Timestamp
	Time        time.Time
}

// RouteTo returns the route to a timestamp that the node has applied.
func (t Timeline) RouteTo(ts prepare.Timestamp) (Route, error) {
	i := t.last(func(c *Checkpoint) bool { return c.Timestamp <= ts })
	switch {
	case i < 0:
		return Route{}, errTooOld
	case t.recoveryAfter(i) != nil && ts > t.Checkpoints[i].Timestamp:
		return Route{}, errDiscarded
	}
	return Route{From: t.lasting(i), Least: ts, Most: ts}, nil
}

// RouteToTime returns the route to the last commit at or before a time, for a node
// that has applied the log up to last.
func (t Timeline) RouteToTime(at time.Time, last prepare.Timestamp) (Route, error) {
	i := t.last(func(c *Checkpoint) bool { return !c.Time.IsZero() && !c.Time.After(at) })
	if i < 0 {
		return Route{}, errTooOld
	}
	r := Route{From: t.lasting(i), Least: t.Checkpoints[i].Timestamp, Most: last, Time: at}
	if recovery := t.recoveryAfter(i); recovery != nil {
		if !at.Before(recovery.Discarded.Since) {
			return Route{}, errDiscarded
		}
		r.Most = r.Least
	}
	return r, nil
}

// last returns the index of the newest checkpoint that matches, or -1.
func (t Timeline) last(matches func(*Checkpoint) bool) int {
	for i, c := range slices.Backward(t.Checkpoints) {
		if matches(c) {
			return i
		}
	}
	return -1
}

// recoveryAfter returns the next checkpoint if it discarded the log after this one.
func (t Timeline) recoveryAfter(i int) *Checkpoint {
	if i+1 < len(t.Checkpoints) && t.Checkpoints[i+1].Lineage != t.Checkpoints[i].Lineage {
		return t.Checkpoints[i+1]
	}
	return nil
}

// lasting goes back from a checkpoint to one that will not be thinned out under a reader.
func (t Timeline) lasting(i int) *Checkpoint {
	for i > 0 && t.Checkpoints[i].Span.Open {
		i--
	}
	return t.Checkpoints[i]
}

// OldestTime returns the earliest time that can be read, or zero if none can.
func (t Timeline) OldestTime() time.Time {
	for _, c := range t.Checkpoints {
		if !c.Time.IsZero() {
			return c.Time
		}
	}
	return time.Time{}
}

// Changes lists the schema changes after the oldest checkpoint, up to the newest.
func (t Timeline) Changes() (changes []manifest.SchemaChange) {
	for i, c := range t.Checkpoints[1:] {
		for _, change := range c.Span.Changes {
			if change.Timestamp > t.Checkpoints[i].Timestamp {
				changes = append(changes, change)
			}
		}
	}
	return changes
}
