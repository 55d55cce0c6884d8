package budget

import (
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// step is how much a statement holds without asking the pool, so that a small one never does.
const step = 256 << 10

// Pool is the memory of all a node's running statements. It is safe for concurrent use.
type Pool struct {
	limit int64
	drawn atomic.Int64

	mu      sync.Mutex
	holders map[*Budget]struct{}
}

// NewPool returns a pool of so many bytes.
func NewPool(limit int64) *Pool { return &Pool{limit: limit, holders: map[*Budget]struct{}{}} }

// Used returns the bytes that statements have drawn.
func (p *Pool) Used() int64 { return p.drawn.Load() }

func (p *Pool) crowded() bool { return p.drawn.Load() > p.limit/2 }

// draw covers what a statement holds. Past the limit, the statement that holds most fails when it next
// draws, and the others go on. If it is slow to do so, they may overdraw by a quarter.
func (p *Pool) draw(b *Budget) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.holders[b] = struct{}{}
	total := p.drawn.Add(b.memory - b.drawn.Swap(b.memory))
	if total > p.limit {
		largest := b
		for other := range p.holders {
			if other.drawn.Load() > largest.drawn.Load() {
				largest = other
			}
		}
		largest.evicted.Store(true)
	}
	if b.evicted.Load() || total > p.limit+p.limit/4 {
		return sqlerr.New(memoryExceeded, "Memory capacity of %d bytes for all running queries exceeded, of which this one held %d; "+
			"narrow it, or start the node with a larger --memory", p.limit, b.memory)
	}
	return nil
}

func (p *Pool) giveBack(b *Budget, n int64) {
	b.drawn.Add(-n)
	p.drawn.Add(-n)
}

func (p *Pool) leave(b *Budget) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.holders, b)
	p.drawn.Add(-b.drawn.Swap(0))
	b.evicted.Store(false)
}
