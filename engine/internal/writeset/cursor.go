package writeset

import (
	"bytes"

	"github.com/layersql/layersql/engine/internal/record"
)

// Cursor finds the writes in a range of one tree, in order. The set may change
// while it is open. The zero value finds nothing.
type Cursor struct {
	set     *Set
	tree    Tree
	writes  *writes
	asOf    Mark
	lo, hi  []byte
	reverse bool

	next    *record.Write
	current bool   // next is the answer for the set at changes
	changes uint64 // the set's
	space   [48]byte

	runs       *merge  // nil until the tree has runs
	merged     *writes // whose runs those are
	runChanges uint64  // the set's, when runs began
}

// Start aims the cursor at [lo, hi), where nil is open. It keeps neither slice.
func (c *Cursor) Start(s *Set, t Tree, asOf Mark, lo, hi []byte, reverse bool) {
	if c.writes = s.find(t); c.writes == nil && asOf != Now {
		return
	}
	c.set, c.tree, c.asOf, c.reverse = s, t, asOf, reverse
	bounds := append(append(c.space[:0], lo...), hi...)
	if c.lo = bounds[:len(lo)]; hi != nil {
		c.hi = bounds[len(lo):]
	}
}

// Peek returns the first write beyond the key last, which is nil at the start. It
// returns the same one until Skip, unless the cursor reads as of Now and the set
// has changed.
func (c *Cursor) Peek(last []byte) *record.Write {
	if c.set == nil || c.current && (c.asOf != Now || c.changes == c.set.changes) {
		return c.next
	}
	if c.asOf == Now {
		c.writes = c.set.find(c.tree)
	}
	c.next, c.current, c.changes = nil, true, c.set.changes
	if c.writes != nil {
		c.seek(last)
		c.seekRuns(last)
	}
	return c.next
}

// All returns a cursor over a whole tree, for Next.
func (s *Set) All(t Tree) *Cursor {
	c := &Cursor{}
	c.Start(s, t, Now, nil, nil, false)
	return c
}

// Next is Skip and Peek, for a caller that has no other keys.
func (c *Cursor) Next() *record.Write {
	var last []byte
	if c.next != nil {
		last = c.next.Key
	}
	c.Skip()
	return c.Peek(last)
}

// Err returns the error for which Peek may have passed a write by.
func (c *Cursor) Err() error {
	if c.runs == nil {
		return nil
	}
	return c.runs.err
}

func (c *Cursor) seekRuns(last []byte) {
	if len(c.writes.runs) == 0 || c.Err() != nil {
		return
	}
	if c.merged != c.writes || c.runChanges != c.set.runChanges {
		lo, hi := c.lo, c.hi
		if last != nil && c.reverse {
			hi = last
		} else if last != nil {
			lo = last
		}
		c.runs, c.merged, c.runChanges = newMerge(c.writes.runs, c.asOf, lo, hi, c.reverse), c.writes, c.set.runChanges
	}
	if w := c.runs.beyond(last); w != nil && (c.next == nil || precedes(w.Key, c.next.Key, c.reverse)) {
		c.next = w
	}
}

// Skip says that the caller has passed the write that Peek returned.
func (c *Cursor) Skip() { c.current = false }

func (c *Cursor) seek(last []byte) {
	visit := func(_ string, v *version) bool {
		below, above := bytes.Compare(v.Key, c.lo) < 0, c.hi != nil && bytes.Compare(v.Key, c.hi) >= 0
		if c.reverse && below || !c.reverse && above {
			return false
		}
		if v = v.asOf(c.asOf); v != nil && !above && (last == nil || !bytes.Equal(v.Key, last)) {
			c.next = &v.Write
		}
		return c.next == nil
	}
	switch keys := &c.writes.keys; {
	case !c.reverse && last == nil:
		keys.Ascend(text(c.lo), visit)
	case !c.reverse:
		keys.Ascend(text(last), visit)
	case last != nil:
		keys.Descend(text(last), visit)
	case c.hi != nil:
		keys.Descend(text(c.hi), visit)
	default:
		keys.Reverse(visit)
	}
}
