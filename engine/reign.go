package engine

import (
	"cmp"
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/term"
)

// reign is what a node keeps while it leads one term.
type reign struct {
	term       Term
	superseded func(context.Context) (bool, error)
	alive      io.Closer // shows other nodes on a file system that this one lives; or nil

	policy history.Policy

	// contact is when the node last knew that nobody would take it for gone.
	contact atomic.Pointer[time.Time]
	// full means that the disk has refused a write, and no room could be made.
	full atomic.Bool

	// The last serial numbers given out.
	tables, packs atomic.Uint64

	// These change under turn.
	writer *commitlog.Writer
	doubt  atomic.Pointer[doubt]

	// These change under maintenance.
	pending                  *checkpoint
	announced                uint64 // the checkpoint in the hint
	owesCheckpoint           bool   // the first after an automatic step-up
	checkpointedAt           time.Time
	checkpointFailure        atomic.Pointer[error] // the latest
	collectAt                time.Time             // zero if nothing awaits collection
	tidied                   bool                  // earlier terms' hints and leases are gone
	checkpoints, collections backoff
	collected                Collected                           // since Collect last began
	pinned                   map[term.Checkpoint]history.PackUse // by a pin's manifest
	exhausted                struct {                            // when no room could last be made
		last Timestamp
		at   time.Time
	}

	lease struct {
		sync.Mutex // held across the write, so that no renewal overtakes the release
		renewals   uint64
		released   bool
	}
}

const reasonFenced = "another node has claimed a newer term"

func (r *reign) collectBy(t time.Time) { r.collectAt = earlier(r.collectAt, t) }

// unleasedContact stands in for the lease of a leader that keeps none.
const unleasedContact = 5 * time.Second

// Leading returns nil on a leader that is fit to be sent writes, and otherwise why
// it is not. Beyond [Node.Writable], its store has room, and it has reached that
// store within the time after which a follower would take over.
func (n *Node) Leading() error {
	r := n.reign.Load()
	switch err := n.Writable(); {
	case err != nil:
		return err
	case r == nil:
		return errFollower
	case r.full.Load():
		return errFull
	case !n.inContact(r):
		return errorf(Unavailable, "the node has lost touch with the store, and another may lead by now")
	}
	return nil
}

func (n *Node) inContact(r *reign) bool {
	return n.env.now().Sub(*r.contact.Load()) < cmp.Or(n.options.AutoStepUp, unleasedContact)
}

func (r *reign) release() {
	if r.alive != nil {
		_ = r.alive.Close() // The lock goes with the store's connection in any case.
	}
}

// newTableID makes an id of the term and a serial number. A manual follower has no
// term, and draws one from a range that no term reaches.
func (n *Node) newTableID() TableID {
	if r := n.reign.Load(); r != nil {
		return TableID(uint64(r.term)<<32 | r.tables.Add(1))
	}
	return TableID(1<<62 | n.env.random()>>2)
}

func (n *Node) leader() (*reign, error) {
	if r := n.reign.Load(); r != nil {
		return r, nil
	}
	return nil, errFollower
}

// confirm fails unless r's term is still the latest. If it is not, the node
// becomes a follower first.
func (n *Node) confirm(ctx context.Context, r *reign) error {
	superseded, err := r.superseded(ctx)
	if superseded {
		n.endReign(r, reasonFenced)
		return errDeposed
	}
	return err
}

// unlessDeposed replaces the errors of a fenced leader that are beside the point: its
// successor may have collected what it reads.
func (n *Node) unlessDeposed(ctx context.Context, r *reign, err error) error {
	if kind := KindOf(err); kind == CheckpointRefused || kind == SnapshotTooOld || kind == Damaged {
		if KindOf(n.confirm(ctx, r)) == NotLeader {
			return errDeposed
		}
	}
	return err
}

func (n *Node) stillLeads(ctx context.Context) (bool, error) {
	r := n.reign.Load()
	if r == nil {
		return false, nil
	}
	err := n.confirm(ctx, r)
	if KindOf(err) == NotLeader {
		return false, nil
	}
	return err == nil, err
}

// beginReign makes a node that has all of the earlier terms their successor's leader.
func (n *Node) beginReign(r *reign) {
	n.turn.Lock()
	defer n.turn.Unlock()
	next := *n.state.Load()
	next.Log = commitlog.Start(r.term, next.Last+1)
	if next.Time.IsZero() {
		next.Time = n.clock()
	}
	r.writer, r.checkpointedAt = n.log.NewWriter(next.Log, r.superseded), n.env.now()
	r.collectAt = r.checkpointedAt.Add(min(max(r.policy.Grace, time.Second), recollectAfter))
	now := n.env.now()
	r.contact.Store(&now)
	n.publishLocked(&next)
	n.reader.Close()
	n.locks.RevokeAll()
	n.reign.Store(r)
	n.background.watch.soon()
	n.logger.Info().Uint64("term", uint64(r.term)).Uint64("timestamp", uint64(next.Last)).Msg("this node leads")
}

func (n *Node) endReign(r *reign, why string) {
	n.turn.Lock()
	defer n.turn.Unlock()
	n.endReignLocked(r, why)
}

// endReignLocked leaves a follower that has every commit which it acknowledged. It
// finds in the log what became of any that it did not.
func (n *Node) endReignLocked(r *reign, why string) {
	if !n.reign.CompareAndSwap(r, nil) {
		return
	}
	n.locks.RevokeAll()
	r.writer.Close()
	r.release()
	n.watcher.caughtUp.Store(r.contact.Load().UnixNano())
	n.background.watch.soon()
	n.logger.Info().Uint64("term", uint64(r.term)).Str("reason", why).Msg("this node no longer leads")
}
