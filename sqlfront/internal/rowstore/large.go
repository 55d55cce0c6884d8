package rowstore

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// A table with a TEXT, BLOB, JSON or geometry column has one more tree, for the fields
// above largeField bytes. Its key is the row's key, the slot and the field's reference,
// which is all that the record holds. So a field is read only by whoever uses it, and
// written only when it changes. The row's lock covers it.
const largeField = 4 << 10

// withLargeTree returns a permanent table's definition, with a tree for large fields if it
// needs one. Manual mode does without: its follower must make the same trees as a leader
// of an earlier release.
func (t *Txn) withLargeTree(definition *codec.Table) *codec.Table {
	canBeLarge := func(c codec.Column) bool { return c.Type.CanBeLarge() }
	if definition.Large != 0 || t.node.Manual() || !slices.ContainsFunc(definition.Columns, canBeLarge) {
		return definition
	}
	definition = definition.Clone()
	definition.Large = definition.NewTree()
	return definition
}

// findLargeSlots tells the index that holds the rows which of their fields may go apart.
func (l *Layout) findLargeSlots() {
	if l.Definition.Large == 0 {
		return
	}
	rows := l.Indexes[0]
	rows.large = &Index{Name: "large values", tree: engine.TreeID(l.Definition.Large)}
	rows.mayGoApart = make([]bool, l.Definition.Slots)
	for _, c := range l.Columns {
		rows.mayGoApart[c.Slot] = c.Type.CanBeLarge() && !slices.ContainsFunc(rows.Parts, func(p Part) bool { return p.Slot == c.Slot })
	}
}

func appendLargeKey(dst, rowKey []byte, slot codec.Slot, reference codec.Reference) []byte {
	return append(binary.AppendUvarint(append(dst, rowKey...), uint64(slot)), reference...)
}

// addRecord collects a row's record, and the large fields that it does not share with
// stored. That is the version that it replaces under the same key, or nil.
func (b *batch) addRecord(x *Index, row, stored *codec.Row, rowKey []byte) error {
	var references []codec.Reference
	for i, may := range x.mayGoApart {
		slot := codec.Slot(i)
		if !may && row.Reference(slot) == nil {
			continue
		}
		reference, err := b.addLarge(x, row, stored, rowKey, slot)
		if err != nil {
			return err
		}
		if reference != nil && references == nil {
			references = make([]codec.Reference, len(x.mayGoApart))
		}
		if reference != nil {
			references[slot] = reference
		}
	}
	var record []byte
	if references != nil {
		record = b.keep(row.AppendApart(b.arena, references))
	} else if err := loadAll(row); err != nil {
		return err
	} else {
		record = b.keep(row.Append(b.arena))
	}
	b.entries = append(b.entries, entry{index: x, key: rowKey, value: record, unique: len(x.Parts) > 0})
	return nil
}

// addLarge returns nil for a field that stays in the record.
func (b *batch) addLarge(x *Index, row, stored *codec.Row, rowKey []byte, slot codec.Slot) (codec.Reference, error) {
	if stored != nil && stored.Reference(slot) != nil && codec.SameSlot(stored, row, slot) {
		return stored.Reference(slot), nil
	}
	field, err := row.Load(slot)
	if err != nil || len(field) <= largeField || !x.mayGoApart[slot] {
		return nil, err
	}
	reference := row.Reference(slot)
	if reference == nil {
		reference = codec.ReferenceTo(field)
	}
	b.entries = append(b.entries, entry{index: x.large, key: b.keep(appendLargeKey(b.arena, rowKey, slot, reference)), value: field})
	return reference, nil
}

// addLargeKeys collects the keys of the large fields that a stored row does not pass on
// to next, its next version under the same key, which may be nil.
func (b *batch) addLargeKeys(x *Index, stored, next *codec.Row, rowKey []byte) {
	if !stored.HasApart() {
		return
	}
	for slot := range stored.Slots() {
		if reference := stored.Reference(slot); reference != nil && (next == nil || !codec.SameSlot(stored, next, slot)) {
			b.entries = append(b.entries, entry{index: x.large, key: b.keep(appendLargeKey(b.arena, rowKey, slot, reference))})
		}
	}
}

