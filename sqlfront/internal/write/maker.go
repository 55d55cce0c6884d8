package write

import (
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Maker makes the rows of a table that DDL is building, which has no triggers yet and no counter.
// For each row call Start, then Set or Keep for the columns that have a source, then Finish.
type Maker struct {
	// KeepsZero says that 0 is a value even for the AUTO_INCREMENT column.
	KeepsZero bool
	// FillsZero gives the type's zero, with no complaint, to a NOT NULL column that has neither value nor default.
	FillsZero bool
	// Last is the highest AUTO_INCREMENT value so far.
	Last uint64

	rules rules
	row   Row
}

// NewMaker returns a maker that converts under env's context, strictly if that says so.
func NewMaker(table *Table, env *expr.Env) *Maker {
	m := &Maker{rules: rules{env: env, nulls: nullsWarn}}
	m.row.init(table, &m.rules)
	return m
}

// Start begins the next row.
func (m *Maker) Start() {
	m.rules.row++
	m.row.startNew(false)
}

// Count returns how many rows have been started.
func (m *Maker) Count() int { return m.rules.row }

// Set converts a value of any type, and gives it to a column.
func (m *Maker) Set(position int, v value.Value, from value.Type) error {
	return m.row.Set(position, v, &from)
}

// Keep gives a column a field that already suits it, and that must stay as it is until the next Start.
func (m *Maker) Keep(position int, field []byte) error {
	if field == nil {
		return m.row.Set(position, value.Value{}, nil)
	}
	m.row.fields.SetField(m.row.table.Columns[position].Slot, field)
	m.row.state[position] = assigned
	return nil
}

// Finish fills in the other columns and enforces the checks. The row is good until the next Start.
func (m *Maker) Finish() (*codec.Row, error) {
	row := &m.row
	if err := m.fillIn(); err != nil {
		return nil, err
	}
	if err := row.check(); err != nil {
		return nil, err
	}
	return &row.fields, nil
}

// Defaults returns a row that is given no values, without its checks: what a new column holds in old rows.
func (m *Maker) Defaults(position int) (field []byte, err error) {
	m.Start()
	if c := &m.row.table.Columns[position]; c.formula != nil {
		err = m.row.compute(position, c.formula)
	}
	return m.row.field(position), err
}

// Check holds a stored row to the table's checks.
func (m *Maker) Check(stored *codec.Row) error {
	m.Start()
	m.row.fields.CopyFrom(stored)
	return m.row.check()
}

func (m *Maker) fillIn() error {
	row, table := &m.row, m.row.table
	for _, position := range table.required {
		c := &table.Columns[position]
		if row.state[position]&assigned != 0 || m.FillsZero {
			continue
		}
		if err := m.rules.complain(errNoDefault(c.Name, "")); err != nil {
			return err
		}
	}
	if table.automatic >= 0 && row.needsNumber(m.KeepsZero) {
		if err := row.store(table.automatic, value.Uint(m.Last+1), &value.UnsignedType); err != nil {
			return err
		}
	}
	if given, ok := row.ownNumber(); ok {
		m.Last = max(m.Last, given)
	}
	return row.fillIn()
}
