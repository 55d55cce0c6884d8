package rowstore

import (
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// maxKeySize bounds an encoded key. No index within MySQL's 3072 bytes reaches
// it; one on an expression of unknown length can.
const maxKeySize = 16 << 10

// Index is one of a table's trees. Its entries are:
//
//	primary    parts, or a row id                      the row
//	unique     parts, and the row's key if one is NULL the row's key
//	plain      parts, the row's key                    nothing
//	full-text  a word, the row's key                   nothing
//	array      an element, the row's key               nothing
//	spatial    level, cell, the row's key              the bounding box
type Index struct {
	Name       string
	Kind       codec.IndexKind
	Parts      []Part
	Definition *codec.Index

	tree    engine.TreeID
	covered []bool // by column position: the entry alone gives the field

	// The index that holds the rows has these if the table has a tree for large fields.
	large      *Index
	mayGoApart []bool // by slot
}

// Part is one column of an index.
type Part struct {
	*Column
	Position int // of the column in the table
	Prefix   int
}

// newIndex needs l's columns, and its first index if this is another.
func newIndex(l *Layout, definition *codec.Index) *Index {
	x := &Index{
		Name: definition.Name, Kind: definition.Kind, Definition: definition,
		tree: engine.TreeID(definition.Tree), covered: make([]bool, len(l.Columns)),
	}
	for _, part := range definition.Parts {
		position := l.Definition.ColumnAt(part.Slot)
		x.Parts = append(x.Parts, Part{&l.Columns[position], position, part.Prefix})
	}
	if x.Kind == codec.Unique || x.Kind == codec.Plain {
		for _, part := range slices.Concat(x.Parts, l.Indexes[0].Parts) {
			x.covered[part.Position] = part.Codec.KeyIsField()
		}
	}
	return x
}

// IsUnique reports whether a whole key without NULL finds at most one row.
func (x *Index) IsUnique() bool { return x.Kind == codec.Primary || x.Kind == codec.Unique }

// HasPrefix reports whether the index holds only the start of some column.
func (x *Index) HasPrefix() bool {
	return slices.ContainsFunc(x.Parts, func(p Part) bool { return p.Prefix > 0 })
}

// IsOrdered reports whether the entries are in the order of the parts' whole values.
func (x *Index) IsOrdered() bool {
	return x.Kind.IsByColumns() && !x.HasPrefix()
}

// Covers reports whether reading the columns at these positions, or all if they
// are nil, needs no second lookup.
func (x *Index) Covers(columns []int) bool {
	if x.Kind == codec.Primary {
		return true
	}
	if !x.IsOrdered() {
		return false
	}
	if columns == nil {
		return !slices.Contains(x.covered, false)
	}
	return !slices.ContainsFunc(columns, func(position int) bool { return !x.covered[position] })
}

// AppendKey appends the parts of a row, and reports whether one is NULL.
func (x *Index) AppendKey(dst []byte, row *codec.Row) (key []byte, hasNull bool, err error) {
	start := len(dst)
	for _, part := range x.Parts {
		field := row.Field(part.Slot)
		hasNull = hasNull || field == nil
		if dst, err = part.Codec.AppendKey(dst, field, part.Prefix); err != nil {
			return dst, false, err
		}
	}
	if len(dst)-start > maxKeySize {
		err = sqlerr.New(sqlerr.KeyTooLong, "Specified key was too long; a value is too large for index '%s'", x.Name)
	}
	return dst, hasNull, err
}

// differs reports whether two rows differ in a column of the index.
func (x *Index) differs(a, b *codec.Row) bool {
	for _, part := range x.Parts {
		if !codec.SameSlot(a, b, part.Slot) {
			return true
		}
	}
	return false
}

// rowKey returns the key of the row that an entry stands for.
func (x *Index) rowKey(key, value []byte) (_ []byte, err error) {
	switch x.Kind {
	case codec.Primary:
		return key, nil
	case codec.Unique:
		return value, nil
	case codec.Spatial:
		return spatialRowKey(key)
	}
	for _, part := range x.Parts {
		if _, key, err = part.Codec.CutKey(key); err != nil {
			break
		}
	}
	return key, err
}

// fill gives row the fields that a key holds as they are.
func (x *Index) fill(row *codec.Row, key []byte) error {
	for _, part := range x.Parts {
		field, rest, err := part.Codec.CutKey(key)
		if err != nil {
			return err
		}
		if key = rest; part.Codec.KeyIsField() && field[0] != codec.Null {
			row.SetField(part.Slot, field)
		}
	}
	return nil
}
