package builtin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(
		function{name: "concat", params: params{text}, repeats: 1, result: sized(sum), eval: concat},
		function{
			name: "concat_ws", params: params{text, text}, repeats: 1, takesNulls: true, eval: concatWithSeparator,
			result: sized(func(w []int64) int64 { return sum(w[1:]) + w[0]*int64(len(w)-2) }),
		},
		function{
			name: "substring", aliases: []string{"substr", "mid"}, params: params{text, integer, integer}, optional: 1,
			result: substringType, eval: substring,
		},
		function{name: "substring_index", params: params{text, otherText, integer}, result: likeFirst, eval: substringIndex},
		function{name: "left", params: params{text, integer}, result: endType, eval: left},
		function{name: "right", params: params{text, integer}, result: endType, eval: right},
		function{name: "lpad", params: params{text, integer, otherText}, result: paddedType, eval: pad(leading)},
		function{name: "rpad", params: params{text, integer, otherText}, result: paddedType, eval: pad(trailing)},
		function{name: "ltrim", params: params{text}, result: likeFirst, eval: trim(leading)},
		function{name: "rtrim", params: params{text}, result: likeFirst, eval: trim(trailing)},
		function{
			name: "trim", params: params{text, otherText, asWritten}, optional: 2, result: likeFirst,
			bind: bindTrim, spell: spellTrim,
		},
		function{name: "upper", aliases: []string{"ucase"}, params: params{text}, result: likeFirst, bind: recase(upperCase)},
		function{name: "lower", aliases: []string{"lcase"}, params: params{text}, result: likeFirst, bind: recase(lowerCase)},
		function{name: "reverse", params: params{text}, result: likeFirst, eval: reverse},
		function{
			name: "replace", params: params{text, otherText, otherText}, eval: replace,
			result: sized(func(w []int64) int64 { return min(w[0], 1<<30) * min(max(w[2], 1), 1<<30) }),
		},
		function{
			name: "insert", params: params{text, integer, integer, otherText}, eval: insert,
			result: sized(func(w []int64) int64 { return w[0] + w[3] }),
		},
		function{name: "repeat", params: params{text, integer}, result: repeatedType, eval: repeat},
		function{name: "space", params: params{integer}, result: spaceType, eval: space},
		function{
			name: "quote", params: params{text}, takesNulls: true, eval: quote,
			result: sized(func(w []int64) int64 { return max(2*w[0]+2, int64(len("NULL"))) }),
		},
	)
}

// units measures a string in characters, or in bytes if it is binary.
type units struct{ bytes bool }

func (u units) length(s string) int64 {
	if u.bytes {
		return int64(len(s))
	}
	return int64(utf8.RuneCountInString(s))
}

// offset returns where the nth unit starts, within the string.
func (u units) offset(s string, n int64) int {
	if u.bytes || n <= 0 || n >= int64(len(s)) {
		return int(min(max(n, 0), int64(len(s))))
	}
	return value.CharacterOffset(s, n)
}

func (u units) first(s string, n int64) string { return s[:u.offset(s, n)] }
func (u units) after(s string, n int64) string { return s[u.offset(s, n):] }

// joined returns the parts with a separator between them, or NULL if that is too long.
func (c *call) joined(env *expr.Env, separator string, parts ...string) (value.Value, error) {
	size := int64(len(separator)) * int64(max(len(parts)-1, 0))
	for _, part := range parts {
		size += int64(len(part))
	}
	if !c.fitsPacket(env, size) {
		return null, nil
	}
	return value.String(strings.Join(parts, separator)), nil
}

// appendStrings appends those of the values that are not NULL.
func appendStrings(dst []string, values []value.Value) []string {
	for _, v := range values {
		if !v.IsNull() {
			dst = append(dst, v.Str())
		}
	}
	return dst
}

func concat(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	return c.joined(env, "", appendStrings(make([]string, 0, 8), v)...)
}

func concatWithSeparator(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() {
		return null, nil
	}
	return c.joined(env, v[0].Str(), appendStrings(make([]string, 0, 8), v[1:])...)
}

