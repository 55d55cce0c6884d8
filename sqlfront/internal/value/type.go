package value

import (
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
)

// Base is a type without its lengths and collation.
type Base uint8

// The bases. CHAR, VARCHAR and TEXT with the binary collation are BINARY, VARBINARY and BLOB.
const (
	Null Base = iota
	TinyInt
	SmallInt
	MediumInt
	Integer
	BigInt
	Year
	Bit
	Decimal
	Single // FLOAT
	Double
	Char
	VarChar
	Text
	Enum
	Set
	Date
	Datetime
	Timestamp
	Time
	JSON
	Geometry
	Vector
)

// Type is the type of a column or of an expression. The zero Type is that of the
// literal NULL. Types are small, and comparable with ==.
type Type struct {
	Base     Base
	Unsigned bool
	// Scale is the number of digits after the point, or FreeScale.
	Scale uint8
	// Hex marks a literal such as 0x41, which is a string or a number as needed.
	Hex bool
	// Dated marks a string that a function has made of a date or a time, and that is read as that where no string is needed.
	Dated bool
	// Boolean marks the result of a condition, which JSON reads as true or false.
	Boolean  bool
	Zerofill bool
	// Collation is that of a string, an ENUM or a SET, and otherwise unspecified.
	Collation sql.CollationID
	// SingleWeights marks a column made before its collation had expansions and ignorable
	// characters. It keeps the old rules, which its keys follow, until its table is rebuilt.
	SingleWeights bool
	// Length is in characters for strings, but in bytes for TEXT. It is in bits for
	// BIT, in digits for numbers and in dimensions for VECTOR.
	Length uint32
	// DisplayWidth is the one that an integer column declares, or 0.
	DisplayWidth uint8

	// Shape is the only kind of geometry allowed, as WKB numbers them, or 0.
	Shape   uint8
	HasSRID bool
	SRID    uint32

	Members *Members // of an ENUM or a SET
}

// Limits of types.
const (
	// FreeScale is the scale of a number that prints with the digits that it has.
	FreeScale = 31
	// MaxDigits is how many a DECIMAL may have.
	MaxDigits = 65
	// MaxScale is how many of them may follow the point.
	MaxScale = 30
	// MaxComputedDigits is how many a result may have before its point, which is more than a column may.
	MaxComputedDigits = 81
	// MaxPrecision is the most digits that a second's fraction has.
	MaxPrecision = 6
	// MaxLength is the size of a LONGTEXT.
	MaxLength = 1<<32 - 1
)

// The collations that the rules name.
const (
	// DefaultCollation is that of new databases and sessions.
	DefaultCollation = sql.Collation_utf8mb4_0900_ai_ci
	// Binary is that of strings of bytes.
	Binary = sql.Collation_binary
)

// Members are the names of an ENUM or a SET.
type Members struct{ Names []string }

// The types that expressions most often have.
var (
	BigIntType   = Type{Base: BigInt, Length: 19}
	UnsignedType = Type{Base: BigInt, Length: 20, Unsigned: true}
	BoolType     = Type{Base: BigInt, Length: 1, Boolean: true}
	DoubleType   = Type{Base: Double, Length: 22, Scale: FreeScale}
	SingleType   = Type{Base: Single, Length: 12, Scale: FreeScale}
	YearType     = Type{Base: Year, Length: 4, Unsigned: true}
	DateType     = Type{Base: Date}
	JSONType     = Type{Base: JSON}
	GeometryType = Type{Base: Geometry}
)

// IntegerType returns one of the five integer types, with all its digits.
func IntegerType(base Base, unsigned bool) Type {
	digits := [...]uint32{TinyInt: 3, SmallInt: 5, MediumInt: 7, Integer: 10, BigInt: 19}[base]
	if unsigned && (base == MediumInt || base == BigInt) {
		digits++
	}
	return Type{Base: base, Unsigned: unsigned, Length: digits}
}

// DigitsType returns a BIGINT whose values have at most this many digits.
func DigitsType(digits int, unsigned bool) Type {
	return Type{Base: BigInt, Unsigned: unsigned, Length: uint32(min(max(digits, 1), MaxDigits))}
}

// DecimalType returns the DECIMAL with these digits before and after the point, or as many as it can have.
func DecimalType(whole, scale int) Type {
	scale = min(scale, MaxScale)
	return Type{Base: Decimal, Length: uint32(min(max(whole+scale, 1), MaxDigits)), Scale: uint8(scale)}
}

// FreeDecimalType is a DECIMAL whose values each have their own scale.
var FreeDecimalType = Type{Base: Decimal, Length: MaxDigits, Scale: FreeScale}

// DatetimeType returns DATETIME with this many digits of fraction, or all six.
func DatetimeType(precision int) Type {
	return Type{Base: Datetime, Scale: uint8(min(precision, MaxPrecision))}
}

// TimestampType is DatetimeType for TIMESTAMP.
func TimestampType(precision int) Type {
	return Type{Base: Timestamp, Scale: uint8(min(precision, MaxPrecision))}
}

// TimeType is DatetimeType for TIME.
func TimeType(precision int) Type {
	return Type{Base: Time, Scale: uint8(min(precision, MaxPrecision))}
}

// StringType returns a type for strings of up to length characters, or of any length if it is negative.
func StringType(length int64, collation sql.CollationID) Type {
	const longestVarchar, longestMediumText = 1<<16 - 1, 1<<24 - 1
	switch bytes := min(length, MaxLength) * collation.CharacterSet().MaxLength(); {
	case length < 0 || bytes > longestMediumText:
		return Type{Base: Text, Length: MaxLength, Collation: collation}
	case bytes > longestVarchar:
		return Type{Base: Text, Length: uint32(bytes), Collation: collation}
	}
	return Type{Base: VarChar, Length: uint32(length), Collation: collation}
}

// BytesType is StringType for binary strings.
func BytesType(length int64) Type { return StringType(length, Binary) }

// MemberType returns an ENUM or a SET.
func MemberType(base Base, names []string, collation sql.CollationID) Type {
	longest, all := 0, 0
	for _, name := range names {
		length := utf8.RuneCountInString(name)
		longest, all = max(longest, length), all+length+1
	}
	if base == Set {
		longest = max(all-1, 0)
	}
	return Type{Base: base, Length: uint32(longest), Collation: collation, Members: &Members{names}}
}

// TypeOfValue returns the type of a literal with this value. Text gets the given collation.
func TypeOfValue(v Value, collation sql.CollationID) Type {
	switch v.Kind() {
	case KindInt, KindUint:
		return DigitsType(digitCount(v.Wide().Magnitude), v.Kind() == KindUint)
	case KindDecimal:
		if v.Scale() > MaxScale {
			return FreeDecimalType
		}
		return DecimalType(max(v.WholeDigits(), 1), v.Scale())
	case KindFloat:
		return DoubleType
	case KindString, KindMember:
		if collation == Binary {
			return BytesType(int64(len(v.Str())))
		}
		return StringType(int64(utf8.RuneCountInString(v.Str())), collation)
	case KindDatetime:
		return DatetimeType(v.Civil().Clock().precision())
	case KindInstant:
		return TimestampType(Duration(v.Instant()).precision())
	case KindTime:
		return TimeType(v.Duration().precision())
	case KindJSON:
		return JSONType
	}
	return Type{}
}
