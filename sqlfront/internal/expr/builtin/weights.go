package builtin

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"golang.org/x/text/unicode/norm"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// padToLength is the flag that fills a weight string with those of spaces.
const padToLength = 0x80

func init() {
	// Beside the string, it takes a word and a length for AS CHAR(n) and AS BINARY(n). With four
	// arguments it takes the result's length, the number of characters, and flags.
	define(function{
		name: "weight_string", params: params{asWritten, asWritten, integer, integer}, optional: 3, bind: bindWeightString,
		result: fixed(value.BytesType(anyLength)),
		spell: func(args []string) string {
			if len(args) == 3 {
				return "weight_string(" + args[0] + " as " + strings.Trim(args[1], "'") + "(" + args[2] + "))"
			}
			return "weight_string(" + strings.Join(args, ",") + ")"
		},
	})
}

func bindWeightString(_ *expr.Builder, c *call) (body, error) {
	if len(c.args) == 2 || len(c.args) == 3 && !c.args[1].Type.IsString() {
		return nil, errArgumentCount(c.name)
	}
	return weightString, nil
}

func weightString(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	t := c.args[0].Type
	s, collator := env.ToText(v[0], t), t.Collator()
	switch {
	case len(v) == 3 && v[1].Str() == "binary":
		s, collator = env.ToBytes(v[0], t), value.CollatorOf(value.Binary)
	case t.IsInteger():
		return value.Bytes(binary.BigEndian.AppendUint64(nil, v[0].Uint()^uint64(value.Bool(!t.Unsigned).Int())<<63)), nil
	case t.IsNumber():
		return null, nil
	}
	u, filler := units{bytes: collator.ID == value.Binary}, ""
	if u.bytes {
		filler = "\x00"
	} else if collator.Pads {
		filler = " "
	}
	characters, size := count(v, 2, 0), int64(0)
	if len(v) == 4 {
		size = min(env.ToInt(v[1], c.args[1].Type).Clamp(), math.MaxInt32)
	}
	if characters > 0 {
		s = u.first(s, characters)
	}
	if count(v, 3, 0)&padToLength != 0 {
		characters = max(characters, size)
	}
	padding := c.repeated(env, filler, characters-u.length(s))
	if padding.IsNull() {
		return null, nil
	}
	weights := appendWeights(nil, collator, s+padding.Str())
	if size > 0 {
		weights = weights[:min(size, int64(len(weights)))]
	}
	if count(v, 3, 0)&padToLength != 0 {
		zeros := c.repeated(env, "\x00", size-int64(len(weights)))
		weights = append(weights, zeros.Str()...)
	}
	return value.Bytes(weights), nil
}

// appendWeights gives MySQL's bytes where a weight is the code of a character. For other
// collations it gives a sort key of our own, which orders strings as MySQL's does.
func appendWeights(dst []byte, collator *value.Collator, s string) []byte {
	set, name := collator.ID.CharacterSet(), collator.ID.Name()
	switch isBinary := strings.HasSuffix(name, "_bin"); {
	case collator.ID == value.Binary, collator.ID == sql.Collation_utf8mb4_0900_bin, isBinary && !value.IsUnicode(set):
		return append(dst, value.Encode(s, set)...)
	case isBinary:
		for _, r := range s {
			if set.MaxLength() == utf8.UTFMax {
				dst = append(dst, byte(r>>16))
			}
			dst = binary.BigEndian.AppendUint16(dst, uint16(r))
		}
	case slices.Contains(weighedByLetter, collator.ID):
		for _, r := range s {
			if letters, ok := phoneBookSpellings[unicode.ToLower(r)]; ok && collator.ID == sql.Collation_latin1_german2_ci {
				dst = append(dst, letters...)
			} else {
				dst = append(dst, lowestEqual(collator, string(r)))
			}
		}
	case strings.HasSuffix(name, "_general_ci") && strings.HasPrefix(name, "u"):
		for _, r := range s {
			dst = binary.BigEndian.AppendUint16(dst, capitalBase(collator, r))
		}
	default:
		return collator.AppendKey(dst, s, 0)
	}
	return dst
}

var (
	weighedByLetter = []sql.CollationID{
		sql.Collation_ascii_general_ci, sql.Collation_latin1_swedish_ci, sql.Collation_latin1_german1_ci, sql.Collation_latin1_german2_ci,
	}
	phoneBookSpellings = map[rune]string{'ä': "AE", 'ö': "OE", 'ü': "UE", 'ß': "SS"}
)

// lowestEqual returns the first byte of a one-byte character set that compares equal to a character.
func lowestEqual(collator *value.Collator, character string) byte {
	for b := range byte(unicode.MaxLatin1) {
		if decoded, ok := value.Decode(string([]byte{b}), collator.ID.CharacterSet()); ok && collator.Equal(decoded, character) {
			return b
		}
	}
	return unicode.MaxLatin1
}

// capitalBase returns a letter in upper case and without accents, as far as the collation ignores them.
func capitalBase(collator *value.Collator, r rune) uint16 {
	switch {
	case r > 0xFFFF:
		return utf8.RuneError
	case r == 'ß':
		return 'S'
	}
	base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
	for _, candidate := range []rune{unicode.ToUpper(base), unicode.ToUpper(r)} {
		if collator.Equal(string(candidate), string(r)) {
			return uint16(candidate)
		}
	}
	return uint16(r)
}
