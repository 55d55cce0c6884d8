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
	entries map[string]*entry
	clock   []*entry // in which the hand looks for one that has not been used since it last passed
	hand    int
	size    int64
}

type entry struct {
	key      string
	variants []*Statement // newest first; never changed in place
	size     int64
	used     atomic.Bool
}

// New returns a cache that holds up to limit bytes.
func New(limit int64) *Cache { return &Cache{limit: limit, entries: map[string]*entry{}} }

// Find returns the plans of a key. The caller must not change the slice.
func (c *Cache) Find(key []byte) []*Statement {
	c.mu.RLock()
	defer c.mu.RUnlock()
	e := c.entries[string(key)]
	if e == nil {
		return nil
	}
	if !e.used.Load() {
		e.used.Store(true)
	}
	return e.variants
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
	if e == nil {
		e = &entry{key: string(key)}
		c.entries[e.key], c.clock = e, append(c.clock, e)
	}
	variants := []*Statement{s}
	c.size -= e.size
	e.size = int64(len(key)) + s.size
	for _, other := range e.variants {
		if len(variants) < maxVariants && !slices.Contains(stale, other) {
			variants, e.size = append(variants, other), e.size+other.size
		}
	}
	e.variants = variants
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
