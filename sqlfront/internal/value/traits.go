package value

import (
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
)

var kinds = [...]Kind{
	TinyInt: KindInt, SmallInt: KindInt, MediumInt: KindInt, Integer: KindInt, BigInt: KindInt, Year: KindUint, Bit: KindUint,
	Decimal: KindDecimal, Single: KindFloat, Double: KindFloat,
	Char: KindString, VarChar: KindString, Text: KindString, Enum: KindMember, Set: KindMember,
	Date: KindDatetime, Datetime: KindDatetime, Timestamp: KindInstant, Time: KindTime,
	JSON: KindJSON, Geometry: KindString, Vector: KindString,
}

// Kind returns the representation of the type's values.
func (t Type) Kind() Kind {
	if t.Unsigned && t.IsInteger() {
		return KindUint
	}
	return kinds[t.Base]
}

// IsInteger reports whether the type is an integer, a YEAR or a BIT.
func (t Type) IsInteger() bool { return t.Base >= TinyInt && t.Base <= Bit }

// IsFloat reports whether the type is FLOAT or DOUBLE.
func (t Type) IsFloat() bool { return t.Base == Single || t.Base == Double }

// IsNumber reports whether the type is an integer, a DECIMAL or a float.
func (t Type) IsNumber() bool { return t.Base >= TinyInt && t.Base <= Double }

// IsString reports whether the type holds characters or bytes, as ENUM and SET do too.
func (t Type) IsString() bool { return t.Base >= Char && t.Base <= Set }

// IsBinary reports whether the type's values, read as strings, are bytes.
func (t Type) IsBinary() bool { return t.TextCollation(DefaultCollation) == Binary }

// IsText reports whether the type holds characters.
func (t Type) IsText() bool { return t.IsString() && t.Collation != Binary }

// HasMembers reports whether the type is an ENUM or a SET.
func (t Type) HasMembers() bool { return t.Base == Enum || t.Base == Set }

// HasDate reports whether the type is DATE, DATETIME or TIMESTAMP.
func (t Type) HasDate() bool { return t.Base >= Date && t.Base <= Timestamp }

// IsTemporal reports whether the type has a date or is TIME.
func (t Type) IsTemporal() bool { return t.Base >= Date && t.Base <= Time }

// TextCollation returns the collation of the type's values when they are read as
// strings. Numbers and times have none of their own, and take the connection's.
func (t Type) TextCollation(connection sql.CollationID) sql.CollationID {
	switch {
	case t.IsString():
		return t.Collation
	case t.Base == JSON:
		return sql.Collation_utf8mb4_bin
	case t.Base == Bit, t.Base == Geometry, t.Base == Vector:
		return Binary
	}
	return connection
}

// Collator returns the one that compares the type's strings.
func (t Type) Collator() *Collator {
	if t.SingleWeights {
		return collatorsOf(t.Collation).singleWeights
	}
	return CollatorOf(t.TextCollation(Binary))
}

// AsNumber returns the type in which arithmetic reads the type: an integer, a DECIMAL or a float.
func (t Type) AsNumber() Type {
	switch {
	case t.Base == Bit:
		return DigitsType(digitCount(1<<t.Length-1), true)
	case t.IsNumber():
		return t
	case t.Hex:
		return DigitsType(digitCount(1<<(8*min(t.Length, 8))-1), true)
	case t.IsTemporal() && t.Scale == 0:
		return DigitsType(t.Whole(), false)
	case t.IsTemporal():
		return DecimalType(t.Whole(), int(t.Scale))
	case t.Base == Null:
		return Type{Base: Double}
	}
	return DoubleType
}

// Whole returns the most digits before the point, when the type is read as a number.
func (t Type) Whole() int {
	switch {
	case t.Base == Bit, t.Hex:
		return int(t.AsNumber().Length)
	case t.IsInteger():
		return int(t.Length)
	case t.IsNumber() && t.Scale != FreeScale:
		return int(t.Length) - int(t.Scale)
	case t.Base == Date:
		return len("YYYYMMDD")
	case t.HasDate():
		return len("YYYYMMDDHHMMSS")
	case t.Base == Time:
		return len("HHHMMSS")
	case t.Base == Null:
		return 0
	}
	return MaxDigits - MaxScale
}

