package value

import "github.com/dolthub/go-mysql-server/sql"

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
	Scale     uint8
	Collation sql.CollationID
	// Length is in characters for strings, in bits for BIT, and in digits for numbers.
	Length  uint32
	Members *Members // of an ENUM or a SET
}

// FreeScale is the scale of a number that prints with the digits that it has.
const FreeScale = 31

// Members are the names of an ENUM or a SET.
type Members struct{ Names []string }

// The types that expressions most often have.
var (
	BigIntType   = Type{Base: BigInt, Length: 19}
	UnsignedType = Type{Base: BigInt, Length: 20, Unsigned: true}
	BoolType     = Type{Base: BigInt, Length: 1}
	DoubleType   = Type{Base: Double, Length: 22, Scale: FreeScale}
)
