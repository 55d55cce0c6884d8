package accounts

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
)

// Build executes account statements, and checks the privileges that planning
// does not. For a node that may go on to another builder it returns nil, nil.
func (a *Accounts) Build(ctx *sql.Context, node sql.Node, row sql.Row) (sql.RowIter, error) {
	if n, ok := node.(*plan.TriggerBeginEndBlock); ok {
		return a.buildTrigger(ctx, n, row)
	}
	return nil, a.guard(ctx, node)
}

func (a *Accounts) guard(ctx *sql.Context, node sql.Node) error {
	switch n := node.(type) {
	case *plan.Into:
		return a.guardInto(ctx, n)
	case *plan.LoadData:
		if !n.Local {
			return a.confine(ctx, &n.File)
		}
	case *plan.Set:
		return a.guardSet(ctx, n)
	case *plan.CreateEvent:
		return a.guardDefiner(ctx, n.Definer)
	case *plan.AlterEvent:
		return a.guardDefiner(ctx, n.Definer)
	case *plan.AnalyzeTable:
		for _, table := range n.Tables {
			if err := a.Require(ctx, databaseOf(ctx, table), table.Name(), sql.PrivilegeType_Select, sql.PrivilegeType_Insert); err != nil {
				return err
			}
		}
	case *plan.UpdateHistogram, *plan.DropHistogram:
		return a.RequireAdministrator(ctx)
	}
	return nil
}

func databaseOf(ctx *sql.Context, table sql.Table) string {
	if schema := table.Schema(ctx); len(schema) > 0 && schema[0].DatabaseSource != "" {
		return schema[0].DatabaseSource
	}
	return ctx.GetCurrentDatabase()
}

func (a *Accounts) guardInto(ctx *sql.Context, n *plan.Into) error {
	for _, file := range []*string{&n.Outfile, &n.Dumpfile} {
		if *file != "" {
			return a.confine(ctx, file)
		}
	}
	return nil
}

// confine replaces a file name in a plan by the path that was checked.
func (a *Accounts) confine(ctx *sql.Context, file *string) error {
	path, err := a.PermitFile(ctx, *file)
	if err == nil {
		*file = path
	}
	return err
}

func (a *Accounts) guardSet(ctx *sql.Context, n *plan.Set) error {
	for _, assignment := range n.Exprs {
		field, ok := assignment.(*expression.SetField)
		if !ok {
			continue
		}
		if variable, ok := field.LeftChild.(*expression.SystemVar); ok && !variable.Scope.IsSessionOnly() {
			return a.RequireAdministrator(ctx)
		}
	}
	return nil
}
