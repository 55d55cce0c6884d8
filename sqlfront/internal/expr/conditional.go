package expr

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	Register(
		Function{Name: "if", Min: 3, Max: 3, Bind: searchedCase("if")},
		Function{Name: "ifnull", Min: 2, Max: 2, Bind: coalesce("ifnull")},
		Function{Name: "coalesce", Min: 1, Max: Unbounded, Bind: coalesce("coalesce")},
		Function{Name: "nullif", Min: 2, Max: 2, Bind: bindNullIf},
		Function{Name: "greatest", Min: 2, Max: Unbounded, Strict: true, Bind: extreme("greatest", true)},
		Function{Name: "least", Min: 2, Max: Unbounded, Strict: true, Bind: extreme("least", false)},
	)
}

// choice types an expression whose result is one of the branches, and returns them in that type.
func (b *Builder) choice(operation string, branches []*Expr) (*Expr, []Eval, error) {
	t, strength, err := b.CommonType(operation, branches...)
	if err != nil {
		return nil, nil, err
	}
	t.Hex = every(branches, func(e *Expr) bool { return e.Type.Hex || e.Type.Base == value.Null }) && t.IsString()
	evals := make([]Eval, len(branches))
	for i, branch := range branches {
		evals[i] = b.Convert(branch, t).Eval
	}
	return &Expr{Type: t, Strength: strength, Nullable: AnyNullable(branches...)}, evals, nil
}

var (
	plainCase   = &Function{Name: "case", Bind: searchedCase("case"), Spell: func(args []string) string { return spellCase("", args) }}
	subjectCase = &Function{Name: "case of", Bind: bindSubjectCase, Spell: func(args []string) string {
		return spellCase(" "+args[0], args[1:])
	}}
)

// Case builds CASE from its subject, which may be nil, and each WHEN with its THEN, followed by the ELSE.
func (b *Builder) Case(subject *Expr, arms ...*Expr) (*Expr, error) {
	if subject == nil {
		return b.Apply(plainCase, arms...)
	}
	return b.Apply(subjectCase, append([]*Expr{subject}, arms...)...)
}

func spellCase(subject string, arms []string) string {
	words := []string{"(case" + subject}
	for i := 0; i < len(arms)-1; i += 2 {
		words = append(words, "when", arms[i], "then", arms[i+1])
	}
	return strings.Join(append(words, "else", arms[len(arms)-1], "end)"), " ")
}

// splitArms returns the WHENs, and the THENs followed by the ELSE.
func splitArms(arms []*Expr) (tests, results []*Expr) {
	for i := 0; i < len(arms)-1; i += 2 {
		tests, results = append(tests, arms[i]), append(results, arms[i+1])
	}
	return tests, append(results, arms[len(arms)-1])
}

func searchedCase(operation string) func(*Builder, []*Expr) (*Expr, error) {
	return func(b *Builder, args []*Expr) (*Expr, error) {
		tests, branches := splitArms(args)
		e, results, err := b.choice(operation, branches)
		if err != nil {
			return nil, err
		}
		for i, test := range tests {
			tests[i] = b.Truth(test)
		}
		e.Eval = func(env *Env) (value.Value, error) {
			for i, test := range tests {
				if v, err := test.Eval(env); err != nil {
					return value.Value{}, err
				} else if v.IsTrue() {
					return results[i](env)
				}
			}
			return results[len(tests)](env)
		}
		return e, nil
	}
}

// matcher reports whether a subject that is not NULL equals an expression.
type matcher func(env *Env, subject value.Value) (bool, error)

func (b *Builder) matcher(operation string, subject, test *Expr) (matcher, error) {
	test = b.against(test, subject)
	domain, err := b.domainOf(operation, subject, test)
	if err != nil {
		return nil, err
	}
	return b.matcherIn(domain, subject, test), nil
}

// caseMatcher is the matcher of a WHEN. Unlike =, it reads a document as a number beside a number, and otherwise as its text.
func (b *Builder) caseMatcher(subject, test *Expr) (matcher, error) {
	switch {
	case subject.Type.Base != value.JSON && test.Type.Base != value.JSON:
		return b.matcher("case", subject, test)
	case subject.Type.IsNumber() || test.Type.IsNumber():
		return b.matcherIn(value.Domain{Kind: value.KindFloat}, subject, test), nil
	}
	domain, err := b.domainOf("case", b.AsString(subject), b.AsString(test))
	if err != nil {
		return nil, err
	}
	return b.matcherIn(domain, subject, test), nil
}