func substringType(b *expr.Builder, c *call) value.Type {
	width := c.args[0].Type.Width()
	if start, ok := c.literalCount(b, 1); ok && start > 0 {
		width -= start - 1
	} else if ok && start >= -width {
		width = -start
	}
	if length, ok := c.literalCount(b, 2); ok {
		width = min(width, length)
	}
	return value.StringType(max(width, 0), c.collation)
}

func substring(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	s, start := v[0].Str(), count(v, 1, 0)
	if start < 0 {
		start += c.length(s) + 1
	}
	if start <= 0 {
		return value.String(""), nil
	}
	return value.String(c.first(c.after(s, start-1), count(v, 2, int64(len(s))))), nil
}

// substringIndex counts from the left even for a negative count, unless characters are
// single bytes. That shows where delimiters overlap.
func substringIndex(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	s, delimiter, n := v[0].Str(), v[1].Str(), count(v, 2, 0)
	if n == 0 || delimiter == "" {
		return value.String(""), nil
	}
	if n < 0 && c.collation.CharacterSet().MaxLength() == 1 {
		start := len(s)
		for range -n {
			if start = strings.LastIndex(s[:start], delimiter); start < 0 {
				return value.String(s), nil
			}
		}
		return value.String(s[start+len(delimiter):]), nil
	}
	skipped := n
	if n < 0 {
		skipped = int64(strings.Count(s, delimiter)) + n + 1
	}
	rest := s
	for range skipped {
		var found bool
		if _, rest, found = strings.Cut(rest, delimiter); !found {
			return value.String(s), nil
		}
	}
	if n < 0 {
		return value.String(rest), nil
	}
	return value.String(s[:len(s)-len(rest)-len(delimiter)]), nil
}

func endType(b *expr.Builder, c *call) value.Type {
	width := c.args[0].Type.Width()
	if length, ok := c.literalCount(b, 1); ok {
		width = min(width, max(length, 0))
	}
	return value.StringType(width, c.collation)
}

func left(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.String(c.first(v[0].Str(), count(v, 1, 0))), nil
}

func right(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.String(c.after(v[0].Str(), c.length(v[0].Str())-count(v, 1, 0))), nil
}

// ends chooses the ends of a string.
type ends uint8

const (
	leading ends = 1 << iota
	trailing
)

// multipleType types a string of argument i times this many characters.
func (c *call) multipleType(b *expr.Builder, i int, each int64) value.Type {
	if n, ok := c.literalCount(b, i); ok {
		return value.StringType(max(n, 0)*each, c.collation)
	}
	return value.StringType(anyLength, c.collation)
}

func paddedType(b *expr.Builder, c *call) value.Type { return c.multipleType(b, 1, 1) }
func spaceType(b *expr.Builder, c *call) value.Type  { return c.multipleType(b, 0, 1) }

func repeatedType(b *expr.Builder, c *call) value.Type {
	return c.multipleType(b, 1, c.args[0].Type.Width())
}

func (c *call) repeated(env *expr.Env, s string, n int64) value.Value {
	n = min(max(n, 0), 1<<31)
	if !c.fitsPacket(env, n*int64(len(s))) {
		return null
	}
	return value.String(strings.Repeat(s, int(n)))
}

func repeat(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	return c.repeated(env, v[0].Str(), v[1].Int()), nil
}

func space(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	return c.repeated(env, " ", v[0].Int()), nil
}

func pad(end ends) body {
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		s, length, filler := v[0].Str(), count(v, 1, 0), v[2].Str()
		missing := length - c.length(s)
		switch {
		case length < 0:
			return null, nil
		case missing <= 0 || filler == "":
			return value.String(c.first(s, length)), nil
		}
		filling := c.repeated(env, filler, (missing-1)/c.length(filler)+1)
		if filling.IsNull() {
			return null, nil
		}
		if end == leading {
			return c.joined(env, "", c.first(filling.Str(), missing), s)
		}
		return c.joined(env, "", s, c.first(filling.Str(), missing))
	}
}

