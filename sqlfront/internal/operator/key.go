package operator

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	values "github.com/layersql/layersql/sqlfront/internal/value"
)

// Every value of a key starts with one of these.
const (
	nullValue = iota
	typedValue
	strayValue // one that its expression's type cannot hold
)

// keyEncoder appends bytes whose order is the value's, and of which no other
// value's are a prefix. It declines a value of another Go type than it expects.
// These keys are never stored, and may change from one version to the next.
type keyEncoder func(dst []byte, value any) ([]byte, bool)

// keyPart is one expression of a sort or grouping key.
type keyPart struct {
	expression sql.Expression
	wide       sql.Type   // converts a value that encode declined
	encode     keyEncoder // nil if the type has no byte order
	descending bool
}

func newKeyPart(ctx *sql.Context, e sql.Expression) keyPart {
	t := e.Type(ctx)
	part := keyPart{expression: e, wide: t}
	if _, ok := t.(sql.SystemVariableType); ok {
		return part
	}
	switch kind := t.Type(); {
	case sqltypes.IsIntegral(kind), kind == sqltypes.Bit:
		part.encode, part.wide = appendInteger, t.Promote()
	case kind == sqltypes.Enum, kind == sqltypes.Set:
		part.encode = appendInteger
	case sqltypes.IsFloat(kind):
		part.encode, part.wide = appendFloat, types.Float64
	case kind == sqltypes.Decimal:
		part.encode, part.wide = appendDecimal, types.InternalDecimalType
	case kind == sqltypes.Date:
		part.encode = appendDate
	case kind == sqltypes.Datetime, kind == sqltypes.Timestamp, kind == sqltypes.Time:
		part.encode = appendTime
	default:
		if text, ok := t.(sql.StringType); ok {
			part.encode, part.wide = textEncoder(text.Collation()), types.LongText
		}
	}
	return part
}

// appendKey appends the part's key for row.
func (p *keyPart) appendKey(ctx *sql.Context, dst []byte, row sql.Row) ([]byte, error) {
	value, err := p.expression.Eval(ctx, row)
	if err != nil {
		return nil, err
	}
	start := len(dst)
	dst = p.appendValue(ctx, dst, value)
	if p.descending {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst, nil
}

func (p *keyPart) appendValue(ctx *sql.Context, dst []byte, value any) []byte {
	if value == nil {
		return append(dst, nullValue)
	}
	if key, ok := p.encode(append(dst, typedValue), value); ok {
		return key
	}
	if converted, _, err := p.wide.Convert(ctx, value); err == nil {
		if key, ok := p.encode(append(dst, typedValue), converted); ok {
			return key
		}
	}
	return appendBytes(append(dst, strayValue), fmt.Sprint(value))
}

func appendInteger(dst []byte, value any) ([]byte, bool) {
	switch n := value.(type) {
	case int:
		return appendSigned(dst, int64(n)), true
	case int8:
		return appendSigned(dst, int64(n)), true
	case int16:
		return appendSigned(dst, int64(n)), true
	case int32:
		return appendSigned(dst, int64(n)), true
	case int64:
		return appendSigned(dst, n), true
	case uint8:
		return appendSigned(dst, int64(n)), true
	case uint16:
		return appendSigned(dst, int64(n)), true
	case uint32:
		return appendSigned(dst, int64(n)), true
	case uint64:
		return binary.BigEndian.AppendUint64(append(dst, 1), n), true
	}
	return nil, false
}

func appendSigned(dst []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(append(dst, byte(1+n>>63)), uint64(n))
}

func appendFloat(dst []byte, value any) ([]byte, bool) {
	f, ok := value.(float64)
	if narrow, isNarrow := value.(float32); isNarrow {
		f, ok = float64(narrow), true
	}
	bits := math.Float64bits(f) | 1<<63 // also makes -0 equal to 0
	if f < 0 {
		bits = ^bits
	}
	return binary.BigEndian.AppendUint64(dst, bits), ok
}

// appendDecimal writes the sign, the place of the first digit, and the digits.
func appendDecimal(dst []byte, value any) ([]byte, bool) {
	d, ok := value.(*apd.Decimal)
	if !ok {
		return nil, false
	}
	dst = append(dst, byte(1+d.Sign()))
	if d.IsZero() {
		return dst, true
	}
	var buffer [96]byte
	digits := d.Coeff.Append(buffer[:0], 10)
	start := len(dst)
	dst = binary.BigEndian.AppendUint32(dst, uint32(int32(len(digits))+d.Exponent)^1<<31)
	dst = append(append(dst, bytes.TrimRight(digits, "0")...), 0)
	for i := start; d.Negative && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst, true
}

func appendTime(dst []byte, value any) ([]byte, bool) {
	switch t := value.(type) {
	case time.Time:
		return appendSigned(dst, t.UnixMicro()), true
	case types.Timespan:
		return appendSigned(dst, int64(t)), true
	}
	return nil, false
}

func appendDate(dst []byte, value any) ([]byte, bool) {
	t, ok := value.(time.Time)
	return appendSigned(dst, t.Truncate(24*time.Hour).Unix()), ok
}

func appendBytes[T string | []byte](dst []byte, s T) []byte {
	for i := range len(s) {
		if dst = append(dst, s[i]); s[i] == 0 {
			dst = append(dst, 0xFF)
		}
	}
	return append(dst, 0, 0)
}

func textEncoder(collation sql.CollationID) keyEncoder {
	if collation.Sorter() == nil || collation == sql.Collation_binary {
		return appendBinary
	}
	collator := values.CollatorOf(collation)
	return func(dst []byte, value any) ([]byte, bool) {
		s, ok := value.(string)
		return collator.AppendKey(dst, s, 0), ok
	}
}

func appendBinary(dst []byte, value any) ([]byte, bool) {
	switch s := value.(type) {
	case string:
		return appendBytes(dst, s), true
	case []byte:
		return appendBytes(dst, s), true
	}
	return nil, false
}
