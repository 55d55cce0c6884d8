package pipeline

import (
	"errors"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/fastpath"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
)

// shortcuts is a connection's fast path, and what its plans rest on.
type shortcuts struct {
	planner *fastpath.Planner
	basis   basis
	// generation counts the times that the plans were dropped. It is never 0.
	generation uint64
}

// basis is everything outside a statement's text that can change its plan.
type basis struct {
	catalog  *engine.Catalog
	revision uint64
	database string
}

// compiled is a prepared statement's plan, or the knowledge that it has none.
type compiled struct {
	plan       *fastpath.Plan
	generation uint64
}

func newShortcuts(c *Conn) shortcuts {
	return shortcuts{planner: fastpath.NewPlanner(generalPath{c}, c.session), generation: 1}
}

func (s *shortcuts) forget() {
	s.generation++
	s.planner.Forget()
}

// mayShortcut also drops the plans whose basis has changed.
func (c *Conn) mayShortcut() bool {
	s, settings, limits := &c.shortcuts, c.Settings(), c.db.globals.Limits()
	if !settings.FastPath || limits.ReadOnly || limits.SuperReadOnly || c.state.TablesLocked() || c.state.ReadsPast() {
		return false
	}
	now := basis{c.db.node.Catalog(), settings.Revision, c.Database()}
	if txn := c.session.Txn().Engine(); txn.HasSnapshot() && txn.Snapshot() != now.catalog {
		return false // Plain reads find their tables in the snapshot.
	}
	if now != s.basis {
		// The grants must be no older than the basis.
		if c.db.accounts.Refresh() != nil {
			return false
		}
		s.basis = now
		s.forget()
	}
	return true
}

func (c *Conn) matchShortcut(e *execution, text string) (taken bool, err error) {
	if !c.mayShortcut() {
		return false, nil
	}
	plan := c.shortcuts.planner.Match(c.ctx, text, c.mode())
	if plan == nil {
		return false, nil
	}
	c.announce(verbOf(plan.Shape), 0)
	return c.runShortcut(e, plan)
}

func (s *Stmt) takeShortcut(e *execution, args []any) (taken bool, err error) {
	c := s.conn
	if s.verb < verbSelect || s.verb > verbDelete || !c.mayShortcut() || s.database != c.Database() {
		return false, nil
	}
	if s.compiled.generation != c.shortcuts.generation {
		s.compiled = compiled{c.shortcuts.planner.Compile(c.ctx, s.parsed), c.shortcuts.generation}
	}
	if s.compiled.plan == nil || !c.shortcuts.planner.Bind(args) {
		return false, nil
	}
	return c.runShortcut(e, s.compiled.plan)
}

func (c *Conn) runShortcut(e *execution, plan *fastpath.Plan) (taken bool, err error) {
	if plan.Statement.Kind != rowstore.Query && (c.state.ReadOnly() || c.db.node.Writable() != nil) {
		return false, nil
	}
	c.session.ClearWarnings()
	*e = execution{scope: c.state.Enter(plan.Statement), countsFound: true}
	if e.Set, err = c.openShortcut(plan); err == nil {
		err = c.peek(e)
	}
	if err != nil && (errors.Is(err, fastpath.ErrDeclined) || c.state.Stale(err)) {
		c.undo(e)
		return false, nil
	}
	if c.result.request.fast = true; err != nil || e.Rows == nil {
		err = c.finish(e, err)
	}
	return true, err
}

func (c *Conn) openShortcut(plan *fastpath.Plan) (_ result.Set, err error) {
	defer c.survive(&err)
	if err := c.state.UseTables(); err != nil {
		return result.Set{}, err
	}
	return c.shortcuts.planner.Run(c.ctx, plan)
}

// generalPath is the fast path's [fastpath.Host].
type generalPath struct{ conn *Conn }

func (g generalPath) Admit(s *syntax.Statement, compile func() bool) (statement transaction.Statement, columns []Column, ok bool) {
	c := g.conn
	effects, err := effectsOf(s)
	if err != nil {
		return statement, nil, false
	}
	// Any error is for the general path to report.
	err = c.inspect(func() error {
		if ok = compile(); !ok {
			return nil
		}
		node, _, err := c.bind(c.ctx, s, nil)
		if err == nil && effects.Kind == rowstore.Query {
			columns = result.Columns(node.Schema(c.ctx))
			result.Trace(c.ctx, columns, s.AST)
		}
		return err
	})
	return effects.Statement, columns, ok && err == nil
}

func (g generalPath) Links() *objects.Links {
	links, _ := g.conn.db.provider.Links(g.conn.db.node.Catalog()) // Any error is for the general path to report.
	return links
}

func (g generalPath) Literal(arg any) (sql.Expression, bool) { return literalOf(g.conn.ctx, arg) }
