package commitlog

import (
	"context"
	"slices"

	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/prepare"
)

// Folder holds the log's objects.
const Folder = "log/"

// Position is a place between two groups.
type Position struct {
	Term term.Term
	Next prepare.Timestamp

	segment prepare.Timestamp // the first timestamp of the object that offset is in
	offset  int64
}

// Start returns the position at which a term's log has, or will have, an object
// that begins with next: after a checkpoint, or after the previous term's seal.
func Start(t term.Term, next prepare.Timestamp) Position {
	return Position{Term: t, Next: next, segment: next}
}

// Object returns the name of the object in which the position lies.
func (p Position) Object() string { return term.Name(Folder, p.Term, uint64(p.segment)) }

func (p Position) rolled() Position { return Start(p.Term, p.Next) }

// Log is the commit log of one store.
type Log struct {
	store    store.Store
	files    store.FileSystem // nil where each group is an object
	fetchers int
}

// New returns the log of a store, which makes up to so many requests at a time.
func New(s store.Store, fetchers int) *Log {
	files, _ := s.(store.FileSystem)
	return &Log{store: s, files: files, fetchers: fetchers}
}

// Fences reports whether the log itself shows where a term ends. If not, what is
// read from it counts only once the term is seen to have no successor.
func (l *Log) Fences() bool { return l.files == nil }

// Before lists the objects that no reader from p on needs, where p is the Start
// after a checkpoint. A fence is never among them.
func (l *Log) Before(ctx context.Context, p Position) ([]store.Object, error) {
	objects, err := l.store.ListRange(ctx, store.Range{Prefix: Folder, To: p.Object()})
	return slices.DeleteFunc(objects, func(o store.Object) bool { return !l.holdsRecords(o) }), err
}

// Continues reports whether the log still has the object that begins at p, which
// is a Start, in p's term or a later one up to last.
func (l *Log) Continues(ctx context.Context, p Position, last term.Term) (bool, error) {
	within := store.Range{Prefix: Folder, From: p.Object(), To: Start(last, p.Next+1).Object(), Limit: listedAtOnce}
	objects, err := l.store.ListRange(ctx, within)
	return slices.ContainsFunc(objects, func(o store.Object) bool { return First(o) == p.Next && l.holdsRecords(o) }), err
}

// First returns the timestamp that an object of the log begins with, or zero for any other.
func First(o store.Object) prepare.Timestamp {
	if _, first, ok := term.ParseName(Folder, o.Name); ok {
		return prepare.Timestamp(first)
	}
	return 0
}

func (l *Log) holdsRecords(o store.Object) bool {
	return First(o) != 0 && (!l.Fences() || o.Size != headerSize)
}

// listFrom lists p's term from the object that would begin with p.Next on.
func (l *Log) listFrom(ctx context.Context, p Position, limit int) ([]store.Object, error) {
	return l.store.ListRange(ctx, store.Range{Prefix: term.Prefix(Folder, p.Term), From: p.rolled().Object(), Limit: limit})
}

// Volume is an amount of log.
type Volume struct{ Bytes, Groups int64 }

// Since returns what has been added to an earlier volume.
func (v Volume) Since(earlier Volume) Volume {
	return Volume{max(v.Bytes-earlier.Bytes, 0), max(v.Groups-earlier.Groups, 0)}
}

// Footprint returns about the most space that a volume takes, when it was written
// between so many checkpoints.
func (l *Log) Footprint(v Volume, checkpoints int64) int64 {
	size := v.Bytes + v.Groups*(headerSize+16)
	if l.Fences() || size == 0 {
		return size
	}
	return size + min(size+checkpoints*minGrowth, checkpoints*maxGrowth)
}

// Effort returns how long a volume takes to replay, as a number of bytes. Where
// each group is an object, the requests are most of it.
func (l *Log) Effort(v Volume) int64 {
	const requestBytes = 16 << 10
	if l.Fences() {
		return v.Bytes + v.Groups*requestBytes
	}
	return v.Bytes
}

// after returns the position that follows a group at p.
func (l *Log) after(p Position, h header) Position {
	p.Next += prepare.Timestamp(h.count)
	if l.Fences() {
		return p.rolled()
	}
	p.offset += h.size()
	return p
}
