package engine

import (
	"context"
	"sync/atomic"
	"time"
)

// waiters is those who wait for the state to change. While there are none, a
// commit pays one atomic load for them.
type waiters struct {
	count   atomic.Int64
	changed atomic.Pointer[chan struct{}]
}

// next returns a channel that the next wake closes.
func (w *waiters) next() <-chan struct{} {
	for {
		if c := w.changed.Load(); c != nil {
			return *c
		}
		c := make(chan struct{})
		w.changed.CompareAndSwap(nil, &c)
	}
}

func (w *waiters) wake() {
	if c := w.changed.Load(); c != nil && w.changed.CompareAndSwap(c, nil) {
		close(*c)
	}
}

// Wait returns once the node has applied ts, or fails with [Timeout].
func (n *Node) Wait(ctx context.Context, ts Timestamp, patience time.Duration) error {
	if n.state.Load().Last >= ts {
		return n.Err()
	}
	n.waiters.count.Add(1)
	defer n.waiters.count.Add(-1)
	n.background.watch.soon()
	timer := time.NewTimer(patience)
	defer timer.Stop()
	for {
		changed := n.waiters.next()
		last := n.state.Load().Last
		if err := n.Err(); err != nil || last >= ts {
			return err
		}
		select {
		case <-changed:
		case <-timer.C:
			return errorf(Timeout, "the node has applied timestamp %d, and did not reach %d in %s", last, ts, patience)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
