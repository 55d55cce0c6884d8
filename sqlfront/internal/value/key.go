package value

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

// The first byte of a key.
const (
	nullKey = iota
	negativeKey
	zeroKey
	positiveKey
)

// AppendKey appends bytes whose order is that of the values, with NULL first. They are
// the same exactly for values that compare equal, and no other value's are a prefix of
// them. These keys are never stored, and may change from one version to the next.
func (d Domain) AppendKey(dst []byte, v Value) []byte {
	if v.IsNull() {
		return append(dst, nullKey)
	}
	switch d.Kind {
	case KindDecimal:
		return appendDecimalKey(dst, v.signed())
	case KindFloat:
		return binary.BigEndian.AppendUint64(append(dst, positiveKey), OrderedBits(v.Float()))
	case KindString:
		return d.Collator.AppendKey(append(dst, positiveKey), v.Str(), 0)
	case KindJSON:
		return appendDocumentKey(dst, v.Document())
	}
	sign := byte(positiveKey)
	if v.Int() < 0 && v.Kind() != KindUint && v.Kind() != KindMember {
		sign = negativeKey
	}
	return binary.BigEndian.AppendUint64(append(dst, sign), v.bits)
}

// OrderedBits maps floats to integers in the same order. Both zeros map alike.
func OrderedBits(f float64) uint64 {
	const sign = 1 << 63
	if f < 0 {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | sign
}

// appendDecimalKey writes the sign, the place of the first digit, and the digits.
func appendDecimalKey(dst []byte, d Value) []byte {
	sign := d.Sign()
	if dst = append(dst, byte(zeroKey+sign)); sign == 0 {
		return dst
	}
	var buffer [96]byte
	var digits []byte
	if d.ref == nil {
		digits = strconv.AppendUint(buffer[:0], Signed(d.Int()).Magnitude, 10)
	} else {
		digits = d.Big().Coeff.Append(nil, 10)
	}
	start := len(dst)
	dst = binary.BigEndian.AppendUint16(dst, uint16(len(digits)-d.Scale())^1<<15)
	dst = append(append(dst, bytes.TrimRight(digits, "0")...), 0)
	for i := start; sign < 0 && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}

// The types of JSON, in MySQL's order. A list ends with a byte below them all.
const (
	jsonEndKey = iota
	jsonNullKey
	jsonNumberKey
	jsonStringKey
	jsonObjectKey
	jsonArrayKey
	jsonFalseKey
	jsonTrueKey
	jsonDatetimeKey
)

func appendDocumentKey(dst []byte, tree any) []byte {
	switch value := tree.(type) {
	case nil:
		return append(dst, jsonNullKey)
	case bool:
		return append(dst, jsonFalseKey+byte(Bool(value).bits))
	case string:
		return AppendBytesKey(append(dst, jsonStringKey), value)
	case time.Time:
		return binary.BigEndian.AppendUint64(append(dst, jsonDatetimeKey), uint64(CivilOf(value)))
	case float64:
		d, _ := new(apd.Decimal).SetFloat64(value) // A document's numbers are finite.
		return appendDecimalKey(append(dst, jsonNumberKey), BigDecimal(d))
	case []any:
		dst = append(dst, jsonArrayKey)
		for _, element := range value {
			dst = appendDocumentKey(dst, element)
		}
		return append(dst, jsonEndKey)
	case map[string]any:
		dst = binary.BigEndian.AppendUint32(append(dst, jsonObjectKey), uint32(len(value)))
		for _, key := range SortedKeys(value) {
			dst = appendDocumentKey(AppendBytesKey(dst, key), value[key])
		}
		return dst
	}
	return appendDecimalKey(append(dst, jsonNumberKey), documentAsNumber(tree).signed())
}

// The keys of strings, from here on, are also those of indexes, and so a stored format.

// BytesKeyEnd ends the key of a binary string, in which each 0x00 becomes 0x00 0xFF.
const BytesKeyEnd = "\x00\x01"

// AppendBytesKey appends the key of a binary string.
func AppendBytesKey(dst []byte, s string) []byte {
	for {
		zero := strings.IndexByte(s, 0)
		if zero < 0 {
			return append(append(dst, s...), BytesKeyEnd...)
		}
		dst = append(append(dst, s[:zero]...), 0x00, 0xFF)
		s = s[zero+1:]
	}
}

// AppendKey appends the key of the first limit characters of text, or of all if it is 0:
// a code for each character, and a last code for the end.
//
// Without padding the end is 0 and a character is its weight plus 1. Under PAD
// SPACE a string compares as if spaces followed it for ever, so the end must
// sort among the characters, where a space does. Trailing spaces are dropped, and
// an inner space sorts just below or just above the end, as the next other
// character does:
//
//	lighter characters < space before a lighter one < end < space before a heavier one < heavier
func (c *Collator) AppendKey(dst []byte, text string, limit int) []byte {
	if c.bytes {
		if limit > 0 {
			text = text[:min(limit, len(text))]
		}
		return AppendBytesKey(dst, text)
	}
	if limit > 0 {
		text = text[:CharacterOffset(text, int64(limit))]
	}
	space, end, spaces := uint32(c.ascii[' ']), c.endCode(), 0
	for text != "" {
		var weight uint32
		if text[0] < utf8.RuneSelf {
			weight, text = uint32(c.ascii[text[0]]), text[1:]
		} else {
			r, size := utf8.DecodeRuneInString(text)
			weight, text = uint32(c.sorter(r)), text[size:]
		}
		code, spaceCode := weight+1, end-1
		if c.Pads && weight == space {
			spaces++
			continue
		} else if c.Pads && weight > space {
			code, spaceCode = weight+3, end+1
		}
		for ; spaces > 0; spaces-- {
			dst = appendCode(dst, spaceCode)
		}
		dst = appendCode(dst, code)
	}
	return appendCode(dst, end)
}

// AppendPrefixKey appends bytes with which the key begins of every string that starts with text.
func (c *Collator) AppendPrefixKey(dst []byte, text string, limit int) []byte {
	dst = c.AppendKey(dst, text, limit)
	return dst[:len(dst)-len(c.AppendKey(nil, "", 0))]
}

func (c *Collator) endCode() uint32 {
	if c.Pads {
		return uint32(c.ascii[' ']) + 2
	}
	return 0
}

// appendCode writes one to five bytes; the first has a leading 1 bit for each other.
func appendCode(dst []byte, code uint32) []byte {
	switch {
	case code < 1<<7:
		return append(dst, byte(code))
	case code < 1<<14:
		return append(dst, 0x80|byte(code>>8), byte(code))
	case code < 1<<21:
		return append(dst, 0xC0|byte(code>>16), byte(code>>8), byte(code))
	case code < 1<<28:
		return append(dst, 0xE0|byte(code>>24), byte(code>>16), byte(code>>8), byte(code))
	}
	return binary.BigEndian.AppendUint32(append(dst, 0xF0), code)
}

// KeySize returns the length of the string's key with which key begins, or 0.
func (c *Collator) KeySize(key []byte) int {
	if c.bytes {
		if end := bytes.Index(key, []byte(BytesKeyEnd)); end >= 0 {
			return end + len(BytesKeyEnd)
		}
		return 0
	}
	var buffer [5]byte
	end := string(appendCode(buffer[:0], c.endCode()))
	for at := 0; at < len(key); {
		next := at + 1 + bits.LeadingZeros8(^key[at])
		if next <= len(key) && string(key[at:next]) == end {
			return next
		}
		at = next
	}
	return 0
}
