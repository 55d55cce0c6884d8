package ddl

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// source is where a column's value stands in the rows that fill a table.
type source struct {
	position  int
	from      sql.Type
	converts  bool
	keepsZero bool // 0 is a value, even if the column is AUTO_INCREMENT
}

// rowMaker makes a finished draft's rows from those of its old table or of a query.
type rowMaker struct {
	*draft
	sources []*source // by column; nil if it has none
	row     sql.Row
	count   int
	last    uint64 // the highest AUTO_INCREMENT value so far
}

func (d *draft) newRowMaker(sources map[*column]source) *rowMaker {
	m := &rowMaker{draft: d, sources: make([]*source, len(d.columns)), row: make(sql.Row, len(d.columns))}
	for i, c := range d.columns {
		for _, e := range []**sql.ColumnDefaultValue{&c.bound.Default, &c.bound.Generated} {
			if *e != nil {
				*e = onColumns(d.ctx, *e, d.columns).(*sql.ColumnDefaultValue)
			}
		}
		if s, ok := sources[c]; ok && c.bound.Generated == nil {
			m.sources[i] = &s
		}
	}
	if d.nextAutoIncrement != nil {
		m.last = max(*d.nextAutoIncrement, 1) - 1
	}
	return m
}

// make returns a row that is good until the next call. Computed columns come
// last, since they may read the others.
func (m *rowMaker) make(input sql.Row) (sql.Row, error) {
	m.count++
	for _, computed := range []bool{false, true} {
		for i, c := range m.columns {
			s := m.sources[i]
			if computed != (s == nil && (c.bound.Generated != nil || !c.bound.Default.IsLiteral())) {
				continue
			}
			var err error
			if m.row[i], err = m.valueOf(c.bound, s, input); err != nil {
				return nil, err
			}
		}
	}
	return m.row, nil
}

func (m *rowMaker) valueOf(c *sql.Column, s *source, input sql.Row) (value any, err error) {
	switch {
	case s != nil:
		if value = input[s.position]; value != nil && s.converts && !isEmptyMember(value, s.from, c.Type) {
			value, err = compat.Store(m.ctx, c, value, s.from, m.count)
		}
		if m.old != nil && s.from.Type() == sqltypes.VarChar && c.Type.Type() == sqltypes.VarChar && sqlerr.Is(err, sqlerr.DataTooLong) {
			err = sqlerr.New(sqlerr.DataTruncated, "Data truncated for column '%s' at row %d", c.Name, m.count)
		}
	case c.AutoIncrement:
	case m.old == nil && !c.Nullable && c.Default == nil && c.Generated == nil && !types.IsEnum(c.Type):
		err = sqlerr.New(noDefault, "Field '%s' doesn't have a default value", c.Name)
	default:
		value, err = m.defaultOf(c, m.row, m.count)
	}
	switch {
	case err != nil:
		return nil, err
	case c.AutoIncrement:
		return m.numbered(c, value, s != nil && s.keepsZero)
	case value != nil || c.Nullable:
		return value, nil
	case m.old == nil:
		return nil, sqlerr.New(sqlerr.NullValue, "Column '%s' cannot be null", c.Name)
	}
	return nil, sqlerr.New(invalidNull, "Invalid use of NULL value")
}

// isEmptyMember reports whether a value is that which an ENUM holds in place of an
// invalid one, on its way to another ENUM.
func isEmptyMember(value any, from, to sql.Type) bool {
	return types.IsEnum(from) && types.IsEnum(to) && value == uint16(0)
}

// numbered replaces NULL or 0 with the next AUTO_INCREMENT value.
func (m *rowMaker) numbered(c *sql.Column, value any, keepsZero bool) (any, error) {
	if value != nil {
		order, err := c.Type.Compare(m.ctx, value, c.Type.Zero())
		if err != nil || order < 0 || order == 0 && (keepsZero || sql.LoadSqlMode(m.ctx).ModeEnabled(sql.NoAutoValueOnZero)) {
			return value, err
		}
		if order > 0 {
			given, _, err := types.Uint64.Convert(m.ctx, value)
			number, _ := given.(uint64)
			m.last = max(m.last, number)
			return value, err
		}
	}
	m.last++
	return compat.Store(m.ctx, c, m.last, types.Uint64, m.count)
}

// defaultOf returns a column's value in a row that gives it none.
func (d *draft) defaultOf(c *sql.Column, row sql.Row, number int) (any, error) {
	computed := c.Generated
	if computed == nil {
		computed = c.Default
	}
	if computed == nil {
		if zero, _ := zeroOf(c.Type); !c.Nullable {
			return zero, nil
		}
		return nil, nil
	}
	value, err := computed.Expr.Eval(d.ctx, row)
	if value == nil || err != nil {
		return nil, err
	}
	return compat.Store(d.ctx, c, value, computed.Expr.Type(d.ctx), number)
}

// zeroOf returns what old rows get for a new NOT NULL column without a default.
func zeroOf(t sql.Type) (zero any, ok bool) {
	switch {
	case isSpatial(t):
		return nil, false
	case types.IsEnum(t):
		return uint16(1), true
	case types.IsJSON(t):
		return types.JSONDocument{}, true
	}
	if fixed, ok := t.(sql.StringType); ok && t.Type() == sqltypes.Binary {
		return make([]byte, fixed.MaxByteLength()), true
	}
	return t.Zero(), true
}
