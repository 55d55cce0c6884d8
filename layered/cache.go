package layered

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/layersql/layersql/layered/internal/pack"
	"github.com/layersql/layersql/layered/internal/page"
)

const (
	firstBuckets = 16
	// probationShare is the part of a full cache that scans may take from the main queue.
	probationShare = 8
	// cachedOverhead is an entry and its share of the buckets and the ghosts.
	cachedOverhead = int64(unsafe.Sizeof(cached{})) + 56
)

// Cache holds decoded pages and out-of-line values within a bound on their
// memory. It is safe for concurrent use.
//
// It is a hash table that readers search without a lock, and two queues. The main
// one gives an entry another round if it was used during the last. What a long scan
// reads goes on probation instead, which yields its memory first, and joins the main
// queue only if it is used again soon. So no scan evicts the pages in steady use.
// Eviction only drops the cache's pointer: a reader that holds a page keeps it.
type Cache struct {
	src      Source
	size     int64
	parallel int // reads of src that are worth running at once
	// buckets is a power of two long. A reader that races with a change can miss
	// an entry that is there, which costs it a read; it cannot find a wrong one.
	buckets atomic.Pointer[[]atomic.Pointer[cached]]
	lookups [8]struct {
		_            [48]byte // a cache line each
		hits, misses atomic.Int64
	}

	mu              sync.Mutex // guards the fields below, and changes to buckets
	main, probation queue
	ghosts          *ghosts // a pointer, so that a Cache stays comparable
	count           int
}

// cached is a leaf with its deltas applied, an interior page, or a value.
type cached struct {
	ref      pack.Ref
	inBucket atomic.Pointer[cached]
	used     atomic.Bool
	page     page.Page
	value    []byte
	inQueue  *cached
}

func (e *cached) memory() int64 { return cachedOverhead + int64(e.page.Memory()+cap(e.value)) }

// CacheStats describes a Cache. Hits and Misses count the leaves and large values
// that readers asked for; interior pages, which nearly always hit, are left out.
type CacheStats struct{ Bytes, Hits, Misses int64 }

// NewCache returns a cache over src that holds at most size bytes.
func NewCache(src Source, size int64) *Cache {
	c := &Cache{src: src, size: size, parallel: pack.ParallelReads(src), ghosts: new(ghosts)}
	c.Evict()
	return c
}

// Evict empties the cache.
func (c *Cache) Evict() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, q := range []*queue{&c.main, &c.probation} {
		for q.oldest != nil {
			q.pop().inBucket.Store(nil)
		}
	}
	c.count = 0
	c.rehashLocked(firstBuckets)
}

// Stats returns the present size, and the lookups since NewCache.
func (c *Cache) Stats() CacheStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := CacheStats{Bytes: c.bytesLocked()}
	for i := range c.lookups {
		stats.Hits += c.lookups[i].hits.Load()
		stats.Misses += c.lookups[i].misses.Load()
	}
	return stats
}

func (c *Cache) countLookup(hit bool) {
	counters := &c.lookups[rand.Uint32()%uint32(len(c.lookups))]
	if hit {
		counters.hits.Add(1)
	} else {
		counters.misses.Add(1)
	}
}

func hashOf(ref pack.Ref) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return ((ref.Pack.Term*odd+ref.Pack.Serial)*odd + uint64(ref.Offset)) * odd
}

func bucketOf(buckets []atomic.Pointer[cached], ref pack.Ref) *atomic.Pointer[cached] {
	return &buckets[hashOf(ref)>>32&uint64(len(buckets)-1)]
}

// peek is find that does not count as a use.
func (c *Cache) peek(ref pack.Ref) *cached {
	for e := bucketOf(*c.buckets.Load(), ref).Load(); e != nil; e = e.inBucket.Load() {
		if e.ref == ref {
			return e
		}
	}
	return nil
}

func (c *Cache) find(ref pack.Ref) *cached {
	e := c.peek(ref)
	if e != nil && !e.used.Load() {
		e.used.Store(true)
	}
	return e
}

func (c *Cache) bytesLocked() int64 { return c.main.bytes + c.probation.bytes }

// insert offers the cache an entry. One that is passing is not expected to be used again.
func (c *Cache) insert(e *cached, passing bool) {
	if e.memory() > c.size/4 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.find(e.ref) != nil {
		return
	}
	passing = passing && !c.ghosts.has(e.ref, c.count)
	c.makeRoomLocked(e.memory())
	if c.count == len(*c.buckets.Load()) {
		c.rehashLocked(2 * c.count)
	}
	if passing {
		c.probation.push(e)
	} else {
		c.main.push(e)
	}
	link(*c.buckets.Load(), e)
	c.count++
}

func (c *Cache) makeRoomLocked(bytes int64) {
	for reprieves := c.count; c.bytesLocked()+bytes > c.size; reprieves-- {
		from := &c.main
		if c.probation.bytes > c.size/probationShare || c.main.oldest == nil {
			from = &c.probation
		}
		victim := from.pop()
		if victim.used.Swap(false) && reprieves > 0 {
			c.main.push(victim)
			continue
		}
		c.unlinkLocked(victim)
		if from == &c.probation {
			c.ghosts.add(victim.ref, c.count)
		}
	}
}

func link(buckets []atomic.Pointer[cached], e *cached) {
	bucket := bucketOf(buckets, e.ref)
	e.inBucket.Store(bucket.Load())
	bucket.Store(e)
}

func (c *Cache) unlinkLocked(e *cached) {
	at := bucketOf(*c.buckets.Load(), e.ref)
	for at.Load() != e {
		at = &at.Load().inBucket
	}
	// A reader that still holds e must not keep other entries alive through it.
	at.Store(e.inBucket.Swap(nil))
	c.count--
}

func (c *Cache) rehashLocked(n int) {
	buckets := make([]atomic.Pointer[cached], n)
	for _, q := range []*queue{&c.main, &c.probation} {
		for e := q.oldest; e != nil; e = e.inQueue {
			link(buckets, e)
		}
	}
	c.buckets.Store(&buckets)
	c.ghosts.slots = make([]ghost, 2*n)
}
