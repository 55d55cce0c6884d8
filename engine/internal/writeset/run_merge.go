package writeset

import (
	"bytes"
	"container/heap"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/layered"
)

// merge walks a tree's runs as one. It is a heap, whose top has the first key and,
// of the runs that have that key, is the newest.
type merge struct {
	heads   []*head
	asOf    Mark
	reverse bool
	err     error
}

// head is a run's next write.
type head struct {
	run    *run
	cursor *layered.Cursor
	write  *record.Write
}

func newMerge(runs []*run, asOf Mark, lo, hi []byte, reverse bool) *merge {
	m := &merge{asOf: asOf, reverse: reverse}
	for _, r := range runs {
		if r.first >= asOf || bytes.Compare(r.most, lo) < 0 || hi != nil && bytes.Compare(r.least, hi) >= 0 {
			continue
		}
		if h := (&head{run: r, cursor: r.tree.Cursor(lo, hi, reverse)}); m.advance(h) {
			m.heads = append(m.heads, h)
		}
	}
	heap.Init(m)
	return m
}

func (m *merge) advance(h *head) bool {
	for h.cursor.Next() {
		if h.write = h.run.versionAsOf(h.cursor.Key(), h.cursor.Value(), m.asOf); h.write != nil {
			return true
		}
	}
	if err := h.cursor.Err(); err != nil {
		m.err = spillError(err)
	}
	return false
}

// precedes reports whether a walk meets key a before b.
func precedes(a, b []byte, reverse bool) bool {
	order := bytes.Compare(a, b)
	return order != 0 && order > 0 == reverse
}

// beyond returns the first write past the key last, which is nil at the start.
func (m *merge) beyond(last []byte) *record.Write {
	for len(m.heads) > 0 && m.err == nil {
		top := m.heads[0]
		if last == nil || precedes(last, top.write.Key, m.reverse) {
			return top.write
		}
		if m.advance(top) {
			heap.Fix(m, 0)
		} else {
			heap.Pop(m)
		}
	}
	return nil
}

func (m *merge) Len() int      { return len(m.heads) }
func (m *merge) Swap(i, j int) { m.heads[i], m.heads[j] = m.heads[j], m.heads[i] }
func (m *merge) Push(h any)    { m.heads = append(m.heads, h.(*head)) }

func (m *merge) Less(i, j int) bool {
	a, b := m.heads[i], m.heads[j]
	if bytes.Equal(a.write.Key, b.write.Key) {
		return a.run.first > b.run.first
	}
	return precedes(a.write.Key, b.write.Key, m.reverse)
}

func (m *merge) Pop() any {
	last := m.heads[len(m.heads)-1]
	m.heads = m.heads[:len(m.heads)-1]
	return last
}