func (b *Builder) matcherIn(domain value.Domain, subject, test *Expr) matcher {
	_, convert := inDomain(subject.Type, domain)
	candidate := b.InDomain(test, domain).Eval
	return func(env *Env, v value.Value) (bool, error) {
		other, err := candidate(env)
		if err == nil && convert != nil {
			v, err = convert(env, v, subject.Type)
		}
		return err == nil && domain.Compare(v, other) == 0, err
	}
}

func bindSubjectCase(b *Builder, args []*Expr) (*Expr, error) {
	tests, branches := splitArms(args[1:])
	e, results, err := b.choice("case", branches)
	matchers := make([]matcher, len(tests))
	for i := 0; i < len(tests) && err == nil; i++ {
		matchers[i], err = b.caseMatcher(args[0], tests[i])
	}
	if err != nil {
		return nil, err
	}
	e.Eval = func(env *Env) (value.Value, error) {
		subject, err := args[0].Eval(env)
		for i := 0; i < len(matchers) && err == nil && !subject.IsNull(); i++ {
			var matches bool
			if matches, err = matchers[i](env, subject); matches {
				return results[i](env)
			}
		}
		if err != nil {
			return value.Value{}, err
		}
		return results[len(tests)](env)
	}
	return e, nil
}

// Coalesce builds COALESCE.
func (b *Builder) Coalesce(args ...*Expr) (*Expr, error) { return b.Call("coalesce", args...) }

func coalesce(operation string) func(*Builder, []*Expr) (*Expr, error) {
	return func(b *Builder, args []*Expr) (*Expr, error) {
		e, branches, err := b.choice(operation, args)
		if err != nil {
			return nil, err
		}
		e.Nullable = every(args, func(arg *Expr) bool { return arg.Nullable })
		e.Eval = func(env *Env) (value.Value, error) {
			for _, branch := range branches {
				if v, err := branch(env); !v.IsNull() || err != nil {
					return v, err
				}
			}
			return value.Value{}, nil
		}
		return e, nil
	}
}

func bindNullIf(b *Builder, args []*Expr) (*Expr, error) {
	matches, err := b.matcher("nullif", args[0], args[1])
	if err != nil {
		return nil, err
	}
	from, t := args[0].Type, value.Unify(args[0].Type)
	eval := Strict1(args[0], func(env *Env, v value.Value) (value.Value, error) {
		if same, err := matches(env, v); same || err != nil {
			return value.Value{}, err
		}
		if v.Kind() != t.Kind() {
			v = env.Convert(v, from, t)
		}
		return v, nil
	})
	return &Expr{Type: t, Nullable: true, Strength: args[0].Strength, Eval: eval}, nil
}

// extreme binds GREATEST or LEAST. Of equal strings, GREATEST takes the last and LEAST the first.
func extreme(operation string, greatest bool) func(*Builder, []*Expr) (*Expr, error) {
	return func(b *Builder, args []*Expr) (*Expr, error) {
		t, strength, err := b.CommonType(operation, args...)
		if err != nil || strength == Mixed {
			return nil, b.errCollations(operation, args)
		}
		if t.Base == value.JSON {
			t, strength = value.StringType(-1, t.TextCollation(b.Collation)), Implicit
		}
		compared := b.extremeType(t, args)
		t.Dated = t.IsString() && compared.HasDate()
		domain, operands := value.DomainOf(compared), make([]*Expr, len(args))
		for i, arg := range args {
			if compared.HasDate() {
				operands[i] = b.InDomain(arg, domain)
			} else {
				operands[i] = b.Convert(arg, compared)
			}
		}
		eval := StrictN(operands, func(env *Env, values []value.Value) (value.Value, error) {
			best := values[0]
			for _, v := range values[1:] {
				if (domain.Compare(v, best) >= 0) == greatest {
					best = v
				}
			}
			if compared != t {
				best = env.Convert(best, compared, t)
			}
			return best, nil
		})
		return &Expr{Type: t, Strength: strength, Nullable: AnyNullable(args...), Eval: eval}, nil
	}
}

// extremeType returns the type in which GREATEST and LEAST compare: that of the result, unless an argument has a date.
func (b *Builder) extremeType(result value.Type, args []*Expr) value.Type {
	dated := slices.DeleteFunc(slices.Clone(args), func(e *Expr) bool { return !e.Type.HasDate() })
	if len(dated) == 0 || result.HasDate() {
		return result
	}
	if every(dated, func(e *Expr) bool { return e.Type.Base == value.Date }) {
		return value.DateType
	}
	precision := 0
	for _, arg := range args {
		precision = max(precision, b.Precision(arg))
	}
	return value.DatetimeType(precision)
}
