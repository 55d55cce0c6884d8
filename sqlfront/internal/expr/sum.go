package expr

import (
	"math"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// bindSum binds SUM or AVG, which are exact for integers and decimals.
func bindSum(average bool) func(*Builder, *Aggregate) error {
	return func(b *Builder, a *Aggregate) error {
		const digitsOfRowCount = 22
		t, increment := a.Args[0].Type.AsNumber(), int(b.DivisionDigits)
		whole, scale := t.Whole()+digitsOfRowCount, int(t.Scale)
		if average {
			whole, scale = t.Whole(), scale+increment
		}
		if t.IsFloat() {
			arg := b.AsFloat(a.Args[0])
			a.Type, a.New = floatType(whole, scale), func() Accumulator { return &floatSum{arg: arg, average: average} }
			return nil
		}
		if a.Type = value.DecimalType(whole, scale); t.Scale == value.FreeScale {
			a.Type = value.FreeDecimalType
		}
		of := &exactSumOf{arg: b.AsDecimal(a.Args[0]).Eval, scale: int(t.Scale % value.FreeScale), average: average, increment: increment}
		a.New = func() Accumulator { return &exactSum{exactSumOf: of} }
		return nil
	}
}

// exactSumOf is what the groups of one exact sum share.
type exactSumOf struct {
	arg       Eval
	scale     int
	average   bool
	increment int
}

type exactSum struct {
	*exactSumOf
	count int64
	// The total is the sum of these two. Values go to the digits, at the argument's scale, while those have room.
	digits int64
	rest   value.Value // NULL for none
}

func (s *exactSum) Add(env *Env) error {
	v, err := s.arg(env)
	if v.IsNull() || err != nil {
		return err
	}
	s.count++
	if digits, scale, small := v.Small(); small && scale == s.scale {
		if sum, ok := value.AddInts(s.digits, digits); ok {
			s.digits = sum
			return nil
		}
	}
	s.digits, s.rest = 0, value.AddDecimals(s.total(), v)
	return nil
}

func (s *exactSum) total() value.Value {
	total := value.SmallDecimal(s.digits, s.scale)
	if s.rest.IsNull() {
		return total
	}
	return value.AddDecimals(total, s.rest)
}

func (s *exactSum) Result(*Env) (value.Value, error) {
	switch {
	case s.count == 0:
		return value.Value{}, nil
	case s.average:
		return value.DivideDecimals(s.total(), value.Int(s.count), s.increment), nil
	}
	return s.total(), nil
}

func (s *exactSum) Reset()      { *s = exactSum{exactSumOf: s.exactSumOf} }
func (s *exactSum) Size() int64 { return smallState }

type floatSum struct {
	arg          *Expr
	average      bool
	count, total float64
}

func (s *floatSum) Add(env *Env) error {
	v, err := s.arg.Eval(env)
	if !v.IsNull() && err == nil {
		s.count, s.total = s.count+1, s.total+v.Float()
	}
	return err
}

func (s *floatSum) Result(env *Env) (value.Value, error) {
	switch {
	case s.count == 0:
		return value.Value{}, nil
	case math.IsInf(s.total, 0) || math.IsNaN(s.total):
		return value.Value{}, ErrOutOfRange(value.DoubleType, "sum("+env.Describe(s.arg)+")")
	case s.average:
		return value.Float(s.total / s.count), nil
	}
	return value.Float(s.total), nil
}

func (s *floatSum) Reset()      { s.count, s.total = 0, 0 }
func (s *floatSum) Size() int64 { return smallState }

// spread is a variance or its root, of a sample or of the whole.
type spread struct {
	arg                  Eval
	sample, root         bool
	count, mean, squares float64
}

func (s spread) bind(b *Builder, a *Aggregate) error {
	s.arg = b.AsFloat(a.Args[0]).Eval
	a.Type, a.New = value.DoubleType, func() Accumulator {
		fresh := s
		return &fresh
	}
	return nil
}

func (s *spread) Add(env *Env) error {
	v, err := s.arg(env)
	if v.IsNull() || err != nil {
		return err
	}
	s.count++
	distance := v.Float() - s.mean
	s.mean += distance / s.count
	s.squares += distance * (v.Float() - s.mean)
	return nil
}

func (s *spread) Result(*Env) (value.Value, error) {
	count := s.count
	if s.sample {
		count--
	}
	switch {
	case count <= 0:
		return value.Value{}, nil
	case math.IsInf(s.squares, 0) || math.IsNaN(s.squares):
		return value.Value{}, ErrOutOfRange(value.DoubleType, "variance")
	case s.root:
		return value.Float(math.Sqrt(s.squares / count)), nil
	}
	return value.Float(s.squares / count), nil
}

func (s *spread) Reset()      { s.count, s.mean, s.squares = 0, 0, 0 }
func (s *spread) Size() int64 { return smallState }
