package history

import (
	"context"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/prepare"
)

// replay takes a draft of a route's checkpoint along the route. The node's own state
// is in the current term, so each earlier one has a seal. It returns the time of the
// next commit, if it saw that.
func (a *Archive) replay(ctx context.Context, d *state.Draft, r Route, current term.Term) (next time.Time, err error) {
	reader := a.log.NewReader()
	defer reader.Close()
	for d.Last < r.Most {
		end, err := a.endOf(ctx, d.Log.Term, current, r.Most)
		if err != nil {
			return next, err
		}
		if d.Last >= end {
			d.Log = commitlog.Start(d.Log.Term+1, d.Last+1)
			continue
		}
		batch, err := reader.Read(ctx, d.Log)
		if len(batch.Groups) == 0 {
			if err == nil {
				err = reader.Lost(ctx, d.Log)
			}
			return next, err
		}
		for _, g := range batch.Groups {
			if d.Last >= end {
				break
			}
			if d.Last >= r.Least && g.Time.After(r.Time) {
				return g.Time, nil
			}
			if err := d.Replay(g, int(min(prepare.Timestamp(len(g.Records)), end-d.Last))); err != nil {
				return next, err
			}
		}
	}
	return next, nil
}

// endOf returns how far a term's log counts, up to most.
func (a *Archive) endOf(ctx context.Context, t, current term.Term, most prepare.Timestamp) (prepare.Timestamp, error) {
	if t >= current {
		return most, nil
	}
	seal, found, err := a.terms.SealOf(ctx, t)
	if !found && err == nil {
		err = term.MissingSeal(t)
	}
	return min(seal.Last, most), err
}
