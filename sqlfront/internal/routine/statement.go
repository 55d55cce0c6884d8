package routine

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// evaluator computes an expression, as a statement of its own: it starts new diagnostics.
type evaluator func(*frame) (Value, error)

// expression compiles one. It is strict if its value is to be stored.
func (c *compiler) expression(e ast.Expr, strict bool) evaluator {
	operand := c.operand(e, strict)
	return func(f *frame) (Value, error) {
		f.session.ClearWarnings()
		return operand(f)
	}
}

// operand is expression for a part of a statement, and leaves the diagnostics alone.
func (c *compiler) operand(e ast.Expr, strict bool) evaluator {
	q := c.query(Selecting(e))
	return func(f *frame) (Value, error) { return f.host.Evaluate(q, f.values, strict) }
}

func assignment(assign target, evaluate evaluator) step {
	return func(f *frame) error {
		v, err := evaluate(f)
		if err != nil {
			return err
		}
		return assign(f, v)
	}
}

// statement compiles one that contains no other.
func (c *compiler) statement(s *syntax.Statement) step {
	c.checkAllowed(s)
	switch command := s.Command.(type) {
	case syntax.Signal:
		return c.raising(c.signal(command))
	case syntax.GetDiagnostics:
		return c.getDiagnostics(command)
	}
	switch n := s.AST.(type) {
	case *ast.Set:
		return c.set(s, n)
	case *ast.Call:
		return c.raising(c.call(n))
	case ast.SelectStatement:
		if into := n.GetInto(); into != nil && len(into.Variables) > 0 {
			return c.raising(c.selectInto(s, into))
		}
	}
	return c.plain(s)
}

func (c *compiler) plain(s *syntax.Statement) step {
	q := c.query(s)
	return c.raising(func(f *frame) error {
		table, err := f.host.Execute(q, f.values, 0)
		if err != nil || table.Columns == nil {
			return err
		}
		return f.host.Send(table)
	})
}

// set makes each assignment a statement of its own, as MySQL does.
func (c *compiler) set(s *syntax.Statement, n *ast.Set) step {
	if n.Exprs[0].Name.EqualString(ast.TransactionStr) {
		return c.plain(s)
	}
	var steps []step
	for _, each := range n.Exprs {
		name := each.Name.Name.String()
		var assign target
		switch {
		case each.Scope == ast.SetScope_User:
			assign = userVariable(name)
		case each.Scope != ast.SetScope_None:
		case each.Name.Qualifier.IsEmpty():
			assign = c.target(name)
		default:
			assign = c.fieldTarget(each.Name)
		}
		if _, isDefault := each.Expr.(*ast.Default); assign != nil && isDefault {
			c.fail(sqlerr.Syntax, "You have an error in your SQL syntax: only a system variable can be set to DEFAULT")
		}
		if assign != nil {
			steps = append(steps, c.raising(c.setOne(each, assign)))
			continue
		}
		if strings.EqualFold(name, "autocommit") && c.isNested() {
			c.fail(noAutocommitAllowed, "Not allowed to set autocommit from a stored function or trigger")
		}
		steps = append(steps, c.plain(&syntax.Statement{Text: s.Text, AST: &ast.Set{Exprs: ast.SetVarExprs{each}}}))
	}
	return sequence(steps)
}

// setOne compiles an assignment to anything but a system variable.
func (c *compiler) setOne(n *ast.SetVarExpr, assign target) step {
	isUsers := n.Scope == ast.SetScope_User
	set := assignment(assign, c.expression(n.Expr, !isUsers))
	switch {
	case isUsers: // This alone is a statement to ROW_COUNT().
		return func(f *frame) error {
			err := set(f)
			f.session.GetLastQueryInfo().RowCount.Store(0)
			return err
		}
	case n.Name.Qualifier.IsEmpty():
		if v := c.scope.find(n.Name.Name.String()); v != nil {
			return func(f *frame) error { return v.clearedBy(f, set(f)) }
		}
	}
	return set
}

// ErrCallAsOf is the error for a clause that the parser takes after any CALL.
func ErrCallAsOf() error { return sqlerr.Unsupported("CALL ... AS OF; set layer_as_of instead") }

func (c *compiler) call(n *ast.Call) step {
	if n.AsOf != nil {
		return func(*frame) error { return ErrCallAsOf() }
	}
	name := syntax.TableName{Database: n.ProcName.Qualifier.String(), Name: n.ProcName.Name.String()}
	operands, targets := make([]evaluator, len(n.Params)), make([]target, len(n.Params))
	for i, param := range n.Params {
		operands[i] = c.operand(param, false)
		switch column, ok := param.(*ast.ColName); {
		case !ok:
		case column.Qualifier.IsEmpty():
			targets[i] = c.target(column.Name.String())
		case c.trigger != nil && c.trigger.changesRow() && strings.EqualFold(column.Qualifier.Name.String(), "NEW"):
			targets[i] = c.fieldTarget(column)
		}
	}
	return func(f *frame) (err error) {
		f.session.ClearWarnings()
		args := make([]Argument, len(operands))
		for i, evaluate := range operands {
			if args[i].Value, err = evaluate(f); err != nil {
				return err
			}
			if targets[i] != nil {
				args[i].Assign = func(v Value) error { return targets[i](f, v) }
			}
		}
		return f.host.Call(name, args)
	}
}

// IntoRows is how many rows of a SELECT ... INTO are enough to tell whether it has just one.
const IntoRows = 2

func (c *compiler) selectInto(s *syntax.Statement, into *ast.Into) step {
	targets, q := c.intoTargets(into), c.query(s)
	return func(f *frame) error {
		table, err := f.host.Execute(q, f.values, IntoRows)
		if err != nil {
			return err
		}
		return f.assignInto(targets, table)
	}
}

func (c *compiler) intoTargets(into *ast.Into) []target {
	var names []string
	for _, v := range into.Variables {
		names = append(names, v.String())
	}
	return c.targets(names)
}

func (f *frame) assignInto(targets []target, table result.Table) error {
	if len(table.Columns) != len(targets) {
		return sqlerr.New(wrongColumnCount, "The used SELECT statements have a different number of columns")
	}
	f.session.GetLastQueryInfo().RowCount.Store(int64(len(table.Rows)))
	if len(table.Rows) == 0 {
		f.session.Raise(session.WarningLevel, errNoData)
		return nil
	}
	if err := assignFirstRow(f, &table, targets); err != nil || len(table.Rows) == 1 {
		return err
	}
	return sqlerr.New(tooManyRows, "Result consisted of more than one row")
}
