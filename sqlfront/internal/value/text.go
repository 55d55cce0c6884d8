package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
)

// ToText reads v as a string.
func (c *Context) ToText(v Value, t Type) string {
	if kind := v.Kind(); kind == KindString || kind == KindMember {
		return v.Str()
	}
	var buffer [48]byte
	return string(appendText(buffer[:0], v, t, c, ShortDouble))
}

// AppendText appends v as MySQL prints it in a result. Text stays in UTF-8.
func AppendText(dst []byte, v Value, t Type, ctx *Context) []byte {
	return appendText(dst, v, t, ctx, FullDouble)
}

func appendText(dst []byte, v Value, t Type, ctx *Context, style FloatStyle) []byte {
	switch v.Kind() {
	case KindString, KindMember:
		return append(dst, v.Str()...)
	case KindInstant:
		return ctx.Zone.Civil(v.Instant()).Append(dst, int(t.Scale))
	case KindDatetime:
		if t.Base == Date {
			return v.Civil().AppendDate(dst)
		}
		return v.Civil().Append(dst, int(t.Scale))
	case KindTime:
		return v.Duration().Append(dst, int(t.Scale))
	case KindJSON:
		return AppendJSON(dst, v.Document())
	}
	start := len(dst)
	dst = appendNumber(dst, v, t, style)
	if t.Zerofill {
		for int64(len(dst)-start) < t.filledWidth() {
			dst = slices.Insert(dst, start, '0')
		}
	}
	return dst
}

func (t Type) filledWidth() int64 {
	if t.DisplayWidth > 0 {
		return int64(t.DisplayWidth)
	}
	return t.Width()
}

func appendNumber(dst []byte, v Value, t Type, style FloatStyle) []byte {
	switch kind := v.Kind(); {
	case kind == KindInt:
		return strconv.AppendInt(dst, v.Int(), 10)
	case kind == KindDecimal:
		return t.rounded(v).appendDecimal(dst)
	case kind == KindFloat && t.IsFloat() && t.Scale != FreeScale:
		return appendFixed(dst, v.Float(), int(t.Scale))
	case kind == KindFloat && t.Base == Single:
		return AppendFloat(dst, v.Float(), SixDigits)
	case kind == KindFloat:
		return AppendFloat(dst, v.Float(), style)
	case t.Base == Bit:
		var buffer [8]byte
		binary.BigEndian.PutUint64(buffer[:], v.bits)
		return append(dst, buffer[8-t.Width():]...)
	case t.Base == Year:
		return appendPadded(dst, int(v.bits), cmp.Or(int(t.DisplayWidth), 4))
	}
	return strconv.AppendUint(dst, v.bits, 10)
}

// appendFixed prints no more digits than tell f from other floats, and zeros in place of the rest.
func appendFixed(dst []byte, f float64, scale int) []byte {
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	_, fraction, hasPoint := bytes.Cut(dst[start:], []byte("."))
	if len(fraction) > scale {
		return strconv.AppendFloat(dst[:start], f, 'f', scale, 64)
	}
	if !hasPoint && scale > 0 {
		dst = append(dst, '.')
	}
	for range scale - len(fraction) {
		dst = append(dst, '0')
	}
	return dst
}

// rounded gives a decimal the scale of its type.
func (t Type) rounded(v Value) Value {
	if t.Base != Decimal || t.Scale == FreeScale {
		return v
	}
	return RoundDecimal(v, int(t.Scale), HalfUp)
}

// FloatStyle is a way to print a float.
type FloatStyle uint8

// The styles. A DOUBLE has the fewest digits that tell it from any other.
const (
	FullDouble  FloatStyle = iota // a DOUBLE in a result
	ShortDouble                   // a DOUBLE as a string, which takes an exponent past 22 characters
	SixDigits                     // a FLOAT, with six digits
)

// AppendFloat appends f.
func AppendFloat(dst []byte, f float64, style FloatStyle) []byte {
	var buffer [32]byte
	if style == SixDigits {
		f, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], f, 'e', 5, 64)), 64) // It reads its own output.
	}
	digits, power, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), []byte("e"))
	exponent, _ := strconv.Atoi(string(power))
	significant := len(bytes.TrimLeft(digits, "-")) - 1
	if exponent >= -15 && (exponent < 15 || significant > exponent+1) {
		if plain := strconv.AppendFloat(dst, f, 'f', -1, 64); style == FullDouble || len(plain)-len(dst) <= 22 {
			return plain
		}
	}
	return strconv.AppendInt(append(append(dst, digits...), 'e'), int64(exponent), 10)
}

// CharacterOffset returns where the nth character of text starts, counted from 0,
// or the length of text.
func CharacterOffset(text string, n int64) int {
	for at := range text {
		if n--; n < 0 {
			return at
		}
	}
	return len(text)
}
