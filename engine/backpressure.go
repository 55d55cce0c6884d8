package engine

import (
	"context"

	"github.com/layersql/layersql/engine/internal/state"
)

const (
	// logFactor is how many times the ingest size the log may grow before a
	// checkpoint. Updates to a few hot keys fill the log and not ingest.
	logFactor = 4
	// stallFactor is how far past a checkpoint's threshold writers may run.
	stallFactor = 2
)

// full reports whether a managed state is past factor times what starts a checkpoint.
func (n *Node) full(s *state.State, factor int64) bool {
	return s.IngestBytes/factor >= n.options.IngestSize || s.LogBytes()/factor/logFactor >= n.options.IngestSize
}

// admit makes room for a transaction of the given size. On a managed node that
// may mean waiting for a checkpoint, or taking one. A manual node has only its cap.
func (n *Node) admit(ctx context.Context, bytes int64) error {
	s := n.state.Load()
	if n.Manual() {
		if s.IngestBytes+s.Prepared.Bytes()+bytes > n.options.MemoryCap {
			return errorf(TooLarge, "ingest would pass the memory cap of %d bytes: take or pick up a checkpoint first", n.options.MemoryCap)
		}
		return nil
	}
	r := n.reign.Load()
	if r == nil || !n.full(s, stallFactor) {
		return nil
	}
	earlier := r.checkpointFailure.Load()
	return n.maintain(ctx, func(context.Context) error {
		if !n.full(n.state.Load(), stallFactor) {
			return nil
		}
		// Writers share one failure, so that each is answered in bounded time.
		if r.checkpointFailure.Load() == earlier {
			if err := n.checkpoint(n.life, routineEvacuation); err == nil || KindOf(err) == NotLeader {
				return err
			}
		}
		failure := r.checkpointFailure.Load()
		if failure == nil || n.Writable() != nil {
			return n.Writable()
		}
		return errorf(Unavailable, "ingest is full and the checkpoint failed, so the transaction was rolled back: %s", (*failure).Error())
	})
}
