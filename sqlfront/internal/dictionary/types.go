package dictionary

import (
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// typeOf returns a column's type. One that this release does not know shows as that of NULL.
func typeOf(c *codec.Column) value.Type {
	t, _ := c.Type.Value()
	return t
}

// measures are the columns that describe a type in COLUMNS, ROUTINES and PARAMETERS.
var measures = columns{
	optional(longText("DATA_TYPE")), optional(bigint("CHARACTER_MAXIMUM_LENGTH")), optional(bigint("CHARACTER_OCTET_LENGTH")),
	optional(ordinal("NUMERIC_PRECISION")), optional(ordinal("NUMERIC_SCALE")), optional(ordinal("DATETIME_PRECISION")),
	optional(identifier("CHARACTER_SET_NAME")), optional(identifier("COLLATION_NAME")),
}

// measure returns the values of measures.
func measure(t value.Type) row {
	var characters, bytes, precision, scale, fraction, charset, collationName value.Value
	if hasCollation(t) {
		charset, collationName = text(t.Collation.CharacterSet().Name()), text(t.Collation.Name())
	}
	switch {
	case t.Base == value.Text:
		characters, bytes = value.Int(int64(t.Length)), value.Int(int64(t.Length))
	case t.IsString():
		characters, bytes = value.Int(int64(t.Length)), value.Int(t.MaxBytes())
	case t.Base == value.Year || t.Base == value.Date:
	case t.IsTemporal():
		fraction = unsigned(int(t.Scale))
	case t.Base == value.Bit || t.IsFloat() && t.Scale == value.FreeScale:
		precision = unsigned(t.Length)
	case t.Base == value.MediumInt:
		precision, scale = unsigned(value.IntegerType(t.Base, false).Length), unsigned(0)
	case t.IsNumber():
		precision, scale = unsigned(t.Length), unsigned(int(t.Scale))
	}
	return row{text(t.Name()), characters, bytes, precision, scale, fraction, charset, collationName}
}

func hasCollation(t value.Type) bool { return t.IsText() || t.HasMembers() }
