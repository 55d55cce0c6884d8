package builtin

import (
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/pattern"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(
		matching("regexp_like", boolean, onlyForNull, regexpLike, 2, ownText),
		matching("regexp_instr", bigint, onlyForNull, regexpInstr, 2, integer, integer, integer, ownText),
		matching("regexp_substr", likeFirst, sometimes, regexpSubstr, 2, integer, integer, ownText),
		matching("regexp_replace", characters(anyLength), sometimes, regexpReplace, 3, otherText, integer, integer, ownText),
	)
}

// regexpBody is a body that is also given its compiled pattern.
type regexpBody func(c *call, env *expr.Env, re pattern.Regexp, v []value.Value) (value.Value, error)

// matching defines a function of a text, a pattern and more arguments, of which the last is the match type.
func matching(name string, result typing, nulls nullability, run regexpBody, least int, more ...param) function {
	f := function{name: name, params: append(params{comparedText, comparedText}, more...), result: result, nulls: nulls}
	f.optional = len(f.params) - least
	f.bind = func(b *expr.Builder, c *call) (body, error) {
		type source struct{ pattern, options string }
		foldsCase, hasOptions := strings.HasSuffix(c.collation.Name(), "_ci"), len(c.args) == len(f.params)
		compile := func(s source) (pattern.Regexp, error) { return pattern.Compile(s.pattern, s.options, foldsCase) }
		// A plan is most often run with the pattern that it was built with.
		var usual source
		if v, ok := b.Peek(c.args[1]); ok {
			usual.pattern = strings.Clone(v.Str())
		}
		compiled, _ := compile(usual) // Its error waits until a row needs the pattern.
		other := cached(b, compile)
		return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
			wanted := source{pattern: v[1].Str()}
			if hasOptions {
				wanted.options = v[len(v)-1].Str()
			}
			if wanted == usual && compiled != nil {
				return run(c, env, compiled, v)
			}
			re, err := other(env, wanted)
			if err != nil {
				return null, err
			}
			return run(c, env, re, v)
		}, nil
	}
	return f
}

// matches returns the bounds of the groups of one match, or of all if the occurrence
// is 0. The search starts at a position counted in characters from 1.
func (u units) matches(re pattern.Regexp, s string, position, occurrence int64) ([][]int, error) {
	if position < 1 || position > 1 && position > u.length(s)+1 {
		return nil, pattern.OutOfBounds()
	}
	skipped, wanted := u.offset(s, position-1), int(occurrence)
	if wanted == 0 {
		wanted = -1
	}
	matches, err := re.Find(s[skipped:], wanted)
	if wanted > 0 {
		matches = matches[min(wanted-1, len(matches)):]
	}
	for _, match := range matches {
		for i := range match {
			if match[i] >= 0 {
				match[i] += skipped
			}
		}
	}
	return matches, err
}

func regexpLike(_ *call, _ *expr.Env, re pattern.Regexp, v []value.Value) (value.Value, error) {
	matches, err := re.Matches(v[0].Str())
	return value.Bool(matches), err
}

func regexpInstr(c *call, _ *expr.Env, re pattern.Regexp, v []value.Value) (value.Value, error) {
	s, end := v[0].Str(), count(v, 4, 0)
	if end != 0 && end != 1 {
		return null, errWrongArguments("regexp_instr: return_option must be 1 or 0.")
	}
	matches, err := c.matches(re, s, count(v, 2, 1), max(count(v, 3, 1), 1))
	if len(matches) == 0 {
		return value.Int(0), err
	}
	return value.Int(c.length(s[:matches[0][end]]) + 1), nil
}

func regexpSubstr(c *call, _ *expr.Env, re pattern.Regexp, v []value.Value) (value.Value, error) {
	matches, err := c.matches(re, v[0].Str(), count(v, 2, 1), max(count(v, 3, 1), 1))
	if len(matches) == 0 {
		return null, err
	}
	return value.String(v[0].Str()[matches[0][0]:matches[0][1]]), nil
}

func regexpReplace(c *call, env *expr.Env, re pattern.Regexp, v []value.Value) (value.Value, error) {
	s := v[0].Str()
	matches, err := c.matches(re, s, count(v, 3, 1), max(count(v, 4, 0), 0))
	if len(matches) == 0 {
		return value.String(s), err
	}
	var out []byte
	done := 0
	for _, match := range matches {
		out, err = pattern.Expand(append(out, s[done:match[0]]...), v[2].Str(), s, match)
		if err != nil || !c.fitsPacket(env, int64(len(out))) {
			return null, err
		}
		done = match[1]
	}
	return value.Bytes(append(out, s[done:]...)), nil
}
