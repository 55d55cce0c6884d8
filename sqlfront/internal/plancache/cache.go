// Package plancache keeps a node's plans for all its connections.
//
// A key is a statement's shape, the types of its parameters, and the settings that binding
// reads. Under one key there may be a few plans, since a plan can rest on the value of a
// parameter or on how many rows that selects. Nothing is ever told to drop a plan: each
// execution checks what its plan rests on, so DDL, a changed grant and an old snapshot are
// all met in the same way. A plan that no longer serves anyone ages out.
package plancache

import (
	"slices"
	"sync"
	"sync/atomic"
)

// maxVariants is how many plans one key keeps.
const maxVariants = 6

// Cache is safe for concurrent use.
type Cache struct {
	limit int64

	mu      sync.RWMutex
	entries map[string]*Entry
	clock   []*Entry // in which the hand looks for one that has not been used since it last passed
	hand    int
	size    int64
}

// Entry is the plans of one key. Whoever keeps it need not look the key up again while it has any.
type Entry struct {
	key      string
	variants atomic.Pointer[[]*Statement] // newest first; never changed in place; nil once evicted
	size     int64
	used     atomic.Bool
}

// Plans returns the plans, of which a nil Entry has none. The caller must not change the slice.
func (e *Entry) Plans() []*Statement {
	if e == nil {
		return nil
	}
	if !e.used.Load() {
		e.used.Store(true)
	}
	if variants := e.variants.Load(); variants != nil {
		return *variants
	}
	return nil
}

// Key returns the key.
func (e *Entry) Key() string { return e.key }

// New returns a cache that holds up to limit bytes.
func New(limit int64) *Cache { return &Cache{limit: limit, entries: map[string]*Entry{}} }

// Find returns the entry of a key, or nil.
func (c *Cache) Find(key []byte) *Entry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.entries[string(key)]
}

// Add keeps a plan, and drops those of its key that are stale.
func (c *Cache) Add(key []byte, s *Statement, stale []*Statement) {
	const largestShare = 16
	if s.size > c.limit/largestShare {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[string(key)]
	others := e.Plans()
	if e == nil {
		e = &Entry{key: string(key)}
		c.entries[e.key], c.clock = e, append(c.clock, e)
	}
	variants := []*Statement{s}
	c.size -= e.size
	e.size = int64(len(key)) + s.size
	for _, other := range others {
		if len(variants) < maxVariants && !slices.Contains(stale, other) {
			variants, e.size = append(variants, other), e.size+other.size
		}
	}
	e.variants.Store(&variants)
	for c.size += e.size; c.size > c.limit; {
		c.evictLocked()
	}
}

func (c *Cache) evictLocked() {
	for ; ; c.hand++ {
		c.hand %= len(c.clock)
		if e := c.clock[c.hand]; !e.used.Swap(false) {
			last := len(c.clock) - 1
			c.clock[c.hand], c.clock[last] = c.clock[last], nil
			c.clock, c.size = c.clock[:last], c.size-e.size
			c.hand++
			delete(c.entries, e.key)
			e.variants.Store(nil)
			return
		}
	}
}

// Size returns the bytes that the plans take.
func (c *Cache) Size() int64 {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.size
}
