package engine

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/writeset"
	"github.com/layersql/layersql/layered"
)

// The bounds on the memory in which one builder sorts.
const (
	minSortMemory = 1 << 20
	maxSortMemory = 16 << 20
)

// DuplicateKeyError reports a Key that a [Builder] was given twice, with its First
// and Second values.
type DuplicateKeyError = layered.DuplicateKeyError

// Builder makes a whole tree for [Txn.AlterTable] from pairs in any order. It
// streams them into packs, in bounded memory, past ingest and the log.
type Builder struct {
	txn   *Txn
	packs *layered.Builder
	sink  layered.Sink
	// Once sealed, the tree is this one with the amendments on top.
	sealed  *layered.Tree
	amended map[string]record.Write
	// A manual node writes to its store only at a checkpoint, so there the pairs
	// become ordinary writes.
	pairs []record.Write
	bytes int // of the pairs or the amendments
}

// NewBuilder returns a builder that lasts until the transaction ends.
func (t *Txn) NewBuilder() (*Builder, error) {
	n := t.node
	n.locks.Enlist(&t.owner)
	r := n.reign.Load()
	if err := t.checkWritable(); err != nil {
		return nil, err
	}
	b := &Builder{txn: t}
	if !n.Manual() {
		if r == nil {
			return nil, errFollower
		}
		memory := min(max(n.options.IngestSize/2, minSortMemory), maxSortMemory)
		b.sink = t.beginBuild(r)
		b.packs = layered.NewBuilder(n.cache, b.sink, n.env.layout, memory)
	}
	t.staging.builders = append(t.staging.builders, b)
	return b, nil
}

// beginBuild returns a sink whose packs collection spares until the transaction ends.
func (t *Txn) beginBuild(r *reign) layered.Sink {
	n := t.node
	n.builds.begin(t, r.packs.Load()+1)
	t.staging.builds = true
	return roomySink{n.packs.keeping(r.sink(n.life, n.store)), n, r}
}

// Add copies a pair.
func (b *Builder) Add(key, value []byte) error {
	if b.packs != nil {
		return b.txn.explain(b.packs.Add(key, value))
	}
	b.bytes += len(key) + len(value)
	b.pairs = append(b.pairs, record.NewWrite(key, value, false))
	return b.txn.checkSize(b.bytes)
}

func (b *Builder) finish(tree writeset.Tree) (layered.Root, error) {
	if b.packs != nil {
		if err := b.Seal(); err != nil {
			return layered.Root{}, err
		}
		for _, w := range b.amended {
			b.txn.writes.Add(tree, w)
		}
		return b.sealed.Root(), nil
	}
	defer b.discard()
	for _, pair := range b.pairs {
		first, err := b.txn.writes.Get(tree, pair.Key, Now)
		if err != nil {
			return layered.Root{}, b.explain(err)
		} else if first != nil {
			return layered.Root{}, &DuplicateKeyError{Key: pair.Key, First: first.Value, Second: pair.Value}
		}
		b.txn.writes.Add(tree, pair)
	}
	return layered.Root{}, nil
}

func (b *Builder) explain(err error) error {
	if duplicate := (*DuplicateKeyError)(nil); errors.As(err, &duplicate) {
		return duplicate
	}
	return b.txn.explain(err)
}

func (b *Builder) discard() {
	if b.pairs = nil; b.packs != nil {
		b.packs.Discard()
	}
}

// builds is the transactions that write packs which no state names yet.
type builds struct {
	mu    sync.Mutex
	first map[*Txn]uint64 // the lowest serial number that each may use
	// ended is set by each that ends, for it may have left packs that no state names.
	ended atomic.Bool
}

func (b *builds) begin(t *Txn, serial uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.first == nil {
		b.first = map[*Txn]uint64{}
	}
	if _, ok := b.first[t]; !ok {
		b.first[t] = serial
	}
}

func (b *builds) end(t *Txn) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.first, t)
	b.ended.Store(true)
}

// lowest returns the serial number from which this term's packs may be a build's.
func (b *builds) lowest() uint64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	lowest := uint64(math.MaxUint64)
	for _, serial := range b.first {
		lowest = min(lowest, serial)
	}
	return lowest
}
