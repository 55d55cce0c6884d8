package pipeline

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// host is a connection as stored programs and writes use it.
type host struct{ conn *Conn }

// Context implements routine.Host.
func (h host) Context() *sql.Context { return h.conn.ctx }

// Session implements routine.Host.
func (h host) Session() *session.Session { return h.conn.session }

// programCandidate looks for the plans of a program's query.
func (c *Conn) programCandidate(query *routine.Query, frame []value.Value) candidate {
	q := candidate{parsed: query.Statement, params: frame, variables: query.Scope}
	if memory := c.memory(); c.sharesPlans() && query.ID != 0 {
		// No text starts with this byte.
		memory.key = binary.AppendUvarint(append(c.appendPlanKey(memory.key[:0], nil), 0), query.ID)
		q.key, q.cached = memory.key, c.db.plans.Find(memory.key).Plans()
	}
	return q
}

// beginStep readies the connection for a statement of a program.
func (c *Conn) beginStep() error {
	if !c.state.Nested() {
		c.setClock(time.Now())
	}
	return cmp.Or(c.ctx.Err(), c.db.node.Err())
}

// Execute implements routine.Host.
func (h host) Execute(query *routine.Query, frame []value.Value, limit int) (table result.Table, err error) {
	c := h.conn
	if err := c.beginStep(); err != nil {
		return table, err
	}
	// A procedure's own statements were not held to this when it was compiled.
	if a := c.calls.active[c.calls.depth()-1]; a.within != "" && a.kind == syntax.Procedure {
		if err := routine.CheckNested(query.Statement); err != nil {
			return table, err
		}
	}
	b := &c.session.Budget
	defer func(before int64) { b.Release(b.Used() - before) }(b.Used())
	e, q := &c.calls.active[c.calls.depth()-1].execution, c.programCandidate(query, frame)
	if err := c.execute(e, &q); err != nil {
		return table, err
	}
	if limit <= 0 {
		return c.collect(e)
	}
	table, err = c.firstRows(e, limit)
	return table, c.finish(e, err)
}

// Evaluate implements routine.Host.
func (h host) Evaluate(query *routine.Query, frame []value.Value, strict bool) (routine.Value, error) {
	c := h.conn
	if err := c.beginStep(); err != nil {
		return routine.Value{}, err
	}
	q := c.programCandidate(query, frame)
	if query.Tableless {
		return c.firstValue(&q, strict)
	}
	return c.evaluate(&q, strict)
}

// evaluate computes the SELECT of an expression, as a statement that leaves the diagnostics and the counts as they are.
func (c *Conn) evaluate(q *candidate, strict bool) (routine.Value, error) {
	for plans := 1; ; plans++ {
		scope := c.state.Enter(transaction.Statement{Lock: lockOf(q.parsed), Evaluates: true})
		v, err := c.firstValue(q, strict)
		if !c.state.Stale(err) || plans == maxPlans {
			return v, c.state.Leave(scope, err)
		}
		c.state.Retry(scope)
	}
}

func (c *Conn) firstValue(q *candidate, strict bool) (_ routine.Value, err error) {
	defer c.survive(&err)
	s, run, err := c.takeRun(q)
	if err != nil {
		return routine.Value{}, err
	}
	defer s.PutRun(run)
	run.Env.Strict = strict && run.Env.Mode.Has(value.StrictMode)
	if err := run.Start(c.execSession()); err != nil {
		return routine.Value{}, err
	}
	if _, err := run.Next(); err != nil {
		return routine.Value{}, err
	}
	v, err := s.Plan.Outputs[0].Eval(&run.Env)
	return routine.Value{Value: v, Type: &s.Plan.Outputs[0].Type}, cmp.Or(err, run.Env.Failure())
}

// Call implements routine.Host.
func (h host) Call(name syntax.TableName, args []routine.Argument) error {
	procedure, ok := systemProcedure(name)
	if !ok {
		_, err := h.conn.callStored(name, args)
		return err
	}
	table, err := h.conn.callSystem(procedure, args)
	if err != nil {
		return err
	}
	return h.Send(table)
}

// columnSize is about what the description of a result's column takes.
const columnSize = 128

// Send implements routine.Host.
func (h host) Send(table result.Table) error {
	c := h.conn
	if within := c.calls.within(); within != "" {
		return routine.ErrResult(within)
	}
	size := int64(len(table.Columns)) * columnSize
	for _, row := range table.Rows {
		size += result.RowSize(row)
	}
	c.calls.sent = append(c.calls.sent, table)
	return c.session.Budget.Charge(size)
}
