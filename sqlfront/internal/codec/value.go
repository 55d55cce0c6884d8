package codec

import (
	"encoding/binary"
	"math"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// valueType returns the type that the library's stands for, with what the library cannot hold.
func (t Type) valueType(library sql.Type) value.Type {
	v := value.TypeOf(library)
	if v.IsText() {
		v.Collation, _ = sql.ParseCollation("", t.Collation, false) // The library's type was made from it.
	}
	if v.HasMembers() {
		v = value.MemberType(v.Base, convertStrings[string](t.Members), v.Collation)
	}
	if v.IsFloat() && t.Length > 0 {
		v.Length, v.Scale = uint32(t.Length), uint8(t.Scale)
	}
	v.Unsigned, v.Zerofill = v.Unsigned || t.Unsigned, t.Zerofill
	if t.Zerofill && v.IsInteger() {
		v.DisplayWidth = uint8(t.Length)
	}
	v.SingleWeights = v.IsText() && !t.Expands && value.HasExpansions(v.Collation)
	return v
}

// ValueType returns the type of the codec's values.
func (c *Codec) ValueType() value.Type { return c.valueType }

// Read returns the value of a field, and NULL for nil. A string shares the field's memory.
func (c *Codec) Read(field []byte) (value.Value, error) {
	if field == nil {
		return value.Value{}, nil
	}
	switch c.kind {
	case value.KindString:
		return value.Bytes(field), nil
	case value.KindDecimal:
		return readDecimalValue(field)
	case value.KindDatetime:
		return readCivil(field)
	case value.KindFloat:
		f, err := readFloat(field)
		return value.Float(f), err
	case value.KindJSON:
		tree, err := readJSONTree(field)
		return value.Document(tree), err
	}
	n, err := Int(field)
	switch c.kind {
	case value.KindInt:
		return value.Int(n), err
	case value.KindUint:
		return value.Uint(uint64(n)), err
	case value.KindMember:
		return c.valueType.Member(uint64(n)), err
	case value.KindInstant:
		return value.Instant(n).Value(), err
	}
	return value.Duration(n).Value(), err
}

// Write appends the field of a value that [value.Store] made for the codec's type. It must not be NULL.
func (c *Codec) Write(dst []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.KindString:
		return append(dst, v.Str()...)
	case value.KindUint, value.KindMember:
		return AppendUint(dst, v.Uint())
	case value.KindDecimal:
		return appendDecimalValue(dst, v)
	case value.KindDatetime:
		return appendCivil(dst, v.Civil())
	case value.KindJSON:
		return appendJSONTree(dst, v.Document())
	case value.KindFloat:
		if c.valueType.Base == value.Single {
			return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(v.Float())))
		}
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Float()))
	}
	return AppendInt(dst, v.Int())
}

func appendDecimalValue(dst []byte, v value.Value) []byte {
	digits, scale, small := v.Small()
	if !small {
		return appendDecimal(dst, v.Big())
	}
	var d apd.Decimal
	return appendDecimal(dst, d.SetFinite(digits, int32(-scale)))
}

func readDecimalValue(field []byte) (value.Value, error) {
	// Nearly every decimal has a head of one byte and at most seven bytes of digits.
	if len(field) > 0 && len(field) <= 8 && field[0] < 0x80 {
		head := int64(field[0]>>1) ^ -int64(field[0]&1)
		var digits int64
		for _, b := range field[1:] {
			digits = digits<<8 | int64(b)
		}
		if head&1 != 0 {
			digits = -digits
		}
		if exponent := head >> 1; exponent <= 0 {
			return value.SmallDecimal(digits, int(-exponent)), nil
		}
	}
	d := new(apd.Decimal)
	if err := readDecimal(field, d); err != nil {
		return value.Value{}, err
	}
	return value.BigDecimal(d), nil
}

// A date's field is an integer, of microseconds since 1970. One that the calendar lacks,
// such as 2024-00-00, has the field of the last moment before it, then Past, then its own
// fields. So it sorts in its place, and no next part of a key can be taken for its tail.
const (
	clockSize   = 5
	oddDateTail = 1 + 2 + 1 + 1 + clockSize // Past, year, month, day and microseconds of the day
)

func appendCivil(dst []byte, c value.Civil) []byte {
	floor := c.Floor()
	if floor == 0 {
		dst = AppendInt(dst, int64(value.ZeroInstant))
	} else {
		dst = AppendInt(dst, floor.Microseconds())
	}
	if floor == c {
		return dst
	}
	dst = binary.BigEndian.AppendUint16(append(dst, Past), uint16(c.Year()))
	return appendLow(append(dst, byte(c.Month()), byte(c.Day())), uint64(c.Clock()), clockSize)
}

// dateSize returns the length of the date's field with which key begins.
func dateSize(key []byte) int {
	size := integerSize(key[0])
	if size > 0 && len(key) >= size+oddDateTail && key[size] == Past {
		return size + oddDateTail
	}
	return size
}

func readCivil(field []byte) (value.Value, error) {
	if len(field) > oddDateTail && len(field) == dateSize(field) {
		tail := field[len(field)-oddDateTail+1:]
		year, clock := binary.BigEndian.Uint16(tail), value.BigEndian(string(tail[4:]))
		return value.NewCivil(int(year), int(tail[2]), int(tail[3]), value.Duration(clock)).Value(), nil
	}
	microseconds, err := Int(field)
	if microseconds <= int64(value.ZeroInstant) {
		return value.Civil(0).Value(), err
	}
	return value.CivilOfMicroseconds(microseconds).Value(), err
}
