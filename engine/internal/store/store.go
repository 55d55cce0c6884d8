// Package store holds a database's durable objects: in a directory, in an S3
// bucket, or in memory.
//
// A store is a flat set of named objects. Names are slash-separated paths of
// lower-case letters, digits, dots and dashes. Create is the only agreement
// primitive that the engine uses: of several callers that create one name,
// exactly one succeeds.
//
// A failed write may still have happened, or may happen later, unless its error
// wraps ErrNotWritten. The caller learns the outcome by writing the same bytes
// again until the answer is definite.
package store

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
)

var (
	// ErrNotFound reports that no object has the name.
	ErrNotFound = errors.New("no such object")
	// ErrExists reports that Create found the name taken, possibly by an earlier
	// attempt of the same caller.
	ErrExists = errors.New("the object exists")
	// ErrNotWritten marks a failed write that is certain to have no effect.
	ErrNotWritten = errors.New("nothing was written")
	// ErrFull marks a write that failed for lack of space. Like any other, it is
	// certain to have no effect only if it is also marked ErrNotWritten.
	ErrFull = errors.New("the store is full")
	// ErrSync marks a failed sync. What is durable is then unknown, and a second
	// sync proves nothing.
	ErrSync = errors.New("sync failed")
	// ErrApart reports two stores that cannot share objects.
	ErrApart = errors.New("the two are not on one file system or one server")
	// ErrLocked reports that a live holder has the lock.
	ErrLocked = errors.New("the lock is held")
)

// Object describes one stored object.
type Object struct {
	Name     string
	Size     int64
	Modified time.Time
}

// Range chooses the objects whose names begin with Prefix and lie in [From, To).
// An empty bound is open. A Limit above zero keeps only the first so many.
type Range struct {
	Prefix, From, To string
	Limit            int
}

func (r Range) has(name string) bool {
	return strings.HasPrefix(name, r.Prefix) && name >= r.From && (r.To == "" || name < r.To)
}

// passed reports whether name, and so every later one, lies beyond the range.
func (r Range) passed(name string) bool {
	return r.To != "" && name >= r.To || name > r.Prefix && !strings.HasPrefix(name, r.Prefix)
}

func (r Range) filled(objects []Object) bool { return r.Limit > 0 && len(objects) >= r.Limit }

// finish sorts the objects of a listing and applies the limit.
func (r Range) finish(objects []Object) []Object {
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(a.Name, b.Name) })
	if r.filled(objects) {
		return objects[:r.Limit]
	}
	return objects
}

// Store is one node's connection to the objects. It is safe for concurrent use,
// keeps no slice that it is given, and every call returns in bounded time.
type Store interface {
	// Create writes a new object, whole or not at all, and makes it durable. If
	// the name is taken it returns ErrExists, once that object is durable.
	Create(ctx context.Context, name string, data []byte) error
	// Put writes or replaces an object atomically. After a crash the name holds
	// a whole earlier value or nothing, so it suits only hints and leases.
	Put(ctx context.Context, name string, data []byte) error
	// Get reads a whole object. One that Create wrote is durable when Get
	// returns it.
	Get(ctx context.Context, name string) ([]byte, error)
	// ReadAt reads from an object that Create wrote. The count is short, with a
	// nil error, only at the object's end.
	ReadAt(ctx context.Context, name string, p []byte, offset int64) (int, error)
	// List returns the objects whose names begin with prefix, in name order.
	List(ctx context.Context, prefix string) ([]Object, error)
	// ListRange is List for a part of a folder, at a cost that follows the part
	// where the store can list in order.
	ListRange(ctx context.Context, r Range) ([]Object, error)
	// CanShare fails with ErrApart unless Share can take objects from the other store.
	CanShare(ctx context.Context, from Store) error
	// Share gives this store objects that Create wrote in another, under the same free
	// names, without reading them. They are durable on return, and outlive the other's.
	Share(ctx context.Context, from Store, names []string) error
	// Delete removes an object. A missing one is no error.
	Delete(ctx context.Context, name string) error
	// Close releases the connection's files and locks without syncing anything.
	// Later calls, on its files too, fail with ErrNotWritten.
	Close() error
}

// FileSystem is a store whose objects can also grow in place, and which can tell
// whether a lock's holder is alive.
type FileSystem interface {
	Store
	// CreateFile opens an object for writing, creating it empty if it is
	// missing. The name is durable on return.
	CreateFile(ctx context.Context, name string) (File, error)
	// OpenFile opens an existing object for ReadAt, Size and Sync. The name is
	// durable on return.
	OpenFile(ctx context.Context, name string) (File, error)
	// Lock takes a named lock without waiting, or returns ErrLocked. It is held
	// until it or the store is closed, or the process ends. Locks are not objects.
	Lock(name string) (io.Closer, error)
	// Peek is Get without its promise of durability, and so without a sync.
	Peek(ctx context.Context, name string) ([]byte, error)
	// Reserve sets how much space the store keeps from all writers, itself included.
	// If that much is not free it fails with ErrFull, and keeps what it had. The
	// reserve is not an object, and outlives the connection.
	Reserve(bytes int64) error
	// Reserved returns the size of the reserve.
	Reserved() int64
}

// File is an open object. Every connection sees a write at once, but a crash may
// lose or tear it until some connection has synced the file. An open file
// outlives the deletion of its name.
type File interface {
	// ReadAt is short, with a nil error, only at the file's end.
	ReadAt(p []byte, offset int64) (int, error)
	WriteAt(p []byte, offset int64) error
	Size() (int64, error)
	Sync() error
	Close() error
}
