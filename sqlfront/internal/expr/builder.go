package expr

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Settings are all that building reads of a session. They are comparable, and part of a cached plan's key.
type Settings struct {
	Mode value.Mode
	// Collation is collation_connection.
	Collation sql.CollationID
	// DivisionDigits is div_precision_increment.
	DivisionDigits uint8
	// GroupConcatLength is group_concat_max_len, which only chooses the result's type.
	GroupConcatLength uint32
}

// DefaultSettings are those of a new session.
var DefaultSettings = Settings{
	Mode: value.DefaultMode, Collation: value.DefaultCollation, DivisionDigits: 4, GroupConcatLength: 1024,
}

// Param describes one of [Env.Params].
type Param struct {
	// Value is the one that it has while the statement is built.
	Value value.Value
	Type  value.Type
	// Variable marks a stored program's variable, which is never constant, and may change between rows.
	Variable bool
}

// Builder makes the expressions of one statement. It is for one goroutine.
type Builder struct {
	Settings
	params []Param
	pinned map[int]bool
	made   int
	memos  int
	// assigned has the user variables that the statement has so far assigned.
	assigned map[string]bool
}

// NewBuilder returns a Builder for a statement with these parameters.
func NewBuilder(settings Settings, params []Param) *Builder {
	settings.Collation = cmp.Or(settings.Collation, value.DefaultCollation)
	return &Builder{Settings: settings, params: params}
}

// AddParam describes one more parameter, and returns its index.
func (b *Builder) AddParam(p Param) int {
	b.params = append(slices.Clip(b.params), p)
	return len(b.params) - 1
}

// Values returns those that the parameters have while the statement is built.
func (b *Builder) Values() []value.Value {
	values := make([]value.Value, len(b.params))
	for i, p := range b.params {
		values[i] = p.Value
	}
	return values
}

// Memos returns how many memos the expressions built so far use.
func (b *Builder) Memos() int { return b.memos }

// Made returns about how many expressions have been built, as a measure of their memory.
func (b *Builder) Made() int { return b.made }

// ForgetValues lets go of the parameters' values, once nothing more is to be built.
func (b *Builder) ForgetValues() { b.params = nil }

// Pinned returns, in order, the parameters on whose values the expressions rest.
func (b *Builder) Pinned() []int { return slices.Sorted(maps.Keys(b.pinned)) }

// Column reads a register.
func (b *Builder) Column(id ColumnID, t value.Type, nullable bool) *Expr {
	t.Hex, t.Dated = false, false
	return &Expr{
		Op: OpColumn, Column: id, Type: t, Nullable: nullable, Volatility: PerRow, Strength: strengthOf(t, Implicit),
		Eval: func(env *Env) (value.Value, error) { return env.Columns[id], nil },
	}
}

// ColumnLike reads a register that holds the value of like.
func (b *Builder) ColumnLike(id ColumnID, like *Expr) *Expr {
	e := b.Column(id, like.Type, like.Nullable)
	e.Strength = like.Strength
	return e
}

// Literal returns a constant.
func (b *Builder) Literal(v value.Value, t value.Type) *Expr {
	b.made++
	return &Expr{
		Op: OpConstant, Value: v, Type: t, Nullable: v.IsNull(), Strength: strengthOf(t, Coercible),
		Eval: func(*Env) (value.Value, error) { return v, nil },
	}
}

// Null returns the literal NULL.
func (b *Builder) Null() *Expr { return b.Literal(value.Value{}, value.Type{}) }

// Int returns an integer literal.
func (b *Builder) Int(n int64) *Expr { return b.natural(value.Int(n)) }

// Text returns a string literal in the connection's collation.
func (b *Builder) Text(s string) *Expr { return b.natural(value.String(s)) }

func (b *Builder) natural(v value.Value) *Expr {
	return b.Literal(v, value.TypeOfValue(v, b.Collation))
}

// Param reads a parameter.
func (b *Builder) Param(index int) *Expr {
	b.made++
	p := b.params[index]
	e := &Expr{
		Op: OpParam, Index: index, Type: p.Type, Volatility: PerExecution,
		Nullable: p.Value.IsNull(), Strength: strengthOf(p.Type, Coercible),
		Eval: func(env *Env) (value.Value, error) { return env.Params[index], nil },
	}
	if p.Variable {
		e.Nullable, e.Volatility, e.Strength = true, PerRow, strengthOf(p.Type, Implicit)
	}
	return e
}

// Subquery asks [Env.Subqueries] for its value.
func (b *Builder) Subquery(index int, t value.Type, nullable bool, volatility Volatility, left ...*Expr) *Expr {
	t.Hex, t.Dated = false, false
	return &Expr{
		Op: OpSubquery, Index: index, Args: left, Type: t, Nullable: nullable,
		Volatility: max(volatility, PerExecution, volatilityOf(left)), Strength: strengthOf(t, Implicit),
		Eval: func(env *Env) (value.Value, error) { return env.Subqueries.Evaluate(index, left) },
	}
}

func volatilityOf(args []*Expr) (volatility Volatility) {
	for _, arg := range args {
		volatility = max(volatility, arg.Volatility)
	}
	return volatility
}

// Constant returns the value of an expression made of literals and parameters alone,
// and pins the parameters: what is built then serves only the values that they have now.
func (b *Builder) Constant(e *Expr) (value.Value, bool) {
	v, ok := b.Peek(e)
	if ok {
		e.Walk(func(part *Expr) bool {
			b.pin(part)
			return true
		})
	}
	return v, ok
}

func (b *Builder) pin(e *Expr) {
	if e.Op == OpParam {
		if b.pinned == nil {
			b.pinned = make(map[int]bool)
		}
		b.pinned[e.Index] = true
	}
}

// Peek is Constant without the pins. It serves estimates and early errors, never a result.
func (b *Builder) Peek(e *Expr) (value.Value, bool) {
	switch {
	case e.Op == OpConstant:
		return e.Value, true
	case !isConstant(e):
		return value.Value{}, false
	case e.Op == OpParam:
		return b.params[e.Index].Value, true
	}
	env := b.scratch()
	v, err := e.Eval(env)
	return v, err == nil
}

func isConstant(e *Expr) bool {
	if !e.IsSteady() || e.Op == OpSubquery || e.Function != nil && e.Function.Volatility != Fixed {
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !isConstant(arg) })
}

// scratch returns an Env without a session, in which constants can be computed.
func (b *Builder) scratch() *Env {
	env := &Env{Context: value.Context{Mode: b.Mode}, Params: make([]value.Value, len(b.params)), Ctx: sessionless()}
	for i, p := range b.params {
		env.Params[i] = p.Value
	}
	return env
}

var sessionless = sync.OnceValue(sql.NewEmptyContext)
