package pipeline

import (
	"cmp"
	"time"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bridge"
	"github.com/layersql/layersql/sqlfront/internal/ddl"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
)

// execute starts a statement, for the client or for a stored program.
func (c *Conn) execute(e *execution, q *candidate) error {
	s := q.parsed
	if hasPlan(s) {
		return c.run(e, q)
	}
	*e = execution{}
	switch s.Command.(type) {
	case syntax.Signal:
		return c.finish(e, routine.RunAlone(host{c}, s))
	case syntax.GetDiagnostics: // It leaves ROW_COUNT() as it is too.
		return routine.RunAlone(host{c}, s)
	}
	if show, ok := s.AST.(*ast.Show); ok && isDiagnostic(show) {
		return c.answer(e)(c.showConditions(show))
	}
	c.session.ClearWarnings()
	switch command := s.Command.(type) {
	case syntax.XA:
		return c.answer(e)(c.xa(command))
	case syntax.Maintenance:
		return c.answer(e)(c.maintain(command))
	case syntax.AlterAccount:
		return c.finish(e, c.changeAccounts(func() error { return c.db.accounts.Alter(c.ctx, command) }))
	case syntax.Show:
		return c.answer(e)(c.show(q, command))
	case syntax.Kill:
		return c.attempt(e, transaction.Statement{}, func() error { return c.kill(q, command) })
	case syntax.Nothing:
		return nil
	}
	if accounts.Handles(s.AST) {
		return c.finish(e, c.changeAccounts(func() error { return c.db.accounts.Run(c.ctx, s.AST) }))
	}
	if ddl.Handles(s) {
		return c.define(e, q)
	}
	if handled, err := c.control(s); handled {
		return c.finish(e, err)
	}
	switch n := s.AST.(type) {
	case *ast.Call:
		return c.callRequested(e, n, q.args)
	case *ast.Set:
		if setsNextTransaction(n, s.Text) {
			return c.finish(e, c.setNextTransaction(q, n))
		}
		return c.attempt(e, transaction.Statement{Lock: lockOf(s), Evaluates: true}, func() error { return c.set(q, n) })
	case *ast.Analyze:
		return c.answer(e)(c.analyze(n))
	case *ast.ShowGrants:
		return c.answer(e)(c.showGrants(n))
	case *ast.Execute:
		return c.executeNamed(e, n)
	}
	return c.answer(e)(c.runInLibrary(s))
}

// runInLibrary runs one of the few statements that package bridge takes, and refuses any other.
func (c *Conn) runInLibrary(s *syntax.Statement) (result.Table, error) {
	needed, ok := bridge.Needs(s.AST)
	if !ok {
		return result.Table{}, sqlerr.Unsupported(syntax.FirstWords(s.Text, c.mode()))
	}
	if err := c.db.accounts.Require(c.ctx, "", "", needed...); err != nil {
		return result.Table{}, err
	}
	return bridge.Run(c.ctx, s)
}

// answer returns the function that makes a command's table the result of e.
func (c *Conn) answer(e *execution) func(result.Table, error) error {
	return func(table result.Table, err error) error {
		if err != nil || table.Columns == nil {
			return c.finish(e, err)
		}
		e.Set = table.Set()
		return nil
	}
}

// control carries out the statements that only change the connection's state.
func (c *Conn) control(s *syntax.Statement) (handled bool, err error) {
	switch n := s.AST.(type) {
	case *ast.Begin:
		err = c.begin(n, s.ConsistentSnapshot)
	case *ast.Commit:
		err = c.complete(s, true)
	case *ast.Rollback:
		err = c.complete(s, false)
	case *ast.Savepoint:
		err = c.state.Savepoint(n.Identifier)
	case *ast.RollbackSavepoint:
		err = c.state.RollbackTo(n.Identifier)
	case *ast.ReleaseSavepoint:
		err = c.state.Release(n.Identifier)
	case *ast.Use:
		err = errNoDatabase
		if !n.DBName.IsEmpty() {
			err = c.use(n.DBName.String())
		}
	case *ast.LockTables:
		err = c.lockTables(n)
	case *ast.UnlockTables:
		err = c.state.UnlockTables()
	case *ast.Flush:
		err = c.flush(n)
	case *ast.Prepare:
		err = c.prepareNamed(n)
	case *ast.Deallocate:
		err = c.deallocate(n.Name)
	default:
		return false, nil
	}
	return true, err
}

// announce records what kind of statement the request turned out to be.
func (c *Conn) announce(v verb, hint time.Duration) {
	r := &c.result.request
	if r.verb = v; v == verbSelect {
		r.limitTime(cmp.Or(hint, c.Settings().ExecutionTime))
	}
}

func verbOf(s *syntax.Statement) verb {
	switch s.AST.(type) {
	case ast.SelectStatement:
		return verbSelect
	case *ast.Insert, *ast.Load:
		return verbInsert
	case *ast.Update:
		return verbUpdate
	case *ast.Delete:
		return verbDelete
	case *ast.DDL, *ast.AlterTable, *ast.DBDDL:
		return verbDDL
	case *ast.Begin, *ast.Commit, *ast.Rollback, *ast.Savepoint, *ast.RollbackSavepoint, *ast.ReleaseSavepoint:
		return verbTransaction
	}
	if _, ok := s.Command.(syntax.XA); ok {
		return verbTransaction
	}
	return verbOther
}
