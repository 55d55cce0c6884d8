package layered

import (
	"sync/atomic"

	"github.com/layersql/layersql/layered/internal/ingest"
	"github.com/layersql/layersql/layered/internal/page"
	"github.com/layersql/layersql/prepare"
)

// Tree is ingest over stable. It is immutable and safe for concurrent use.
type Tree struct {
	cache *Cache
	root  Root
	// Ingest is in two parts. Edits go to active, and of any one key its versions
	// are newer than frozen's.
	active, frozen ingest.Layer

	// These only speed cursors up; see deadSpans.
	dead    atomic.Pointer[deadSpans]
	lineage *lineage
	puts    uint64      // by all edits so far
	edited  atomic.Bool // a successor has taken the lineage on
}

// NewTree returns the tree that r names, with nothing in ingest. It does no I/O.
func NewTree(c *Cache, r Root) *Tree { return &Tree{cache: c, root: r} }

// Root returns the stable layer.
func (t *Tree) Root() Root { return t.root }

// Get returns the newest value of key. The value is read-only and stays valid.
func (t *Tree) Get(key []byte) (value []byte, found bool, err error) {
	v := t.active.Get(key)
	if v == nil {
		v = t.frozen.Get(key)
	}
	if v != nil {
		return v.Value, !v.Deleted, nil
	}
	if t.root.top == nil {
		return nil, false, nil
	}
	l := loader{cache: t.cache}
	p, err := l.page(&t.root.top.Child, t.root.top.level, place{})
	for err == nil && p.Level() > 0 {
		p, err = l.page(p.Child(p.Route(key)), p.Level()-1, place{})
	}
	if err != nil {
		return nil, false, err
	}
	i, found := p.Search(key)
	if !found {
		return nil, false, nil
	}
	e := p.Entry(i)
	if e.Kind == page.OutOfLine {
		value, err = l.large(e.Large(), place{})
		return value, err == nil, err
	}
	return e.Value, true, nil
}

// Freeze returns a tree with the same contents, whose present versions are set
// apart from later ones so that Rebase can drop them all at once. It is only a
// saving: Rebase gives the same result without it.
func (t *Tree) Freeze() *Tree {
	// What a failed checkpoint froze stays as it is, so that a read never has
	// more than two parts of ingest to look in.
	if t.active.Empty() || !t.frozen.Empty() {
		return t
	}
	frozen := &Tree{cache: t.cache, root: t.root, frozen: t.active}
	frozen.setDeadSpans(t.deadSpans())
	return frozen
}

// Rebase returns the tree with r as its stable layer and, of its ingest, only
// the versions above upTo.
func (t *Tree) Rebase(r Root, upTo prepare.Timestamp) *Tree {
	return &Tree{cache: t.cache, root: r, active: t.active.Above(upTo), frozen: t.frozen.Above(upTo)}
}

// Editor makes a tree's successor. It is for one goroutine.
type Editor struct {
	base    *Tree
	active  ingest.Editor
	dead    *deadSpans // nil if there are none; a slice would keep programs from comparing Editors
	lineage *lineage
	puts    uint64
}

// Edit starts a successor of t, which itself does not change. With keepHistory a
// key's older versions stay, so that Drain can stop at any timestamp. Without
// it, Drain's timestamp must cover the whole tree.
func (t *Tree) Edit(keepHistory bool) *Editor {
	e := &Editor{base: t, active: t.active.Edit(keepHistory), puts: t.puts}
	dead := t.deadSpans()
	if t.lineage == nil || t.edited.Swap(true) {
		e.lineage = &lineage{}
	} else {
		e.lineage, dead = t.lineage, t.lineage.adopt(dead, t.puts)
	}
	if len(dead) > 0 {
		e.dead = new(dead)
	}
	return e
}

// Put sets key at ts, which is not below the key's earlier timestamps. It keeps
// both slices.
func (e *Editor) Put(key, value []byte, ts prepare.Timestamp) {
	e.active.Write(key, value, false, ts)
	if e.lineage != nil {
		e.lineage.notePut(e.puts, key)
	}
	if e.dead != nil {
		*e.dead = e.dead.without(key)
	}
	e.puts++
}

// Delete removes key at ts, whether or not it exists. It keeps the slice.
func (e *Editor) Delete(key []byte, ts prepare.Timestamp) { e.active.Write(key, nil, true, ts) }

// Tree returns the result of the edit.
func (e *Editor) Tree() *Tree {
	t := &Tree{cache: e.base.cache, root: e.base.root, active: e.active.Layer(), frozen: e.base.frozen, lineage: e.lineage, puts: e.puts}
	if e.dead != nil {
		t.setDeadSpans(*e.dead)
	}
	e.lineage = nil // Further writes are a second successor's.
	return t
}
