package lock

import (
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/engine/internal/latency"
)

// The ways in which a request fails, beside its context's error.
var (
	ErrWouldWait = errors.New("the lock is held")
	ErrTimeout   = errors.New("the lock was not released in time")
	ErrDeadlock  = errors.New("the request would close a cycle of waits")
	ErrRevoked   = errors.New("the owner's locks were revoked")
)

const (
	// entryBytes is what one lock costs beside its resource's name.
	entryBytes = 160
	// A map or list that has held more than this is dropped once it is empty,
	// since neither gives memory back.
	keepCapacity = 4096
)

// Owner is one transaction's locks. The zero value holds none. It belongs to one
// goroutine at a time.
type Owner struct {
	era      uint64 // the manager's when the owner enlisted; 0 if it has not
	prepared bool
	bytes    int64

	// Guarded by the manager's mutex.
	label    any // the caller's, to know the owner by in a Wait
	held     []*entry
	holdings []*holding
	ally     *Owner  // the two never block each other, and wait as one
	waiting  *waiter // kept on the party
	visited  uint64  // the last deadlock search that came by
}

// Bytes estimates the memory that the owner's locks take.
func (o *Owner) Bytes() int64 { return o.bytes }

func (o *Owner) party() *Owner {
	if o.ally != nil {
		return o.ally
	}
	return o
}

// Held is one lock of an owner.
type Held struct {
	Resource Resource
	Modes    Modes
}

// Stats counts a manager's work.
type Stats struct {
	Held, Waits, Deadlocks int64
	Waited                 latency.Histogram
}

// Manager is a node's lock table. The zero value is ready.
type Manager struct {
	revocations atomic.Uint64 // changes under mu

	mu       sync.Mutex
	entries  map[string]*entry // each has a holder or a waiter
	trees    map[string]*tree
	grown    bool
	searches uint64
	waiters  map[*waiter]bool // those whose callers are waiting
	stats    Stats
}

// Enlist starts the owner's exposure to revocation, if a lock has not already.
func (m *Manager) Enlist(o *Owner) {
	if o.era == 0 {
		o.era = m.revocations.Load() + 1
	}
}

// Revoked reports whether RevokeAll has run since the owner enlisted.
func (m *Manager) Revoked(o *Owner) bool {
	return o.era != 0 && !o.prepared && o.era != m.revocations.Load()+1
}

// Revoke does to one owner what RevokeAll does, but leaves it its locks.
func (m *Manager) Revoke(o *Owner) { o.era = math.MaxUint64 }

// Ally makes o's requests pass the locks of holder, or of nobody if that is nil.
func (m *Manager) Ally(o, holder *Owner) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if o.ally = holder; holder != nil && holder.label == nil {
		holder.label = o.label
	}
}

// Label gives the owner what stands for it in a Wait, as it will for an ally that has none.
func (m *Manager) Label(o *Owner, label any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	o.label = label
}

func (m *Manager) entryLocked(r Resource) *entry {
	e := m.entries[string(r)]
	if e == nil {
		if m.entries == nil {
			m.entries = map[string]*entry{}
		}
		e = &entry{resource: string(r)}
		e.holders = e.first[:0]
		m.entries[e.resource] = e
		m.grown = m.grown || len(m.entries) > keepCapacity
	}
	return e
}

// settleLocked follows the departure of a holder or a waiter.
func (m *Manager) settleLocked(e *entry) {
	e.admit()
	m.dropIfUnusedLocked(e)
}

func (m *Manager) dropIfUnusedLocked(e *entry) {
	if len(e.holders)+len(e.waiters) > 0 {
		return
	}
	delete(m.entries, e.resource)
	if m.grown && len(m.entries) == 0 {
		m.entries, m.grown = nil, false
	}
}

// HeldBy lists the owner's locks, but for its new keys.
func (m *Manager) HeldBy(o *Owner) []Held {
	m.mu.Lock()
	defer m.mu.Unlock()
	held := make([]Held, len(o.held))
	for i, e := range o.held {
		held[i] = Held{Resource(e.resource), e.modesOf(o)}
	}
	for _, h := range o.holdings {
		h.keepStep()
		for s := range h.shared.all {
			held = append(held, Held{rangeResource(h.tree.name, s), Modes(0).With(Shared)})
		}
		for s := range h.exclusive.all {
			held = append(held, Held{rangeResource(h.tree.name, s), Modes(0).With(Exclusive)})
		}
	}
	return held
}

// Restore gives a prepared transaction its locks and new keys, whoever else holds
// them: that is the transaction that prepared it, or one that is about to be revoked.
func (m *Manager) Restore(locks []Held, newKeys []Resource, label any) *Owner {
	o := &Owner{prepared: true, label: label}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Enlist(o)
	for _, l := range locks {
		if name, s, isRange := l.Resource.asRange(); isRange {
			m.treeLocked(name).addRange(o, s, l.Modes)
		} else if l.Modes != 0 {
			m.entryLocked(l.Resource).grant(o, l.Modes)
		}
	}
	for _, key := range newKeys {
		m.treeLocked(key[:treeEnd]).addNewKey(o, string(key[treeEnd:]))
	}
	return o
}

// RevokeAll takes every lock away but those of prepared transactions, and fails
// every waiting request.
func (m *Manager) RevokeAll() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.revocations.Add(1)
	for _, t := range m.trees {
		for _, w := range slices.Clone(t.waiters) {
			w.answer(ErrRevoked)
			w.entry.waiters = nil
		}
		t.removeHoldings(func(h *holding) bool { return !h.owner.prepared })
	}
	for _, e := range m.entries {
		for _, w := range e.waiters {
			w.answer(ErrRevoked)
		}
		e.waiters = nil
		e.holders = slices.DeleteFunc(e.holders, func(h holder) bool { return !h.owner.prepared })
		m.settleLocked(e)
	}
}

// Stats returns the counts so far.
func (m *Manager) Stats() Stats {
	m.mu.Lock()
	defer m.mu.Unlock()
	stats := m.stats
	stats.Held = int64(len(m.entries))
	for _, t := range m.trees {
		for _, h := range t.searchers {
			stats.Held += int64(h.ranges())
		}
		for _, h := range t.inserters {
			stats.Held += int64(h.newKeys.len())
		}
	}
	return stats
}
