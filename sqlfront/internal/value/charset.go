package value

import (
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// IsASCII reports whether every byte of text is below 128.
func IsASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// Encode returns the bytes of text in a character set, with a question mark for what it lacks.
func Encode(text string, set sql.CharacterSetID) string {
	if set == sql.CharacterSet_utf8mb4 || set == sql.CharacterSet_binary {
		return text
	}
	return string(set.Encoder().EncodeReplaceUnknown([]byte(text)))
}

// Decode reads bytes in a character set. It reports false if they are not all characters.
func Decode(bytes string, set sql.CharacterSetID) (string, bool) {
	switch set {
	case sql.CharacterSet_binary:
		return bytes, true
	case sql.CharacterSet_utf8mb4:
		return bytes, utf8.ValidString(bytes)
	}
	decoded, ok := set.Encoder().Decode([]byte(bytes))
	return string(decoded), ok && utf8.Valid(decoded)
}

// ToBytes reads v as a string in its own character set.
func (c *Context) ToBytes(v Value, t Type) string {
	if t.IsText() {
		return Encode(v.Str(), t.Collation.CharacterSet())
	}
	return c.ToText(v, t)
}

// ParseCollation returns the named collation, or if the name is empty the default one of the named character set.
func ParseCollation(set, name string) (sql.CollationID, error) {
	collation, err := sql.ParseCollation(set, name, false)
	if name == "" && collation.CharacterSet() == sql.CharacterSet_utf8mb4 {
		collation = DefaultCollation
	}
	if err == nil && (collation.Sorter() == nil || collation.CharacterSet().Encoder() == nil) {
		err = sqlerr.Unsupported("collation " + collation.Name())
	}
	return collation, err
}

// Encodable returns text with a question mark for each character that the set
// lacks, and cut at the first byte that is no character.
func Encodable(text string, set sql.CharacterSetID) (string, Loss) {
	if set == sql.CharacterSet_utf8mb4 && utf8.ValidString(text) || IsASCII(text) {
		return text, NoLoss
	}
	var out strings.Builder
	loss := NoLoss
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			return out.String(), BadText
		}
		if !canEncode(r, set) {
			r, loss = '?', BadText
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String(), loss
}

func canEncode(r rune, set sql.CharacterSetID) bool {
	switch {
	case set == sql.CharacterSet_utf8mb3:
		return r <= 0xFFFF
	case IsUnicode(set):
		return true
	}
	_, ok := set.Encoder().EncodeRune(utf8.AppendRune(nil, r))
	return ok
}

// IsUnicode reports whether a character set is an encoding of Unicode.
func IsUnicode(set sql.CharacterSetID) bool { return strings.HasPrefix(set.Name(), "utf") }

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
