package expr

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// ColumnID names a column throughout one statement, and is its place in [Env.Columns].
type ColumnID int32

// Eval computes an expression. It keeps no state outside env, so many may run it at once.
type Eval func(env *Env) (value.Value, error)

// Op says what an expression does, as far as the planner cares.
type Op uint8

// The operators. A comparison of rows is spelled out in comparisons of their columns.
const (
	OpCall     Op = iota // any other operator or function
	OpColumn             // Column
	OpConstant           // Value
	OpParam              // Index in Env.Params
	OpSubquery           // Index among the statement's subqueries; Args are its left side, if it has one
	OpAnd                // any number of arguments
	OpOr                 // likewise
	OpNot
	OpEqual
	OpNotEqual
	OpLess
	OpLessOrEqual
	OpGreater
	OpGreaterOrEqual
	OpNullSafeEqual
	OpIsNull
	OpIsNotNull
	OpBetween // Args[0] BETWEEN Args[1] AND Args[2]
	OpIn      // Args[0] IN (Args[1:])
	OpLike    // Args[0] LIKE Args[1] [ESCAPE Args[2]]
	OpTruth   // Args[0], which is no integer, as a condition
)

// Volatility says for how long an expression keeps its value. It is at least that of each argument.
type Volatility uint8

// The volatilities, steadiest first.
const (
	Fixed        Volatility = iota // known when it is bound
	PerExecution                   // a parameter, NOW()
	PerRow                         // a column
	Volatile                       // RAND(), or anything with an effect
)

// Expr is a typed and compiled expression. It is immutable, and a [Builder] makes it.
type Expr struct {
	Op   Op
	Args []*Expr
	Eval Eval

	Type       value.Type
	Nullable   bool
	Volatility Volatility
	// Strength is that of the expression's collation.
	Strength Strength

	Column   ColumnID
	Value    value.Value
	Index    int
	Function *Function // of all that is no column, constant, parameter or subquery
}

// Walk calls visit for the expression and, where that returns true, for its arguments.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if visit(e) {
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// IsSteady reports whether the expression has one value throughout an execution.
func (e *Expr) IsSteady() bool { return e.Volatility <= PerExecution }

// AnyNullable reports whether one of the expressions can be NULL.
func AnyNullable(args ...*Expr) bool {
	return slices.ContainsFunc(args, func(e *Expr) bool { return e.Nullable })
}
