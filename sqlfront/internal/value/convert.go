package value

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
)

// Unify returns the type of a result that may have any of the types, as in CASE and
// UNION. A string gets the collation of the first that has one: choosing among
// them needs their coercibility, which expressions know.
func Unify(types ...Type) Type {
	types = slices.DeleteFunc(slices.Clone(types), func(t Type) bool { return t.Base == Null })
	if len(types) == 0 {
		return Type{}
	}
	all := func(is func(Type) bool) bool { return !slices.ContainsFunc(types, func(t Type) bool { return !is(t) }) }
	first := types[0]
	switch {
	case all(func(t Type) bool { return t == first }) && !first.IsString():
		first.Zerofill, first.Boolean = false, false
		return first
	case all(Type.IsNumber):
		return unifyNumbers(types)
	case all(Type.IsTemporal):
		for _, t := range types {
			if first.Scale = max(first.Scale, t.Scale); t.Base != first.Base {
				first.Base = Datetime
			}
		}
		return first
	case all(func(t Type) bool { return t.Base == Geometry }):
		return GeometryType
	}
	return unifyStrings(types)
}

func unifyNumbers(types []Type) Type {
	const singleDigits = 6 // A FLOAT prints so many.
	var whole, scale int
	var widest, widestUnsigned Base // of the integers
	var bits uint32
	exact, single, unsigned := true, true, true
	base := Null
	for _, t := range types {
		whole, scale, unsigned = max(whole, t.Whole()), max(scale, int(t.Scale)), unsigned && t.Unsigned
		exact = exact && !t.IsFloat()
		single = single && (t.Base < Integer || t.Base == Year || t.Base == Single || t.Base == BigInt && t.Length <= singleDigits)
		switch t.Base {
		case Year:
			t.Base = TinyInt
		case Bit:
			t.Base, bits = BigInt, max(bits, t.Length)
		}
		if base = max(base, t.Base); t.IsInteger() && t.Unsigned {
			widestUnsigned = max(widestUnsigned, t.Base)
		} else if t.IsInteger() {
			widest = max(widest, t.Base)
		}
	}
	switch {
	case !slices.ContainsFunc(types, func(t Type) bool { return t.Base != Bit }):
		return Type{Base: Bit, Unsigned: true, Length: bits}
	case !exact:
		t := DoubleType
		if single {
			t = SingleType
		}
		if scale != FreeScale {
			t.Length, t.Scale = uint32(whole+scale), uint8(scale)
		}
		return t
	case base == Decimal && scale == FreeScale:
		return FreeDecimalType
	case base == Decimal, !unsigned && widestUnsigned == BigInt:
		return DecimalType(whole, scale)
	case !unsigned && widestUnsigned >= widest:
		base = widestUnsigned + 1
	}
	return Type{Base: base, Unsigned: unsigned, Length: uint32(whole)}
}

func unifyStrings(types []Type) Type {
	collation, width, large := sql.Collation_Unspecified, int64(0), false
	for _, t := range types {
		if own := t.TextCollation(sql.Collation_Unspecified); collation == sql.Collation_Unspecified || own == Binary {
			collation = own
		}
		width, large = max(width, t.Width()), large || t.Base == Text
	}
	if collation == sql.Collation_Unspecified {
		collation = DefaultCollation
	}
	if collation == Binary {
		for _, t := range types {
			width = max(width, t.MaxBytes())
		}
	}
	if large {
		return Type{Base: Text, Length: uint32(min(width, MaxLength)), Collation: collation}
	}
	return StringType(width, collation)
}

// Keeps reports whether [Context.Convert] would leave every value of from as it is.
func (t Type) Keeps(from Type) bool {
	switch {
	case from.Base == Null:
		return true
	case t.Kind() != from.Kind():
		return false
	case t.Base == Decimal:
		return t.Scale == from.Scale || t.Scale == FreeScale
	case t.Base == Date:
		return from.Base == Date
	case t.HasMembers():
		return t.Members == from.Members
	case t.IsString():
		set, fromSet := t.Collation.CharacterSet(), from.TextCollation(Binary).CharacterSet()
		return set == fromSet || set == sql.CharacterSet_utf8mb4 && !from.IsBinary() ||
			t.IsBinary() && fromSet == sql.CharacterSet_utf8mb4
	}
	return true
}

// Convert gives v, which may be NULL, the kind of a type that has room for it. What is
// no date or time becomes NULL.
func (c *Context) Convert(v Value, from, to Type) Value {
	if v.IsNull() {
		return v
	}
	switch to.Kind() {
	case KindInt, KindUint:
		return c.ToInt(v, from).Value(to.Kind() == KindUint)
	case KindFloat:
		return Float(c.ToFloat(v, from))
	case KindDecimal:
		d := c.ToDecimal(v, from)
		return RoundDecimal(d, max(int(to.Scale%FreeScale), d.Scale()), HalfUp)
	case KindString:
		return String(c.recode(v, from, to.TextCollation(Binary).CharacterSet()))
	case KindMember:
		member, _ := c.storeMember(v, from, to)
		return member
	case KindJSON:
		return Document(c.ToJSON(v, from))
	case KindTime:
		if d, ok := c.ToDuration(v, from); ok {
			return d.Value()
		}
	case KindDatetime, KindInstant:
		return c.convertDatetime(v, from, to)
	}
	return Value{}
}

func (c *Context) convertDatetime(v Value, from, to Type) Value {
	if to.Base == Timestamp && v.Kind() == KindInstant {
		return v
	}
	civil, ok := c.ToDatetime(v, from)
	switch {
	case !ok:
		return Value{}
	case to.Base == Date:
		return civil.Midnight().Value()
	case to.Base == Timestamp:
		instant, _ := c.Zone.Instant(civil)
		return instant.Value()
	}
	return civil.Value()
}

// recode reads v as a string of a character set. Bytes are taken to be in that set already.
func (c *Context) recode(v Value, from Type, set sql.CharacterSetID) string {
	if set == sql.CharacterSet_binary {
		return c.ToBytes(v, from)
	}
	text := c.ToText(v, from)
	if from.IsBinary() {
		if decoded, ok := Decode(PadToCharacter(text, set), set); ok {
			return decoded
		}
		return text
	}
	text, _ = Encodable(text, set)
	return text
}
