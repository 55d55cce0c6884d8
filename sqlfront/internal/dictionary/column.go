package dictionary

import (
	"math"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// collation compares names without regard to case, as the catalog does.
const collation = sql.Collation_utf8mb3_general_ci

func varchar(name string, length uint32) result.Column {
	return result.Column{Name: name, Type: value.Type{Base: value.VarChar, Length: length, Collation: collation}}
}

func identifier(name string) result.Column { return varchar(name, sql.MaxIdentifierLength) }

func longText(name string) result.Column {
	return result.Column{Name: name, Type: value.Type{Base: value.Text, Length: math.MaxUint32, Collation: collation}}
}

func integer(name string) result.Column {
	return result.Column{Name: name, Type: value.Type{Base: value.Integer, Length: 10}}
}

func ordinal(name string) result.Column {
	return result.Column{Name: name, Type: value.Type{Base: value.Integer, Length: 10, Unsigned: true}}
}

func bigint(name string) result.Column { return result.Column{Name: name, Type: value.BigIntType} }
func count(name string) result.Column  { return result.Column{Name: name, Type: value.UnsignedType} }

func datetime(name string) result.Column {
	return result.Column{Name: name, Type: value.Type{Base: value.Datetime}}
}

func timestamp(name string, scale uint8) result.Column {
	return result.Column{Name: name, Type: value.Type{Base: value.Timestamp, Scale: scale}}
}

func document(name string) result.Column {
	return result.Column{Name: name, Type: value.Type{Base: value.JSON}, Nullable: true}
}

func optional(c result.Column) result.Column {
	c.Nullable = true
	return c
}

// The values that many rows hold.
var (
	null    value.Value
	empty   = value.String("")
	catalog = value.String("def")
)

func text[S ~string](s S) value.Value { return value.String(string(s)) }

// textOrNull gives NULL for the empty string.
func textOrNull[S ~string](s S) value.Value {
	if s == "" {
		return null
	}
	return text(s)
}

func unsigned[N int | int64 | uint32 | uint64](n N) value.Value { return value.Uint(uint64(n)) }

func either(first bool, a, b string) value.Value {
	if first {
		return text(a)
	}
	return text(b)
}

func yesOrNo(yes bool) value.Value { return either(yes, "YES", "NO") }