// Width returns the most characters that a value has when it is read as a string.
func (t Type) Width() int64 {
	width := int64(t.Length)
	switch t.Base {
	case TinyInt, SmallInt, MediumInt, Integer, BigInt, Decimal:
		if !t.Unsigned && !t.Boolean {
			width++
		}
		width = max(width, int64(t.DisplayWidth))
	case Bit:
		return (width + 7) / 8
	case Vector:
		return 4 * width
	case JSON, Geometry:
		return MaxLength
	case Date:
		return int64(len("YYYY-MM-DD"))
	case Datetime, Timestamp:
		width = int64(len("YYYY-MM-DD HH:MM:SS")) + int64(t.Scale)
	case Time:
		width = int64(len("-HHH:MM:SS")) + int64(t.Scale)
	}
	if t.Scale > 0 && (t.Base == Decimal || t.IsTemporal()) {
		width++
	}
	return width
}

// MaxBytes returns the most bytes that a value has as a string in its character set.
func (t Type) MaxBytes() int64 {
	if t.IsString() && t.Base != Text {
		return t.Width() * t.Collation.CharacterSet().MaxLength()
	}
	return t.Width()
}

// Member returns the ENUM's member at a position from 1, or the SET's with these bits.
func (t Type) Member(number uint64) Value {
	names := t.Members.Names
	if t.Base == Enum {
		if number == 0 || number > uint64(len(names)) {
			return Member(0, "")
		}
		return Member(number, names[number-1])
	}
	chosen := make([]string, 0, 8)
	for i, name := range names {
		if number&(1<<i) != 0 {
			chosen = append(chosen, name)
		}
	}
	return Member(number, strings.Join(chosen, ","))
}

// Zero returns what a column holds that is NOT NULL and was given nothing.
func (t Type) Zero() Value {
	switch t.Base {
	case Decimal:
		return RoundDecimal(SmallDecimal(0, 0), int(t.Scale%FreeScale), HalfUp)
	case Enum:
		return t.Member(1)
	case Timestamp:
		return ZeroInstant.Value()
	case JSON:
		return Document(nil)
	case Char:
		if t.Collation == Binary {
			return Bytes(make([]byte, t.Length))
		}
	}
	return Value{tag: uint64(t.Kind())}
}

var baseNames = [...]string{
	Null: "binary(0)", TinyInt: "tinyint", SmallInt: "smallint", MediumInt: "mediumint", Integer: "int", BigInt: "bigint",
	Year: "year", Bit: "bit", Decimal: "decimal", Single: "float", Double: "double", Char: "char", VarChar: "varchar",
	Text: "text", Enum: "enum", Set: "set", Date: "date", Datetime: "datetime", Timestamp: "timestamp", Time: "time",
	JSON: "json", Geometry: "geometry", Vector: "vector",
}

var shapeNames = [...]string{
	"geometry", "point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon", "geomcollection",
}

// Name returns the type's first word, such as varbinary or mediumtext.
func (t Type) Name() string {
	switch name := baseNames[t.Base]; {
	case t.Base == Geometry:
		return shapeNames[t.Shape]
	case t.Base == Text && t.Collation == Binary:
		return sizePrefix(t.Length) + "blob"
	case t.Base == Text:
		return sizePrefix(t.Length) + name
	case t.Collation == Binary:
		return strings.Replace(name, "char", "binary", 1)
	default:
		return name
	}
}

func sizePrefix(bytes uint32) string {
	switch {
	case bytes < 1<<8:
		return "tiny"
	case bytes < 1<<16:
		return ""
	case bytes < 1<<24:
		return "medium"
	}
	return "long"
}

// String returns the type as a column's definition spells it, without its collation.
func (t Type) String() string {
	text := t.Name()
	switch {
	case t.Base == Year:
		return text
	case t.Base == Bit, t.Base == Char, t.Base == VarChar, t.Base == Vector:
		return fmt.Sprintf("%s(%d)", text, t.Length)
	case t.Base == Decimal, t.IsFloat() && t.Scale != FreeScale:
		text += fmt.Sprintf("(%d,%d)", t.Length, min(t.Scale, MaxScale))
	case t.IsTemporal() && t.Scale > 0:
		text += fmt.Sprintf("(%d)", t.Scale)
	case t.DisplayWidth > 0 && (t.Zerofill || t.Base == TinyInt && t.DisplayWidth == 1):
		text += fmt.Sprintf("(%d)", t.DisplayWidth)
	case t.HasMembers():
		quoted := make([]string, len(t.Members.Names))
		for i, name := range t.Members.Names {
			quoted[i] = Quote(name)
		}
		text += "(" + strings.Join(quoted, ",") + ")"
	}
	if t.Unsigned {
		text += " unsigned"
	}
	if t.Zerofill {
		text += " zerofill"
	}
	return text
}

var quoting = strings.NewReplacer(`'`, `''`, `\`, `\\`, "\x00", `\0`, "\n", `\n`, "\r", `\r`)

// Quote returns text as a string literal.
func Quote(text string) string { return "'" + quoting.Replace(text) + "'" }
