package engine

import (
	"context"
	"errors"
	"time"

	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/layered"
)

// Environment replaces a node's surroundings. A zero field keeps the real one.
type Environment struct {
	Now    func() time.Time
	Sleep  func(context.Context, time.Duration) error
	Random func() uint64
	Layout layered.Layout
	// Merge and Spill are the sizes at which a transaction does so, and Trade that at which it trades its locks.
	Merge, Spill, Trade int64
	// Stepped starts no background work: the test calls Watch and Tend.
	Stepped bool
}

func (e Environment) complete() environment {
	env := realEnvironment()
	if env.layout, env.stepped = e.Layout, e.Stepped; e.Now != nil {
		env.now = e.Now
	}
	env.large = largeSizes{merge: e.Merge, spill: e.Spill, trade: e.Trade}
	if e.Sleep != nil {
		env.sleep = e.Sleep
	}
	if e.Random != nil {
		env.random = e.Random
	}
	return env
}

// OpenOn is Open on a connection, which the node takes over.
func OpenOn(ctx context.Context, connection store.Store, o Options, e Environment) (*Node, error) {
	o, err := o.validated()
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	return open(ctx, connection, o, e.complete())
}

// BackupOn is Backup between two connections. It closes only the first.
func BackupOn(ctx context.Context, from, to store.Store, e Environment) (CheckpointInfo, error) {
	return CopyOn(ctx, from, to, Point{}, false, e)
}

// CopyOn is BackupAt or, if it shares, Branch.
func CopyOn(ctx context.Context, from, to store.Store, at Point, shares bool, e Environment) (CheckpointInfo, error) {
	e.Stepped = true
	n, err := OpenOn(ctx, from, lookingOptions(), e)
	if err != nil {
		return CheckpointInfo{}, err
	}
	defer n.Crash()
	how := copying{at: at, shares: shares}
	s, err := n.stateToCopy(ctx, how)
	if err != nil {
		return CheckpointInfo{}, err
	}
	info, err := n.copyTo(ctx, to, s, how)
	return info, n.explain(ctx, err)
}

// VerifyOn is Verify on a connection, which it closes.
func VerifyOn(ctx context.Context, connection store.Store, e Environment) error {
	e.Stepped = true
	n, err := OpenOn(ctx, connection, lookingOptions(), e)
	if err != nil {
		return err
	}
	defer n.Crash()
	return n.explain(ctx, n.audit(ctx, nil))
}

// Watch runs one round of the loop that watches the store, with all its tasks due.
func (n *Node) Watch() error {
	if err := n.Err(); err != nil {
		return err
	}
	w := &n.watcher
	w.thoroughAt, w.confirmAt, w.renewAt = time.Time{}, time.Time{}, time.Time{}
	_, err := n.watch()
	return n.explain(n.life, err)
}

// Tend runs one round of the loop that checkpoints, collects and sweeps.
func (n *Node) Tend() error {
	_, err := n.tend()
	return err
}

// InTurn reports whether some call is making the node's next state, which keeps
// all others from it.
func (n *Node) InTurn() bool {
	free := n.turn.TryLock()
	if free {
		n.turn.Unlock()
	}
	return !free
}

// InMaintenance reports whether some call holds the lock on the slow work.
func (n *Node) InMaintenance() bool { return len(n.maintenance) > 0 }

// InReplay reports whether some call is making a past state, which keeps others from it.
func (n *Node) InReplay() bool { return n.moments.Busy() }

// Queued returns how many commits wait for the next group.
func (n *Node) Queued() int {
	n.queue.mu.Lock()
	defer n.queue.mu.Unlock()
	return len(n.queue.waiting)
}
