package namedlock

import (
	"context"
	"sync"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Owner is a connection's id.
type Owner = uint32

// Table holds one instance's named locks.
type Table struct {
	mu      sync.Mutex
	held    map[string]*lock
	waiting map[Owner]string
}

type lock struct {
	owner    Owner
	count    int           // the owner may take it again; always >= 1
	released chan struct{} // closed when the lock leaves the table
}

// NewTable returns a table with no locks.
func NewTable() *Table {
	return &Table{held: map[string]*lock{}, waiting: map[Owner]string{}}
}

// Acquire reports whether owner got the lock in time. A negative wait has no end.
func (t *Table) Acquire(ctx context.Context, owner Owner, name string, wait time.Duration) (bool, error) {
	var expired <-chan time.Time
	if wait > 0 {
		timer := time.NewTimer(wait)
		defer timer.Stop()
		expired = timer.C
	}
	defer t.stopWaiting(owner)
	for {
		released, err := t.takeOrWait(owner, name, wait != 0)
		if released == nil || wait == 0 {
			return released == nil && err == nil, err
		}
		select {
		case <-released:
		case <-expired:
			return false, nil
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}

// takeOrWait takes the lock and returns nil, or returns what to wait for.
func (t *Table) takeOrWait(owner Owner, name string, willWait bool) (<-chan struct{}, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.waiting, owner)
	l := t.held[name]
	switch {
	case l == nil:
		t.held[name] = &lock{owner: owner, count: 1, released: make(chan struct{})}
		return nil, nil
	case l.owner == owner:
		l.count++
		return nil, nil
	case !willWait:
		return l.released, nil
	}
	// No cycle is ever let in, so this walk ends. No lock has the empty name.
	for next := l; next != nil; next = t.held[t.waiting[next.owner]] {
		if next.owner == owner {
			return nil, sqlerr.New(3058, "Deadlock found when trying to get user-level lock; release a lock and try again")
		}
	}
	t.waiting[owner] = name
	return l.released, nil
}

func (t *Table) stopWaiting(owner Owner) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.waiting, owner)
}

// Release gives up one hold on the lock if it is owner's.
func (t *Table) Release(owner Owner, name string) (exists, released bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.held[name]
	if l == nil || l.owner != owner {
		return l != nil, false
	}
	if l.count--; l.count == 0 {
		delete(t.held, name)
		close(l.released)
	}
	return true, true
}

// ReleaseAll frees every lock of owner, and returns how many holds that was.
func (t *Table) ReleaseAll(owner Owner) (holds int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, l := range t.held {
		if l.owner == owner {
			holds += l.count
			delete(t.held, name)
			close(l.released)
		}
	}
	return holds
}

// Holder returns who has a lock, and false if it is free.
func (t *Table) Holder(name string) (Owner, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l := t.held[name]; l != nil {
		return l.owner, true
	}
	return 0, false
}
