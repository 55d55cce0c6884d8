package expr

import (
	"bytes"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Aggregate is a typed call of an aggregate function. Like an Expr it is immutable.
// DISTINCT and window frames are for its user to apply.
type Aggregate struct {
	Name string
	Args []*Expr
	AggregateOptions

	Type     value.Type
	Nullable bool
	Strength Strength
	// New returns the state of one group.
	New func() Accumulator
}

// AggregateOptions are the clauses of GROUP_CONCAT.
type AggregateOptions struct {
	OrderBy   []Order
	Separator string
}

// Order is a sort key.
type Order struct {
	Value      *Expr
	Descending bool
}

// Accumulator folds the rows of one group.
type Accumulator interface {
	// Add evaluates the arguments for the current row.
	Add(env *Env) error
	// Result leaves the state as it is, so that more rows may follow.
	Result(env *Env) (value.Value, error)
	Reset()
	// Size estimates the bytes that the state takes.
	Size() int64
}

// aggregateFunction fills in an aggregate's type and constructor.
type aggregateFunction struct {
	min, max int
	bind     func(b *Builder, a *Aggregate) error
}

var aggregates = map[string]aggregateFunction{
	"count":          {0, Unbounded, bindCount},
	"sum":            {1, 1, bindSum(false)},
	"avg":            {1, 1, bindSum(true)},
	"min":            {1, 1, bindBest(-1)},
	"max":            {1, 1, bindBest(1)},
	"first":          {1, 1, bindEnd(false)},
	"last":           {1, 1, bindEnd(true)},
	"variance":       {1, 1, spread{}.bind},
	"var_pop":        {1, 1, spread{}.bind},
	"var_samp":       {1, 1, spread{sample: true}.bind},
	"std":            {1, 1, spread{root: true}.bind},
	"stddev":         {1, 1, spread{root: true}.bind},
	"stddev_pop":     {1, 1, spread{root: true}.bind},
	"stddev_samp":    {1, 1, spread{sample: true, root: true}.bind},
	"bit_and":        {1, 1, bindBits(bitAnd, ^uint64(0))},
	"bit_or":         {1, 1, bindBits(bitOr, 0)},
	"bit_xor":        {1, 1, bindBits(bitXor, 0)},
	"group_concat":   {1, Unbounded, bindGroupConcat},
	"json_arrayagg":  {1, 1, bindJSONArray},
	"json_objectagg": {2, 2, bindJSONObject},
}

// IsAggregate reports whether a name in lower case is that of an aggregate function.
func IsAggregate(name string) bool { return aggregates[name].bind != nil }

// Aggregate builds a call of an aggregate function. COUNT(*) has no arguments.
func (b *Builder) Aggregate(name string, args []*Expr, options AggregateOptions) (*Aggregate, error) {
	f := aggregates[name]
	if f.bind == nil || len(args) < f.min || len(args) > f.max {
		return nil, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: wrong arguments for %s", name)
	}
	a := &Aggregate{Name: name, Args: args, AggregateOptions: options, Nullable: true, Strength: Implicit}
	err := f.bind(b, a)
	a.Strength = strengthOf(a.Type, a.Strength)
	return a, err
}

// smallState is the size of an accumulator that holds a few numbers.
const smallState = 64

func bindCount(_ *Builder, a *Aggregate) error {
	var tested []Eval
	for _, arg := range a.Args {
		if arg.Op != OpConstant || arg.Nullable {
			tested = append(tested, arg.Eval)
		}
	}
	a.Type, a.Nullable = value.DigitsType(20, false), false
	a.New = func() Accumulator { return &counter{tested: tested} }
	return nil
}

type counter struct {
	tested []Eval
	count  int64
}

func (c *counter) Add(env *Env) error {
	for _, arg := range c.tested {
		if v, err := arg(env); v.IsNull() || err != nil {
			return err
		}
	}
	c.count++
	return nil
}

func (c *counter) Result(*Env) (value.Value, error) { return value.Int(c.count), nil }
func (c *counter) Reset()                           { c.count = 0 }
func (c *counter) Size() int64                      { return smallState }

// bindBest binds MAX for the order 1 and MIN for -1. An ENUM counts as its text.
func bindBest(order int) func(*Builder, *Aggregate) error {
	return func(b *Builder, a *Aggregate) error {
		arg := a.Args[0]
		if arg.Type.HasMembers() {
			arg = b.Convert(arg, value.StringType(arg.Type.Width(), arg.Type.Collation))
		}
		a.Type, a.Strength = arg.Type, a.Args[0].Strength
		a.Type.Hex, a.Type.Boolean, a.Type.Zerofill = false, false, false
		domain := value.DomainOf(a.Type)
		a.New = func() Accumulator { return &best{arg: arg.Eval, domain: domain, order: order} }
		return nil
	}
}

type best struct {
	arg    Eval
	domain value.Domain
	order  int
	value  value.Value
}

func (s *best) Add(env *Env) error {
	v, err := s.arg(env)
	if err == nil && !v.IsNull() && (s.value.IsNull() || s.domain.Compare(v, s.value) == s.order) {
		s.value = v.Clone()
	}
	return err
}

func (s *best) Result(*Env) (value.Value, error) { return s.value, nil }
func (s *best) Reset()                           { s.value = value.Value{} }
func (s *best) Size() int64                      { return smallState + s.value.Size() }

// bindEnd binds FIRST or LAST, which MySQL lacks: the value of the first or the last row that has one.
func bindEnd(last bool) func(*Builder, *Aggregate) error {
	return func(_ *Builder, a *Aggregate) error {
		a.Type, a.Strength = a.Args[0].Type, a.Args[0].Strength
		a.New = func() Accumulator { return &endValue{arg: a.Args[0].Eval, last: last} }
		return nil
	}
}

type endValue struct {
	arg   Eval
	last  bool
	value value.Value
}

func (s *endValue) Add(env *Env) error {
	v, err := s.arg(env)
	if !v.IsNull() && (s.last || s.value.IsNull()) {
		s.value = v.Clone()
	}
	return err
}

func (s *endValue) Result(*Env) (value.Value, error) { return s.value, nil }
func (s *endValue) Reset()                           { s.value = value.Value{} }
func (s *endValue) Size() int64                      { return smallState + s.value.Size() }

func bindBits(f func(x, y uint64) uint64, neutral uint64) func(*Builder, *Aggregate) error {
	return func(b *Builder, a *Aggregate) error {
		arg, empty := a.Args[0], value.Uint(neutral)
		if a.Type, a.Nullable = value.UnsignedType, false; IsByteString(arg) {
			const longest = 511
			if arg.Type.Width() > longest {
				return sqlerr.New(3514, "Aggregate bitwise functions cannot accept arguments longer than %d bytes; "+
					"consider using the SUBSTRING() function", longest)
			}
			a.Type, empty = value.BytesType(arg.Type.Width()), value.Bytes(bytes.Repeat([]byte{byte(neutral)}, int(arg.Type.Width())))
		} else {
			arg = b.AsBits(arg)
		}
		a.New = func() Accumulator { return &bitFold{arg: arg.Eval, f: f, empty: empty} }
		return nil
	}
}

type bitFold struct {
	arg          Eval
	f            func(x, y uint64) uint64
	empty, value value.Value
}

func (s *bitFold) Add(env *Env) error {
	v, err := s.arg(env)
	switch {
	case v.IsNull() || err != nil:
	case s.empty.Kind() == value.KindUint && s.value.IsNull():
		s.value = value.Uint(v.Uint())
	case s.empty.Kind() == value.KindUint:
		s.value = value.Uint(s.f(s.value.Uint(), v.Uint()))
	case s.value.IsNull():
		s.value = v.Clone()
	default:
		s.value, err = combineBytes(s.value, v, s.f)
	}
	return err
}

func (s *bitFold) Result(*Env) (value.Value, error) {
	if s.value.IsNull() {
		return s.empty, nil
	}
	return s.value, nil
}

func (s *bitFold) Reset()      { s.value = value.Value{} }
func (s *bitFold) Size() int64 { return smallState + s.value.Size() }
