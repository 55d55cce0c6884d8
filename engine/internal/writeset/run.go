package writeset

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/layered"
)

// run is the writes to one tree that one Spill has moved to the file. Each key's
// value lists its versions with their steps, the newest first.
type run struct {
	tree        *layered.Tree
	least, most []byte // of its keys
	filter      filter
	// Its steps lie in [first, limit). A rollback lowers limit, which voids those above.
	first, limit Mark
	bytes        int64 // what it took in memory
}

// Spilled reports whether some writes are in the file.
func (s *Set) Spilled() bool {
	return slices.ContainsFunc(s.trees, func(w *writes) bool { return len(w.runs) > 0 })
}

// Spill moves all writes to a temporary file. If it fails, nothing has changed. A
// Discard before it can no longer be undone.
func (s *Set) Spill() (err error) {
	if s.file == nil {
		if s.file, err = newFile(); err != nil {
			return spillError(err)
		}
	}
	out, runs := layered.NewWriter(s.file.cache, s.file, layered.Layout{PackSize: filePackSize}), make([]*run, len(s.trees))
	for i, w := range s.trees {
		if w.keys.Len() == 0 {
			continue
		}
		if runs[i], err = s.writeRun(w, out); err != nil {
			return spillError(err)
		}
	}
	if err := out.Close(); err != nil {
		return spillError(err)
	}
	for i, w := range s.trees {
		if runs[i] != nil {
			w.runs, w.bytes, w.most = append(w.runs, runs[i]), 0, ""
			w.keys.Clear()
		}
	}
	s.spilledSteps = s.Mark()
	clear(s.steps)
	s.steps, s.bytes = s.steps[:0], 0
	s.changes++
	s.runChanges++
	return nil
}

func (s *Set) writeRun(w *writes, out *layered.Writer) (*run, error) {
	r := &run{filter: newFilter(w.keys.Len()), first: s.Mark(), limit: s.Mark(), bytes: w.bytes}
	least, _, _ := w.keys.Min()
	most, _, _ := w.keys.Max()
	r.least, r.most = []byte(least), []byte(most)
	keys := w.keys.Iter()
	more := keys.First()
	root, err := mergeAhead(layered.NewTree(s.file.cache, layered.Root{}), out, func() (layered.Change, bool) {
		if !more {
			return layered.Change{}, false
		}
		newest := keys.Value()
		more = keys.Next()
		versions := coding.Writer{Data: make([]byte, 0, len(newest.Value)+16)}
		for v := newest; v != nil; v = v.older {
			versions.Uint(uint64(v.step))
			versions.Bool(v.Delete)
			versions.Bytes(v.Value)
			r.first = min(r.first, v.step)
		}
		r.filter.add(newest.Key)
		return layered.Change{Key: newest.Key, Value: versions.Data}, true
	})
	r.tree = layered.NewTree(s.file.cache, root)
	return r, err
}

// versionAsOf returns the last of a key's versions before a mark, or nil. The page's
// checksum has vouched for them.
func (r *run) versionAsOf(key, versions []byte, m Mark) *record.Write {
	for in := coding.NewReader(versions); in.More(); {
		step, remove, value := Mark(in.Uint()), in.Bool(), in.Bytes()
		if step < min(m, r.limit) {
			return &record.Write{Key: key, Value: value, Delete: remove}
		}
	}
	return nil
}

// spilledWrite is Get for the writes in the file.
func (w *writes) spilledWrite(key []byte, asOf Mark) (*record.Write, error) {
	hash := hashOf(key)
	for _, r := range slices.Backward(w.runs) {
		if r.first >= asOf || bytes.Compare(key, r.most) > 0 || bytes.Compare(key, r.least) < 0 || !r.filter.mayHave(hash) {
			continue
		}
		versions, _, err := r.tree.Get(key)
		if err != nil {
			return nil, spillError(err)
		}
		if write := r.versionAsOf(bytes.Clone(key), versions, asOf); write != nil {
			return write, nil
		}
	}
	return nil, nil
}

func (s *Set) rollbackRunsTo(m Mark) {
	for _, w := range s.trees {
		w.runs = slices.DeleteFunc(w.runs, func(r *run) bool { return r.first >= m })
		for _, r := range w.runs {
			r.limit = min(r.limit, m)
		}
	}
	s.spilledSteps = m
	s.runChanges++
}

// filter is a Bloom filter of 16 bits a key, of which each key sets four in one word.
// It spares nearly every insert a search of the runs for its key.
type filter []uint64

var filterSeed = maphash.MakeSeed()

func hashOf(key []byte) uint64 { return maphash.Bytes(filterSeed, key) }

func newFilter(keys int) filter { return make(filter, keys/4+1) }

func (f filter) place(hash uint64) (word *uint64, bits uint64) {
	return &f[(hash>>32)%uint64(len(f))], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
}

func (f filter) add(key []byte) {
	word, bits := f.place(hashOf(key))
	*word |= bits
}

func (f filter) mayHave(hash uint64) bool {
	word, bits := f.place(hash)
	return *word&bits == bits
}
