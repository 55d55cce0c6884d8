package pipeline

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

const recursiveFunction sqlerr.Code = 1424

// calls is the state of a connection's stored programs.
type calls struct {
	active []*activation // outermost first; those past its length are kept to be used again
	sent   []result.Table
	// sendsParameters says that the last of those has the OUT parameters of a prepared CALL.
	sendsParameters bool
}

func (c *calls) depth() int { return len(c.active) }

// within returns the kind of the innermost function or trigger that is running, or "".
func (c *calls) within() syntax.ProgramKind {
	if len(c.active) == 0 {
		return ""
	}
	return c.active[len(c.active)-1].within
}

// activation is one run of a program: what it has set aside of its caller's, and its statements' memory.
type activation struct {
	*program
	within syntax.ProgramKind

	restoreAccount   func() // nil if it runs as its caller
	database, mode   string
	diagnostics      session.Diagnostics
	rowCount, lastID int64
	foundRows        int64
	savepoints       transaction.Savepoints

	execution execution
	scratch   scratch
}

// enter starts a program, which runs in its own database and sql_mode, and perhaps as its definer. Leave must follow.
func (c *Conn) enter(p *program) (err error) {
	if err := c.checkRecursion(p); err != nil {
		return err
	}
	var restore func()
	if p.asDefiner {
		if restore, err = c.db.accounts.Become(c.ctx, p.definer); err != nil {
			return err
		}
	}
	within, depth := c.calls.within(), c.calls.depth()
	if depth == cap(c.calls.active) || c.calls.active[:depth+1][depth] == nil {
		c.calls.active = append(c.calls.active, new(activation))
	}
	c.calls.active = c.calls.active[:depth+1]
	a := c.calls.active[depth]
	a.program, a.within, a.restoreAccount, a.database, a.mode = p, within, restore, c.Database(), c.Settings().ModeText
	c.useProgramSettings(p.name.Database, p.sqlMode)
	if p.kind != syntax.Procedure { // It is part of a statement, whose conditions and counts are its own.
		last := c.session.GetLastQueryInfo()
		a.within, a.diagnostics, a.savepoints = p.kind, c.session.Suspend(), c.state.SwapSavepoints(nil)
		a.rowCount, a.lastID, a.foundRows = last.RowCount.Load(), last.LastInsertId.Load(), last.FoundRows.Load()
	}
	return nil
}

func (c *Conn) leave() {
	depth := c.calls.depth() - 1
	a := c.calls.active[depth]
	if a.kind != syntax.Procedure {
		last := c.session.GetLastQueryInfo()
		c.session.Resume(a.diagnostics, a.kind == syntax.Function)
		c.state.SwapSavepoints(a.savepoints)
		last.RowCount.Store(a.rowCount)
		last.LastInsertId.Store(a.lastID)
		last.FoundRows.Store(a.foundRows)
	}
	c.useProgramSettings(a.database, a.mode)
	if a.restoreAccount != nil {
		a.restoreAccount()
	}
	a.scratch.release()
	a.program, a.diagnostics, c.calls.active = nil, session.Diagnostics{}, c.calls.active[:depth]
}

func (c *Conn) useProgramSettings(database, sqlMode string) {
	if database != c.Database() {
		c.session.SetCurrentDatabase(database)
	}
	if sqlMode != c.Settings().ModeText {
		c.session.Values.Store(variables.Assignment{Name: "sql_mode", Value: sqlMode})
	}
}

// memory returns the scratch space of the statement that is starting: that of the innermost program, or the request's.
func (c *Conn) memory() *scratch {
	if depth := c.calls.depth(); depth > 0 {
		return &c.calls.active[depth-1].scratch
	}
	return &c.scratch
}

func (c *Conn) checkRecursion(p *program) error {
	var depth int64
	for _, a := range c.calls.active {
		if a.kind == p.kind && a.name == p.name {
			depth++
		}
	}
	if depth == 0 {
		return nil
	}
	if p.kind != syntax.Procedure {
		return sqlerr.New(recursiveFunction, "Recursive stored functions and triggers are not allowed.")
	}
	setting, err := c.session.Values.Get("max_sp_recursion_depth")
	if limit, _ := setting.(int64); depth > limit && err == nil {
		err = sqlerr.New(tooDeepRecursion,
			"Recursive limit %d (as set by the max_sp_recursion_depth variable) was exceeded for routine %s", limit, p.name.Table)
	}
	return err
}

// runProgram runs a procedure, an event or a function.
func (c *Conn) runProgram(p *program, args []routine.Argument) (value.Value, error) {
	if err := c.enter(p); err != nil {
		return value.Value{}, err
	}
	defer c.leave()
	return p.Run(host{c}, p.qualified, args)
}

// callAsFunction is [bind.Function.Call].
func (p *program) callAsFunction(env *expr.Env, values []value.Value, operands []*expr.Expr) (value.Value, error) {
	args := make([]routine.Argument, len(values))
	for i, v := range values {
		args[i].Value = routine.Value{Value: v, Type: &operands[i].Type}
	}
	return connOf(env.Ctx).runProgram(p, args)
}
