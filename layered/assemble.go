package layered

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/layersql/layersql/layered/internal/pack"
	"github.com/layersql/layersql/layered/internal/page"
)

// An assembler writes a tree from left to right, out of new entries and whole
// subtrees of an old tree. It holds about two pages for each level.
//
// A page is cut only when a second page's worth stands behind it. What is left
// when an old subtree comes next is thus never a sliver that would have to take
// in that subtree, and the one after it, and so on to the end of the tree. Pages
// lie between a quarter and five quarters of the page size, except at the right
// edge and where single entries are larger.
type assembler struct {
	w      *Writer
	usage  usage
	drafts []page.Draft // by level; a lower one's keys follow a higher one's
	// low separates the next leaf from the one before. If it is empty or too
	// high, the leaf's first key does.
	low     []byte
	scratch []byte
}

func newAssembler(w *Writer, u usage) *assembler {
	return &assembler{w: w, usage: u, drafts: make([]page.Draft, 1, 4)}
}

// minEntries makes each level narrower than the one below, however long the keys.
func minEntries(level int) int { return min(level+1, 2) }

func (a *assembler) write(body []byte) (pack.Ref, error) {
	ref, err := a.w.packs.Add(body)
	if err == nil {
		a.usage.add(ref)
	}
	return ref, err
}

// put adds a key and its value.
func (a *assembler) put(key, value []byte) error {
	if !a.w.outOfLine(value) {
		return a.add(0, page.Entry{Key: key, Value: value})
	}
	if len(value) > page.MaxValue {
		return fmt.Errorf("a value of %d bytes is above the limit of %d", len(value), page.MaxValue)
	}
	address := page.Large{Length: len(value)}
	for chunk := range slices.Chunk(value, a.w.chunkSize()) {
		ref, err := a.write(chunk)
		if err != nil {
			return err
		}
		address.Chunks = append(address.Chunks, ref)
	}
	return a.putLarge(key, address)
}

func (a *assembler) putLarge(key []byte, address page.Large) error {
	a.scratch = address.Append(a.scratch[:0])
	return a.add(0, page.Entry{Key: key, Value: a.scratch, Kind: page.OutOfLine})
}

// putRange adds the entries of a leaf from position i up to j.
func (a *assembler) putRange(leaf *page.Page, i, j int) error {
	a.drafts[0].AddRange(leaf, i, j)
	return a.cutFullPages(0)
}

// putSubtree adds a stored page of the given level. All drafts up to that level
// must be empty.
func (a *assembler) putSubtree(low []byte, child *page.Child, level int) error {
	a.scratch = child.Append(a.scratch[:0])
	return a.add(level+1, page.Entry{Key: low, Value: a.scratch, Kind: page.Subtree})
}

// beginLeaf notes that the entries that follow come from a leaf with this
// separator, which is likely to be shorter than their first key.
func (a *assembler) beginLeaf(low []byte) {
	if a.drafts[0].Len() == 0 {
		a.low = append(a.low[:0], low...)
	}
}

func (a *assembler) add(level int, e page.Entry) error {
	for len(a.drafts) <= level {
		a.drafts = append(a.drafts, page.Draft{})
	}
	a.drafts[level].Add(e)
	return a.cutFullPages(level)
}

func (a *assembler) cutFullPages(level int) error {
	for a.drafts[level].Size() >= 2*a.w.pageSize && a.drafts[level].Len() >= 2*minEntries(level) {
		if err := a.split(level, a.w.pageSize); err != nil {
			return err
		}
	}
	return nil
}

// split cuts a page of about the given size, and leaves enough for another.
func (a *assembler) split(level, size int) error {
	d, least := &a.drafts[level], minEntries(level)
	return a.cut(level, min(max(d.Fit(size), least), d.Len()-least))
}

// cut writes the first n entries of a draft as a page.
func (a *assembler) cut(level, n int) error {
	p, err := a.drafts[level].Cut(level, n)
	if err != nil {
		return err
	}
	ref, err := a.write(p.Body())
	if err != nil {
		return err
	}
	a.w.keep(ref, p)
	child := page.Child{Chain: []pack.Ref{ref}, Keys: p.KeysBefore(n), HasLarge: p.HasLarge()}
	low := p.Key(0)
	if level > 0 {
		return a.putSubtree(low, &child, level)
	}
	child.Size = uint32(len(p.Body()))
	if len(a.low) > 0 && bytes.Compare(a.low, low) < 0 {
		low = a.low
	}
	err = a.putSubtree(low, &child, level)
	a.low = a.low[:0]
	if rest := &a.drafts[0]; rest.Len() > 0 {
		next := rest.First().Key
		a.low = append(a.low, next[:min(page.SharedPrefix(p.Key(n-1), next)+1, len(next))]...)
	}
	return err
}

// flush empties a draft into one page or two.
func (a *assembler) flush(level int) error {
	if d := &a.drafts[level]; d.Size() > a.w.pageSize+a.w.pageSize/4 && d.Len() >= 2*minEntries(level) {
		if err := a.split(level, d.Size()/2); err != nil {
			return err
		}
	}
	if n := a.drafts[level].Len(); n > 0 {
		return a.cut(level, n)
	}
	return nil
}

// settle empties the drafts up to a level, so that putSubtree can follow. It
// returns false if one of them is too small for a page: the caller must then
// open the subtree and add what is in it.
func (a *assembler) settle(level int) (bool, error) {
	for l := 0; l <= level && l < len(a.drafts); l++ {
		d := &a.drafts[l]
		if d.Len() == 0 {
			continue
		}
		if d.Size() < a.w.pageSize/4 || d.Len() < minEntries(l) {
			return false, nil
		}
		if err := a.flush(l); err != nil {
			return false, err
		}
	}
	return true, nil
}

// finish writes the right edge of the tree and returns its root.
func (a *assembler) finish() (Root, error) {
	for level := 0; level < len(a.drafts); level++ {
		// The highest draft is never empty: a cut from it would make a higher one.
		if d := &a.drafts[level]; level > 0 && level == len(a.drafts)-1 && d.Len() == 1 {
			child, _ := page.ReadChild(&pack.Fields{Rest: d.First().Value}, nil)
			return newRoot(child, level-1, a.usage), nil
		}
		if err := a.flush(level); err != nil {
			return Root{}, err
		}
	}
	return Root{}, nil
}
