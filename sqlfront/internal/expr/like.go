package expr

import (
	"strings"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	Register(Function{Name: "like", Min: 2, Max: 3, op: OpLike, Bind: bindLike, Spell: func(args []string) string {
		return "(" + args[0] + " like " + strings.Join(args[1:], " escape ") + ")"
	}})
}

func (b *Builder) likeDomain(args []*Expr) (value.Domain, error) {
	collation, err := b.ComparisonCollation("like", args[:2]...)
	if err != nil {
		return value.Domain{}, err
	}
	return stringDomain(collation, args[:2]), nil
}

// likeEscape returns the escape character of a LIKE, or "" if it has none. The clause is nil if it is not given.
func likeEscape(env *Env, clause *Expr) (string, error) {
	if clause != nil {
		switch v, err := clause.Eval(env); {
		case err != nil:
			return "", err
		case v.IsNull():
		case utf8.RuneCountInString(env.ToText(v, clause.Type)) > 1:
			return "", errEscape()
		default:
			return env.ToText(v, clause.Type), nil
		}
	}
	if env.Mode.Has(value.NoBackslashEscapes) {
		return "", nil
	}
	return `\`, nil
}

func errEscape() error { return sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to ESCAPE") }

// LikePrefix returns the characters with which every match of a pattern starts. The ESCAPE clause may be nil.
func LikePrefix(env *Env, pattern value.Value, clause *Expr) string {
	escape, err := likeEscape(env, clause)
	if err != nil || escape == "%" || escape == "_" {
		return ""
	}
	var prefix []byte
	for rest := pattern.Str(); rest != "" && rest[0] != '%' && rest[0] != '_'; rest = rest[1:] {
		if len(rest) > len(escape) {
			rest = strings.TrimPrefix(rest, escape)
		}
		prefix = append(prefix, rest[0])
	}
	return string(prefix)
}

func bindLike(b *Builder, args []*Expr) (*Expr, error) {
	domain, err := b.likeDomain(args)
	if err != nil {
		return nil, err
	}
	var clause *Expr
	if len(args) > 2 {
		if clause = args[2]; !clause.isGivenValue() && clause.Function == nil {
			return nil, errEscape()
		}
	}
	text, pattern := b.InDomain(args[0], domain), b.InDomain(args[1], domain)
	compiled := Once(b, func(env *Env) (*value.Pattern, error) {
		escape, err := likeEscape(env, clause)
		if err != nil {
			return nil, err
		}
		v, err := pattern.Eval(env)
		if v.IsNull() || err != nil {
			return nil, err
		}
		return domain.Collator.Pattern(v.Str(), escape), nil
	}, args[1:]...)
	return condition(args[:2], Strict1(text, func(env *Env, text value.Value) (value.Value, error) {
		pattern, err := compiled(env)
		if pattern == nil {
			return value.Value{}, err
		}
		return value.Bool(pattern.Matches(text.Str())), nil
	})), nil
}
