package expr

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var (
	priceType = value.DecimalType(13, 2)
	nameType  = value.StringType(20, value.DefaultCollation)
)

func built(e *Expr, err error) *Expr {
	if err != nil {
		panic(err)
	}
	return e
}

func TestRowsCostNoAllocation(t *testing.T) {
	b := NewBuilder(DefaultSettings, []Param{{Value: value.String("1998-09-02"), Type: nameType}})
	price, name, day := b.Column(0, priceType, true), b.Column(1, nameType, true), b.Column(2, value.DateType, true)
	discounted := built(b.Call("*", price, built(b.Call("-", b.Int(1), price))))
	sum, err := b.Aggregate("sum", []*Expr{built(b.Case(nil, built(b.Call("like", name, b.Text("%b%"))), discounted, b.Int(0)))},
		AggregateOptions{})
	require.NoError(t, err)
	filter := b.And(
		built(b.Compare(OpLessOrEqual, day, b.Param(0))), built(b.In(name, b.Text("x"), b.Text("ABC"))),
		built(b.Between(price, b.Int(0), b.Int(1))))

	env := &Env{Params: []value.Value{value.String("1998-09-02")}}
	env.Reset(3, b.Memos())
	copy(env.Columns, []value.Value{value.SmallDecimal(25, 2), value.String("abc"), value.NewCivil(1995, 1, 1, 0).Value()})
	total := sum.New()
	assert.Zero(t, testing.AllocsPerRun(99, func() {
		if v, _ := filter.Eval(env); v.IsTrue() {
			err = total.Add(env)
		}
	}))
	require.NoError(t, err)
	v, err := total.Result(env)
	require.NoError(t, err)
	assert.Equal(t, "18.7500", env.ToText(v, sum.Type))
}

func TestEachExecutionReadsItsOwnParameters(t *testing.T) {
	b := NewBuilder(DefaultSettings, []Param{{Value: value.String("a%"), Type: nameType}})
	like := built(b.Call("like", b.Column(0, nameType, true), b.Param(0)))
	assert.Empty(t, b.Pinned())
	var env Env
	for pattern, want := range map[string]bool{"a%": true, "b%": false} {
		env.Reset(1, b.Memos())
		env.Columns[0], env.Params = value.String("abc"), []value.Value{value.String(pattern)}
		v, err := like.Eval(&env)
		require.NoError(t, err)
		assert.Equal(t, want, v.IsTrue())
	}
}

func TestEqualPinsOnlyWhatItRestsOn(t *testing.T) {
	one, two := Param{Value: value.Int(1), Type: value.BigIntType}, Param{Value: value.Int(2), Type: value.BigIntType}
	b := NewBuilder(DefaultSettings, []Param{one, two, one})
	plus := func(e *Expr) *Expr { return built(b.Call("+", b.Column(0, priceType, true), e)) }
	assert.False(t, b.Equal(plus(b.Param(0)), plus(b.Param(1))))
	assert.Empty(t, b.Pinned())
	assert.True(t, b.Equal(plus(b.Param(0)), plus(b.Param(2))))
	assert.Equal(t, []int{0, 2}, b.Pinned())
}

func TestRejectsNull(t *testing.T) {
	b := NewBuilder(DefaultSettings, nil)
	padded, other := b.Column(0, priceType, true), b.Column(1, priceType, true)
	positive := func(e *Expr) *Expr { return built(b.Compare(OpGreater, e, b.Int(0))) }
	for e, want := range map[*Expr]bool{
		positive(built(b.Call("+", padded, other))):      true,
		positive(built(b.Coalesce(padded, other))):       false,
		b.And(positive(padded), positive(other)):         true,
		b.Not(b.And(positive(padded), positive(other))):  false,
		b.Or(positive(padded), positive(other)):          false,
		b.Not(built(b.Between(other, padded, b.Int(1)))): false,
		built(b.In(other, padded, b.Int(1))):             false,
		built(b.Compare(OpNullSafeEqual, padded, other)): false,
		b.Not(b.IsNull(padded)):                          true,
	} {
		assert.Equal(t, want, RejectsNull(e, func(id ColumnID) bool { return id == 0 }), Format(e, func(*Expr) string { return "c" }))
	}
}

func TestSumsOutgrowTheirIntegers(t *testing.T) {
	b := NewBuilder(DefaultSettings, nil)
	sum, err := b.Aggregate("sum", []*Expr{b.Column(0, value.BigIntType, true)}, AggregateOptions{})
	require.NoError(t, err)
	env := &Env{Columns: []value.Value{value.Int(math.MaxInt64)}}
	total := sum.New()
	for range 4 {
		require.NoError(t, total.Add(env))
	}
	v, err := total.Result(env)
	require.NoError(t, err)
	assert.Equal(t, "36893488147419103228", env.ToText(v, sum.Type))
}

func TestAStrictWriteFailsOnAMisreadComparison(t *testing.T) {
	b := NewBuilder(DefaultSettings, nil)
	env := &Env{Context: value.Context{Strict: true}, Columns: []value.Value{value.String("kq81")}}
	_, err := built(b.Compare(OpEqual, b.Column(0, nameType, true), b.Int(0))).Eval(env)
	require.NoError(t, err)
	assert.True(t, sqlerr.Is(env.Failure(), sqlerr.WrongValue))
}
