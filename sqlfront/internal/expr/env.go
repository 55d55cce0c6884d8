package expr

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Env is all that one execution of a statement can change. It is for one goroutine.
type Env struct {
	// Context has the zone, the mode, the clock and the warnings, and so the conversions.
	value.Context
	// Columns has the current value of each column. Whoever produces a row writes it here.
	Columns []value.Value
	// Params are the statement's arguments, its lifted literals, or a stored program's variables.
	Params []value.Value
	// Subqueries runs the statement's subqueries.
	Subqueries Subqueries
	// Ctx reaches the session, and is cancelled by KILL and by time limits.
	Ctx *sql.Context

	memos []memo
	stack []value.Value // the arguments of the calls in progress
}

// memo holds what is computed once in an execution.
type memo struct {
	done     bool
	value    value.Value
	prepared any
}

// Reset readies the Env for an execution with this many columns and memos, all empty.
func (env *Env) Reset(columns, memos int) {
	env.Columns = slices.Grow(env.Columns[:0], columns)[:columns]
	env.memos = slices.Grow(env.memos[:0], memos)[:memos]
	env.stack = env.stack[:0]
	clear(env.Columns)
	clear(env.memos)
	_ = env.Failure() // It belongs to the last execution.
}

// Fork returns an Env for another goroutine of the same execution. The caller
// gives it its own Warnings and Subqueries.
func (env *Env) Fork() *Env {
	fork := *env
	fork.Columns, fork.memos, fork.stack = slices.Clone(env.Columns), make([]memo, len(env.memos)), nil
	return &fork
}

func (env *Env) memo(slot int) *memo {
	if slot >= len(env.memos) {
		env.memos = append(env.memos, make([]memo, slot+1-len(env.memos))...)
	}
	return &env.memos[slot]
}

// Subqueries is the executor as expressions see it.
type Subqueries interface {
	// Evaluate returns the value of the subquery expression with this index.
	Evaluate(index int, left []*Expr) (value.Value, error)
}
