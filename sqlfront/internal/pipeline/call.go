package pipeline

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/system"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// callRequested is a CALL outside any stored program.
func (c *Conn) callRequested(e *execution, n *ast.Call, placeholders []Argument) error {
	if n.AsOf != nil {
		return c.finish(e, routine.ErrCallAsOf())
	}
	name := syntax.TableName{Database: n.ProcName.Qualifier.String(), Name: n.ProcName.Name.String()}
	args := make([]routine.Argument, len(n.Params))
	returned := make([]*value.Value, len(n.Params))
	for i, param := range n.Params {
		q := candidate{parsed: routine.Selecting(param), args: placeholders, params: valuesOf(placeholders)}
		v, err := c.evaluate(&q, false)
		if err != nil {
			return c.finish(e, err)
		}
		args[i] = routine.Argument{Value: v, Assign: c.outTarget(param, placeholders, &returned[i])}
	}
	if procedure, ok := systemProcedure(name); ok {
		return c.answer(e)(c.callSystem(procedure, args))
	}
	p, err := c.callStored(name, args)
	if err == nil {
		err = c.sendOutParameters(p, returned)
	}
	e.Affected = uint64(max(c.session.GetLastQueryInfo().RowCount.Load(), 0))
	return c.finish(e, err)
}

func valuesOf(args []Argument) []value.Value {
	values := make([]value.Value, len(args))
	for i := range args {
		values[i] = args[i].Value
	}
	return values
}

// outTarget returns where an argument takes the value of an OUT parameter, or nil. A placeholder
// stands for the variable that EXECUTE gave it, and otherwise for a column of a last result.
func (c *Conn) outTarget(param ast.Expr, placeholders []Argument, returned **value.Value) func(routine.Value) error {
	var variable string
	switch n := param.(type) {
	case *ast.ColName:
		name, isVariable := strings.CutPrefix(n.Name.String(), "@")
		if variable = name; !isVariable || !n.Qualifier.IsEmpty() || strings.HasPrefix(name, "@") {
			return nil
		}
	case *ast.SQLVal:
		number, err := strconv.Atoi(strings.TrimPrefix(string(n.Val), ":v"))
		if n.Type != ast.ValArg || err != nil {
			return nil
		}
		variable = placeholders[number-1].variable
	default:
		return nil
	}
	return func(v routine.Value) error {
		if variable == "" {
			*returned = &v.Value
		} else {
			c.session.AssignUserVariable(variable, v.Value, *v.Type)
		}
		return nil
	}
}

func (c *Conn) sendOutParameters(p *program, returned []*value.Value) error {
	params, _ := p.Signature()
	table := result.Table{Rows: make([][]value.Value, 1)}
	for i, v := range returned {
		if v != nil {
			table.Columns = append(table.Columns, result.Column{Name: params[i].Name, Type: params[i].Type, Nullable: true})
			table.Rows[0] = append(table.Rows[0], *v)
		}
	}
	if table.Columns == nil {
		return nil
	}
	c.calls.sendsParameters = true
	return host{c}.Send(table)
}

func systemProcedure(name syntax.TableName) (system.Procedure, bool) {
	if name.Database != "" && !strings.EqualFold(name.Database, system.Name) {
		return system.Procedure{}, false
	}
	return system.FindProcedure(name.Name)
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
	values, printing := make([]any, len(args)), value.Context{Zone: c.Settings().TimeZone}
	for i, arg := range args {
		if v := arg.Value.Value; !v.IsNull() {
			values[i] = printing.ToText(v, *arg.Value.Type)
		}
	}
	return p.Call(c.ctx, c.db.node, values)
}

func (c *Conn) callStored(given syntax.TableName, args []routine.Argument) (*program, error) {
	name, err := c.qualify(given.Database, given.Name)
	if err != nil {
		return nil, err
	}
	if err := c.mayExecute(name); err != nil {
		return nil, err
	}
	r, err := c.findRoutine(syntax.Procedure, name)
	if err != nil {
		return nil, err
	}
	_, err = c.runProgram(r.program, args)
	return r.program, err
}

func (c *Conn) mayExecute(procedure engine.Name) error {
	return c.db.accounts.RequireOn(c.ctx, accounts.Routine(syntax.Procedure, procedure), sql.PrivilegeType_Execute)
}
