package pipeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/budget"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/system"
)

// calls is the state of a connection's stored procedures.
type calls struct {
	active   []string       // the procedures that are running, outermost first
	sent     []result.Table // their results so far
	compiled map[definition]*routine.Program
}

func (c *calls) depth() int { return len(c.active) }

// callRequested is a CALL outside any stored program.
func (c *Conn) callRequested(e *execution, n *ast.Call, values bindings) error {
	args, err := routine.Arguments(host{c}, n, values)
	if err != nil {
		return c.finish(e, err)
	}
	if procedure, ok := systemProcedure(n); ok {
		return c.answer(e)(c.callSystem(procedure, args))
	}
	err = c.callStored(n, args)
	e.Affected = uint64(max(c.session.GetLastQueryInfo().RowCount.Load(), 0))
	return c.finish(e, err)
}

// callFromTrigger is a CALL in a plan. It runs inside the triggering statement.
func (c *Conn) callFromTrigger(n *plan.Call, row sql.Row) error {
	args := make([]routine.Argument, len(n.Params))
	for i, param := range n.Params {
		value, err := param.Eval(c.ctx, row)
		if err != nil {
			return err
		}
		args[i].Value = routine.Value{Value: value, Type: param.Type(c.ctx)}
		switch target := param.(type) {
		case *expression.UserVar:
			args[i].Assign = func(v routine.Value) error { return c.session.SetUserVariable(c.ctx, target.Name, v.Value, v.Type) }
		case *expression.ProcedureParam:
			args[i].Assign = func(v routine.Value) error { return target.Set(c.ctx, v.Value, v.Type) }
		}
	}
	name := ast.ProcedureName{Name: ast.NewColIdent(n.Name)}
	if n.Database() != nil {
		name.Qualifier = ast.NewTableIdent(n.Database().Name())
	}
	return c.callStored(&ast.Call{ProcName: name, Auth: ast.AuthInformation{AuthType: ast.AuthType_IGNORE}}, args)
}

func systemProcedure(n *ast.Call) (system.Procedure, bool) {
	if database := n.ProcName.Qualifier.String(); database != "" && !strings.EqualFold(database, system.Name) {
		return system.Procedure{}, false
	}
	return system.FindProcedure(n.ProcName.Name.String())
}

func (c *Conn) callSystem(p system.Procedure, args []routine.Argument) (result.Table, error) {
	if !p.Public {
		if err := c.db.accounts.RequireAdministrator(c.ctx); err != nil {
			return result.Table{}, err
		}
	}
	if p.Defines {
		if err := cmp.Or(c.state.CommitImplicitly(), c.mayWrite()); err != nil {
			return result.Table{}, err
		}
	}
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg.Value.Value
	}
	return p.Call(c.ctx, c.db.node, values)
}

func (c *Conn) callStored(n *ast.Call, args []routine.Argument) error {
	database := cmp.Or(n.ProcName.Qualifier.String(), c.Database())
	if database == "" {
		return errNoDatabase
	}
	program, err := c.findProcedure(database, n)
	if err != nil {
		return err
	}
	if program.AsDefiner {
		restore, err := c.db.accounts.Become(c.ctx, program.Definer)
		if err != nil {
			return err
		}
		defer restore()
	}
	return c.runProgram(program, database, n.ProcName.Name.Lowered(), args)
}

// runProgram runs a stored program with its own database as the current one.
func (c *Conn) runProgram(program *routine.Program, database, name string, args []routine.Argument) error {
	qualified := strings.ToLower(database) + "." + name
	if err := c.checkRecursion(qualified); err != nil {
		return err
	}
	current := c.Database()
	c.session.SetCurrentDatabase(database)
	c.calls.active = append(c.calls.active, qualified)
	defer func() {
		c.calls.active = c.calls.active[:c.calls.depth()-1]
		c.session.SetCurrentDatabase(current)
	}()
	return program.Run(host{c}, qualified, args)
}

func (c *Conn) checkRecursion(name string) error {
	setting, err := c.session.Values.Get("max_sp_recursion_depth")
	if err != nil {
		return err
	}
	limit, _ := setting.(int64)
	var depth int64
	for _, active := range c.calls.active {
		if active == name {
			depth++
		}
	}
	if depth > limit {
		return sqlerr.New(tooDeepRecursion, "Recursive limit %d (as set by the max_sp_recursion_depth variable) was exceeded for routine %s", limit, name)
	}
	return nil
}

// host is a connection as a stored program uses it.
type host struct{ conn *Conn }

func (h host) Context() *sql.Context { return h.conn.ctx }

func (h host) Execute(s *syntax.Statement, values bindings) (result.Table, error) {
	c := h.conn
	b := &c.session.Budget
	defer func(before int64) { b.Release(b.Used() - before) }(b.Used())
	if c.calls.depth() > 0 && !c.state.Nested() {
		c.setClock(time.Now())
	}
	var e execution
	if err := cmp.Or(c.ctx.Err(), c.db.node.Err()); err != nil {
		return result.Table{}, err
	}
	if err := c.execute(&e, s, values); err != nil {
		return result.Table{}, err
	}
	return c.collect(&e)
}

func (h host) Call(n *ast.Call, args []routine.Argument) error {
	procedure, ok := systemProcedure(n)
	if !ok {
		return h.conn.callStored(n, args)
	}
	table, err := h.conn.callSystem(procedure, args)
	if err != nil {
		return err
	}
	return h.Send(table)
}

func (h host) Send(table result.Table) error {
	c := h.conn
	if c.state.Nested() {
		return sqlerr.New(resultFromTrigger, "Not allowed to return a result set from a trigger")
	}
	size := int64(len(table.Columns)) * columnSize
	for _, row := range table.Rows {
		size += budget.RowSize(row)
	}
	c.calls.sent = append(c.calls.sent, table)
	return c.session.Budget.Charge(size)
}

// columnSize is about what the description of a result's column takes.
const columnSize = 128
