package pipeline

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// The types of literals, as far as storing one in a column needs to know them.
var (
	numberTypes = [...]value.Type{
		value.KindNull: {}, value.KindInt: value.BigIntType, value.KindUint: value.UnsignedType,
		value.KindDecimal: value.FreeDecimalType, value.KindFloat: value.DoubleType,
	}
	bytesType = value.BytesType(-1)
	hexType   = value.Type{Base: bytesType.Base, Length: bytesType.Length, Collation: value.Binary, Hex: true}
)

// literalRows is the [write.List] of an INSERT that has nothing but literals. They go from its text straight to values.
type literalRows struct {
	shape    *syntax.Shape
	mode     syntax.Mode
	textType value.Type
	read     int
	cells    []write.Cell
}

func (r *literalRows) of(shape *syntax.Shape, mode syntax.Mode, connection sql.CollationID) *literalRows {
	r.shape, r.mode = shape, mode
	r.textType = value.Type{Base: value.Text, Length: value.MaxLength, Collation: connection}
	return r
}

func (r *literalRows) rewind()             { r.read = 0 }
func (r *literalRows) Len() int            { return r.shape.Rows }
func (r *literalRows) Cells() []write.Cell { return r.cells }

func (r *literalRows) Next() (bool, error) {
	if r.read == r.Len() {
		return false, nil
	}
	r.shape.ReadRow(r.read)
	r.read, r.cells = r.read+1, r.cells[:0]
	for _, literal := range r.shape.Literals {
		v, t, err := r.valueOf(literal)
		if err != nil {
			return false, err
		}
		r.cells = append(r.cells, write.Cell{Literal: v, Type: t})
	}
	return true, nil
}

func (r *literalRows) valueOf(literal syntax.Literal) (v value.Value, t *value.Type, err error) {
	switch literal.Kind {
	case syntax.String:
		if t = &r.textType; literal.Binary {
			t = &bytesType
		}
		return value.String(syntax.Unquote(literal.Text, r.mode)), t, nil
	case syntax.Hex:
		digits := strings.TrimSuffix(literal.Text[2:], "'")
		v, _, err = scalar.Literal(ast.NewHexVal([]byte(digits)), value.Binary)
		return v, &hexType, err
	case syntax.Integer, syntax.Decimal:
		v, err = scalar.Number(literal.Text)
	}
	return v, &numberTypes[v.Kind()], err
}
