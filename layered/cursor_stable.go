package layered

import (
	"bytes"

	"github.com/layersql/layersql/layered/internal/page"
)

// stableCursor walks the leaves of a range. The entries of the current leaf that
// are still to come run from index up or down to stop, which is not one of them.
type stableCursor struct {
	loader
	leaf        *page.Page
	index, stop int
	limit       []byte // the bound that the walk moves towards; nil if open
	reverse     bool
	err         error
	path        []step // from the root down; empty once no leaf can follow
	pathSpace   [3]step
}

type step struct {
	page  *page.Page
	index int
}

func (s *stableCursor) start(r Root, from []byte) {
	s.path = s.pathSpace[:0]
	if r.top != nil {
		s.descend(&r.top.Child, r.top.level, place{}, from)
	}
}

func (s *stableCursor) fail(err error) { s.err, s.path, s.stop = err, nil, s.index }

// descend goes down to the leaf in which the walk from the given key begins.
func (s *stableCursor) descend(child *page.Child, level int, at place, from []byte) {
	for {
		p, err := s.page(child, level, at)
		if err != nil {
			s.fail(err)
			return
		}
		if level == 0 {
			s.enter(p, from)
			return
		}
		i := 0
		if from != nil {
			i = p.Route(from)
		} else if s.reverse {
			i = p.Len() - 1
		}
		s.path = append(s.path, step{p, i})
		child, level, at = p.Child(i), level-1, s.place()
	}
}

// place returns where the path ends, with the page that follows that one within the range.
func (s *stableCursor) place() place {
	last := s.path[len(s.path)-1]
	at := place{page: last.page, index: last.index, reverse: s.reverse, limit: s.limit}
	if len(s.path) > 1 && s.cache.parallel > 1 {
		parent := s.path[len(s.path)-2]
		next := parent.index + direction(s.reverse)
		if next >= 0 && next < parent.page.Len() && !s.pastLimit(parent.page.Key(max(next, parent.index))) {
			at.next = parent.page.Child(next)
		}
	}
	return at
}

func (s *stableCursor) enter(leaf *page.Page, from []byte) {
	lo, hi := from, s.limit
	if s.reverse {
		lo, hi = hi, lo
	}
	first, end := 0, leaf.Len()
	if lo != nil {
		first, _ = leaf.Search(lo)
	}
	if hi != nil {
		end, _ = leaf.Search(hi)
	}
	if s.reverse && first > 0 || !s.reverse && end < leaf.Len() {
		s.path = nil
	}
	s.leaf, s.index, s.stop = leaf, first, max(first, end)
	if s.reverse {
		s.index, s.stop = s.stop-1, first-1
	}
}

// nextLeaf moves on to a leaf with an entry in range, if there is one.
func (s *stableCursor) nextLeaf() bool {
	for s.index == s.stop && len(s.path) > 0 {
		last := &s.path[len(s.path)-1]
		p, next := last.page, last.index+direction(s.reverse)
		switch {
		case next < 0 || next == p.Len():
			s.path = s.path[:len(s.path)-1]
		case s.pastLimit(p.Key(max(next, last.index))):
			s.path = nil
		default:
			last.index = next
			s.descend(p.Child(next), p.Level()-1, s.place(), nil)
		}
	}
	return s.index != s.stop
}

// pastLimit reports whether all keys on the far side of a separator are out of range.
func (s *stableCursor) pastLimit(separator []byte) bool {
	return pastLimit(separator, s.limit, s.reverse)
}

func pastLimit(separator, limit []byte, reverse bool) bool {
	return limit != nil && bytes.Compare(separator, limit)*direction(reverse) >= 0
}
