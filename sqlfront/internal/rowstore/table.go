package rowstore

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Table is an open table. It is good until its transaction ends.
type Table struct {
	*Layout
	source    *engine.Table
	temporary bool
	past      *engine.Txn // reads the table's moment, or nil
}

// tableIdentity tells tables apart across the permanent and the private node.
type tableIdentity struct {
	id        engine.TableID
	temporary bool
}

// Name returns the table's name.
func (t Table) Name() engine.Name { return t.source.Name() }

// Source returns the engine's table, which is the same pointer until DDL changes it.
func (t Table) Source() *engine.Table { return t.source }

// Temporary reports whether the table is the connection's own.
func (t Table) Temporary() bool { return t.temporary }

func (t Table) identity() tableIdentity { return tableIdentity{t.source.ID(), t.temporary} }

// Layout is a decoded definition: a table's handle. It is immutable and shared.
type Layout struct {
	Definition    *codec.Table
	Columns       []Column
	Indexes       []*Index // Indexes[0] holds the rows
	AutoIncrement *Column  // nil if there is none

	// Writable and Triggers keep its bound expressions, and the compiled triggers, with the handle.
	Writable, Triggers atomic.Value
	// Sample is likewise for package stats.
	Sample atomic.Value

	initial [][]byte // by slot: the field of a record that ends before it
}

// Column is a column's definition and its codec.
type Column struct {
	*codec.Column
	Codec *codec.Codec
}

// newLayout decodes a definition, which must not change afterwards.
func newLayout(definition *codec.Table) (*Layout, error) {
	l := &Layout{
		Definition: definition,
		Columns:    make([]Column, len(definition.Columns)),
		initial:    make([][]byte, definition.Slots),
	}
	for i := range definition.Columns {
		stored := &definition.Columns[i]
		c, err := codec.New(stored.Type)
		if err != nil {
			return nil, err
		}
		l.Columns[i] = Column{stored, c}
		if stored.Initial != nil {
			l.initial[stored.Slot] = *stored.Initial
		}
		if stored.AutoIncrement {
			l.AutoIncrement = &l.Columns[i]
		}
	}
	for i := range definition.Indexes {
		l.Indexes = append(l.Indexes, newIndex(l, &definition.Indexes[i]))
	}
	l.findLargeSlots()
	return l, nil
}

func openLayout(source *engine.Table) (*Layout, error) {
	definition, err := codec.Unmarshal[codec.Table](source.Definition())
	if err != nil {
		return nil, err
	}
	return newLayout(definition)
}

// Open finds a table by name; a temporary table hides any other. A read that
// takes no lock finds the table that the transaction's snapshot has, and all else
// finds the newest.
func (t *Txn) Open(name engine.Name, lock Lock) (table Table, found bool, err error) {
	source, temporary := t.temporary.table(name)
	found = temporary
	if !found && lock == NoLock && t.main.HasSnapshot() {
		source, found = t.main.Snapshot().Table(name)
	}
	if !found {
		if source, found = t.main.Catalog().Table(name); !found {
			return Table{}, false, nil
		}
	}
	table, err = t.open(source, temporary)
	return table, err == nil, err
}

// OpenPermanent finds the newest table of a name, even under a temporary one.
func (t *Txn) OpenPermanent(name engine.Name) (table Table, found bool, err error) {
	source, found := t.main.Catalog().Table(name)
	if !found {
		return Table{}, false, nil
	}
	table, err = t.open(source, false)
	return table, err == nil, err
}

// OpenSource opens a permanent table of one of this transaction's catalogs.
func (t *Txn) OpenSource(source *engine.Table) (Table, error) { return t.open(source, false) }

func (t *Txn) open(source *engine.Table, temporary bool) (Table, error) {
	return t.openLayoutOf(Table{source: source, temporary: temporary})
}

func (t *Txn) openLayoutOf(table Table) (_ Table, err error) {
	table.Layout, err = engine.OpenHandle(t.on(table), table.source, openLayout)
	return table, t.explain(table, err)
}

// explain notes an engine error, and names the table in one about its bytes.
func (t *Txn) explain(table Table, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, codec.ErrMalformed):
		return damaged(table, "%v", err)
	case errors.Is(err, codec.ErrNewerFormat):
		return fmt.Errorf("table %s: %w", table.Name(), err)
	}
	return t.note(err)
}

func damaged(table Table, format string, args ...any) error {
	return sqlerr.New(sqlerr.Damaged, "Table '%s' is damaged: %s", table.Name(), fmt.Sprintf(format, args...))
}
