package accounts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// The parser's notes on reading and writing rows cannot be trusted. It drops the
// check of any table whose name or database matches that of a common table
// expression, and takes every table of a joined UPDATE for its target. So writes
// are checked here from the statement itself, and sources by requireSource.

// namesSource reports whether a check is for a table that a statement ranges over.
func namesSource(auth ast.AuthInformation) bool {
	switch auth.AuthType {
	case ast.AuthType_SELECT, ast.AuthType_UPDATE, ast.AuthType_DELETE, ast.AuthType_IGNORE:
		return auth.TargetType == ast.AuthTargetType_SingleTableIdentifier && len(auth.TargetNames) == 2
	}
	return false
}

func (a *Accounts) requireSource(ctx *sql.Context, database string, auth ast.AuthInformation) error {
	table := auth.TargetNames[1]
	switch {
	case auth.AuthType == ast.AuthType_UPDATE, auth.AuthType == ast.AuthType_DELETE: // see CheckWrites
		return nil
	case auth.AuthType == ast.AuthType_IGNORE && auth.TargetNames[0] == "" && !a.mayHold(database, table):
		return nil
	case database == "", strings.EqualFold(database, "information_schema"), strings.EqualFold(table, "dual") && !a.mayHold(database, table):
		return nil
	}
	return a.Require(ctx, database, table, sql.PrivilegeType_Select)
}

// mayHold reports whether a name could be that of a table or a view.
func (a *Accounts) mayHold(database, table string) bool {
	catalog := a.node.Catalog()
	_, stored := catalog.Database(database)
	_, isTable := catalog.Table(engine.Name{Database: database, Table: table})
	return isTable || objects.Views.Has(catalog, database, table) || !stored && database != ""
}

// CheckWrites refuses a statement if it, or a trigger or event that it defines,
// changes rows that the session may not change. Call it before the statement is bound.
func (a *Accounts) CheckWrites(ctx *sql.Context, statement ast.Statement) error {
	c := writeCheck{accounts: a, ctx: ctx}
	if _, defines := statement.(*ast.DDL); defines && sessionName(ctx) != localRoot {
		syntax.Visit(statement, c.visit)
	} else {
		c.visit(statement)
	}
	return c.err
}

type writeCheck struct {
	accounts *Accounts
	ctx      *sql.Context
	err      error
}

func (c *writeCheck) visit(node any) {
	switch n := node.(type) {
	case *ast.Explain:
		c.visit(n.Statement)
	case *ast.Insert:
		c.change(n.Table, sql.PrivilegeType_Insert)
		if n.Action == ast.ReplaceStr {
			c.change(n.Table, sql.PrivilegeType_Delete)
		}
		if len(n.OnDup) > 0 {
			c.change(n.Table, sql.PrivilegeType_Update)
		}
		if len(n.Returning) > 0 {
			c.require(n.Table, sql.PrivilegeType_Select)
		}
	case *ast.Load:
		c.change(n.Table, sql.PrivilegeType_Insert)
		if n.IgnoreOrReplace == ast.ReplaceStr {
			c.change(n.Table, sql.PrivilegeType_Delete)
		}
	case *ast.Update:
		read := []any{n.Where, n.OrderBy, n.Returning}
		var targets []string
		for _, assignment := range n.Exprs {
			read, targets = append(read, assignment.Expr), append(targets, assignment.Name.Qualifier.Name.String())
		}
		c.sources(n.TableExprs, sql.PrivilegeType_Update, targets, read)
	case *ast.Delete:
		targets := []string{""}
		if len(n.Targets) > 0 {
			targets = nil
		}
		for _, target := range n.Targets {
			targets = append(targets, target.Name.String())
		}
		c.sources(n.TableExprs, sql.PrivilegeType_Delete, targets, []any{n.Where, n.OrderBy, n.Returning})
	}
}

// sources checks the tables of an UPDATE or DELETE. An empty target may be any of
// them. Read are the clauses whose columns need SELECT.
func (c *writeCheck) sources(from ast.TableExprs, privilege sql.PrivilegeType, targets []string, read []any) {
	tables := syntax.AppendSources(nil, from...)
	reads := sessionName(c.ctx) != localRoot && (len(tables) > 1 || namesColumn(read))
	for _, source := range tables {
		table, isNamed := source.Expr.(ast.TableName)
		if !isNamed || len(tables) > 1 && source.Auth.AuthType == ast.AuthType_IGNORE && !c.accounts.mayHold(c.databaseOf(table), table.Name.String()) {
			continue
		}
		if slices.ContainsFunc(targets, func(target string) bool {
			return len(tables) == 1 || target == "" || strings.EqualFold(target, source.As.String()) || strings.EqualFold(target, table.Name.String())
		}) {
			c.change(table, privilege)
		}
		if reads {
			c.require(table, sql.PrivilegeType_Select)
		}
	}
}

func namesColumn(clauses any) (found bool) {
	syntax.Visit(clauses, func(node any) {
		switch n := node.(type) {
		case *ast.ColName:
			found = found || !strings.HasPrefix(n.Name.String(), "@")
		case *ast.StarExpr:
			found = true
		}
	})
	return found
}

func (c *writeCheck) change(table ast.TableName, privilege sql.PrivilegeType) {
	c.require(table, privilege)
	if c.err == nil && strings.EqualFold(c.databaseOf(table), grantDatabase) { // it would reach only the copy in memory
		c.err = sqlerr.Unsupported("changing the mysql database directly; use CREATE USER, GRANT and their like")
	}
}

func (c *writeCheck) require(table ast.TableName, privilege sql.PrivilegeType) {
	if database := c.databaseOf(table); c.err == nil && database != "" {
		c.err = c.accounts.Require(c.ctx, database, table.Name.String(), privilege)
	}
}

func (c *writeCheck) databaseOf(table ast.TableName) string {
	return cmp.Or(table.DbQualifier.String(), c.ctx.GetCurrentDatabase())
}
