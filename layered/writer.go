package layered

import (
	"cmp"

	"github.com/layersql/layersql/layered/internal/pack"
	"github.com/layersql/layersql/layered/internal/page"
)

// Layout sets the sizes, in bytes, that writers aim for. Zero means the default.
// Readers do not depend on it, so it can differ from one checkpoint to the next.
type Layout struct {
	// PageSize is a page's size before compression: 8 KiB by default, and from
	// 32 bytes to 256 KiB. Values above half of it are stored out of line.
	PageSize int
	// PackSize is 8 MiB by default, and at most 1 GiB.
	PackSize int
}

// Writer puts the pages of any number of drains into shared packs. It is for one
// goroutine. Once a write has failed, so does all further use.
type Writer struct {
	cache    *Cache
	packs    *pack.Writer
	pageSize int
	passing  bool // the pages are too many to be worth the cache's best
}

// NewWriter returns a Writer to s. The pages that it writes also enter c.
func NewWriter(c *Cache, s Sink, l Layout) *Writer {
	return &Writer{
		cache:    c,
		packs:    pack.NewWriter(s, min(cmp.Or(l.PackSize, 8<<20), 1<<30)),
		pageSize: min(max(cmp.Or(l.PageSize, 8<<10), 32), 256<<10),
	}
}

// keep offers a page that has been written to the cache.
func (w *Writer) keep(ref pack.Ref, p page.Page) {
	w.cache.insert(&cached{ref: ref, page: p}, w.passing && p.Level() == 0)
}

// Close writes the last pack. Only after it succeeds can the roots be used.
func (w *Writer) Close() error { return w.packs.Flush() }

// Written returns the size of the packs written so far.
func (w *Writer) Written() int64 { return w.packs.Written() }

func (w *Writer) outOfLine(value []byte) bool { return len(value) > w.pageSize/2 }

func (w *Writer) chunkSize() int { return 128 * w.pageSize }
