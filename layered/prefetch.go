package layered

import (
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/layered/internal/pack"
	"github.com/layersql/layersql/layered/internal/page"
)

// prefetchShare is the part of the cache that one prefetch may fill.
const prefetchShare = 16

// Prefetch is for a caller that is about to look up key, and knows which keys will
// follow. If the key's page is not in the cache and the [Source] is distant, it takes
// keys from upcoming and fetches all their pages in parallel. Otherwise it does nothing.
func (t *Tree) Prefetch(key []byte, upcoming iter.Seq[[]byte]) {
	if t.cache.parallel > 1 && t.firstMissing(key) != nil {
		t.prefetch(key, upcoming)
	}
}

// missing is a page, or a large value, that is not in the cache.
type missing struct {
	child *page.Child
	level int
	large page.Large
}

func (m *missing) first() pack.Ref {
	if m.child != nil {
		return m.child.Newest()
	}
	return m.large.Chunks[0]
}

func (m *missing) size() int64 {
	if m.child != nil {
		return int64(m.child.Size)
	}
	return int64(m.large.Length)
}

// firstMissing returns the first thing that a Get of key would read and then cache, or nil.
func (t *Tree) firstMissing(key []byte) *missing {
	if t.root.top == nil || t.active.Get(key) != nil || t.frozen.Get(key) != nil {
		return nil
	}
	for child, level := &t.root.top.Child, t.root.top.level; ; level-- {
		e := t.cache.peek(child.Newest())
		if e == nil || e.page.Level() != level {
			return &missing{child: child, level: level}
		}
		if level > 0 {
			child = e.page.Child(e.page.Route(key))
			continue
		}
		i, found := e.page.Search(key)
		if !found || e.page.Entry(i).Kind != page.OutOfLine {
			return nil
		}
		if large := e.page.Entry(i).Large(); len(large.Chunks) == 1 && t.cache.peek(large.Chunks[0]) == nil {
			return &missing{large: large}
		}
		return nil
	}
}

// prefetch goes down to all the keys at once, a level at a time. An error is left
// for the Get that needs the page.
func (t *Tree) prefetch(first []byte, upcoming iter.Seq[[]byte]) {
	keys := slices.AppendSeq([][]byte{first}, upcoming)
	room, asked := t.cache.size/prefetchShare, map[pack.Ref]bool{}
	for before := -1; before < len(asked); {
		before = len(asked)
		var reads errgroup.Group
		reads.SetLimit(t.cache.parallel)
		for _, key := range keys {
			if m := t.firstMissing(key); m != nil && !asked[m.first()] && room > 0 {
				asked[m.first()], room = true, room-m.size()
				reads.Go(func() error { return t.cache.fetch(m) })
			}
		}
		if reads.Wait() != nil {
			return
		}
	}
}

func (c *Cache) fetch(m *missing) (err error) {
	l := loader{cache: c}
	if m.child != nil {
		_, err = l.page(m.child, m.level, place{})
	} else {
		_, err = l.large(m.large, place{})
	}
	return err
}
