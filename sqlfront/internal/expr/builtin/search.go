package builtin

import (
	"strings"
	"unicode"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(
		function{name: "length", aliases: []string{"octet_length"}, params: params{bytes}, result: digits(9), nulls: onlyForNull,
			eval: measure(func(s string) int { return len(s) })},
		function{name: "bit_length", params: params{bytes}, result: digits(9), nulls: onlyForNull,
			eval: measure(func(s string) int { return 8 * len(s) })},
		function{name: "ascii", params: params{bytes}, result: digits(3), nulls: onlyForNull,
			eval: measure(func(s string) int { return int(value.BigEndian(s[:min(len(s), 1)])) })},
		function{name: "char_length", aliases: []string{"character_length"}, params: params{text}, result: digits(9),
			nulls: onlyForNull, eval: charLength},
		function{name: "ord", params: params{text}, result: bigint, nulls: onlyForNull, eval: ord},
		function{name: "locate", params: params{otherText, text, integer}, optional: 1, result: digits(10), nulls: onlyForNull,
			bind: collating(func(c *call, in *value.Collator, v []value.Value) int64 {
				return c.locate(in, v[1].Str(), v[0].Str(), count(v, 2, 1))
			})},
		function{name: "instr", params: params{text, otherText}, result: digits(10), nulls: onlyForNull,
			bind: collating(func(c *call, in *value.Collator, v []value.Value) int64 {
				return c.locate(in, v[0].Str(), v[1].Str(), 1)
			})},
		function{name: "strcmp", params: params{comparedText, comparedText}, result: digits(1), nulls: onlyForNull,
			bind: collating(func(_ *call, in *value.Collator, v []value.Value) int64 {
				return int64(in.Compare(v[0].Str(), v[1].Str()))
			})},
		function{name: "find_in_set", params: params{comparedText, comparedText}, result: digits(2), nulls: onlyForNull,
			bind: collating(findInSet)},
		function{name: "soundex", params: params{text}, eval: soundex, result: sized(func(w []int64) int64 { return max(w[0], 4) })},
	)
	expr.Register(
		describing("collation", func(e *expr.Expr) value.Value {
			return value.String(e.Type.TextCollation(value.Binary).Name())
		}),
		describing("charset", func(e *expr.Expr) value.Value {
			return value.String(e.Type.TextCollation(value.Binary).CharacterSet().Name())
		}),
		describing("coercibility", func(e *expr.Expr) value.Value {
			return value.Int(int64(e.Strength.Coercibility()))
		}),
	)
}

func measure(f func(s string) int) body {
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		return value.Int(int64(f(v[0].Str()))), nil
	}
}

func charLength(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Int(c.length(v[0].Str())), nil
}

func ord(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	first := value.Encode(c.first(v[0].Str(), 1), c.collation.CharacterSet())
	return value.Int(int64(value.BigEndian(first))), nil
}

// collating binds a function that compares under the call's collation.
func collating(f func(c *call, in *value.Collator, v []value.Value) int64) func(*expr.Builder, *call) (body, error) {
	return func(_ *expr.Builder, c *call) (body, error) {
		collator := value.CollatorOf(c.collation)
		return func(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
			return value.Int(f(c, collator, v)), nil
		}, nil
	}
}

func (u units) locate(in *value.Collator, s, part string, start int64) int64 {
	if start < 1 || start > 1 && start > u.length(s)+1 {
		return 0
	}
	rest := u.after(s, start-1)
	if at := in.Index(rest, part); at >= 0 {
		return start + u.length(rest[:at])
	}
	return 0
}

func findInSet(_ *call, in *value.Collator, v []value.Value) int64 {
	wanted, list := v[0].Str(), v[1].Str()
	if list == "" {
		return 0
	}
	trailingSpaces := func(s string) int { return len(s) - len(strings.TrimRight(s, " ")) }
	var position int64
	for member := range strings.SplitSeq(list, ",") {
		position++
		if in.Equal(member, wanted) && trailingSpaces(member) == trailingSpaces(wanted) {
			return position
		}
	}
	return 0
}

// soundex is MySQL's: it has no greatest length, and drops vowels before it drops repeats.
func soundex(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	const codes = "01230120022455012623010202"
	var out []rune
	var last byte
	for _, r := range v[0].Str() {
		code := byte('0')
		switch {
		case r < unicode.MaxASCII && unicode.IsLetter(r):
			r = unicode.ToUpper(r)
			code = codes[r-'A']
		case r < 'À' || c.bytes:
			continue
		}
		if len(out) == 0 {
			out, last = append(out, r), code
		} else if code != '0' && code != last {
			out, last = append(out, rune(code)), code
		}
	}
	for len(out) > 0 && len(out) < 4 {
		out = append(out, '0')
	}
	return value.String(string(out)), nil
}

// describing defines a function of an argument's type.
func describing(name string, describe func(e *expr.Expr) value.Value) expr.Function {
	return expr.Function{Name: name, Min: 1, Max: 1, Bind: func(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
		v := describe(args[0])
		if v.Kind() == value.KindInt {
			return b.Literal(v, value.DigitsType(9, false)), nil
		}
		e := b.Literal(v, systemName(nameLength)(b, nil))
		e.Nullable = true
		return e, nil
	}}
}
