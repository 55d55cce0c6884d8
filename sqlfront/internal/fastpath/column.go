package fastpath

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/sqltypes"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// column turns values into one column's fields, and back.
type column struct {
	rowstore.Column
	source, position int // of its table in the FROM clause, and its own in that table
	// class is Opaque for the types that have rules of their own, such as ENUM and YEAR.
	class     scalar.Class
	unsigned  bool
	described sql.Column

	low, high int64 // of an integer
	length    int64 // text of up to this many bytes fits
	unicode   bool  // the column and the connection both take any UTF-8
	trims     bool  // CHAR
}

var integerBits = map[querypb.Type]int{
	sqltypes.Int8: 8, sqltypes.Int16: 16, sqltypes.Int24: 24, sqltypes.Int32: 32, sqltypes.Int64: 64,
	sqltypes.Uint8: 8, sqltypes.Uint16: 16, sqltypes.Uint24: 24, sqltypes.Uint32: 32, sqltypes.Uint64: 64,
}

func newColumn(stored rowstore.Column, source, position int, unicode bool) *column {
	t := stored.Codec.Type()
	shape := scalar.Describe(t)
	c := &column{
		Column: stored, source: source, position: position, class: shape.Class, unsigned: shape.Unsigned, length: shape.Length,
		described: sql.Column{Name: stored.Name, Type: t, Nullable: stored.Nullable, Extra: stored.Type.Bounds().String()},
		unicode:   unicode && shape.Collation.CharacterSet() == sql.CharacterSet_utf8mb4, trims: t.Type() == sqltypes.Char,
	}
	switch bits := integerBits[t.Type()]; {
	case shape.HasMembers() || shape.IsBit() || shape.IsYear() || shape.Class == scalar.JSON:
		c.class = scalar.Opaque
	case bits > 0 && shape.Unsigned:
		c.high = math.MaxInt64 >> max(63-bits, 0)
	case bits > 0:
		c.high = math.MaxInt64 >> (64 - bits)
		c.low = -c.high - 1
	}
	return c
}

// ordered reports whether SQL orders and compares the column's values as their keys.
func (c *column) ordered() bool { return c.class != scalar.Opaque }

// keysLike reports whether the two columns' values are equal exactly when their keys are.
func (c *column) keysLike(other *column) bool {
	return c.ordered() && (c.class == scalar.Integer && other.class == scalar.Integer ||
		c.described.Type.Equals(other.described.Type) && c.Type.Collation == other.Type.Collation)
}

// holdsText reports whether every character of a string is one of the column's.
func (c *column) holdsText(text string) bool {
	if c.unicode {
		return utf8.ValidString(text)
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// appendComparand appends the field of a value, if comparing fields with it is
// exactly what comparing the column with the value means.
func (c *column) appendComparand(ctx *sql.Context, dst []byte, v *value) ([]byte, bool) {
	if v.kind == textKind && (c.class == scalar.Integer || c.class == scalar.Decimal) {
		number, ok := numberValue(v.text)
		if !ok {
			return dst, false
		}
		v = &number
	}
	var exact any
	switch c.class {
	case scalar.Integer:
		if n, ok := v.other.(uint64); ok {
			return codec.AppendUint(dst, n), true
		}
		return codec.AppendInt(dst, v.integer), v.kind == integerKind
	case scalar.Text:
		return append(dst, v.text...), v.kind == textKind && c.holdsText(v.text)
	case scalar.Binary:
		if b, ok := v.other.([]byte); ok {
			return append(dst, b...), true
		}
		return append(dst, v.text...), v.kind == textKind
	case scalar.Decimal:
		if d, ok := v.decimal(); ok {
			exact = d
		}
	case scalar.Float:
		if f, ok := v.other.(float64); ok && c.described.Type.Type() == sqltypes.Float64 {
			exact = f
		}
	case scalar.Date, scalar.Datetime:
		t, ok := v.other.(time.Time)
		if v.kind == textKind {
			var reading scalar.Reading
			t, _, reading = scalar.ParseDatetime(v.text, scalar.ZoneOf(ctx))
			ok = reading == scalar.Whole
		}
		if c.Codec.HoldsInstants() {
			_, shown := scalar.ZoneOf(ctx).Instant(t)
			ok = ok && shown
		}
		return c.Codec.AppendTime(dst, t), ok && t.Location() == time.UTC && t.Nanosecond()%1000 == 0 && t.Year() > 0
	}
	if exact == nil {
		return dst, false
	}
	field, err := c.Codec.AppendField(ctx, dst, exact)
	return field, err == nil
}

// store puts a value in the column's slot, if it fits without a warning.
func (c *column) store(ctx *sql.Context, row *codec.Row, v *value) error {
	switch {
	case v.kind == nullKind:
		if !c.Nullable {
			return ErrDeclined
		}
		row.SetField(c.Slot, nil)
		return nil
	case v.kind == integerKind && c.class == scalar.Integer && v.integer >= c.low && v.integer <= c.high:
		row.SetInt(c.Slot, v.integer)
		return nil
	case v.kind == textKind && c.class == scalar.Text && !c.holdsText(v.text):
		return ErrDeclined
	case v.kind == textKind && c.class == scalar.Text && int64(len(v.text)) <= c.length:
		if c.trims {
			row.SetString(c.Slot, strings.TrimRight(v.text, " "))
		} else {
			row.SetString(c.Slot, v.text)
		}
		return nil
	}
	given, from := v.library()
	warnings := ctx.WarningCount()
	stored, err := compat.Store(ctx, &c.described, given, from, 1)
	if err != nil || stored == nil || ctx.WarningCount() != warnings || row.Set(ctx, c.Slot, c.Codec, stored) != nil {
		return ErrDeclined
	}
	return nil
}

// decode returns the SQL library's value for a field.
func (c *column) decode(field []byte) (any, error) {
	v, err := c.Codec.Value(field)
	return v, c.damaged(err)
}

// lend is decode, but for text, which it leaves where it is.
func (c *column) lend(field []byte, cell *result.Borrowed) (any, error) {
	if c.class != scalar.Text || field == nil {
		return c.decode(field)
	}
	*cell = field
	return cell, nil
}

func (c *column) damaged(err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.New(sqlerr.Damaged, "A value of column '%s' is damaged: %v", c.Name, err)
}

// appendKey appends the key of a field, or of its first characters.
func (c *column) appendKey(dst, field []byte, prefix int) ([]byte, error) {
	key, err := c.Codec.AppendKey(dst, field, prefix)
	return key, c.damaged(err)
}

// load reads a field as an operand.
func (c *column) load(field []byte) (value, error) {
	if field == nil {
		return value{}, nil
	}
	if c.class == scalar.Integer {
		if n, err := codec.Int(field); err == nil && (n >= 0 || !c.unsigned) {
			return value{kind: integerKind, integer: n, unsigned: c.unsigned}, nil
		}
	}
	v, err := c.decode(field)
	return value{kind: otherKind, other: v, typ: c.described.Type}, err
}
