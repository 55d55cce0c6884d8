package pipeline

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/catalog"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
)

// mayWrite refuses a change to the store that the transaction or a setting rules out.
func (c *Conn) mayWrite() error {
	limits := c.db.globals.Limits()
	switch {
	case c.state.ReadOnly():
		return sqlerr.New(sqlerr.ReadOnlyTxn, "Cannot execute statement in a READ ONLY transaction.")
	case limits.SuperReadOnly:
		return sqlerr.New(sqlerr.OptionPrevents, "The server is running with super_read_only, so it cannot execute this statement")
	case limits.ReadOnly && !c.db.accounts.Has(c.ctx, sql.PrivilegeType_Super):
		return sqlerr.New(sqlerr.OptionPrevents, "The server is running with read_only, so it cannot execute this statement")
	}
	return nil
}

func (c *Conn) changeAccounts(change func() error) error {
	if err := c.state.CommitImplicitly(); err != nil {
		return err
	}
	if err := c.mayWrite(); err != nil {
		return err
	}
	return change()
}

// checkTables refuses a write that may not happen even if it would match no row,
// and applies LOCK TABLES, this connection's and others'.
func (c *Conn) checkTables(node sql.Node, s *syntax.Statement, e effects) error {
	locked := c.state.TablesLocked()
	if e.Kind == rowstore.DDL || (e.Kind == rowstore.Query && !locked) {
		return nil
	}
	var named map[string]bool
	if locked {
		named = namedTables(s.AST)
	}
	for _, use := range catalog.Tables(c.ctx, node) {
		if c.session.Txn().HasTemporary(use.Name) {
			continue
		}
		var err error
		if use.Write && e.Kind == rowstore.Write {
			if err = c.mayWrite(); err == nil {
				err = c.db.node.Writable()
			}
		}
		// LOCK TABLES covers what its tables' triggers, views and foreign keys reach.
		if err == nil && named[strings.ToLower(use.Name.Table)] {
			err = c.state.CheckLocked(transaction.TableUse(use))
		}
		if err == nil && locked {
			err = c.state.AwaitReadable(c.ctx, use.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// blameView tells that it is the view, not the statement, for which the library refused a write.
func (c *Conn) blameView(s *syntax.Statement, err error) error {
	var table ast.TableName
	switch n := s.AST.(type) {
	case *ast.Insert:
		table = n.Table
	case *ast.Update:
		table = onlyTable(n.TableExprs)
	case *ast.Delete:
		table = onlyTable(n.TableExprs)
	}
	if (sqlerr.Is(err, notUpdatable) || sqlerr.Is(err, sqlerr.Unknown)) &&
		objects.Views.Has(c.db.node.Catalog(), cmp.Or(table.DbQualifier.String(), c.Database()), table.Name.String()) {
		return sqlerr.Unsupported("changing rows through a view")
	}
	return err
}

func onlyTable(from ast.TableExprs) (name ast.TableName) {
	if source, ok := from[0].(*ast.AliasedTableExpr); ok && len(from) == 1 {
		name, _ = source.Expr.(ast.TableName)
	}
	return name
}

// namedTables returns the tables that a statement's own text reads or writes, in lower case.
func namedTables(tree ast.Statement) map[string]bool {
	named := map[string]bool{}
	syntax.Visit(tree, func(node any) {
		var table ast.TableName
		switch n := node.(type) {
		case *ast.AliasedTableExpr:
			table, _ = n.Expr.(ast.TableName)
		case *ast.Insert:
			table = n.Table
		case *ast.Load:
			table = n.Table
		}
		named[strings.ToLower(table.Name.String())] = true
	})
	return named
}

// namesQualifiedTable reports whether a statement reads or describes a db.table.
func namesQualifiedTable(tree ast.Statement) (found bool) {
	syntax.Visit(tree, func(node any) {
		var table ast.TableName
		switch n := node.(type) {
		case *ast.AliasedTableExpr:
			table, _ = n.Expr.(ast.TableName)
		case *ast.Show:
			table = n.Table
		}
		found = found || !table.DbQualifier.IsEmpty()
	})
	return found
}
