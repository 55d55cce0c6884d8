package pipeline

import (
	"io"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/exec"
	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// hasPlan reports whether a statement is one that the query engine runs.
func hasPlan(s *syntax.Statement) bool {
	switch s.AST.(type) {
	case ast.SelectStatement, *ast.Explain:
		return true
	}
	return isWrite(s)
}

// maxPlans bounds how often DDL by others can send one statement back to the planner.
const maxPlans = 100

// run starts a statement that has a plan. If DDL replaces one of its tables before it has given a row, it starts again.
func (c *Conn) run(e *execution, q *candidate) (err error) {
	c.session.ClearWarnings()
	statement := transaction.Statement{Kind: rowstore.Query, Lock: lockOf(q.parsed)}
	if isWrite(q.parsed) {
		statement.Kind = rowstore.Write
	}
	for plans := 1; ; plans++ {
		*e = execution{scope: c.state.Enter(statement)}
		if err = c.start(e, q); err == nil {
			err = c.peek(e)
		}
		if !c.state.Stale(err) || plans == maxPlans || q.spent {
			break
		}
		c.undo(e)
	}
	switch into := intoOf(q); {
	case err != nil || e.Rows == nil:
		return c.finish(e, err)
	case into != nil:
		return c.deliver(e, into)
	case statement.Kind == rowstore.Write: // It must commit before a row is sent, and whether or not they are read.
		return c.answer(e)(c.collect(e))
	}
	return nil
}

// undo leaves no trace of an attempt that will be made again.
func (c *Conn) undo(e *execution) {
	_ = c.closeRows(e, nil) // Its work is rolled back in any case.
	c.state.Retry(e.scope)
	c.session.ForgetWarnings()
	*e = execution{}
}

// lockOf returns the strongest of a statement's locking clauses.
func lockOf(s *syntax.Statement) (strongest rowstore.Lock) {
	for _, lock := range s.Locks {
		if strongest = max(strongest, rowstore.ForShare); lock.Exclusive {
			strongest = rowstore.ForUpdate
		}
	}
	return strongest
}

// start finds a statement's plan, and opens it. A write runs to its end.
func (c *Conn) start(e *execution, q *candidate) (err error) {
	defer c.survive(&err)
	if n, ok := q.parsed.AST.(*ast.Explain); ok {
		return c.explain(e, q, n, new(c.env(q.params)))
	}
	s, run, err := c.takeRun(q)
	if err != nil {
		return err
	}
	if s.Change != nil {
		defer s.PutRun(run)
		return c.write(e, q, s, run)
	}
	e.rows = queryRows{conn: c, statement: s, run: run}
	e.Set = result.Set{Columns: s.Header, Rows: &e.rows}
	return run.Start(c.execSession())
}

// takeRun finds a statement's plan, and the state for one execution of it.
func (c *Conn) takeRun(q *candidate) (*plancache.Statement, *exec.Run, error) {
	env := &c.memory().env
	*env = c.env(q.params)
	s, err := c.findPlan(q, env)
	if err == nil {
		err = c.admit(s.Dependencies)
	}
	if err != nil {
		return nil, nil, err
	}
	c.notePlan(s)
	return s, s.TakeRun(env), nil
}

// execSession returns what the open statement's plan runs in.
func (c *Conn) execSession() exec.Session {
	settings := c.Settings()
	return exec.Session{
		Txn: c.session.Txn(), Budget: &c.session.Budget, Cores: (*cores)(c),
		SortBuffer: settings.SortBuffer, MaxRounds: settings.Recursion, PartRows: settings.PartRows,
	}
}

// admit opens the transaction for a statement that has tables. It refuses a write that may
// not happen even if it would match no row, and applies LOCK TABLES, this connection's and others'.
func (c *Conn) admit(dependencies []bind.Dependency) error {
	txn, locked := c.session.Txn(), c.state.TablesLocked()
	for i := range dependencies {
		d := &dependencies[i]
		if d.Table == nil {
			continue
		}
		err := c.state.UseTables()
		if err == nil && d.Table.Temporary() {
			continue
		}
		if err == nil && d.Written && txn.Statement().Kind == rowstore.Write {
			if err = c.mayWrite(); err == nil {
				err = c.db.node.Writable()
			}
		}
		// LOCK TABLES covers what its tables' triggers, views and foreign keys reach.
		if err == nil && locked && d.Direct && c.calls.within() == "" {
			err = c.state.CheckLocked(transaction.TableUse{Name: d.Table.Name(), Alias: d.Alias, Write: d.Written})
		}
		if err == nil && locked {
			err = c.state.AwaitReadable(c.ctx, d.Table.Name())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// queryRows are the rows of a query that is running.
type queryRows struct {
	conn      *Conn
	statement *plancache.Statement
	run       *exec.Run
	given     int64
	ended     bool
}

// Next implements result.Rows.
func (r *queryRows) Next() ([]value.Value, error) {
	if r.ended {
		return nil, io.EOF
	}
	found, err := r.run.Next()
	if r.ended = !found; err != nil {
		return nil, err
	}
	if !found {
		r.conn.session.GetLastQueryInfo().FoundRows.Store(r.given + r.run.Skipped())
		return nil, io.EOF
	}
	r.given++
	return r.run.Row()
}

// Close implements result.Rows.
func (r *queryRows) Close() error {
	r.statement.PutRun(r.run)
	*r = queryRows{}
	return nil
}
