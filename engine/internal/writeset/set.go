// Package writeset holds what a transaction has written and not yet committed.
//
// Every write is a step, and a Mark counts steps. The set can be read as it was
// at any mark, so that a statement's scan does not meet the statement's own
// writes, and it can return to any mark.
//
// A set that grows large can be spilled. Its writes then go to a temporary file, as
// sorted runs, and all of this still holds.
package writeset

import (
	"math"
	"slices"
	"unsafe"

	"github.com/tidwall/btree"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/epoch"
)

// Mark is a point between two steps.
type Mark int

// Now is the mark that lies after every step, those to come included.
const Now Mark = math.MaxInt

const (
	// stepBytes is what a write costs beside its key and value.
	stepBytes = 128
	// keptSteps is the longest list of steps whose memory serves the next transaction.
	keptSteps = 1024
)

// Tree names one tree of one table.
type Tree struct {
	Table epoch.TableID
	ID    record.TreeID
}

// Set is the writes of one transaction. The zero value is empty.
type Set struct {
	trees   []*writes
	steps   []step
	bytes   int64
	changes uint64 // tells cursors that the set is not as they saw it

	file         *file  // nil until the first Spill
	spilledSteps Mark   // before those in steps
	runChanges   uint64 // as changes, for the runs alone
}

type writes struct {
	tree  Tree
	keys  btree.Map[string, *version]
	most  string // no key in keys is higher
	bytes int64  // of keys
	runs  []*run // older than keys, the oldest first
}

type version struct {
	record.Write
	step  Mark
	older *version
}

// A step wrote a version, or discarded a tree's writes, or did neither.
type step struct {
	writes  *writes
	version *version
}

// text views bytes as a map key. The view must not outlive a change to them.
func text(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (v *version) asOf(m Mark) *version {
	for v != nil && v.step >= m {
		v = v.older
	}
	return v
}

func (v *version) size() int64 { return stepBytes + int64(len(v.Key)+len(v.Value)) }

func (s *Set) find(t Tree) *writes {
	for _, w := range s.trees {
		if w.tree == t {
			return w
		}
	}
	return nil
}

func (w *writes) empty() bool { return w.keys.Len() == 0 && len(w.runs) == 0 }

// Mark returns the present point.
func (s *Set) Mark() Mark { return s.spilledSteps + Mark(len(s.steps)) }

// Bytes estimates the memory that the set holds.
func (s *Set) Bytes() int64 { return s.bytes }

// Empty reports whether there is nothing to commit.
func (s *Set) Empty() bool {
	return !slices.ContainsFunc(s.trees, func(w *writes) bool { return !w.empty() })
}

// Add records a write, whose memory it keeps.
func (s *Set) Add(t Tree, write record.Write) {
	w := s.find(t)
	if w == nil {
		w = &writes{tree: t}
		s.trees = append(s.trees, w)
	}
	v := &version{Write: write, step: s.Mark()}
	if key := text(v.Key); key > w.most {
		w.keys.Load(key, v)
		w.most = key
	} else {
		v.older, _ = w.keys.Set(key, v)
	}
	s.steps = append(s.steps, step{w, v})
	s.bytes, w.bytes = s.bytes+v.size(), w.bytes+v.size()
	s.changes++
}

// Step takes a step that writes nothing, for a caller that has other work to undo.
func (s *Set) Step() { s.steps = append(s.steps, step{}) }

// Discard forgets the writes to a tree, in one step.
func (s *Set) Discard(t Tree) {
	if w := s.find(t); w != nil {
		s.remove(t)
		s.steps = append(s.steps, step{writes: w})
		s.changes++
	}
}

func (s *Set) remove(t Tree) {
	s.trees = slices.DeleteFunc(s.trees, func(w *writes) bool { return w.tree == t })
}

// Get returns the last write to a key before a mark, or nil.
func (s *Set) Get(t Tree, key []byte, asOf Mark) (*record.Write, error) {
	w := s.find(t)
	if w == nil {
		return nil, nil
	}
	if text(key) <= w.most {
		newest, _ := w.keys.Get(text(key))
		if v := newest.asOf(asOf); v != nil {
			return &v.Write, nil
		}
	}
	if len(w.runs) == 0 {
		return nil, nil
	}
	return w.spilledWrite(key, asOf)
}

// Keys returns about how many keys of a tree have been written.
func (s *Set) Keys(t Tree) (count int64) {
	if w := s.find(t); w != nil {
		count = int64(w.keys.Len())
		for _, r := range w.runs {
			count += r.tree.Estimate()
		}
	}
	return count
}

// Sizes yields each tree that has writes, with the memory that they would take if none were spilled.
func (s *Set) Sizes(yield func(Tree, int64) bool) {
	for _, w := range s.trees {
		bytes := w.bytes
		for _, r := range w.runs {
			bytes += r.bytes
		}
		if !w.empty() && !yield(w.tree, bytes) {
			return
		}
	}
}

// RollbackTo undoes the steps after a mark.
func (s *Set) RollbackTo(m Mark) {
	if m >= s.Mark() {
		return
	}
	kept := max(m-s.spilledSteps, 0)
	for _, undone := range slices.Backward(s.steps[kept:]) {
		switch w, v := undone.writes, undone.version; {
		case w == nil:
		case v == nil:
			s.remove(w.tree)
			s.trees = append(s.trees, w)
		case v.older == nil:
			w.keys.Delete(text(v.Key))
			s.bytes, w.bytes = s.bytes-v.size(), w.bytes-v.size()
		default:
			w.keys.Set(text(v.older.Key), v.older)
			s.bytes, w.bytes = s.bytes-v.size(), w.bytes-v.size()
		}
	}
	clear(s.steps[kept:])
	s.steps = s.steps[:kept]
	if m < s.spilledSteps {
		s.rollbackRunsTo(m)
	}
	s.changes++
}

// Reset empties the set for the next transaction.
func (s *Set) Reset() {
	clear(s.trees)
	clear(s.steps)
	s.trees, s.steps, s.bytes = s.trees[:0], s.steps[:0], 0
	if cap(s.steps) > keptSteps {
		s.steps = nil
	}
	if s.file != nil {
		s.file.close()
		s.file, s.spilledSteps = nil, 0
	}
	s.changes++
}

// Net returns the last write to each key, tree by tree. It lists without their
// writes the trees for which skip, which may be nil, is true.
func (s *Set) Net(skip func(Tree) bool) ([]record.TreeWrites, error) {
	net := make([]record.TreeWrites, 0, len(s.trees))
	total := 0
	for _, w := range s.trees {
		if skip == nil || !skip(w.tree) {
			total += w.keys.Len()
		}
	}
	all := make([]record.Write, 0, total)
	for _, w := range s.trees {
		first := len(all)
		switch {
		case w.empty():
			continue
		case skip != nil && skip(w.tree):
		case len(w.runs) == 0:
			w.keys.Scan(func(_ string, v *version) bool {
				all = append(all, v.Write)
				return true
			})
		default:
			c := s.All(w.tree)
			for write := c.Next(); write != nil; write = c.Next() {
				all = append(all, record.NewWrite(write.Key, write.Value, write.Delete)) // Ingest must not keep whole pages.
			}
			if c.Err() != nil {
				return nil, c.Err()
			}
		}
		net = append(net, record.TreeWrites{Table: w.tree.Table, Tree: w.tree.ID, Writes: all[first:]})
	}
	return net, nil
}
