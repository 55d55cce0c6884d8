package engine

import (
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/state"
)

const (
	handleIdleTime = 30 * time.Second
	sweepInterval  = 2 * time.Second
)

// OpenHandle returns the table's handle, calling open if it has none. No sweep
// closes the handle until the transaction ends. Every call on a node must use one
// type H, and a handle must be safe for concurrent use.
func OpenHandle[H any](t *Txn, table *Table, open func(*Table) (*H, error)) (*H, error) {
	h := table.inner().Handle().Load()
	if h == nil {
		value, err := open(table)
		if err != nil {
			return nil, err
		}
		h = &state.Handle{Value: value}
		table.inner().Handle().Store(h)
	}
	if !slices.Contains(t.handles, h) {
		h.Users.Add(1)
		t.handles = append(t.handles, h)
	}
	if !h.Touched.Load() {
		h.Touched.Store(true)
	}
	return h.Value.(*H), nil
}

// Sweep closes every handle that no transaction is using, and returns how many.
func (n *Node) Sweep() int {
	return n.sweep(func(h *state.Handle) bool { return h.Users.Load() == 0 })
}

func (n *Node) sweepIdle(now time.Time) {
	n.sweep(func(h *state.Handle) bool {
		if h.Touched.Swap(false) || h.Users.Load() > 0 || h.IdleSince.IsZero() {
			h.IdleSince = now
		}
		return now.Sub(h.IdleSince) >= handleIdleTime
	})
}

func (n *Node) sweep(idle func(*state.Handle) bool) (closed int) {
	for table := range n.state.Load().LiveTables() {
		if h := table.Handle().Load(); h != nil && idle(h) && table.Handle().CompareAndSwap(h, nil) {
			closed++
		}
	}
	return closed
}

// Evict empties the caches of pages and of past states, and returns how many bytes of pages it held.
func (n *Node) Evict() int64 {
	held := n.cache.Stats().Bytes
	n.cache.Evict()
	n.moments.Evict()
	return held
}
