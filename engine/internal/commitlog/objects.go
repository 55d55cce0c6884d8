package commitlog

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/prepare"
)

const (
	// A reader that finds this many objects in a row is behind. It then lists the
	// names ahead, which costs about as much, and fetches them together. It goes on
	// so until a listing has fewer.
	behindAfter = 12
	// listedAtOnce is one page of S3's. It also bounds how long a batch's first
	// group waits to be applied.
	listedAtOnce = 1000
)

func (r *Reader) readObjects(ctx context.Context, p Position) (Batch, error) {
	var b Batch
	for inARow := 0; !r.behind && b.size < batchBytes; inARow++ {
		data, err := r.log.store.Get(ctx, p.Object())
		if errors.Is(err, store.ErrNotFound) {
			b.End = true
			return b, nil
		} else if err != nil {
			return b, err
		}
		if p, err = r.log.addObject(&b, p, data); err != nil || b.Fenced {
			return b, err
		}
		r.behind = inARow+1 == behindAfter
	}
	if b.size >= batchBytes {
		return b, nil
	}
	return r.readListed(ctx, b, p)
}

// readListed adds to b the objects that one listing shows from p on. The log ends
// with the listing unless that was cut short: a reader that went on to look for
// more would never catch up with a writer that is nearer to the store.
func (r *Reader) readListed(ctx context.Context, b Batch, p Position) (Batch, error) {
	listed, err := r.log.listFrom(ctx, p, listedAtOnce)
	if err != nil {
		return b, err
	}
	count := 0
	for size := b.size; count < len(listed) && size < batchBytes; count++ {
		size += listed[count].Size
	}
	fetched, err := r.log.fetch(ctx, listed[:count])
	if err != nil {
		return b, err
	}
	r.behind = len(listed) >= behindAfter
	for i, data := range fetched {
		if data == nil || listed[i].Name != p.Object() {
			r.behind = false // The next read asks for the object by name.
			return b, nil
		}
		if p, err = r.log.addObject(&b, p, data); err != nil || b.Fenced {
			r.behind = false
			return b, err
		}
	}
	b.End = count == len(listed) && count < listedAtOnce
	return b, nil
}

// addObject adds the group or the fence at p to b, and returns the place after it.
func (l *Log) addObject(b *Batch, p Position, data []byte) (Position, error) {
	g, err := l.decodeObject(p, data)
	if err != nil {
		return p, err
	}
	if len(g.Records) == 0 {
		b.End, b.Fenced = true, true
		return p, nil
	}
	return b.add(g), nil
}

func (l *Log) decodeObject(p Position, data []byte) (Group, error) {
	if h, ok := decodeHeader(p.Term, 0, data); ok {
		if g, ok, err := l.decodeGroup(p, h, data[headerSize:]); ok || err != nil {
			return g, err
		}
	}
	return Group{}, &coding.DamageError{Object: p.Object(), Reason: "its checksum is wrong"}
}

// fetch gets objects side by side. One that has gone is nil.
func (l *Log) fetch(ctx context.Context, objects []store.Object) ([][]byte, error) {
	contents := make([][]byte, len(objects))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.fetchers)
	for i, o := range objects {
		group.Go(func() (err error) {
			if contents[i], err = l.store.Get(ctx, o.Name); errors.Is(err, store.ErrNotFound) {
				return nil
			}
			return err
		})
	}
	return contents, group.Wait()
}

// Backlog is the part of a term's log that a reader has yet to read.
type Backlog struct {
	// Newest begins the newest group. It is zero if there is none, and on a file
	// system, where reading outruns any writer.
	Newest prepare.Timestamp
	Bytes  int64
}

// Backlog lists what lies after p in its term.
func (l *Log) Backlog(ctx context.Context, p Position) (b Backlog, err error) {
	if !l.Fences() {
		return b, nil
	}
	objects, err := l.listFrom(ctx, p, 0)
	for _, o := range objects {
		b.Newest, b.Bytes = max(b.Newest, First(o)), b.Bytes+o.Size
	}
	return b, err
}
