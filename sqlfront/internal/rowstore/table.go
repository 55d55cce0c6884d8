package rowstore

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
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

	// Description is for the caller's own form of the definition, to keep with the handle.
	Description atomic.Value

	initial     [][]byte // by slot: the field of a record that ends before it
	hasInstants bool
	zoned       sync.Map // by scalar.Zone; see in
}

// Column is a column's definition and its codec.
type Column struct {
	*codec.Column
	Codec *codec.Codec
	// Default hides the stored one, which for a TIMESTAMP is in UTC.
	Default codec.Text
}

// newLayout decodes a definition, which must not change afterwards.
func newLayout(definition *codec.Table, zone scalar.Zone) (*Layout, error) {
	l := &Layout{
		Definition: definition,
		Columns:    make([]Column, len(definition.Columns)),
		initial:    make([][]byte, definition.Slots),
	}
	for i := range definition.Columns {
		stored := &definition.Columns[i]
		c, err := codec.New(stored.Type, zone)
		if err != nil {
			return nil, err
		}
		l.Columns[i] = Column{stored, c, c.ShownDefault(stored.Default)}
		l.hasInstants = l.hasInstants || c.HoldsInstants()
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
	return l, nil
}

func openLayout(source *engine.Table) (*Layout, error) {
	definition, err := codec.Unmarshal[codec.Table](source.Definition())
	if err != nil {
		return nil, err
	}
	return newLayout(definition, scalar.Zone{})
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
	if table.Layout, err = engine.OpenHandle(t.on(table), table.source, openLayout); err == nil {
		table.Layout, err = table.in(t.frame().Zone)
	}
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

// Encode fills row with a value for each column.
func (l *Layout) Encode(ctx context.Context, row *codec.Row, values sql.Row) error {
	if len(values) != len(l.Columns) {
		return sql.ErrUnexpectedRowLength.New(len(l.Columns), len(values))
	}
	row.Reset(l.Definition.Slots)
	for i, column := range l.Columns {
		if err := row.Set(ctx, column.Slot, column.Codec, values[i]); err != nil {
			return err
		}
	}
	return nil
}

// Decode appends the values of the columns at these positions, or of all if they are nil.
func (l *Layout) Decode(dst sql.Row, row *codec.Row, columns []int) (sql.Row, error) {
	count := len(columns)
	if columns == nil {
		count = len(l.Columns)
	}
	if dst == nil {
		dst = make(sql.Row, 0, count)
	}
	for i := range count {
		if columns != nil {
			i = columns[i]
		}
		column := &l.Columns[i]
		value, err := column.Codec.Value(row.Field(column.Slot))
		if err != nil {
			return nil, sqlerr.New(sqlerr.Damaged, "A value of column '%s' is damaged: %v", column.Name, err)
		}
		dst = append(dst, value)
	}
	return dst, nil
}
