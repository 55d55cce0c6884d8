package codec

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Codec stores the values of one type. It is safe for concurrent use.
//
// The field of a string is its bytes, UTF-8 for text of every character set.
type Codec struct {
	typeInfo
	library   sql.Type
	valueType value.Type
	kind      value.Kind
	collator  *value.Collator // binary but for text
}

// New returns the codec of a type.
func New(t Type) (*Codec, error) {
	library, info, err := t.library()
	if err != nil {
		return nil, err
	}
	c := &Codec{typeInfo: info, library: library, valueType: t.valueType(library)}
	c.kind, c.collator = c.valueType.Kind(), c.valueType.Collator()
	if text, ok := library.(sql.StringType); ok && info.class == textClass {
		if text.Collation() == sql.Collation_binary {
			return nil, fmt.Errorf("%w: %s with the binary collation", ErrMalformed, t.Name)
		}
	}
	return c, nil
}

// Type returns the library's type.
func (c *Codec) Type() sql.Type { return c.library }

// AppendField appends the field of a value that is not NULL. A value of a Go type
// that suits the column is taken as it is, in range or not, so that any such value
// can bound a search. Others are converted first.
func (c *Codec) AppendField(ctx context.Context, dst []byte, v any) ([]byte, error) {
	if field, ok, err := c.appendSuited(dst, v); ok || err != nil {
		return field, err
	}
	converted, inRange, err := c.library.Convert(ctx, v)
	if err != nil {
		return dst, err
	}
	if inRange != sql.InRange {
		return dst, sql.ErrValueOutOfRange.New(v, c.library)
	}
	if converted, err = sql.UnwrapAny(ctx, converted); err != nil {
		return dst, err
	}
	field, ok, err := c.appendSuited(dst, converted)
	if !ok && err == nil {
		err = sql.ErrInvalidValue.New(v, c.library)
	}
	return field, err
}

func (c *Codec) appendSuited(dst []byte, v any) (field []byte, ok bool, err error) {
	switch c.class {
	case integerClass:
		field, ok = c.appendIntegral(dst, v)
		return field, ok, nil
	case textClass, binaryClass:
		switch v := v.(type) {
		case string:
			return append(dst, v...), true, nil
		case []byte:
			return append(dst, v...), true, nil
		}
	case floatClass:
		switch v := v.(type) {
		case float32:
			return binary.BigEndian.AppendUint32(dst, math.Float32bits(v)), true, nil
		case float64:
			if c.base == sqltypes.Float64 {
				return binary.BigEndian.AppendUint64(dst, math.Float64bits(v)), true, nil
			}
		}
	case decimalClass:
		if v, ok := v.(*apd.Decimal); ok {
			return appendDecimal(dst, v), true, nil
		}
	case datetimeClass:
		if v, ok := v.(time.Time); ok {
			return AppendInt(dst, v.UnixMicro()), true, nil
		}
	case jsonClass:
		if v, ok := v.(sql.JSONWrapper); ok {
			tree, err := value.PlainTree(v)
			if err == nil && value.JSONDepth(tree) > value.MaxJSONDepth {
				err = value.ErrJSONTooDeep()
			}
			return appendJSONTree(dst, tree), true, err
		}
	case geometryClass:
		if v, ok := v.(types.GeometryValue); ok {
			return append(dst, v.Serialize()...), true, nil
		}
	}
	return dst, false, nil
}

func (c *Codec) appendIntegral(dst []byte, v any) ([]byte, bool) {
	// To these two types a plain number is a spelling: 99 is 1999, and 130 is 00:01:30.
	switch c.base {
	case sqltypes.Year:
		year, ok := v.(int16)
		if !ok || year > 0 && year < 100 {
			return dst, false
		}
	case sqltypes.Time:
		span, ok := v.(types.Timespan)
		if !ok {
			return dst, false
		}
		return AppendInt(dst, span.AsMicroseconds()), true
	}
	return appendInteger(dst, v)
}

// Value returns the library's value for a field, and nil for nil. It shares no
// memory with the field.
func (c *Codec) Value(field []byte) (any, error) {
	if field == nil {
		return nil, nil
	}
	switch c.class {
	case integerClass:
		v, err := Int(field)
		return c.integral(v), err
	case textClass:
		return string(field), nil
	case binaryClass:
		return append([]byte{}, field...), nil
	case datetimeClass:
		v, err := Int(field)
		return time.UnixMicro(v).UTC(), err
	case floatClass:
		f, err := readFloat(field)
		if c.base == sqltypes.Float32 {
			return float32(f), err
		}
		return f, err
	case decimalClass:
		d := new(apd.Decimal)
		return d, readDecimal(field, d)
	case jsonClass:
		tree, err := readJSONTree(field)
		return types.JSONDocument{Val: tree}, err
	}
	return readGeometry(field)
}

func (c *Codec) integral(v int64) any {
	switch c.base {
	case sqltypes.Int32, sqltypes.Int24:
		return int32(v)
	case sqltypes.Int64:
		return v
	case sqltypes.Int16, sqltypes.Year:
		return int16(v)
	case sqltypes.Int8:
		return int8(v)
	case sqltypes.Uint32, sqltypes.Uint24:
		return uint32(v)
	case sqltypes.Uint16, sqltypes.Enum:
		return uint16(v)
	case sqltypes.Uint8:
		return uint8(v)
	case sqltypes.Time:
		return types.Timespan(v)
	}
	return uint64(v)
}

func readFloat(field []byte) (float64, error) {
	switch len(field) {
	case 4:
		return float64(math.Float32frombits(binary.BigEndian.Uint32(field))), nil
	case 8:
		return math.Float64frombits(binary.BigEndian.Uint64(field)), nil
	}
	return 0, ErrMalformed
}
