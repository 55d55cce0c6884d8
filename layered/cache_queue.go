package layered

import "github.com/layersql/layersql/layered/internal/pack"

// queue is entries in their order of arrival.
type queue struct {
	oldest, newest *cached
	bytes          int64
}

func (q *queue) push(e *cached) {
	if q.oldest == nil {
		q.oldest = e
	} else {
		q.newest.inQueue = e
	}
	q.newest, q.bytes = e, q.bytes+e.memory()
}

func (q *queue) pop() *cached {
	e := q.oldest
	q.oldest, e.inQueue, q.bytes = e.inQueue, nil, q.bytes-e.memory()
	if q.oldest == nil {
		q.newest = nil
	}
	return e
}

// ghosts remembers about when pages left probation unused. A collision forgets one.
type ghosts struct {
	slots []ghost // a power of two long
	clock uint32  // counts the departures
}

type ghost struct{ hash, left uint32 }

func (g *ghosts) slot(ref pack.Ref) (slot *ghost, hash uint32) {
	full := hashOf(ref)
	return &g.slots[full>>32&uint64(len(g.slots)-1)], uint32(full>>24) | 1
}

// add notes a departure from a cache of count entries. An entry that may still
// return in time keeps its slot.
func (g *ghosts) add(ref pack.Ref, count int) {
	g.clock++
	if slot, hash := g.slot(ref); slot.hash == 0 || !g.isRecent(slot, count) {
		*slot = ghost{hash, g.clock}
	}
}

// has reports whether a page left so lately that its whole scan would fit in the cache.
func (g *ghosts) has(ref pack.Ref, count int) bool {
	slot, hash := g.slot(ref)
	return slot.hash == hash && g.isRecent(slot, count)
}

func (g *ghosts) isRecent(slot *ghost, count int) bool { return int(g.clock-slot.left) < count*3/4 }
