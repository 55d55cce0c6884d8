package rowstore

import (
	"bytes"
	"errors"
	"slices"
)

var errForked = errors.New("a forked transaction reads only its snapshot")

// Fork returns a transaction in which another goroutine may scan the open statement's snapshot,
// until [Txn.Join] ends it. A scan that needs more fails there. Fork returns nil unless this
// transaction has read its snapshot and done nothing else.
func (t *Txn) Fork() *Txn {
	main := t.main.Fork()
	if main == nil {
		return nil
	}
	return &Txn{node: t.node, main: main, frames: slices.Clone(t.frames), forked: true}
}

// Join ends a fork that is no longer in use, and counts the rows that it read.
func (t *Txn) Join(fork *Txn) {
	t.main.Join(fork.main)
	t.rowsRead += fork.rowsRead
}

func (r *Read) needsOnlySnapshot(table Table) bool {
	return r.Lock == NoLock && table.past == nil && !table.temporary
}

// Divide returns a read of about the first n entries that a read would visit, and a read of the others.
// It reports false unless forks can run both, and the pages at the division are cached: a scan
// of the store reads ahead and spares the cache only while it is whole.
func (t *Txn) Divide(table Table, whole Read, n int64) (first, rest Read, ok bool) {
	if whole.Index == nil {
		whole.Index = table.Indexes[0]
	}
	if !whole.needsOnlySnapshot(table) || whole.Reverse || len(whole.Ranges) != 1 || whole.Ranges[0].Point {
		return whole, Read{}, false
	}
	index, ok, _ := t.estimator(table, whole.Index) // The scan meets any error too.
	if !ok {
		return whole, Read{}, false
	}
	below, above := whole.Ranges[0], whole.Ranges[0]
	key := index.KeyAfter(below.Lo, n)
	if key == nil || above.Hi != nil && bytes.Compare(key, above.Hi) >= 0 {
		return whole, Read{}, false
	}
	below.Hi, above.Lo = key, key
	first, rest = whole, whole
	first.Ranges, rest.Ranges = []Range{below}, []Range{above}
	return first, rest, true
}
