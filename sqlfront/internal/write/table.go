package write

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Table is a table's definition with its expressions bound.
type Table struct {
	Columns []Column

	layout *rowstore.Layout
	checks []check
	// admits is true of the rows that have a partition, or nil if all have. An error shows partitionedBy.
	admits, partitionedBy *formula
	// blank is a new row before it is given values: literal defaults, and elsewhere NULL or the type's zero.
	blank codec.Row

	// Positions of columns.
	automatic   int   // AUTO_INCREMENT, or -1
	defaultless []int // NOT NULL, with no default
	required    []int // the same, but for the ENUMs, which take their first member
	computed    []int // generated, or with a default that is no literal
	generated   []int
	stamped     []int // ON UPDATE

	relations atomic.Pointer[relations]
}

// Column is one of a [Table].
type Column struct {
	*rowstore.Column
	Type value.Type

	required bool
	// formula computes a generated column, or a default that is no literal.
	formula, onUpdate *formula
}

// formula is a stored expression, with the positions of the columns that it reads.
type formula struct {
	*expr.Expr
	reads []int
}

type check struct {
	name string
	*formula
}

// Binder binds a table's stored expressions, in which a ColumnID is a column's position.
type Binder interface {
	Bind(text codec.Text) (*expr.Expr, error)
	// Builder is the one that Bind uses.
	Builder() *expr.Builder
}

// NewTable binds a definition.
func NewTable(layout *rowstore.Layout, b Binder) (*Table, error) {
	t := &Table{layout: layout, Columns: make([]Column, len(layout.Columns)), automatic: -1}
	t.blank.Reset(layout.Definition.Slots)
	for position := range t.Columns {
		stored := &layout.Columns[position]
		t.Columns[position] = Column{Column: stored, Type: stored.Codec.ValueType()}
		if err := t.bindColumn(position, b); err != nil {
			return nil, err
		}
	}
	for _, c := range layout.Definition.Checks {
		if !c.Enforced {
			continue
		}
		condition, err := b.Bind(c.Expression)
		if err != nil {
			return nil, err
		}
		t.checks = append(t.checks, check{c.Name, newFormula(b.Builder().Truth(condition))})
	}
	return t, t.bindPartitions(layout.Definition.Partitioning, b)
}

func (t *Table) bindPartitions(p *codec.Partitioning, b Binder) error {
	if p == nil || p.Admits() == "" {
		return nil
	}
	condition, err := b.Bind(p.Admits())
	if err != nil {
		return err
	}
	operand, err := b.Bind(cmp.Or(p.Expression, "'from column_list'"))
	if err == nil {
		t.admits, t.partitionedBy = newFormula(condition), newFormula(operand)
	}
	return err
}

func (t *Table) bindColumn(position int, b Binder) error {
	c := &t.Columns[position]
	definition := &t.layout.Definition.Columns[position]
	if !c.Nullable && c.Type.Base == value.Enum {
		t.blank.SetValue(c.Slot, c.Codec, c.Type.Member(1))
	} else if !c.Nullable {
		t.blank.SetValue(c.Slot, c.Codec, c.Type.Zero())
	}
	if c.OnUpdate != "" {
		e, err := b.Bind(c.OnUpdate)
		if err != nil {
			return err
		}
		c.onUpdate, t.stamped = newFormula(b.Builder().ClockFor(e, c.Type)), append(t.stamped, position)
	}
	switch {
	case c.AutoIncrement:
		t.automatic = position
	case c.Generated != "":
		e, err := b.Bind(c.Generated)
		if err != nil {
			return err
		}
		c.formula, t.computed, t.generated = newFormula(e), append(t.computed, position), append(t.generated, position)
	case definition.Default != "":
		return t.bindDefault(position, definition.Default, b)
	case !c.Nullable:
		t.defaultless = append(t.defaultless, position)
		if c.Type.Base != value.Enum {
			c.required, t.required = true, append(t.required, position)
		}
	}
	return nil
}

func (t *Table) bindDefault(position int, text codec.Text, b Binder) error {
	c := &t.Columns[position]
	e, err := b.Bind(text)
	if err != nil {
		return err
	}
	// A literal was checked when it was stored, in whatever mode, and for a TIMESTAMP is in UTC.
	if given, fixed := b.Builder().Constant(e); fixed && text[0] != '(' {
		v, _ := value.Store(&value.Context{Mode: value.AllowInvalidDates}, given, e.Type, c.Type)
		if !v.IsNull() || c.Nullable {
			t.blank.SetValue(c.Slot, c.Codec, v)
		}
		return nil
	}
	c.formula, t.computed = newFormula(b.Builder().ClockFor(e, c.Type)), append(t.computed, position)
	return nil
}

func newFormula(e *expr.Expr) *formula {
	f := &formula{Expr: e}
	e.Walk(func(part *expr.Expr) bool {
		if part.Op == expr.OpColumn && !slices.Contains(f.reads, int(part.Column)) {
			f.reads = append(f.reads, int(part.Column))
		}
		return true
	})
	return f
}
