// Package reserve keeps space on a disk for the writes that free space.
//
// Getting out of a full disk takes writes: a claim and a seal to start, a log
// record to drop a table, a checkpoint before its pages can go. So a leader holds
// a reserve, takes new data only while it is whole, and gives it up piece by piece
// to those writes when the disk refuses them. A bucket has no reserve.
package reserve

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/engine/internal/store"
)

const (
	base = 2 << 20
	// The reserve follows ingest in steps, at ingestFactor times its size.
	step         = 1 << 20
	ingestFactor = 2

	// piece is the least that is given up at a time.
	piece = 32 << 10
	// smallObject is the most that a claim, a seal, a hint or a lease takes.
	smallObject = 1 << 10
)

// A Floor is how much of the reserve one kind of write must leave to those that
// come after it.
type Floor int64

// The floors.
const (
	ForDeletes     Floor = 1 << 20
	forCheckpoints Floor = 128 << 10
	ForDrops       Floor = 64 << 10
	forTerms       Floor = 0
)

// For returns the reserve of a node whose next checkpoint must drain so much ingest.
func For(ingestBytes int64) int64 { return base + ingestFactor*ingestBytes/step*step }

// Keeper is one node's view of its store's reserve. It is safe for concurrent use.
type Keeper struct {
	files store.FileSystem // nil for a bucket

	mu   sync.Mutex
	held atomic.Int64 // changes under mu
}

// NewKeeper returns a keeper that holds nothing yet.
func NewKeeper(s store.Store) *Keeper {
	files, _ := s.(store.FileSystem)
	return &Keeper{files: files}
}

// Holds reports, without I/O, whether the reserve is at least that large.
func (k *Keeper) Holds(bytes int64) bool { return k.files == nil || k.held.Load() >= bytes }

// Hold sets the size of the reserve, or fails with store.ErrFull.
func (k *Keeper) Hold(bytes int64) error {
	if k.files == nil {
		return nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	err := k.files.Reserve(bytes)
	k.held.Store(k.files.Reserved())
	return err
}

// Spend frees space for a write of the given size, and is false if none is left for it.
func (k *Keeper) Spend(size int, floor Floor) bool {
	if k.files == nil {
		return false
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	held := k.files.Reserved()
	left := max(held-max(int64(size), piece), int64(floor))
	if left >= held || k.files.Reserve(left) != nil {
		return false
	}
	k.held.Store(left)
	return true
}

// Spending returns a store whose objects are written out of the reserve if need be.
func (k *Keeper) Spending(s store.Store) store.Store { return spending{s, k} }

type spending struct {
	store.Store
	keeper *Keeper
}

func (s spending) Create(ctx context.Context, name string, data []byte) error {
	return s.write(len(data), func() error { return s.Store.Create(ctx, name, data) })
}

func (s spending) Put(ctx context.Context, name string, data []byte) error {
	return s.write(len(data), func() error { return s.Store.Put(ctx, name, data) })
}

func (s spending) write(size int, do func() error) error {
	floor := forCheckpoints
	if size <= smallObject {
		floor = forTerms
	}
	for {
		err := do()
		if !errors.Is(err, store.ErrFull) || !errors.Is(err, store.ErrNotWritten) || !s.keeper.Spend(size, floor) {
			return err
		}
	}
}
