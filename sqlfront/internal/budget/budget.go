package budget

import (
	"sync/atomic"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const memoryExceeded sqlerr.Code = 3170

// Budget is one statement's allowance. It is for one goroutine.
type Budget struct {
	pool                   *Pool
	memoryLimit, diskLimit int64
	memory, disk           int64
	reserved               int64

	// drawn is what it has of the pool: memory - step <= drawn. Others read it, and set evicted.
	drawn   atomic.Int64
	evicted atomic.Bool
}

// Start gives the budget to a new statement, which End must end.
func (b *Budget) Start(pool *Pool, memory, disk int64) {
	b.pool, b.memoryLimit, b.diskLimit, b.memory, b.disk = pool, memory, disk, 0, 0
}

// End gives back all that the statement has drawn.
func (b *Budget) End() {
	b.Unreserve(b.reserved)
	if b.memory = 0; b.drawn.Load() > 0 {
		b.pool.leave(b)
	}
}

// Used returns the memory that is charged now.
func (b *Budget) Used() int64 { return b.memory }

// Charge records that the statement holds n more bytes.
func (b *Budget) Charge(n int64) error {
	b.memory += n
	switch {
	case b.memory > b.memoryLimit:
		return sqlerr.New(memoryExceeded,
			"Memory capacity of %d bytes for 'layer_query_memory' exceeded; narrow the query or raise the limit", b.memoryLimit)
	case b.memory > b.drawn.Load()+step:
		return b.pool.draw(b)
	}
	return nil
}

// Release gives back n bytes.
func (b *Budget) Release(n int64) {
	b.memory = max(b.memory-n, 0)
	if spare := b.drawn.Load() - b.memory; spare > 2*step {
		b.pool.giveBack(b, spare-step)
	}
}

// Reserve takes n bytes of the pool for work that the statement can do without, and reports whether there was
// room to spare. They do not count against its limit, so they make it neither spill nor fail.
func (b *Budget) Reserve(n int64) bool {
	if b.Crowded(n) {
		return false
	}
	if b.pool.drawn.Add(n) > b.pool.limit/4 {
		b.pool.drawn.Add(-n)
		return false
	}
	b.reserved += n
	return true
}

// Unreserve gives back n bytes that were reserved.
func (b *Budget) Unreserve(n int64) {
	if n = min(n, b.reserved); n > 0 {
		b.reserved -= n
		b.pool.drawn.Add(-n)
	}
}

// Crowded reports whether an operator that holds so many bytes should put what else it keeps in a file.
func (b *Budget) Crowded(held int64) bool {
	// An operator that spills with less than this in memory would only make many small runs.
	const leastForStatement, leastForNode = 16 << 10, 1 << 20
	share := b.memoryLimit / 4
	return held > share || held > leastForStatement && b.memory > 2*share || held > leastForNode && b.pool.crowded()
}

// ChargeDisk records that the statement's temporary files changed in size by n bytes.
func (b *Budget) ChargeDisk(n int64) error {
	b.disk += n
	return b.ForeseeDisk(0)
}

// ForeseeDisk fails if n more bytes of temporary files would not be allowed.
func (b *Budget) ForeseeDisk(n float64) error {
	if float64(b.disk)+n > float64(b.diskLimit) {
		return sqlerr.New(sqlerr.OutOfSortMemory,
			"Out of sort space: the query needs more than the %d bytes of 'layer_sort_space'; narrow it or raise the limit", b.diskLimit)
	}
	return nil
}
