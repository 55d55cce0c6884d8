package field

import (
	"math"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Flags are a column's attributes. They include its [result.Traits].
type Flags uint16

// The flags, with the protocol's values.
const (
	NotNull  Flags = 1 << 0
	IsBlob   Flags = 1 << 4
	Unsigned Flags = 1 << 5
	ZeroFill Flags = 1 << 6
	IsBinary Flags = 1 << 7
	IsEnum   Flags = 1 << 8
	IsSet    Flags = 1 << 11
)

// Field is the description of one column.
type Field struct {
	Type      Type
	Decimals  uint8
	Flags     Flags
	Collation sql.CollationID
	Length    uint32 // of the longest value, in bytes
}

// codes has the type code of each base, and the flags that always go with it.
var codes = [...]struct {
	code  Type
	flags Flags
}{
	value.Null:    {Null, IsBinary},
	value.TinyInt: {Tiny, 0}, value.SmallInt: {Short, 0}, value.MediumInt: {Int24, 0}, value.Integer: {Long, 0},
	value.BigInt: {LongLong, 0}, value.Year: {Year, ZeroFill}, value.Bit: {Bit, 0},
	value.Decimal: {Decimal, 0}, value.Single: {Float, 0}, value.Double: {Double, 0},
	value.Char: {String, 0}, value.VarChar: {VarString, 0}, value.Text: {Blob, IsBlob},
	value.Enum: {String, IsEnum}, value.Set: {String, IsSet},
	value.Date: {Date, IsBinary}, value.Datetime: {Datetime, IsBinary}, value.Timestamp: {Timestamp, IsBinary},
	value.Time: {Time, IsBinary},
	value.JSON: {JSON, IsBlob | IsBinary}, value.Geometry: {Geometry, IsBlob | IsBinary}, value.Vector: {Vector, IsBlob | IsBinary},
}

// Describe returns a column's description for a connection that receives text
// in this character set, or as it is stored if that is unspecified.
func Describe(column *result.Column, results sql.CharacterSetID) Field {
	t, computed := column.Type, column.OriginalName == ""
	f := Field{Type: codes[t.Base].code, Flags: codes[t.Base].flags | Flags(column.Traits), Collation: value.Binary, Decimals: t.Scale}
	length := t.Width()
	switch {
	case t.IsText():
		f.Collation = TextCollation(t, results)
		// A TEXT column's size is in bytes already, and they grow only if they are converted.
		if t.Base != value.Text || computed || converts(results) {
			length *= f.Collation.CharacterSet().MaxLength()
		}
	case t.IsString(), t.IsNumber() && computed:
		f.Flags |= IsBinary
	}
	switch {
	case t.Base == value.Bit:
		length = int64(t.Length)
	case t.DisplayWidth > 0:
		length = int64(t.DisplayWidth) // TINYINT(1) is how clients recognize BOOLEAN.
	case t.Base == value.Decimal:
		f.Decimals = min(t.Scale, value.MaxScale)
	case t.IsString() && computed:
		f.Decimals = value.FreeScale
	}
	f.Length = uint32(min(length, math.MaxUint32))
	f.flagIf(!column.Nullable, NotNull)
	f.flagIf(t.Unsigned, Unsigned)
	f.flagIf(t.Zerofill, ZeroFill)
	return f
}

func (f *Field) flagIf(applies bool, flag Flags) {
	if applies {
		f.Flags |= flag
	}
}

// TextCollation returns the collation in which a connection receives the text of a type.
func TextCollation(t value.Type, results sql.CharacterSetID) sql.CollationID {
	if !converts(results) {
		return t.Collation
	}
	return sql.CollationID(results) // A character set has the id of its default collation.
}

func converts(results sql.CharacterSetID) bool {
	return results != sql.CharacterSet_Unspecified && results != sql.CharacterSet_binary
}
