package rowstore

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// entry is what a row puts in one tree.
type entry struct {
	index      *Index
	key, value []byte
	unique     bool // no other row may have the key
	kept       bool // the row's newest version has the key already
}

// batch collects the entries of a change. Its memory is used again after reset.
type batch struct {
	entries []entry
	arena   []byte
}

// maxIdleBatch is the most memory that a batch keeps from one change to the next.
const maxIdleBatch = 64 << 10

func (b *batch) reset() {
	clear(b.entries)
	b.entries, b.arena = b.entries[:0], b.arena[:0]
	if cap(b.arena) > maxIdleBatch {
		*b = batch{}
	}
}

// keep takes the arena back after an append, and returns what was appended.
func (b *batch) keep(grown []byte) []byte {
	added := slices.Clip(grown[len(b.arena):])
	b.arena = grown
	return added
}

// primaryKey returns the key of a row in a table that has a primary key.
func (b *batch) primaryKey(l *Layout, row *codec.Row) ([]byte, error) {
	for _, part := range l.Indexes[0].Parts { // A rebuild's may be apart in the old row.
		if _, err := row.Load(part.Slot); err != nil {
			return nil, err
		}
	}
	grown, _, err := l.Indexes[0].AppendKey(b.arena, row)
	return b.keep(grown), err
}

// add collects the entries that the row with a key has in one index.
func (b *batch) add(x *Index, row *codec.Row, rowKey []byte) error {
	if x.Kind == codec.Primary {
		return b.addRecord(x, row, nil, rowKey)
	}
	for _, part := range x.Parts {
		if _, err := row.Load(part.Slot); err != nil {
			return err
		}
	}
	switch x.Kind {
	case codec.FullText:
		b.addWords(x, row, rowKey)
		return nil
	case codec.MultiValued:
		b.addElements(x, row, rowKey)
		return nil
	case codec.Spatial:
		return b.addBox(x, row, rowKey)
	}
	grown, hasNull, err := x.AppendKey(b.arena, row)
	e := entry{index: x, unique: x.Kind == codec.Unique && !hasNull}
	if !e.unique {
		grown = append(grown, rowKey...)
	}
	if e.key = b.keep(grown); x.Kind == codec.Unique {
		e.value = rowKey
	}
	b.entries = append(b.entries, e)
	return err
}

// addAll collects a row's entries in each of some indexes.
func (b *batch) addAll(indexes []*Index, row *codec.Row, rowKey []byte) error {
	for _, x := range indexes {
		if err := b.add(x, row, rowKey); err != nil {
			return err
		}
	}
	return nil
}
