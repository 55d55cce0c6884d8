package layered

import (
	"bytes"
	"maps"
	"math"
	"slices"

	"github.com/layersql/layersql/layered/internal/ingest"
	"github.com/layersql/layersql/layered/internal/pack"
	"github.com/layersql/layersql/layered/internal/page"
	"github.com/layersql/layersql/prepare"
)

// Drain writes a stable tree that holds t's, and its versions at or below upTo.
// It also moves what is live out of the packs for which evacuate, which may be
// nil, returns true. With nothing to do it returns t.Root() and does no I/O.
//
// The new root shares every page that did not change, and can be read once w is
// closed.
func (t *Tree) Drain(w *Writer, upTo prepare.Timestamp, evacuate func(PackID) bool) (Root, error) {
	return t.drain(w, changes{upTo: upTo}, evacuate)
}

// Change is the new state of one key.
type Change struct {
	Key, Value []byte
	Delete     bool
}

// Merge is Drain of all t's versions, with more changes on top that never pass
// through ingest. next returns them in the order of their keys, each key once, and
// then false. Their memory must stay as it is.
func (t *Tree) Merge(w *Writer, next func() (Change, bool)) (Root, error) {
	defer func(passing bool) { w.passing = passing }(w.passing)
	w.passing = true
	return t.drain(w, changes{upTo: math.MaxUint64, more: next}, nil)
}

func (t *Tree) drain(w *Writer, c changes, evacuate func(PackID) bool) (Root, error) {
	d := &drain{loader: loader{cache: t.cache}, changes: c}
	d.changes.start(t)
	for id := range t.root.Packs() {
		if evacuate != nil && evacuate(id) {
			if d.leaving == nil {
				d.leaving = map[PackID]bool{}
			}
			d.leaving[id] = true
		}
	}
	if !d.changes.below(nil) && d.leaving == nil {
		return t.root, nil
	}
	d.out = newAssembler(w, maps.Collect(t.root.Packs()))
	var err error
	if top := t.root.top; top == nil {
		err = d.merge(&page.Page{}, subtree{})
	} else {
		d.mayGuess = top.level > 1
		err = d.visit(subtree{Child: &top.Child, level: top.level})
	}
	if err != nil {
		return Root{}, err
	}
	return d.out.finish()
}

// A drain walks the old tree from left to right beside the sorted changes, and
// feeds an assembler. A subtree with no change goes in whole and unread. Any
// other interior page is opened, and a leaf either gets a delta or is rewritten.
// Whatever is opened leaves the pack usage, so that the new root's is exact.
//
// It never reads a page that it wrote, since that page's pack may still be open.
type drain struct {
	loader
	changes changes
	out     *assembler
	leaving map[PackID]bool // the packs to evacuate
	// mayGuess lets a leaf take a delta unread, at the price of an exact count.
	mayGuess bool
	batch    []page.Entry // changes taken for the current leaf and not yet written
	delta    page.Draft
}

// A subtree is a child of the old tree, with the keys that belong to it: those
// below limit, which is nil at the right edge.
type subtree struct {
	*page.Child
	level      int
	low, limit []byte
	at         place
}

func (s subtree) child(p *page.Page, i int) subtree {
	c := subtree{Child: p.Child(i), level: s.level - 1, low: p.Key(i), limit: s.limit, at: place{page: p, index: i}}
	if i+1 < p.Len() {
		c.limit = p.Key(i + 1)
	}
	return c
}

func (d *drain) visit(s subtree) error {
	changed := d.changes.below(s.limit)
	if !changed {
		kept, err := d.keepWhole(s)
		if kept || err != nil {
			return err
		}
	}
	if s.level == 0 {
		return d.visitLeaf(s)
	}
	p, err := d.page(s.Child, s.level, s.at)
	if err != nil {
		return err
	}
	d.out.usage.remove(s.Chain...)
	for i := range p.Len() {
		if err := d.visit(s.child(p, i)); err != nil {
			return err
		}
	}
	return nil
}

// keepWhole puts an unchanged subtree in the new tree, unless part of it must
// move or its left neighbour is too small to stand alone.
func (d *drain) keepWhole(s subtree) (kept bool, err error) {
	if moves, err := d.mustMove(s); moves || err != nil {
		return false, err
	}
	if ok, err := d.out.settle(s.level); !ok {
		return false, err
	}
	d.ahead.Skip()
	return true, d.out.putSubtree(s.low, s.Child, s.level)
}

// mustMove reports whether a subtree reaches a pack that is being evacuated. It
// reads interior pages, and those leaves that have values out of line.
func (d *drain) mustMove(s subtree) (bool, error) {
	if d.leaves(s.Chain) {
		return true, nil
	}
	if d.leaving == nil || s.level == 0 && !s.HasLarge {
		return false, nil
	}
	p, err := d.page(s.Child, s.level, s.at)
	if err != nil {
		return false, err
	}
	for i := range p.Len() {
		if s.level > 0 {
			if moves, err := d.mustMove(s.child(p, i)); moves || err != nil {
				return moves, err
			}
		} else if e := p.Entry(i); e.Kind == page.OutOfLine && d.leaves(e.Large().Chunks) {
			return true, nil
		}
	}
	return false, nil
}

// leaves reports whether any of the records is in a pack that is being evacuated.
func (d *drain) leaves(refs []pack.Ref) bool {
	return d.leaving != nil && slices.ContainsFunc(refs, func(r pack.Ref) bool { return d.leaving[r.Pack] })
}

// changes is the newest version at or below upTo of each key in ingest, under those
// that more returns.
type changes struct {
	cursor ingest.Cursor
	upTo   prepare.Timestamp
	next   *ingest.Version // nil at the end

	more     func() (Change, bool)
	extra    Change
	hasExtra bool
}

func (c *changes) start(t *Tree) {
	c.cursor.Start(&t.active, &t.frozen, nil, false)
	c.advance()
	if c.more != nil {
		c.extra, c.hasExtra = c.more()
	}
}

func (c *changes) advance() {
	for c.next = nil; c.next == nil && c.cursor.Newest() != nil; c.cursor.Next() {
		if c.next = c.cursor.Newest().AsOf(c.upTo); c.next == nil {
			c.next = c.cursor.Shadowed().AsOf(c.upTo)
		}
	}
}

// below reports whether the next change is below limit, where nil is no limit.
func (c *changes) below(limit []byte) bool {
	return c.next != nil && (limit == nil || bytes.Compare(c.next.Key, limit) < 0) ||
		c.hasExtra && (limit == nil || bytes.Compare(c.extra.Key, limit) < 0)
}

func (c *changes) take() page.Entry {
	var taken Change
	if c.hasExtra && (c.next == nil || bytes.Compare(c.extra.Key, c.next.Key) <= 0) {
		taken = c.extra
		c.extra, c.hasExtra = c.more()
	} else {
		taken = Change{Key: c.next.Key, Value: c.next.Value, Delete: c.next.Deleted}
	}
	if c.next != nil && bytes.Equal(c.next.Key, taken.Key) {
		c.advance()
	}
	if taken.Delete {
		return page.Entry{Key: taken.Key, Kind: page.Tombstone}
	}
	return page.Entry{Key: taken.Key, Value: taken.Value}
}
