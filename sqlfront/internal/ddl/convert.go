package ddl

import (
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// asCopied returns a column's old value as ALTER TABLE offers it to the new type. Where
// MySQL's copy of a table goes by way of text or of an integer, that differs from an assignment.
func asCopied(ctx *value.Context, v value.Value, from, to value.Type) (value.Value, value.Type) {
	isString := func(t value.Type) bool {
		return t.Base == value.Char || t.Base == value.VarChar || t.Base == value.Text
	}
	switch {
	case from.Base == value.Bit:
		if to.IsString() && to.Base != value.Text {
			return v, from.AsNumber() // It becomes its digits.
		}
	case isString(from) && to.Base == value.Bit:
		n := ctx.ToInt(v, from)
		bits := value.Uint(n.Bits())
		return bits, value.TypeOfValue(bits, value.DefaultCollation)
	case from.IsNumber() && to.Base == value.JSON,
		from.IsNumber() && to.HasMembers(),
		from.IsFloat() && isString(to):
		text := value.String(string(value.AppendText(nil, v, from, ctx)))
		return text, value.TypeOfValue(text, value.DefaultCollation)
	case from.IsTemporal() && from.Scale > 0 && to.IsInteger():
		whole := from
		whole.Scale = 0 // A second that is rounded up carries into the minute.
		rounded, _ := value.Store(ctx, v, from, whole)
		return rounded, whole
	}
	return v, from
}

// cutsVarchar reports whether a VARCHAR has become too short for a value. Even
// blanks at its end count, unless its character set changes too.
func cutsVarchar(v value.Value, from, to value.Type) bool {
	if from.Base != value.VarChar || to.Base != value.VarChar {
		return false
	}
	text := v.Str()
	if to.IsBinary() {
		return from.IsBinary() && len(text) > int(to.Length)
	}
	return from.Collation.CharacterSet() == to.Collation.CharacterSet() && utf8.RuneCountInString(text) > int(to.Length)
}
