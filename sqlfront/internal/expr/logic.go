package expr

import "github.com/layersql/layersql/sqlfront/internal/value"

var (
	and = &Function{Name: "and", op: OpAnd, Spell: Infix("and"), Bind: connective(false)}
	or  = &Function{Name: "or", op: OpOr, Spell: Infix("or"), Bind: connective(true)}
	not = &Function{Name: "not", op: OpNot, Strict: true, Bind: bindNot, Spell: func(args []string) string {
		return "(not " + args[0] + ")"
	}}
	truth     = &Function{Name: "truth", op: OpTruth, Strict: true, Bind: bindTruth, Spell: unseen}
	isNull    = &Function{Name: "is null", op: OpIsNull, Bind: nullTest(true), Spell: postfix("is null")}
	isNotNull = &Function{Name: "is not null", op: OpIsNotNull, Bind: nullTest(false), Spell: postfix("is not null")}
)

func init() {
	Register(
		Function{Name: "xor", Min: 2, Max: 2, Strict: true, Bind: bindXor, Spell: Infix("xor")},
		Function{Name: "isnull", Min: 1, Max: 1, op: OpIsNull, Bind: nullTest(true), Spell: postfix("is null")},
		truthTest("is true", true, false), truthTest("is not true", true, true),
		truthTest("is false", false, false), truthTest("is not false", false, true),
	)
}

func postfix(words string) func([]string) string {
	return func(args []string) string { return "(" + args[0] + " " + words + ")" }
}

// True returns the literal TRUE or FALSE.
func (b *Builder) True(holds bool) *Expr { return b.Literal(value.Bool(holds), value.BoolType) }

// Truth returns e as a condition, which [value.Value.IsTrue] reads.
func (b *Builder) Truth(e *Expr) *Expr {
	if e.Type.IsInteger() || e.Type.Base == value.Null {
		return e
	}
	return b.must(truth, e)
}

func bindTruth(_ *Builder, args []*Expr) (*Expr, error) {
	t := args[0].Type
	return condition(args, Strict1(args[0], func(env *Env, v value.Value) (value.Value, error) {
		return value.Bool(env.ToBool(v, t)), nil
	})), nil
}

// condition returns a test that can be NULL if one of its arguments can.
func condition(args []*Expr, eval Eval) *Expr {
	return &Expr{Type: value.BoolType, Nullable: AnyNullable(args...), Eval: eval}
}

// And joins conditions. Of one it returns that one as a condition, and of none TRUE.
func (b *Builder) And(terms ...*Expr) *Expr { return b.connect(and, terms) }

// Or is And's counterpart.
func (b *Builder) Or(terms ...*Expr) *Expr { return b.connect(or, terms) }

func (b *Builder) connect(f *Function, terms []*Expr) *Expr {
	switch len(terms) {
	case 0:
		return b.True(f == and)
	case 1:
		return b.Truth(terms[0])
	}
	flat := make([]*Expr, 0, len(terms))
	for _, term := range terms {
		if term.Op == f.op {
			flat = append(flat, term.Args...)
		} else {
			flat = append(flat, b.Truth(term))
		}
	}
	return b.must(f, flat...)
}

// connective binds AND, which one false term decides, or OR, which one true term does.
func connective(decisive bool) func(*Builder, []*Expr) (*Expr, error) {
	return func(b *Builder, args []*Expr) (*Expr, error) {
		terms := make([]Eval, len(args))
		for i, arg := range args {
			terms[i] = b.Truth(arg).Eval
		}
		return condition(args, func(env *Env) (value.Value, error) {
			result := value.Bool(!decisive)
			for _, term := range terms {
				switch v, err := term(env); {
				case err != nil:
					return value.Value{}, err
				case v.IsNull():
					result = v
				case v.IsTrue() == decisive:
					return value.Bool(decisive), nil
				}
			}
			return result, nil
		}), nil
	}
}

// Not negates a condition. That of a comparison is the opposite comparison.
func (b *Builder) Not(e *Expr) *Expr {
	switch e.Op {
	case OpIsNull:
		return b.IsNotNull(e.Args[0])
	case OpIsNotNull:
		return b.IsNull(e.Args[0])
	case OpEqual, OpNotEqual, OpLess, OpLessOrEqual, OpGreater, OpGreaterOrEqual:
		if opposite, err := b.Apply(comparisons[e.Op.Negated()], e.Args...); err == nil {
			return opposite
		}
	}
	return b.must(not, b.Truth(e))
}

func bindNot(b *Builder, args []*Expr) (*Expr, error) {
	return condition(args, Strict1(b.Truth(args[0]), func(_ *Env, v value.Value) (value.Value, error) {
		return value.Bool(!v.IsTrue()), nil
	})), nil
}

func bindXor(b *Builder, args []*Expr) (*Expr, error) {
	return condition(args, Strict2(b.Truth(args[0]), b.Truth(args[1]), func(_ *Env, x, y value.Value) (value.Value, error) {
		return value.Bool(x.IsTrue() != y.IsTrue()), nil
	})), nil
}

// IsNull is e IS NULL.
func (b *Builder) IsNull(e *Expr) *Expr { return b.must(isNull, e) }

// IsNotNull is e IS NOT NULL.
func (b *Builder) IsNotNull(e *Expr) *Expr { return b.must(isNotNull, e) }

func nullTest(wanted bool) func(*Builder, []*Expr) (*Expr, error) {
	return func(_ *Builder, args []*Expr) (*Expr, error) {
		operand := args[0].Eval
		return condition(nil, func(env *Env) (value.Value, error) {
			v, err := operand(env)
			return value.Bool(v.IsNull() == wanted), err
		}), nil
	}
}

func truthTest(name string, wanted, negated bool) Function {
	bind := func(b *Builder, args []*Expr) (*Expr, error) {
		operand := b.Truth(args[0]).Eval
		return condition(nil, func(env *Env) (value.Value, error) {
			v, err := operand(env)
			return value.Bool((!v.IsNull() && v.IsTrue() == wanted) != negated), err
		}), nil
	}
	return Function{Name: name, Min: 1, Max: 1, Bind: bind, Spell: postfix(name)}
}
