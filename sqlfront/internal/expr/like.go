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
	return value.DomainOf(value.StringType(0, collation)), nil
}

// LikeEscape returns the escape character of a LIKE with these arguments, or "" if it has none.
func (b *Builder) LikeEscape(args []*Expr) (string, error) {
	escape := `\`
	if b.NoBackslashEscapes {
		escape = ""
	}
	if len(args) < 3 {
		return escape, nil
	}
	v, known := b.Constant(b.AsString(args[2]))
	if !known || utf8.RuneCountInString(v.Str()) > 1 {
		return "", sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to ESCAPE")
	}
	if v.IsNull() {
		return escape, nil
	}
	return strings.Clone(v.Str()), nil
}

func bindLike(b *Builder, args []*Expr) (*Expr, error) {
	domain, err := b.likeDomain(args)
	if err != nil {
		return nil, err
	}
	escape, err := b.LikeEscape(args)
	if err != nil {
		return nil, err
	}
	collator, text, pattern := domain.Collator, b.InDomain(args[0], domain), b.InDomain(args[1], domain)
	return condition(args[:2], Strict2(text, pattern, func(_ *Env, text, pattern value.Value) (value.Value, error) {
		return value.Bool(collator.Like(text.Str(), pattern.Str(), escape)), nil
	})), nil
}
