package layered

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/layered/internal/page"
)

// deltaShare bounds a leaf's deltas to this fraction of the leaf. That bounds
// the dead bytes in the store, and spreads the cost of a rewrite over enough
// changes that it is about deltaShare times their size.
const deltaShare = 4

func (d *drain) visitLeaf(s subtree) error {
	debt, small := d.takeBatch(s)
	if small {
		ok, err := d.suitsDelta(s)
		if err != nil {
			return err
		}
		if ok {
			return d.addDelta(s, debt)
		}
	}
	leaf, err := d.page(s.Child, 0, s.at)
	if err != nil {
		return err
	}
	d.out.usage.remove(s.Chain...)
	return d.merge(leaf, s)
}

// takeBatch takes the leaf's changes for as long as they would fit in a delta,
// and reports whether all did. A delete weighs as much as the entry that it is
// likely to leave dead.
func (d *drain) takeBatch(s subtree) (debt int, small bool) {
	d.batch, debt = d.batch[:0], int(s.Debt)
	for d.changes.below(s.limit) {
		e := d.changes.take()
		d.batch = append(d.batch, e)
		if e.Kind == page.Tombstone {
			debt += max(e.Size(), int(int64(s.Size)/max(s.Keys, 1)))
		} else {
			debt += e.Size()
		}
		if debt > int(s.Size)/deltaShare || d.out.w.outOfLine(e.Value) {
			return debt, false
		}
	}
	return debt, true
}

// suitsDelta reports whether the leaf itself can stay where it is. It cannot if
// the batch replaces a large value, whose space would stay taken.
func (d *drain) suitsDelta(s subtree) (bool, error) {
	if len(d.batch) == 0 && !d.leaves(s.Chain[1:]) || d.leaves(s.Chain[:1]) {
		return false, nil
	}
	if s.HasLarge {
		leaf, err := d.page(s.Child, 0, s.at)
		if err != nil {
			return false, err
		}
		for i := range leaf.Len() {
			if e := leaf.Entry(i); e.Kind == page.OutOfLine && (d.inBatch(e.Key) || d.leaves(e.Large().Chunks)) {
				return false, nil
			}
		}
	}
	return d.out.settle(0)
}

func (d *drain) inBatch(key []byte) bool {
	_, found := slices.BinarySearchFunc(d.batch, key, func(e page.Entry, key []byte) int { return bytes.Compare(e.Key, key) })
	return found
}

// addDelta writes the batch as the leaf's next delta. A chain that is full, or
// must move, is folded into it.
func (d *drain) addDelta(s subtree, debt int) error {
	child := *s.Child
	child.Debt = uint32(debt)
	for _, e := range d.batch {
		d.delta.Add(e)
		if e.Kind == page.Tombstone {
			child.Keys = max(child.Keys-1, 1)
		}
	}
	delta, err := d.delta.Cut(0, d.delta.Len())
	if err != nil {
		return err
	}
	if deltas := s.Chain[1:]; len(deltas) == page.MaxDeltas || d.leaves(deltas) {
		older, err := d.readChain(deltas, 0, s.at, page.Fold)
		if err != nil {
			return err
		}
		if delta, err = page.Fold(&older, &delta); err != nil {
			return err
		}
		d.out.usage.remove(deltas...)
		child.Chain = s.Chain[:1]
	} else {
		d.ahead.Skip()
	}
	ref, err := d.out.write(delta.Body())
	if err != nil {
		return err
	}
	child.Chain = append(slices.Clip(child.Chain), ref)

	// A leaf that readers have in the cache stays there across the checkpoint.
	if !d.mayGuess || d.cache.find(s.Newest()) != nil {
		old, err := d.page(s.Child, 0, s.at)
		if err != nil {
			return err
		}
		leaf, err := page.Apply(old, &delta)
		if err != nil {
			return err
		}
		d.out.w.keep(ref, leaf)
		child.Keys = int64(leaf.Len())
	}
	low := s.low
	if delta.Len() > 0 && bytes.Compare(delta.Key(0), low) < 0 {
		low = delta.Key(0)
	}
	return d.out.putSubtree(low, &child, 0)
}

// merge adds a leaf's entries to the new tree, with the batch and the rest of
// the leaf's changes applied.
func (d *drain) merge(leaf *page.Page, s subtree) error {
	d.out.beginLeaf(s.low)
	next := 0
	for i := 0; i < len(d.batch) || d.changes.below(s.limit); i++ {
		var e page.Entry
		if i < len(d.batch) {
			e = d.batch[i]
		} else {
			e = d.changes.take()
		}
		at, found := leaf.Search(e.Key)
		if err := d.carry(leaf, next, at); err != nil {
			return err
		}
		if next = at; found {
			if old := leaf.Entry(at); old.Kind == page.OutOfLine {
				d.out.usage.remove(old.Large().Chunks...)
			}
			next++
		}
		if e.Kind != page.Tombstone {
			if err := d.out.put(e.Key, e.Value); err != nil {
				return err
			}
		}
	}
	return d.carry(leaf, next, leaf.Len())
}

// carry adds the unchanged entries of a leaf from position i up to j.
func (d *drain) carry(leaf *page.Page, i, j int) error {
	if d.leaving == nil || !leaf.HasLarge() {
		return d.out.putRange(leaf, i, j)
	}
	for ; i < j; i++ {
		var err error
		if leaf.Entry(i).Kind == page.OutOfLine {
			err = d.carryLarge(place{page: leaf, index: i})
		} else {
			err = d.out.putRange(leaf, i, i+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// carryLarge adds an out-of-line value, and moves those of its chunks that must.
func (d *drain) carryLarge(at place) error {
	e := at.page.Entry(at.index)
	address := e.Large()
	for i, ref := range address.Chunks {
		if !d.leaving[ref.Pack] {
			continue
		}
		chunk, err := d.read(ref, at)
		if err != nil {
			return err
		}
		if address.Chunks[i], err = d.out.write(chunk); err != nil {
			return err
		}
		d.out.usage.remove(ref)
	}
	return d.out.putLarge(e.Key, address)
}
