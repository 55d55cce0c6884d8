// Package summary adds up what a node's statements cost, for each shape of statement.
package summary

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Key says which statements are counted together. The zero Key stands for all that have no entry of their own.
type Key struct {
	Database string
	// Shape has no literals.
	Shape string
}

// Execution is what is counted of one statement.
type Execution struct {
	Took                                time.Duration
	Failed                              bool
	RowsRead, RowsReturned, RowsChanged int64
}

// Totals are those of one key.
type Totals struct {
	Key
	Calls, Errors                       int64
	Time, Longest                       time.Duration
	RowsRead, RowsReturned, RowsChanged int64
}

func (t *Totals) add(other *Totals) {
	t.Calls += other.Calls
	t.Errors += other.Errors
	t.Time += other.Time
	t.Longest = max(t.Longest, other.Longest)
	t.RowsRead += other.RowsRead
	t.RowsReturned += other.RowsReturned
	t.RowsChanged += other.RowsChanged
}

// entry is the running totals of one key.
type entry struct {
	mu      sync.Mutex
	totals  Totals
	evicted bool
}

// add reports false if the entry has left its table.
func (e *entry) add(more *Totals) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.evicted {
		e.totals.add(more)
	}
	return !e.evicted
}

func (e *entry) read(evict bool) Totals {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.evicted = e.evicted || evict
	return e.totals
}

// Shortcut remembers the entry of a statement that runs again and again, which is then not looked up.
// The zero value knows none.
type Shortcut struct{ entry atomic.Pointer[entry] }

// maxEntries bounds a table. When it is full, the half that took the least time go under the zero Key.
const maxEntries = 4096

// Table has the totals of a node. The zero value is empty.
type Table struct {
	mu      sync.RWMutex
	entries map[Key]*entry
	others  entry
}

// Count adds an execution under a key, which it asks for unless the shortcut serves. The shortcut may be nil.
func (t *Table) Count(x Execution, shortcut *Shortcut, key func() Key) {
	more := Totals{
		Calls: 1, Time: x.Took, Longest: x.Took,
		RowsRead: x.RowsRead, RowsReturned: x.RowsReturned, RowsChanged: x.RowsChanged,
	}
	if x.Failed {
		more.Errors = 1
	}
	var e *entry
	if shortcut != nil {
		e = shortcut.entry.Load()
	}
	for e == nil || !e.add(&more) {
		e = t.find(key())
		if shortcut != nil {
			shortcut.entry.Store(e)
		}
	}
}

func (t *Table) find(key Key) *entry {
	if key == (Key{}) {
		return &t.others
	}
	t.mu.RLock()
	e := t.entries[key]
	t.mu.RUnlock()
	if e != nil {
		return e
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entries == nil {
		t.entries = map[Key]*entry{}
	}
	if t.entries[key] == nil {
		if len(t.entries) == maxEntries {
			t.evictLocked()
		}
		t.entries[key] = &entry{totals: Totals{Key: key}}
	}
	return t.entries[key]
}

func (t *Table) evictLocked() {
	for _, cheap := range t.rankLocked()[maxEntries/2:] {
		last := t.entries[cheap.Key].read(true)
		t.others.add(&last)
		delete(t.entries, cheap.Key)
	}
}

// rankLocked returns the totals of the entries, the most time first.
func (t *Table) rankLocked() []Totals {
	all := make([]Totals, 0, len(t.entries)+1)
	for e := range maps.Values(t.entries) {
		all = append(all, e.read(false))
	}
	slices.SortFunc(all, func(a, b Totals) int { return cmp.Compare(b.Time, a.Time) })
	return all
}

// All returns the totals, the most time first, and then those of the zero Key if it has any.
func (t *Table) All() []Totals {
	t.mu.RLock()
	defer t.mu.RUnlock()
	all := t.rankLocked()
	if others := t.others.read(false); others.Calls > 0 {
		all = append(all, others)
	}
	return all
}
