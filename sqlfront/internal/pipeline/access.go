package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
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
