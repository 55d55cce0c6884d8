package routine

import (
	"cmp"
	"maps"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// query is a statement that the host runs.
type query struct {
	syntax.Statement
	uses []*variable
}

// query replaces the variables in tree by placeholders.
func (c *compiler) query(tree ast.Statement) *query {
	q := &query{Statement: syntax.Statement{Text: c.text, AST: tree, Locks: syntax.LocksOf(tree)}}
	columns := map[*ast.ColName]bool{} // names in a place where no variable can be
	syntax.Visit(tree, func(node any) {
		switch n := node.(type) {
		case *ast.AssignmentExpr:
			columns[n.Name] = true
		case *ast.ValuesFuncExpr:
			columns[n.Name] = true
		case *ast.SetVarExpr:
			columns[n.Name] = true
			if c.variableIn(n.Expr) != nil {
				n.Expr = &ast.ParenExpr{Expr: n.Expr} // A bare name would be read as a word, like ON.
			}
		case *ast.Select:
			c.nameColumns(n)
		case *ast.ColName:
			if v := c.variableIn(n); v != nil && !columns[n] {
				n.StoredProcVal = ast.NewValArg([]byte(":" + v.placeholder))
				q.uses = append(q.uses, v)
			}
		}
	})
	return q
}

// nameColumns keeps a column that uses a variable from being named after its value.
func (c *compiler) nameColumns(n *ast.Select) {
	for _, each := range n.SelectExprs {
		item, ok := each.(*ast.AliasedExpr)
		if !ok || !item.As.IsEmpty() {
			continue
		}
		syntax.Visit(item.Expr, func(node any) {
			if column, ok := node.(*ast.ColName); ok && c.variableIn(column) != nil {
				item.As = ast.NewColIdent(cmp.Or(item.InputExpression, ast.String(item.Expr)))
			}
		})
		if c.variableIn(item.Expr) != nil {
			item.As = item.Expr.(*ast.ColName).Name
		}
	}
}

// variableIn returns the variable that is the whole of e, or nil.
func (c *compiler) variableIn(e ast.Expr) *variable {
	if column, ok := e.(*ast.ColName); ok && column.Qualifier.IsEmpty() {
		return find[variable](c, "variable", column.Name.String())
	}
	return nil
}

func (q *query) run(f *frame) (result.Table, error) {
	placeholders := make(map[string]sql.Expression, len(q.uses))
	maps.Copy(placeholders, f.given)
	for _, v := range q.uses {
		placeholders[v.placeholder] = expression.NewLiteral(f.values[v.slot], v.column.Type)
	}
	return f.host.Execute(&q.Statement, placeholders)
}

// evaluator computes an expression.
type evaluator func(*frame) (Value, error)

func (c *compiler) expression(e ast.Expr) evaluator {
	if v := c.variableIn(e); v != nil {
		return func(f *frame) (Value, error) { return v.read(f), nil }
	}
	q := c.query(&ast.Select{SelectExprs: ast.SelectExprs{&ast.AliasedExpr{Expr: e, As: ast.NewColIdent("the value")}}})
	return func(f *frame) (Value, error) {
		// The query is ours, and must not show in ROW_COUNT() or FOUND_ROWS().
		last := f.host.Context().GetLastQueryInfo()
		defer last.RowCount.Store(last.RowCount.Load())
		defer last.FoundRows.Store(last.FoundRows.Load())
		table, err := q.run(f)
		if err != nil {
			return Value{}, err
		}
		return cell(&table, 0)
	}
}

// simple compiles a statement that contains no other. Its step raises no condition itself.
func (c *compiler) simple(tree ast.Statement) step {
	switch n := tree.(type) {
	case *ast.Set:
		return c.set(n)
	case *ast.Call:
		arguments := c.arguments(n)
		return func(f *frame) error {
			args, err := arguments(f)
			if err != nil {
				return err
			}
			return f.host.Call(n, args)
		}
	case *ast.OpenCursor, *ast.FetchCursor, *ast.CloseCursor:
		return c.useCursor(n)
	case ast.SelectStatement:
		if into := n.GetInto(); into != nil && len(into.Variables) > 0 {
			return c.selectInto(n, into)
		}
	}
	c.checkAllowed(tree)
	return c.plain(tree)
}

func (c *compiler) plain(tree ast.Statement) step {
	var q *query
	switch tree.(type) {
	case *ast.DDL, *ast.AlterTable:
		q = c.definition(tree)
	default:
		q = c.query(tree)
	}
	return func(f *frame) error {
		table, err := q.run(f)
		if err != nil || table.Columns == nil {
			return err
		}
		return f.host.Send(table)
	}
}

// definition compiles DDL. What it defines outlives the variables, so only the
// query that fills a new table can use them.
func (c *compiler) definition(tree ast.Statement) *query {
	q := &query{Statement: syntax.Statement{Text: c.text, AST: tree}}
	switch ddl, ok := tree.(*ast.DDL); {
	case ok && ddl.OptSelect != nil:
		q.uses = c.query(ddl.OptSelect.Select).uses
	case ok && ddl.ViewSpec != nil:
		// A view is stored as the text of its own statement.
		if alone, _, err := syntax.Parse(ast.String(ddl), syntax.Mode{}); err == nil {
			q.Statement = *alone
		} else if c.err == nil {
			c.err = sqlerr.Unsupported("this CREATE VIEW in a stored procedure")
		}
	}
	return q
}

func (c *compiler) checkAllowed(tree ast.Statement) {
	switch n := tree.(type) {
	case *ast.DDL:
		if n.Action == ast.CreateStr && (n.ProcedureSpec != nil || n.TriggerSpec != nil || n.EventSpec != nil) {
			c.fail(nestedDefinition, "Can't create a PROCEDURE, TRIGGER or EVENT from within another stored routine")
		}
	case *ast.LockTables, *ast.UnlockTables:
		c.fail(notAllowed, "LOCK and UNLOCK are not allowed in stored procedures")
	case *ast.Load:
		c.fail(notAllowed, "LOAD DATA is not allowed in stored procedures")
	case *ast.Return:
		c.fail(misplacedReturn, "RETURN is only allowed in a FUNCTION")
	case *ast.Declare:
		c.fail(sqlerr.Syntax, "You have an error in your SQL syntax: DECLARE must come at the start of a BEGIN ... END block")
	}
}

func (c *compiler) set(n *ast.Set) step {
	if n.Exprs[0].Name.EqualString(ast.TransactionStr) {
		return c.plain(n)
	}
	var steps []step
	for _, each := range n.Exprs {
		v := c.variableIn(each.Name)
		if v == nil || each.Scope != ast.SetScope_None {
			steps = append(steps, c.plain(&ast.Set{Exprs: ast.SetVarExprs{each}}))
			continue
		}
		steps = append(steps, assignment(v, c.expression(each.Expr)))
	}
	return sequence(steps)
}

func assignment(v *variable, evaluate evaluator) step {
	return func(f *frame) error {
		value, err := evaluate(f)
		if err != nil {
			return err
		}
		return v.assign(f, value)
	}
}

func (c *compiler) arguments(call *ast.Call) func(*frame) ([]Argument, error) {
	evaluators, targets := make([]evaluator, len(call.Params)), make([]target, len(call.Params))
	for i, param := range call.Params {
		evaluators[i] = c.expression(param)
		if column, ok := param.(*ast.ColName); ok && column.Qualifier.IsEmpty() {
			targets[i] = c.target(column.Name.String())
		}
	}
	return func(f *frame) (args []Argument, err error) {
		args = make([]Argument, len(evaluators))
		for i, evaluate := range evaluators {
			if args[i].Value, err = evaluate(f); err != nil {
				return nil, err
			}
			if targets[i] != nil {
				args[i].Assign = func(v Value) error { return targets[i](f, v) }
			}
		}
		return args, nil
	}
}

func (c *compiler) selectInto(n ast.SelectStatement, into *ast.Into) step {
	var names []string
	for _, v := range into.Variables {
		names = append(names, v.String())
	}
	targets := c.targets(names)
	syntax.Visit(n, func(node any) {
		switch block := node.(type) {
		case *ast.Select:
			block.Into = nil
		case *ast.SetOp:
			block.Into = nil
		}
	})
	q := c.query(n)
	return func(f *frame) error {
		table, err := q.run(f)
		switch {
		case err != nil:
			return err
		case len(table.Columns) != len(targets):
			return sqlerr.New(wrongColumnCount, "The used SELECT statements have a different number of columns")
		case len(table.Rows) > 1:
			return sqlerr.New(tooManyRows, "Result consisted of more than one row")
		case len(table.Rows) == 0:
			return warning{errNoData}
		}
		return assignFirstRow(f, &table, targets)
	}
}

func assignFirstRow(f *frame, table *result.Table, targets []target) error {
	for i, assign := range targets {
		v, err := cell(table, i)
		if err != nil {
			return err
		}
		if err := assign(f, v); err != nil {
			return err
		}
	}
	return nil
}

// cell returns a value of a table's first row.
func cell(table *result.Table, i int) (Value, error) {
	converted, err := value.ToLibrary(table.Rows[0][i], table.Columns[i].Type)
	return Value{Value: converted, Type: table.Columns[i].Type.Library()}, err
}
