package pipeline

import (
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

const valueCountDiffers sqlerr.Code = 1136

// systemDump is what a connection has read of the system databases in a dump of all databases.
// Their tables are computed here, so nothing replaces them. The rows of the grant tables become
// accounts, and any others are passed over with a warning.
type systemDump struct {
	columns  map[string][]string // by table
	accounts accounts.Dump
}

// readsSystemDump reports whether an administrator is in a system database, with the checks off as a dump has them.
func (c *Conn) readsSystemDump() bool {
	if c.Settings().ForeignKeyChecks || !c.db.dictionary.Has(c.Database()) {
		return false
	}
	uniqueChecks, _ := c.ctx.GetSessionVariable(c.ctx, "unique_checks") // It exists.
	return uniqueChecks == int8(0) && c.db.accounts.RequireAdministrator(c.ctx) == nil
}

// runDumped reports false if the text is not a part of such a dump.
func (c *Conn) runDumped(e *execution, text string) (rest string, handled bool, _ error) {
	statement, rest, ok := syntax.ReadDumped(text, c.mode())
	if !ok || rest != "" && !c.client.MultiStatements {
		return "", false, nil
	}
	*e = execution{}
	c.session.ClearWarnings()
	return rest, true, c.finish(e, c.restore(statement))
}

func (c *Conn) restore(statement syntax.Dumped) error {
	if c.dump == nil {
		c.dump = &systemDump{columns: map[string][]string{}}
	}
	columns := statement.Columns
	if statement.Rows == nil {
		if columns != nil {
			c.dump.columns[statement.Table] = columns
		}
		return nil
	}
	if !accounts.IsGrantTable(c.Database(), statement.Table) {
		c.ctx.Warn(int(sqlerr.NotSupportedYet), "The rows of %s.%s are not restored: layersql keeps no such table", c.Database(), statement.Table)
		return nil
	}
	if columns == nil {
		columns = c.dump.columns[statement.Table]
	}
	rows := make([]accounts.GrantRow, len(statement.Rows))
	for n, values := range statement.Rows {
		if len(values) != len(columns) {
			return sqlerr.New(valueCountDiffers, "Column count doesn't match value count at row %d; "+
				"a dump of the grant tables needs their CREATE TABLE statements, or --complete-insert", n+1)
		}
		rows[n] = accounts.GrantRow{}
		for i, column := range columns {
			rows[n][strings.ToLower(column)] = values[i]
		}
	}
	return c.changeAccounts(func() error { return c.db.accounts.Restore(c.ctx, &c.dump.accounts, statement.Table, rows) })
}
