package builtin

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	expr.Register(
		expr.Function{Name: "field", Min: 2, Max: expr.Unbounded, Bind: bindField},
		expr.Function{Name: "name_const", Min: 2, Max: 2, Bind: bindNameConst},
		expr.Function{Name: "elt", Min: 2, Max: expr.Unbounded, Bind: bindElt},
	)
	define(
		function{name: "interval", params: params{number, number}, repeats: 1, takesNulls: true, nulls: never,
			result: digits(1), eval: countBounds},
		function{name: "make_set", params: params{bitmap, text}, repeats: 1, takesNulls: true, eval: makeSet,
			result: sized(func(w []int64) int64 { return sum(w[1:]) + int64(len(w)-2) })},
		function{name: "export_set", params: params{bitmap, text, text, text, integer}, optional: 2, eval: exportSet,
			result: sized(func(w []int64) int64 { return 64*max(w[1], w[2]) + 63*append(w, 1)[3] })},
	)
}

// fieldDomain compares as strings or as exact numbers only if all the arguments are such.
func fieldDomain(b *expr.Builder, args []*expr.Expr) (value.Domain, error) {
	all := func(is func(t value.Type) bool) bool {
		return !slices.ContainsFunc(args, func(e *expr.Expr) bool { return e.Type.Base != value.Null && !is(e.Type) })
	}
	switch {
	case all(func(t value.Type) bool { return !t.IsNumber() }):
		collation, err := b.ComparisonCollation("field", args[0])
		return value.DomainOf(value.StringType(0, collation)), err
	case all(func(t value.Type) bool { return t.IsNumber() && !t.IsFloat() }):
		return value.Domain{Kind: value.KindDecimal}, nil
	}
	return value.Domain{Kind: value.KindFloat}, nil
}

func bindField(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	domain, err := fieldDomain(b, args)
	if err != nil {
		return nil, err
	}
	for i, arg := range args {
		args[i] = b.InDomain(arg, domain)
	}
	return &expr.Expr{Type: value.DigitsType(2, false), Eval: func(env *expr.Env) (value.Value, error) {
		subject, err := args[0].Eval(env)
		for i := 1; i < len(args) && err == nil && !subject.IsNull(); i++ {
			var v value.Value
			if v, err = args[i].Eval(env); err == nil && domain.Compare(subject, v) == 0 {
				return value.Int(int64(i)), nil
			}
		}
		return value.Int(0), err
	}}, nil
}

// bindElt evaluates only the string that is chosen.
func bindElt(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	choices := args[1:]
	collation, strength, err := b.CommonCollation("elt", choices...)
	if err != nil {
		return nil, err
	}
	var width int64
	for i, choice := range choices {
		choices[i] = b.AsStringIn(choice, collation)
		width = max(width, choices[i].Type.Width())
	}
	eval := expr.Strict1(b.AsInt(args[0]), func(env *expr.Env, n value.Value) (value.Value, error) {
		if n.Int() < 1 || n.Int() > int64(len(choices)) {
			return null, nil
		}
		chosen, err := choices[n.Int()-1].Eval(env)
		if chosen.IsNull() || err != nil {
			return null, err
		}
		return value.String(chosen.Str()), nil
	})
	return &expr.Expr{Type: value.StringType(width, collation), Strength: strength, Nullable: true, Eval: eval}, nil
}

// bindNameConst serves the statements of MySQL's binary log, in which it stands for a program's variable.
func bindNameConst(_ *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	if !isLiteral(args[0]) || !isLiteral(args[1]) || args[0].Type.Base == value.Null {
		return nil, errWrongArguments("NAME_CONST")
	}
	return args[1], nil
}

// isLiteral admits a sign, a collation, or the type of a date.
func isLiteral(e *expr.Expr) bool {
	if e.Function != nil && len(e.Args) == 1 &&
		(e.Type.IsTemporal() || e.Function.Name == "unary -" || strings.HasPrefix(e.Function.Name, "collate ")) {
		return isLiteral(e.Args[0])
	}
	return e.Op == expr.OpConstant || e.Op == expr.OpParam
}

// countBounds is INTERVAL(): how many of the bounds its first argument has reached.
func countBounds(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() {
		return value.Int(-1), nil
	}
	exact := value.Domain{Kind: value.KindDecimal}
	for i := 1; i < len(v); i++ {
		var above bool
		switch {
		case v[i].IsNull():
		case v[0].Kind() == value.KindFloat || v[i].Kind() == value.KindFloat:
			above = env.ToFloat(v[i], c.args[i].Type) > env.ToFloat(v[0], c.args[0].Type)
		default:
			above = exact.Compare(v[i], v[0]) > 0
		}
		if above {
			return value.Int(int64(i - 1)), nil
		}
	}
	return value.Int(int64(len(v) - 1)), nil
}

func makeSet(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() {
		return null, nil
	}
	var chosen []string
	for i, member := range v[1:] {
		if v[0].Uint()>>i&1 != 0 && !member.IsNull() {
			chosen = append(chosen, member.Str())
		}
	}
	return c.joined(env, ",", chosen...)
}

func exportSet(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	separator, n := ",", count(v, 4, 64)
	if len(v) > 3 {
		separator = v[3].Str()
	}
	if n < 0 || n > 64 {
		n = 64
	}
	parts := make([]string, n)
	for i := range parts {
		parts[i] = v[2].Str()
		if v[0].Uint()>>i&1 != 0 {
			parts[i] = v[1].Str()
		}
	}
	return c.joined(env, separator, parts...)
}