func loadAll(row *codec.Row) error {
	if !row.HasApart() {
		return nil
	}
	for slot := range row.Slots() {
		if _, err := row.Load(slot); err != nil {
			return err
		}
	}
	return nil
}

// largeFields is the source of one row's large fields. A key names its field's
// contents, so whichever state has the key has the right ones.
type largeFields struct {
	txn    *Txn
	table  Table
	rowKey []byte
	states []func() (engine.Reader, error) // the likeliest first
}

func (f *largeFields) Fetch(slot codec.Slot, reference codec.Reference) ([]byte, error) {
	key := appendLargeKey(nil, f.rowKey, slot, reference)
	for _, open := range f.states {
		tree, err := open()
		if err != nil {
			return nil, f.txn.explain(f.table, err)
		}
		if field, found, err := tree.Get(key); err != nil || found && len(field) == reference.Length() {
			return field, f.txn.explain(f.table, err)
		}
	}
	return nil, damaged(f.table, "the row with key %x lacks one of its large values", f.rowKey)
}

// attach gives a row that has just been parsed the states in which to find its large fields.
func (t *Txn) attach(row *codec.Row, table Table, key []byte, states ...func() (engine.Reader, error)) error {
	if table.Definition.Large == 0 {
		return damaged(table, "the row with key %x refers to a tree that the table lacks", key)
	}
	row.SetSource(&largeFields{t, table, bytes.Clone(key), states})
	return nil
}

func (t *Txn) newestLarge(table Table, asOf engine.Mark) func() (engine.Reader, error) {
	return func() (engine.Reader, error) {
		return t.on(table).ReadLatest(table.source, engine.TreeID(table.Definition.Large), asOf)
	}
}

// Parse points row at the record of a row that the open statement has read for update.
// Its large fields can be loaded until the statement ends, even once the row has changed.
func (t *Txn) Parse(table Table, key, record []byte, row *codec.Row) error {
	if err := row.Parse(record, table.initial); err != nil || !row.HasApart() {
		return t.explain(table, err)
	}
	return t.attach(row, table, key, t.newestLarge(table, t.on(table).Mark()), t.newestLarge(table, t.statementStart(table)))
}

// attachLarge readies the cursor's row, and loads the large fields that its caller will not.
func (c *Cursor) attachLarge() (err error) {
	on, table, asOf := c.on, c.table, min(c.asOf, c.on.Mark())
	inSnapshot := func() (engine.Reader, error) {
		return on.Read(table.source, engine.TreeID(table.Definition.Large), asOf)
	}
	if newest := c.txn.newestLarge(table, asOf); c.latest {
		err = c.txn.attach(&c.row, table, c.key, newest)
	} else {
		// A row that the transaction has updated has the fields of its newest version.
		err = c.txn.attach(&c.row, table, c.key, inSnapshot, newest)
	}
	if err != nil || c.read.Lazy {
		return err
	}
	if c.read.Columns == nil {
		return loadAll(&c.row)
	}
	for _, position := range c.read.Columns {
		if _, err := c.row.Load(table.Columns[position].Slot); err != nil {
			return err
		}
	}
	return nil
}

// standIn replaces a sampled row's large fields, which are not worth fetching. A string
// gets one that is as distinct, and anything else NULL.
func (l *Layout) standIn(row *codec.Row) {
	for _, c := range l.Columns {
		if reference := row.Reference(c.Slot); reference != nil && c.Codec.ValueType().IsString() {
			row.SetString(c.Slot, hex.EncodeToString(reference))
		} else if reference != nil {
			row.SetField(c.Slot, nil)
		}
	}
}
