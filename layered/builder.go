package layered

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/layersql/layersql/layered/extsort"
)

var errBuilderEnded = errors.New("the builder has been finished or discarded")

// DuplicateKeyError reports a key that a Builder was given twice, with its two
// values in the order of Add. It is returned as a pointer.
type DuplicateKeyError struct{ Key, First, Second []byte }

func (e *DuplicateKeyError) Error() string { return fmt.Sprintf("duplicate key %.64x", e.Key) }

// Builder makes a stable tree from pairs in any order, in bounded memory. What
// does not fit is sorted in a file in os.TempDir. It is for one goroutine, and
// must end with Finish or Discard.
type Builder struct {
	w      *Writer
	sorter *extsort.Sorter
	memory int64
	err    error
}

// NewBuilder returns a Builder that sorts in about memory bytes. It writes to s
// only during Finish.
func NewBuilder(c *Cache, s Sink, l Layout, memory int64) *Builder {
	w := NewWriter(c, s, l)
	w.passing = true
	return &Builder{w: w, sorter: new(extsort.Sorter), memory: memory}
}

// Add copies a pair. After an error the Builder is of no more use.
func (b *Builder) Add(key, value []byte) error {
	if memory, _ := b.sorter.Size(); b.err == nil && memory > 0 && memory+int64(len(key)+len(value)) > b.memory {
		b.err = b.sorter.Spill()
	}
	if b.err == nil {
		b.sorter.Add(key, value)
	}
	return b.err
}

// Finish writes the tree, which can be read at once. After an error, the packs
// that it has written are garbage.
func (b *Builder) Finish() (Root, error) {
	defer b.Discard()
	if b.err != nil {
		return Root{}, b.err
	}
	out := newAssembler(b.w, usage{})
	if err := b.putSorted(out); err != nil {
		return Root{}, err
	}
	root, err := out.finish()
	if err == nil {
		err = b.w.Close()
	}
	if err != nil {
		return Root{}, err
	}
	return root, nil
}

func (b *Builder) putSorted(out *assembler) error {
	if err := b.sorter.Sort(b.memory); err != nil {
		return err
	}
	var lastKey, lastValue []byte
	for first := true; ; first = false {
		key, value, found, err := b.sorter.Next()
		if !found {
			return err
		}
		if !first && bytes.Equal(key, lastKey) {
			return &DuplicateKeyError{Key: lastKey, First: lastValue, Second: value}
		}
		if err := out.put(key, value); err != nil {
			return err
		}
		lastKey, lastValue = key, value
	}
}

// Discard frees what the Builder holds. It does nothing after Finish.
func (b *Builder) Discard() {
	b.sorter.Reset()
	b.w, b.err = nil, errBuilderEnded
}
