package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Argument is the value of a placeholder. The zero Argument is NULL.
type Argument struct {
	Value value.Value
	Type  value.Type

	variable string // the user variable that EXECUTE took it from
}

// argumentLength is the length of the type of a short string. Types that do not
// follow each value's length let one plan serve them all.
const argumentLength = 16383

// Argument gives a value the type that it has as an argument. A string is text in the connection's collation.
func (c *Conn) Argument(v value.Value) Argument {
	switch v.Kind() {
	case value.KindInt:
		return Argument{Value: v, Type: value.BigIntType}
	case value.KindUint:
		return Argument{Value: v, Type: value.UnsignedType}
	case value.KindDecimal:
		return Argument{Value: v, Type: value.DecimalType(value.MaxDigits-min(v.Scale(), value.MaxScale), v.Scale())}
	case value.KindString:
		return stringArgument(v, c.Settings().Collation)
	}
	return Argument{Value: v, Type: value.TypeOfValue(v, value.Binary)}
}

// BytesArgument returns a binary string that shares b, which must never change again.
func BytesArgument(b []byte) Argument { return stringArgument(value.Bytes(b), value.Binary) }

func stringArgument(v value.Value, collation sql.CollationID) Argument {
	if len(v.Str()) > argumentLength {
		return Argument{Value: v, Type: value.Type{Base: value.Text, Length: value.MaxLength, Collation: collation}}
	}
	return Argument{Value: v, Type: value.Type{Base: value.VarChar, Length: argumentLength, Collation: collation}}
}

func sizeOf(args []Argument) (size int) {
	for i := range args {
		if args[i].Value.Kind() == value.KindString {
			size += len(args[i].Value.Str())
		}
	}
	return size
}
