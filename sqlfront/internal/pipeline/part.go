package pipeline

import (
	"cmp"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A statement such as SET, SHOW or CREATE TABLE has no plan of its own, but may have a query or
// some expressions as a part. Such a part is planned for the one execution.

// attempt runs a statement that has no plan, to its end. If DDL replaces one of its tables meanwhile, it starts again.
func (c *Conn) attempt(e *execution, statement transaction.Statement, work func() error) error {
	for plans := 1; ; plans++ {
		*e = execution{scope: c.state.Enter(statement)}
		err := c.guarded(work)
		if !c.state.Stale(err) || plans == maxPlans {
			return c.finish(e, err)
		}
		c.undo(e)
	}
}

// openBound plans and starts a query that is a part of the open statement.
func (c *Conn) openBound(q *candidate, bound *bind.Statement) (result.Rows, error) {
	if err := c.admit(bound.Dependencies); err != nil {
		return nil, err
	}
	env := c.env(q.params)
	planned, err := plan.Build(plan.Context{Env: &env, Txn: c.session.Txn(), Plain: !c.Settings().FastPath}, bound.Statement)
	if err != nil {
		return nil, err
	}
	s := plancache.NewStatement(q.parsed, bound, planned, q.params)
	rows := &queryRows{conn: c, statement: s, run: s.TakeRun(&env)}
	if err := rows.run.Start(c.execSession()); err != nil {
		return nil, cmp.Or(err, rows.Close())
	}
	return rows, nil
}

// eachRow runs such a query to its end. A row is good during its call.
func (c *Conn) eachRow(q *candidate, bound *bind.Statement, visit func([]value.Value)) error {
	rows, err := c.openBound(q, bound)
	if err != nil {
		return err
	}
	return result.Each(rows, func(row []value.Value) error {
		visit(row)
		return nil
	})
}

// compute evaluates expressions that are a part of the open statement.
func (c *Conn) compute(q *candidate, trees ...ast.Expr) ([]Argument, error) {
	bound, err := bind.Expressions(c.bindContext(q), trees...)
	if err != nil {
		return nil, err
	}
	var computed []Argument
	err = c.eachRow(q, bound, func(row []value.Value) {
		for i, v := range row {
			computed = append(computed, Argument{Value: v.Clone(), Type: bound.Results[i].Type})
		}
	})
	return computed, err
}
