package value

import (
	"encoding/binary"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"golang.org/x/text/encoding/charmap"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// charmaps are the sets of one byte for each character that the SQL library lacks.
var charmaps = map[sql.CharacterSetID]*charmap.Charmap{
	sql.CharacterSet_latin2: charmap.ISO8859_2, sql.CharacterSet_latin5: charmap.ISO8859_9,
	sql.CharacterSet_greek: charmap.ISO8859_7, sql.CharacterSet_hebrew: charmap.ISO8859_8,
	sql.CharacterSet_cp1250: charmap.Windows1250, sql.CharacterSet_cp1251: charmap.Windows1251,
	sql.CharacterSet_cp850: charmap.CodePage850, sql.CharacterSet_cp852: charmap.CodePage852,
	sql.CharacterSet_cp866: charmap.CodePage866, sql.CharacterSet_macroman: charmap.Macintosh,
	sql.CharacterSet_koi8r: charmap.KOI8R,
}

// byteSet is a character set of one byte for each character.
type byteSet struct {
	characters [1 << 8]rune // utf8.RuneError for a byte that is none
	bytes      map[rune]byte
}

var byteSets sync.Map // sql.CharacterSetID to *byteSet

func byteSetOf(id sql.CharacterSetID) *byteSet {
	if known, ok := byteSets.Load(id); ok {
		return known.(*byteSet)
	}
	s := &byteSet{bytes: make(map[rune]byte)}
	for b := range s.characters {
		r := utf8.RuneError
		if table := charmaps[id]; table != nil {
			r = table.DecodeByte(byte(b))
		} else if encoder := id.Encoder(); encoder != nil {
			decoded, _ := encoder.Decode([]byte{byte(b)}) // Nothing decodes as RuneError.
			r, _ = utf8.DecodeRune(decoded)
		}
		if s.characters[b] = r; r != utf8.RuneError {
			s.bytes[r] = byte(b)
		}
	}
	byteSets.Store(id, s)
	return s
}

// IsUnicode reports whether a character set is an encoding of Unicode.
func IsUnicode(set sql.CharacterSetID) bool { return isUTF8(set) || MinCharacterSize(set) > 1 }

func isUTF8(set sql.CharacterSetID) bool {
	return set == sql.CharacterSet_utf8mb4 || set == sql.CharacterSet_utf8mb3
}

// IsConvertible reports whether [Encode] and [Decode] know a character set.
func IsConvertible(set sql.CharacterSetID) bool {
	return IsUnicode(set) || charmaps[set] != nil || set.Encoder() != nil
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
	_, ok := byteSetOf(set).bytes[r]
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
			out = append(out, byteSetOf(set).bytes[r])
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
		return byteSetOf(set).characters[bytes[0]], size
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
	if err == nil && sorterOf(collation) == nil {
		err = sqlerr.Unsupported("collation " + collation.Name())
	}
	return collation, err
}

// IsStorable reports whether a column may have a collation, which it may if the SQL library has its weights.
func IsStorable(id sql.CollationID) bool {
	return id.Sorter() != nil && id.CharacterSet().Encoder() != nil
}

// sorterOf returns the weights of a collation's characters, or nil. For a set that only
// expressions and clients have, it knows the binary collation and the default one.
func sorterOf(id sql.CollationID) sql.CollationSorter {
	set, general := id.CharacterSet(), sql.Collation_utf8mb3_general_ci.Sorter()
	switch {
	case IsStorable(id):
		return id.Sorter()
	case !IsConvertible(set) || id != set.BinaryCollation() && id != set.DefaultCollation():
		return nil
	case IsUnicode(set) && id == set.BinaryCollation():
		return func(r rune) int32 { return r }
	case IsUnicode(set):
		return general
	}
	bytes := byteSetOf(set).bytes
	if id == set.BinaryCollation() {
		return func(r rune) int32 { return int32(bytes[r]) }
	}
	// These ignore case, and put an accented letter after its plain one.
	return func(r rune) int32 { return general(r)<<8 | int32(bytes[unicode.ToUpper(r)]) }
}
