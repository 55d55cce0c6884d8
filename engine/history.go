package engine

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/term"
)

var errNoHistory = errorf(WrongMode, "a manual store has no log, and so no history: that needs managed mode")

// History is how far back a store can be read. Pins may lie before it.
type History struct {
	OldestTimestamp Timestamp
	// OldestTime is zero while no commit in history has a time.
	OldestTime time.Time
}

// SchemaChange is one step of a DDL statement. The moment before the statement is
// Timestamp - 1.
type SchemaChange struct {
	Timestamp Timestamp
	Time      time.Time
	// Operation is "create", "alter", "rename", "truncate" or "drop". Kind is "table",
	// "database" or an entry's kind.
	Operation, Kind string
	// Name is empty for a database. For a rename, it is the old one.
	Database, Name string
}

// History returns how far back the store can be read.
func (n *Node) History(ctx context.Context) (History, error) {
	timeline, err := n.timelineOf(ctx, n.state.Load())
	if err != nil {
		return History{}, n.explain(ctx, err)
	}
	return History{timeline.Oldest().Timestamp, timeline.OldestTime()}, nil
}

// SchemaChanges lists the changes to the schema within history, oldest first.
func (n *Node) SchemaChanges(ctx context.Context) ([]SchemaChange, error) {
	s := n.state.Load()
	if err := checkSettled(s, 0); err != nil {
		return nil, err
	}
	timeline, err := n.timelineOf(ctx, s)
	if err != nil {
		return nil, n.explain(ctx, err)
	}
	var changes []SchemaChange
	for _, c := range slices.Concat(timeline.Changes(), s.Changes()) {
		changes = append(changes, SchemaChange(c))
	}
	return changes, nil
}

// timelineTrust is how long a follower of a bucket goes without listing it again.
const timelineTrust = time.Second

// timelines saves listing the store for each read of the past.
type timelines struct {
	last atomic.Pointer[listedTimeline]
	// changes rises before and after anything that may shorten history.
	changes atomic.Uint64
}

type listedTimeline struct {
	history.Timeline
	newest  term.Checkpoint
	reign   *reign
	changes uint64
	at      time.Time
}

// timelineOf returns the timeline that ends with the checkpoint of s. A leader knows
// when that changes, and a follower has to look.
func (n *Node) timelineOf(ctx context.Context, s *state.State) (history.Timeline, error) {
	if err := n.Err(); err != nil {
		return history.Timeline{}, err
	}
	if n.Manual() {
		return history.Timeline{}, errNoHistory
	}
	now := &listedTimeline{newest: s.Checkpoint.ID, reign: n.reign.Load(), changes: n.timelines.changes.Load(), at: n.env.now()}
	last := n.timelines.last.Load()
	if last != nil && last.newest == now.newest && last.reign == now.reign && last.changes == now.changes {
		if now.reign != nil || n.log.Fences() && now.at.Sub(last.at) < timelineTrust {
			return last.Timeline, nil
		}
	}
	var err error
	if now.Timeline, err = n.archive.Timeline(ctx, s.Checkpoint); err == nil {
		n.timelines.last.Store(now)
	}
	return now.Timeline, err
}
