package write

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// rules say how one statement's values become fields.
type rules struct {
	env     *expr.Env
	nulls   nullRule
	ignores bool // the statement has IGNORE
	row     int  // the number of the row in hand, from 1, for messages
}

// nullRule says what NULL for a NOT NULL column is outside a strict mode. With a warning, the type's zero is stored.
// A NULL that a trigger has assigned fails under every rule, unless the statement has IGNORE.
type nullRule uint8

const (
	nullsFail nullRule = iota
	nullsWarn
	nullsFromFile
)

// complain returns a fault in a strict write, and otherwise leaves it as a warning.
func (r *rules) complain(fault *sqlerr.Error) error {
	if r.env.Strict {
		return fault
	}
	r.env.Warn(sqlerr.Code(fault.Num), "%s", fault.Message)
	return nil
}

// Row is a row of a table that is being made, changed or deleted.
type Row struct {
	table  *Table
	rules  *rules
	fields codec.Row
	values []value.Value // by position; good where the state says decoded
	state  []columnState

	isNew       bool
	defersNulls bool // a BEFORE trigger may yet replace a NULL

	env      expr.Env // in which formulas read values
	envReady bool
}

type columnState uint8

const (
	decoded    columnState = 1 << iota
	assigned               // by the statement, a trigger, ON UPDATE or a formula
	unnumbered             // the zero that stands for an AUTO_INCREMENT value to come
	nulled                 // by a trigger
)

func (r *Row) init(table *Table, rules *rules) {
	count := len(table.Columns)
	r.table, r.rules, r.envReady = table, rules, false
	r.values, r.state = slices.Grow(r.values[:0], count)[:count], slices.Grow(r.state[:0], count)[:count]
}

// release lets go of the statement's values, and of the pages that they point into.
func (r *Row) release() {
	if r.table != nil {
		clear(r.values)
		r.fields.Reset(r.table.layout.Definition.Slots)
		r.table = nil
	}
}

// forget precedes a new filling of the fields.
func (r *Row) forget() { clear(r.state) }

func (r *Row) startNew(triggered bool) {
	r.forget()
	r.fields.CopyFrom(&r.table.blank)
	r.isNew, r.defersNulls = true, triggered
	if r.table.automatic >= 0 {
		r.state[r.table.automatic] = unnumbered
	}
}

func (r *Row) startFrom(old *Row, triggered bool) {
	r.forget()
	r.fields.CopyFrom(&old.fields)
	r.isNew, r.defersNulls = false, triggered
}

// inherit gives the columns that have not been assigned the fields of another version.
func (r *Row) inherit(old *Row) {
	for position, state := range r.state {
		if state&assigned == 0 {
			r.fields.CopyField(r.table.Columns[position].Slot, &old.fields)
			r.state[position] = 0
		}
	}
}

func (r *Row) field(position int) []byte { return r.fields.Field(r.table.Columns[position].Slot) }

// Value returns a column's value, which may be kept.
func (r *Row) Value(position int) (value.Value, error) {
	if r.state[position]&decoded == 0 {
		c := &r.table.Columns[position]
		field, err := r.fields.Load(c.Slot)
		if err != nil {
			return value.Value{}, err
		}
		v, err := c.Codec.Read(field)
		if err != nil {
			return v, sqlerr.New(sqlerr.Damaged, "A value of column '%s' is damaged: %v", c.Name, err)
		}
		r.values[position] = v
		r.state[position] |= decoded
	}
	return r.values[position], nil
}

// Set converts a value of any type, and gives it to a column.
func (r *Row) Set(position int, v value.Value, from *value.Type) error {
	if !v.IsNull() {
		return r.store(position, v, from)
	}
	c := &r.table.Columns[position]
	switch {
	case r.isNew && position == r.table.automatic:
		r.put(position, c.Type.Zero())
		r.state[position] |= unnumbered
	case c.Nullable || r.defersNulls:
		r.put(position, v)
	default:
		return r.refuseNull(position)
	}
	return nil
}

// SetIn is Set for a trigger, which converts in its own sql_mode.
func (r *Row) SetIn(ctx *value.Context, position int, v value.Value, from *value.Type) error {
	if !v.IsNull() {
		return r.storeIn(ctx, position, v, from)
	}
	err := r.Set(position, v, from)
	r.state[position] |= nulled
	return err
}

func (r *Row) store(position int, v value.Value, from *value.Type) error {
	return r.storeIn(&r.rules.env.Context, position, v, from)
}

func (r *Row) storeIn(ctx *value.Context, position int, v value.Value, from *value.Type) error {
	c := &r.table.Columns[position]
	stored, loss := value.Store(ctx, v, *from, c.Type)
	if err := ctx.Failure(); err != nil {
		return err
	}
	if loss != value.NoLoss {
		if err := ctx.Report(loss, v, *from, value.Target{Name: c.Name, Type: c.Type, Row: r.rules.row}); err != nil {
			return err
		}
	}
	r.put(position, stored)
	return nil
}

// put gives a column a value of its own type.
func (r *Row) put(position int, v value.Value) {
	c := &r.table.Columns[position]
	r.fields.SetValue(c.Slot, c.Codec, v)
	r.values[position], r.state[position] = v, decoded|assigned
}

// putWhole converts a value and gives it to a column, unless that would lose something.
func (r *Row) putWhole(position int, v value.Value, from *value.Type) bool {
	c := &r.table.Columns[position]
	stored, loss := value.Store(&value.Context{Mode: value.AllowInvalidDates}, v, *from, c.Type)
	if !loss.IsSlight() || v.IsNull() && !c.Nullable {
		return false
	}
	r.put(position, stored)
	return true
}

func (r *Row) refuseNull(position int) error {
	c := &r.table.Columns[position]
	fault := sqlerr.New(sqlerr.NullValue, "Column '%s' cannot be null", c.Name)
	switch {
	case r.rules.nulls == nullsFail, c.Type.Base == value.Geometry, r.state[position]&nulled != 0 && !r.rules.ignores:
		return fault
	case r.rules.nulls == nullsFromFile:
		fault = sqlerr.New(nullInFile, "Column set to default value; NULL supplied to NOT NULL column '%s' at row %d", c.Name, r.rules.row)
	}
	zero := c.Type.Zero()
	if c.Type.Base == value.Enum {
		zero = c.Type.Member(0)
	}
	r.put(position, zero)
	return r.rules.complain(fault)
}

// differs reports whether two versions differ in any byte.
func (r *Row) differs(other *Row) bool {
	for position := range r.state {
		if !codec.SameSlot(&r.fields, &other.fields, r.table.Columns[position].Slot) {
			return true
		}
	}
	return false
}

// describeKey spells the row's primary key for a message.
func (r *Row) describeKey() string {
	var parts []string
	for _, part := range r.table.layout.Indexes[0].Parts {
		v, _ := r.Value(part.Position) // The message is for another fault.
		parts = append(parts, r.rules.env.ToText(v, r.table.Columns[part.Position].Type))
	}
	return strings.Join(parts, "-")
}
