package pipeline

import (
	"cmp"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
)

// qualify completes a table's name with the current database.
func (c *Conn) qualify(database, table string) (engine.Name, error) {
	if database = cmp.Or(database, c.Database()); database == "" {
		return engine.Name{}, errNoDatabase
	}
	return engine.Name{Database: database, Table: table}, nil
}

// inspect runs work that reads definitions and takes no part in the transaction.
func (c *Conn) inspect(work func() error) error {
	scope := c.state.Enter(transaction.Statement{})
	return c.state.Leave(scope, c.guarded(work))
}

func (c *Conn) lockTables(n *ast.LockTables) error {
	if c.calls.depth() > 0 {
		return sqlerr.New(notInRoutine, "LOCK is not allowed in stored procedures")
	}
	var uses []transaction.TableUse
	for _, lock := range n.Tables {
		source := lock.Table.(*ast.AliasedTableExpr)
		reached, err := c.lockable(source, lock.Lock == ast.LockWrite || lock.Lock == ast.LockLowPriorityWrite)
		if err != nil {
			return err
		}
		uses = append(uses, reached...)
	}
	return c.state.LockTables(c.ctx, uses)
}

// lockable returns the table that source names and, for a view, those under it.
func (c *Conn) lockable(source *ast.AliasedTableExpr, write bool) ([]transaction.TableUse, error) {
	table := source.Expr.(ast.TableName)
	name, err := c.qualify(table.DbQualifier.String(), table.Name.String())
	if err != nil {
		return nil, err
	}
	if err := c.db.accounts.Require(c.ctx, name.Database, "", sql.PrivilegeType_LockTables); err != nil {
		return nil, err
	}
	uses := []transaction.TableUse{{Name: name, Alias: cmp.Or(source.As.String(), name.Table), Write: write}}
	err = c.inspect(func() error {
		bound, err := bind.Query(c.bindContext(&candidate{}), selectAll(name))
		if err != nil {
			return err
		}
		for _, under := range bound.Dependencies {
			if under.Table != nil && !under.Direct {
				uses = append(uses, transaction.TableUse{Name: under.Table.Name(), Write: write})
			}
		}
		return nil
	})
	return uses, err
}

// flush has nothing to write out, since every commit is already in the log. Nor has
// FLUSH STATUS anything to reset: every counter is a total of the node.
func (c *Conn) flush(n *ast.Flush) error {
	if err := c.db.accounts.Require(c.ctx, "", "", sql.PrivilegeType_Reload); err != nil {
		return err
	}
	switch option := n.Option; {
	case !option.ReadLock:
		return c.state.CommitImplicitly()
	case len(option.Tables) == 0:
		return c.state.LockAllTables(c.ctx)
	}
	locks := &ast.LockTables{}
	for _, table := range n.Option.Tables {
		locks.Tables = append(locks.Tables, &ast.TableAndLockType{Table: &ast.AliasedTableExpr{Expr: table}, Lock: ast.LockRead})
	}
	return c.lockTables(locks)
}
