package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/term"
)

const (
	defaultRetain     = 24 * time.Hour
	defaultRetainSize = 1 << 30
	// replayShare is the share of the ingest size that the log between two
	// milestones may reach before a checkpoint ends it.
	replayShare = 16
)

// recordedRetention returns the limits that the leader of a term recorded.
func (n *Node) recordedRetention(ctx context.Context, t Term) (term.Retention, error) {
	if t < n.terms.First() {
		return term.Retention{}, nil
	}
	claim, err := n.terms.ClaimOf(ctx, t)
	return claim.Retention, err
}

func (o Options) givenRetention() term.Retention {
	given := term.Retention{Size: o.RetainSize}
	if o.RetainGiven || o.Retain != defaultRetain {
		given.Time, given.HasTime = o.Retain, true
	}
	return given
}

func (n *Node) policyFor(r term.Retention) history.Policy {
	defaults := term.Retention{Time: defaultRetain, HasTime: true, Size: defaultRetainSize}
	if n.Manual() {
		defaults.Time = history.Grace
	}
	r = r.Over(defaults)
	return history.Policy{
		Time: r.Time, Size: r.Size, Grace: min(history.Grace, r.Time), Replay: cmp.Or(n.options.IngestSize/replayShare, 1),
	}
}

// CheckpointInfo describes a checkpoint. Number is zero if there is none yet.
type CheckpointInfo struct {
	Number    uint64
	Term      Term
	Timestamp Timestamp
	Epoch     Epoch
	Created   time.Time
}

func infoOf(m *manifest.Manifest) CheckpointInfo {
	if m.ID.Number == 0 {
		return CheckpointInfo{}
	}
	return CheckpointInfo{m.ID.Number, m.ID.Term, m.Timestamp, m.Epoch, m.Created}
}

// Checkpoints lists the checkpoints that the store still holds, oldest first.
func (n *Node) Checkpoints(ctx context.Context) ([]CheckpointInfo, error) {
	if err := n.Err(); err != nil {
		return nil, err
	}
	newest, _, err := n.newestCheckpoint(ctx)
	if err != nil {
		return nil, n.explain(ctx, err)
	}
	timeline, err := n.archive.Timeline(ctx, newest)
	var infos []CheckpointInfo
	for _, c := range timeline.Checkpoints {
		if c.ID.Number > 0 {
			infos = append(infos, infoOf(&c.Manifest))
		}
	}
	return infos, n.explain(ctx, err)
}
