package builtin

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"golang.org/x/text/unicode/norm"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(function{
		name: "weight_string", params: params{asWritten, ownText, integer}, optional: 2, bind: bindWeightString,
		result: fixed(value.BytesType(anyLength)),
		spell: func(args []string) string {
			if len(args) < 3 {
				return "weight_string(" + args[0] + ")"
			}
			return "weight_string(" + args[0] + " as " + strings.Trim(args[1], "'") + "(" + args[2] + "))"
		},
	})
}

func bindWeightString(_ *expr.Builder, c *call) (body, error) {
	if len(c.args) == 2 {
		return nil, errArgumentCount(c.name)
	}
	t := c.args[0].Type
	collator := t.Collator()
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		if !t.IsString() && len(v) == 1 {
			return null, nil
		}
		s, u := env.ToText(v[0], t), units{bytes: collator.ID == value.Binary}
		if len(v) > 1 && v[1].Str() == "binary" {
			s, u.bytes = env.ToBytes(v[0], t), true
		}
		if len(v) > 1 {
			filler, length := " ", max(count(v, 2, 0), 0)
			if u.bytes {
				filler = "\x00"
			} else if !collator.Pads {
				filler = ""
			}
			padding := c.repeated(env, filler, length-u.length(s))
			if padding.IsNull() {
				return null, nil
			}
			s = u.first(s, length) + padding.Str()
		}
		if u.bytes {
			return value.String(s), nil
		}
		return value.Bytes(appendWeights(nil, collator, s)), nil
	}, nil
}

// appendWeights gives MySQL's bytes where a weight is the code of a character. For other
// collations it gives a sort key of our own, which orders strings as MySQL's does.
func appendWeights(dst []byte, collator *value.Collator, s string) []byte {
	set, name := collator.ID.CharacterSet(), collator.ID.Name()
	switch isBinary := strings.HasSuffix(name, "_bin"); {
	case collator.ID == sql.Collation_utf8mb4_0900_bin, isBinary && set.MaxLength() == 1:
		return append(dst, value.Encode(s, set)...)
	case isBinary:
		for _, r := range s {
			if set.MaxLength() == utf8.UTFMax {
				dst = append(dst, byte(r>>16))
			}
			dst = binary.BigEndian.AppendUint16(dst, uint16(r))
		}
	case collator.ID == sql.Collation_latin1_swedish_ci, collator.ID == sql.Collation_ascii_general_ci:
		for _, r := range s {
			dst = append(dst, lowestEqual(collator, string(r)))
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
	if r > 0xFFFF {
		return utf8.RuneError
	}
	base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
	for _, candidate := range []rune{unicode.ToUpper(base), unicode.ToUpper(r), 'S'} {
		if collator.Equal(string(candidate), string(r)) {
			return uint16(candidate)
		}
	}
	return uint16(r)
}
