package layered

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/layersql/layersql/layered/internal/extsort"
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
	err    error
}

// NewBuilder returns a Builder that sorts in about memory bytes. It writes to s
// only during Finish.
func NewBuilder(c *Cache, s Sink, l Layout, memory int64) *Builder {
	w := NewWriter(c, s, l)
	w.passing = true
	return &Builder{w: w, sorter: extsort.New(memory)}
}

// Add copies a pair. After an error the Builder is of no more use.
func (b *Builder) Add(key, value []byte) error {
	if b.err == nil {
		b.err = b.sorter.Add(key, value)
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
	var lastKey, lastValue []byte
	first := true
	err := b.sorter.Each(func(key, value []byte) error {
		if !first && bytes.Equal(key, lastKey) {
			return &DuplicateKeyError{Key: lastKey, First: lastValue, Second: bytes.Clone(value)}
		}
		first, lastKey, lastValue = false, append(lastKey[:0], key...), append(lastValue[:0], value...)
		return out.put(key, value)
	})
	if err != nil {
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

// Discard frees what the Builder holds. It does nothing after Finish.
func (b *Builder) Discard() {
	b.sorter.Close()
	b.w, b.err = nil, errBuilderEnded
}
