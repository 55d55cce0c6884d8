package expr

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// relation is a comparison, as the set of orders that satisfy it.
type relation uint8

const (
	less relation = 1 << iota
	equal
	greater
)

func (r relation) holds(order int) value.Value { return value.Int(int64(r>>uint(order+1)) & 1) }

func (r relation) holdsForInts(x, y int64) value.Value {
	order := equal
	if x < y {
		order = less
	}
	if x > y {
		order = greater
	}
	return value.Bool(r&order != 0)
}

var (
	relations = map[Op]relation{
		OpEqual: equal, OpNotEqual: less | greater, OpLess: less, OpLessOrEqual: less | equal,
		OpGreater: greater, OpGreaterOrEqual: greater | equal,
	}
	symbols = map[Op]string{
		OpEqual: "=", OpNotEqual: "<>", OpLess: "<", OpLessOrEqual: "<=", OpGreater: ">", OpGreaterOrEqual: ">=",
		OpNullSafeEqual: "<=>",
	}
	comparisons = make(map[Op]*Function)
)

func init() {
	for op, symbol := range symbols {
		Register(Function{Name: symbol, Min: 2, Max: 2, op: op, Strict: op != OpNullSafeEqual, Spell: Infix(symbol), Bind: op.bind})
		comparisons[op] = functions[symbol]
	}
}

// IsComparison reports whether the operator compares two values.
func (op Op) IsComparison() bool { return op >= OpEqual && op <= OpNullSafeEqual }

// Mirrored returns the comparison with its sides exchanged.
func (op Op) Mirrored() Op {
	switch op {
	case OpLess:
		return OpGreater
	case OpLessOrEqual:
		return OpGreaterOrEqual
	case OpGreater:
		return OpLess
	case OpGreaterOrEqual:
		return OpLessOrEqual
	}
	return op
}

// Negated returns the opposite of a comparison other than <=>.
func (op Op) Negated() Op {
	return [...]Op{
		OpEqual: OpNotEqual, OpNotEqual: OpEqual, OpLess: OpGreaterOrEqual, OpGreaterOrEqual: OpLess,
		OpGreater: OpLessOrEqual, OpLessOrEqual: OpGreater,
	}[op]
}

// Compare builds a comparison.
func (b *Builder) Compare(op Op, left, right *Expr) (*Expr, error) {
	left, right, err := b.adapted(left, right)
	if err != nil {
		return nil, err
	}
	return b.Apply(comparisons[op], left, right)
}

func (op Op) bind(b *Builder, args []*Expr) (*Expr, error) {
	domain, err := b.domainOf(symbols[op], args...)
	if err != nil {
		return nil, err
	}
	left, right := b.InDomain(args[0], domain), b.InDomain(args[1], domain)
	switch {
	case op == OpNullSafeEqual:
		return condition(nil, LenientN([]*Expr{left, right}, func(_ *Env, sides []value.Value) (value.Value, error) {
			return value.Bool(domain.Compare(sides[0], sides[1]) == 0), nil
		})), nil
	case left.Op == OpColumn && right.IsSteady():
		return condition(args, b.compareColumn(relations[op], domain, left, right)), nil
	case right.Op == OpColumn && left.IsSteady():
		return condition(args, b.compareColumn(relations[op.Mirrored()], domain, right, left)), nil
	case left.Op == OpColumn && right.Op == OpColumn && comparesAsInts(left, right):
		return condition(args, compareIntColumns(relations[op], left.Column, right.Column)), nil
	}
	r := relations[op]
	return condition(args, Strict2(left, right, func(_ *Env, x, y value.Value) (value.Value, error) {
		return r.holds(domain.Compare(x, y)), nil
	})), nil
}

// comparesAsInts reports whether two values of one domain are in the order of their int64s.
func comparesAsInts(x, y *Expr) bool { return isOrderedAsInt(x.Type) && isOrderedAsInt(y.Type) }

func isOrderedAsInt(t value.Type) bool {
	if t.Kind() == value.KindUint {
		return t.Base < value.BigInt
	}
	return t.IsInteger() || t.IsTemporal()
}

func compareIntColumns(r relation, left, right ColumnID) Eval {
	return func(env *Env) (value.Value, error) {
		x, y := env.Columns[left], env.Columns[right]
		if x.IsNull() || y.IsNull() {
			return value.Value{}, nil
		}
		return r.holdsForInts(x.Int(), y.Int()), nil
	}
}

// compareColumn compiles the commonest of all conditions, a column against a steady value.
func (b *Builder) compareColumn(r relation, domain value.Domain, column, given *Expr) Eval {
	id, slot, compute := column.Column, b.newMemo(), given.Eval
	asInts, asText := comparesAsInts(column, given), domain.Kind == value.KindString
	onlyEquality := r == equal || r == less|greater
	return func(env *Env) (value.Value, error) {
		m := env.memo(slot)
		if !m.done {
			if _, err := env.remember(slot, compute); err != nil {
				return value.Value{}, err
			}
			m = env.memo(slot)
		}
		switch x, y := env.Columns[id], m.value; {
		case x.IsNull() || y.IsNull():
			return value.Value{}, nil
		case asInts:
			return r.holdsForInts(x.Int(), y.Int()), nil
		case asText && onlyEquality:
			return value.Bool(domain.Collator.Equal(x.Str(), y.Str()) == (r == equal)), nil
		default:
			return r.holds(domain.Compare(x, y)), nil
		}
	}
}

var between = &Function{Name: "between", op: OpBetween, Bind: bindBetween, Spell: func(args []string) string {
	return "(" + args[0] + " between " + args[1] + " and " + args[2] + ")"
}}

// Between builds BETWEEN, whose three operands meet in one domain.
func (b *Builder) Between(subject, low, high *Expr) (*Expr, error) {
	args := []*Expr{b.against(subject, low), b.against(low, subject), b.against(high, subject)}
	numeric := slices.ContainsFunc(args, func(e *Expr) bool { return e.Type.IsNumber() })
	for i, arg := range args { // BETWEEN does not know the order of documents.
		if arg.Type.Base == value.JSON && numeric {
			args[i] = b.AsFloat(arg)
		} else if arg.Type.Base == value.JSON {
			args[i] = b.AsString(arg)
		}
	}
	return b.Apply(between, args...)
}

func bindBetween(b *Builder, args []*Expr) (*Expr, error) {
	domain, err := b.domainOf("between", args...)
	if err != nil {
		return nil, err
	}
	subject, low, high := b.InDomain(args[0], domain).Eval, b.InDomain(args[1], domain).Eval, b.InDomain(args[2], domain).Eval
	return condition(args, func(env *Env) (value.Value, error) {
		v, err := subject(env)
		if v.IsNull() || err != nil {
			return value.Value{}, err
		}
		least, err := low(env)
		if err != nil || domain.Compare(v, least) < 0 {
			return value.Bool(false), err
		}
		greatest, err := high(env)
		switch {
		case err != nil || !greatest.IsNull() && domain.Compare(v, greatest) > 0:
			return value.Bool(false), err
		case least.IsNull() || greatest.IsNull():
			return value.Value{}, nil
		}
		return value.Bool(true), nil
	}), nil
}
