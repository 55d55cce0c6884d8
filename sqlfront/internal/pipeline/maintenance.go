package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// analysis is ANALYZE TABLE. It has nothing to do, since estimates come from the trees.
func analysis(n *ast.Analyze) syntax.Maintenance {
	m := syntax.Maintenance{Verb: "analyze"}
	for _, table := range n.Tables {
		m.Tables = append(m.Tables, syntax.TableName{Database: table.DbQualifier.String(), Name: table.Name.String()})
	}
	return m
}

// maintain is ANALYZE, CHECK, OPTIMIZE or REPAIR TABLE, which report faults as rows.
func (c *Conn) maintain(m syntax.Maintenance) (result.Table, error) {
	report := result.Table{Columns: result.Text("Table", "Op", "Msg_type", "Msg_text")}
	if err := c.state.CommitImplicitly(); err != nil {
		return report, err
	}
	for _, table := range m.Tables {
		name, err := c.qualify(table.Database, table.Name)
		if err == nil {
			err = c.db.accounts.Require(c.ctx, name.Database, name.Table, sql.PrivilegeType_Select)
		}
		if err == nil && m.Verb != "check" {
			err = c.db.accounts.Require(c.ctx, name.Database, name.Table, sql.PrivilegeType_Insert)
		}
		if err == nil && m.Verb != "check" {
			err = c.db.accounts.Require(c.ctx, name.Database, name.Table, sql.PrivilegeType_Insert)
		}
		if err != nil {
			return report, err
		}
		say := func(level, text string) {
			report.Add(value.String(name.String()), value.String(m.Verb), value.String(level), value.String(text))
		}
		switch err := c.inspect(func() error { return c.examine(name, m.Verb == "check") }); {
		case c.ctx.Err() != nil:
			return report, c.ctx.Err()
		case err != nil:
			say("Error", sqlerr.From(err).Message)
			say("status", "Operation failed")
		case m.Verb == "repair":
			say("note", "The storage engine for the table doesn't support repair")
		case m.Verb == "optimize":
			say("note", "Table does not need optimize: checkpoints rewrite sparse pages")
			fallthrough
		default:
			say("status", "OK")
		}
	}
	return report, nil
}

func (c *Conn) examine(name engine.Name, verify bool) error {
	txn := c.session.Txn()
	table, found, err := txn.Open(name, rowstore.NoLock)
	switch {
	case err != nil:
		return err
	case !found:
		return sqlerr.New(sqlerr.NoSuchTable, "Table '%s.%s' doesn't exist", name.Database, name.Table)
	case !verify || table.Temporary():
		return nil
	}
	return txn.Verify(c.ctx, table)
}
