package expr

import (
	"context"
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
	// SetsInsertID says that the execution has called LAST_INSERT_ID with an argument.
	SetsInsertID bool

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
	env.SetsInsertID = false
	env.Columns = slices.Grow(env.Columns[:0], columns)[:columns]
	env.memos = slices.Grow(env.memos[:0], memos)[:memos]
	env.stack = env.stack[:0]
	clear(env.Columns)
	clear(env.memos)
	_ = env.Failure() // It belongs to the last execution.
}

// Fork returns an Env for another goroutine of the same execution, with the values that this one has
// computed so far. A session is for one goroutine, so the fork has none: an expression that uses it panics,
// as does one that leaves a warning or a note.
func (env *Env) Fork(ctx context.Context, subqueries Subqueries) Env {
	fork := Env{
		Context: value.Context{Zone: env.Zone, Mode: env.Mode, Now: env.Now},
		Columns: slices.Clone(env.Columns), Params: env.Params, Subqueries: subqueries, Ctx: env.Ctx.WithContext(ctx),
		memos: make([]memo, len(env.memos)),
	}
	fork.Ctx.Session, fork.Warnings = noSession{}, fork.Ctx
	for i, m := range env.memos {
		if m.done && !m.value.IsNull() { // What is prepared may have state.
			fork.memos[i] = memo{done: true, value: m.value}
		}
	}
	return fork
}

// noSession has the methods for whose absence there is a default, so that a fork never takes that default.
type noSession struct {
	sql.Session
	GlobalVariables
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
