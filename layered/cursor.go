package layered

import (
	"bytes"

	"github.com/layersql/layersql/layered/internal/ingest"
	"github.com/layersql/layersql/layered/internal/page"
)

// Cursor visits a range of a tree in order. It is for one goroutine, holds no
// lock, and needs no closing.
type Cursor struct {
	tree       *Tree
	key, value []byte
	run        run
	ingest     ingest.Cursor
	stable     stableCursor
	limitSpace [32]byte
}

// Cursor returns a cursor before the first key of [lo, hi) or, in reverse, after
// the last. A nil bound is open. It keeps neither slice.
func (t *Tree) Cursor(lo, hi []byte, reverse bool) *Cursor {
	from, limit := lo, hi
	if reverse {
		from, limit = hi, lo
	}
	c := &Cursor{tree: t, stable: stableCursor{loader: loader{cache: t.cache}, reverse: reverse}}
	if limit != nil {
		c.stable.limit = append(c.limitSpace[:0], limit...)
	}
	c.seek(from)
	return c
}

func (c *Cursor) seek(from []byte) {
	c.ingest = ingest.Cursor{}
	c.ingest.Start(&c.tree.active, &c.tree.frozen, from, c.stable.reverse)
	c.stable.start(c.tree.root, from)
}

// Next moves to the next key. It returns false at the end and after an error.
func (c *Cursor) Next() bool {
	found := c.next()
	if c.run.deletes > 0 {
		c.endRun()
	}
	return found
}

func (c *Cursor) next() bool {
	s := &c.stable
	for {
		var e page.Entry
		inStable := s.index != s.stop || s.nextLeaf()
		if inStable {
			e = s.leaf.Entry(s.index)
		} else if s.err != nil {
			return false
		}
		v := c.ingest.Newest()
		if v == nil {
			return inStable && c.takeStable(e)
		}
		if inStable {
			order := bytes.Compare(e.Key, v.Key)
			if order == 0 {
				s.index += direction(s.reverse)
			} else if (order > 0) == s.reverse {
				return c.takeStable(e)
			}
		} else if s.limit != nil && (bytes.Compare(v.Key, s.limit) < 0) == s.reverse {
			return false
		}
		if v.Deleted {
			c.passDelete(v.Key)
			continue
		}
		c.ingest.Next()
		c.key, c.value = v.Key, v.Value
		return true
	}
}

func (c *Cursor) takeStable(e page.Entry) bool {
	s := &c.stable
	c.key, c.value = e.Key, e.Value
	if e.Kind == page.OutOfLine {
		var err error
		if c.value, err = s.large(e.Large(), place{page: s.leaf, index: s.index, reverse: s.reverse}); err != nil {
			s.fail(err)
			return false
		}
	}
	s.index += direction(s.reverse)
	return true
}

// Key returns the current key, which is read-only.
func (c *Cursor) Key() []byte { return c.key }

// Value returns the current value, which is read-only.
func (c *Cursor) Value() []byte { return c.value }

// Err returns the error that ended the cursor, if one did.
func (c *Cursor) Err() error { return c.stable.err }
