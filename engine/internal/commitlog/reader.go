package commitlog

import (
	"context"

	"github.com/layersql/layersql/engine/internal/store"
)

// batchBytes bounds a batch, but for its last group.
const batchBytes = 4 << 20

// Batch is some consecutive groups, all durable.
type Batch struct {
	Groups []Group
	// End means that nothing readable followed them.
	End bool
	// Fenced means that a fence followed them.
	Fenced bool

	size int64
}

func (b *Batch) add(g Group) Position {
	b.Groups = append(b.Groups, g)
	b.size += g.Size
	return g.After
}

// Reader reads the log from any position. It is for one goroutine at a time.
type Reader struct {
	log    *Log
	name   string     // of file
	file   store.File // the segment that was read last, or nil
	behind bool       // in a log of objects
}

// NewReader returns a reader, which must be closed.
func (l *Log) NewReader() *Reader { return &Reader{log: l} }

// Read returns the groups from p on. An error may come with the groups that lie
// before its cause.
func (r *Reader) Read(ctx context.Context, p Position) (Batch, error) {
	if r.log.Fences() {
		return r.readObjects(ctx, p)
	}
	b, err := r.readSegment(ctx, p)
	if len(b.Groups) > 0 || err != nil || p == p.rolled() {
		return b, err
	}
	return r.readSegment(ctx, p.rolled())
}

// Close releases the open segment. The reader can still be used.
func (r *Reader) Close() {
	if r.file != nil {
		_ = r.file.Close()
	}
	r.name, r.file = "", nil
}
