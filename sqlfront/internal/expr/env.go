package expr

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Env is all that one execution of a statement can change. It is for one goroutine.
type Env struct {
	// Columns has the current value of each column. Whoever produces a row writes it here.
	Columns []value.Value
	// Params are the statement's arguments, its lifted literals, or a stored program's variables.
	Params []value.Value
	// Subqueries runs the statement's subqueries.
	Subqueries Subqueries
	// Ctx reaches the session, and is cancelled by KILL and by time limits.
	Ctx *sql.Context
}

// Subqueries is the executor as expressions see it.
type Subqueries interface {
	// Evaluate returns the value of the subquery expression with this index.
	Evaluate(index int, left []*Expr) (value.Value, error)
}