// trim removes every repeat of the second argument, or of a space, from the chosen ends.
func trim(from ends) body {
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		s, cut := v[0].Str(), " "
		if len(v) > 1 {
			cut = v[1].Str()
		}
		for cut != "" && from&leading != 0 && strings.HasPrefix(s, cut) {
			s = s[len(cut):]
		}
		for cut != "" && from&trailing != 0 && strings.HasSuffix(s, cut) {
			s = s[:len(s)-len(cut)]
		}
		return value.String(s), nil
	}
}

// keyword returns an argument that is a word of the function's syntax, in lower case.
func (c *call) keyword(i int) string {
	if i >= len(c.written) || c.written[i].Value.Kind() != value.KindString {
		return ""
	}
	return strings.ToLower(c.written[i].Value.Str())
}

func bindTrim(_ *expr.Builder, c *call) (body, error) {
	switch c.keyword(2) {
	case "leading":
		return trim(leading), nil
	case "trailing":
		return trim(trailing), nil
	}
	return trim(leading | trailing), nil
}

func spellTrim(args []string) string {
	switch len(args) {
	case 1:
		return "trim(" + args[0] + ")"
	case 2:
		return "trim(" + args[1] + " from " + args[0] + ")"
	}
	return "trim(" + strings.ToLower(args[2]) + " " + args[1] + " from " + args[0] + ")"
}

// letterCase is the way to reach one case.
type letterCase struct {
	ofString func(string) string
	ofRune   func(unicode.SpecialCase, rune) rune
}

var (
	upperCase = letterCase{strings.ToUpper, unicode.SpecialCase.ToUpper}
	lowerCase = letterCase{strings.ToLower, unicode.SpecialCase.ToLower}
)

func recase(to letterCase) func(*expr.Builder, *call) (body, error) {
	return func(_ *expr.Builder, c *call) (body, error) {
		var special unicode.SpecialCase
		if strings.Contains(c.collation.Name(), "_turkish_") {
			special = unicode.TurkishCase
		}
		set := c.collation.CharacterSet()
		// A letter stays as it is if its character set lacks the other case.
		within := func(r rune) rune {
			changed := to.ofRune(special, r)
			if _, loss := value.Encodable(string(changed), set); loss != value.NoLoss {
				return r
			}
			return changed
		}
		return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
			s := v[0].Str()
			switch {
			case c.bytes:
			case special == nil && (set == sql.CharacterSet_utf8mb4 || value.IsASCII(s)):
				s = to.ofString(s)
			default:
				s = strings.Map(within, s)
			}
			return value.String(s), nil
		}, nil
	}
}

func reverse(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	s := v[0].Str()
	out := []byte(s)
	if c.bytes {
		slices.Reverse(out)
		return value.Bytes(out), nil
	}
	for s != "" {
		_, size := utf8.DecodeRuneInString(s)
		copy(out[len(s)-size:], s[:size])
		s = s[size:]
	}
	return value.Bytes(out), nil
}

func replace(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	s, old, with := v[0].Str(), v[1].Str(), v[2].Str()
	if old == "" {
		return value.String(s), nil
	}
	if growth := int64(len(with) - len(old)); growth > 0 && !c.fitsPacket(env, int64(len(s))+int64(strings.Count(s, old))*growth) {
		return null, nil
	}
	return value.String(strings.ReplaceAll(s, old, with)), nil
}

func insert(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	s, start, length := v[0].Str(), count(v, 1, 0), count(v, 2, 0)
	if start < 1 || start > min(c.length(s)+1, int64(len(s))) {
		return value.String(s), nil
	}
	if length < 0 {
		length = int64(len(s))
	}
	return c.joined(env, "", c.first(s, start-1), v[3].Str(), c.after(s, start-1+length))
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\x00", `\0`, "\x1a", `\Z`)

func quote(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() {
		return value.String("NULL"), nil
	}
	return c.joined(env, "", "'", quoteEscaper.Replace(v[0].Str()), "'")
}
