package value

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
)

// IsUnicode reports whether a character set is an encoding of Unicode.
func IsUnicode(set sql.CharacterSetID) bool { return isUTF8(set) || MinCharacterSize(set) > 1 }

func isUTF8(set sql.CharacterSetID) bool {
	return set == sql.CharacterSet_utf8mb4 || set == sql.CharacterSet_utf8mb3
}

// IsConvertible reports whether [Encode] and [Decode] know a character set.
func IsConvertible(set sql.CharacterSetID) bool {
	return IsUnicode(set) || encodings[set] != nil || set.Encoder() != nil
}

// MinCharacterSize returns the fewest bytes that a character of the set takes.
func MinCharacterSize(set sql.CharacterSetID) int {
	switch set {
	case sql.CharacterSet_ucs2, sql.CharacterSet_utf16, sql.CharacterSet_utf16le:
		return 2
	case sql.CharacterSet_utf32:
		return 4
	}
	return 1
}

// IsASCII reports whether every byte of text is below 128.
func IsASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// keepsASCII reports whether text is ASCII, and has the same bytes in the set.
func keepsASCII(text string, set sql.CharacterSetID) bool {
	return MinCharacterSize(set) == 1 && set != sql.CharacterSet_swe7 && IsASCII(text)
}

func canEncode(r rune, set sql.CharacterSetID) bool {
	switch {
	case set == sql.CharacterSet_utf8mb3, set == sql.CharacterSet_ucs2:
		return r <= 0xFFFF
	case IsUnicode(set):
		return true
	}
	_, ok := codePageOf(set).codes[r]
	return ok
}

// Encodable returns text with a question mark for each character that the set
// lacks, and cut at the first byte that is no character.
func Encodable(text string, set sql.CharacterSetID) (string, Loss) {
	if set == sql.CharacterSet_utf8mb4 && utf8.ValidString(text) || set == sql.CharacterSet_binary || IsASCII(text) {
		return text, NoLoss
	}
	out, loss := make([]byte, 0, len(text)), NoLoss
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			return string(out), BadText
		}
		if !canEncode(r, set) {
			r, loss = '?', BadText
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return string(out), loss
}

func byteOrder(set sql.CharacterSetID) interface {
	binary.ByteOrder
	binary.AppendByteOrder
} {
	if set == sql.CharacterSet_utf16le {
		return binary.LittleEndian
	}
	return binary.BigEndian
}

// Encode returns the bytes of text in a character set, with a question mark for what it lacks.
func Encode(text string, set sql.CharacterSetID) string {
	if set == sql.CharacterSet_utf8mb4 || set == sql.CharacterSet_binary || keepsASCII(text, set) {
		return text
	}
	out, size := make([]byte, 0, len(text)), MinCharacterSize(set)
	for _, r := range text {
		if !canEncode(r, set) {
			r = '?'
		}
		switch {
		case isUTF8(set):
			out = utf8.AppendRune(out, r)
		case size == 1:
			out = append(out, codePageOf(set).codes[r]...)
		case size == 2:
			for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
				out = byteOrder(set).AppendUint16(out, unit)
			}
		default:
			out = binary.BigEndian.AppendUint32(out, uint32(r))
		}
	}
	return string(out)
}

// Decode reads bytes in a character set. If they are not all characters, it returns those before the first that is not, and false.
func Decode(bytes string, set sql.CharacterSetID) (string, bool) {
	if set == sql.CharacterSet_binary || set == sql.CharacterSet_utf8mb4 && utf8.ValidString(bytes) || keepsASCII(bytes, set) {
		return bytes, true
	}
	var out []byte
	for bytes != "" {
		r, size := decodeCharacter(bytes, set)
		if size == 0 || !utf8.ValidRune(r) || !canEncode(r, set) {
			return string(out), false
		}
		out, bytes = utf8.AppendRune(out, r), bytes[size:]
	}
	return string(out), true
}

// decodeCharacter returns the first character and its size, which is 0 if there is none.
func decodeCharacter(bytes string, set sql.CharacterSetID) (r rune, size int) {
	switch size = MinCharacterSize(set); {
	case isUTF8(set):
		if r, size = utf8.DecodeRuneInString(bytes); r == utf8.RuneError && size == 1 {
			return 0, 0
		}
		return r, size
	case len(bytes) < size:
		return 0, 0
	case size == 1:
		return codePageOf(set).decode(bytes)
	case size == 4:
		return rune(BigEndian(bytes[:size])), size
	}
	order := byteOrder(set)
	if r = rune(order.Uint16([]byte(bytes[:2]))); !utf16.IsSurrogate(r) || len(bytes) < 4 {
		return r, size
	}
	if r = utf16.DecodeRune(r, rune(order.Uint16([]byte(bytes[2:4])))); r == unicode.ReplacementChar {
		return 0, 0
	}
	return r, 4
}

// PadToCharacter puts zeros before bytes that are too few for a whole character, as MySQL does before it reads them.
func PadToCharacter(bytes string, set sql.CharacterSetID) string {
	return strings.Repeat("\x00", -len(bytes)&(MinCharacterSize(set)-1)) + bytes
}

// ToBytes reads v as a string in its own character set.
func (c *Context) ToBytes(v Value, t Type) string {
	// Text in a subset of UTF-8 has its bytes already. A literal may have any others too, on its way to a BLOB.
	if set := t.Collation.CharacterSet(); t.IsText() && !isUTF8(set) && set != sql.CharacterSet_ascii {
		return Encode(v.Str(), set)
	}
	return c.ToText(v, t)
}
