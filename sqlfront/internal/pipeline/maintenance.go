package pipeline

import (
	"hash/crc32"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// analyze is ANALYZE TABLE. It has nothing to do, since estimates come from the trees.
func (c *Conn) analyze(n *ast.Analyze) (result.Table, error) {
	if n.Action != "" {
		return result.Table{}, sqlerr.Unsupported("histograms")
	}
	m := syntax.Maintenance{Verb: "analyze"}
	for _, table := range n.Tables {
		m.Tables = append(m.Tables, syntax.TableName{Database: table.DbQualifier.String(), Name: table.Name.String()})
	}
	return c.maintain(m)
}

// maintain is ANALYZE, CHECK, OPTIMIZE or REPAIR TABLE, which report faults as rows.
func (c *Conn) maintain(m syntax.Maintenance) (result.Table, error) {
	if m.Verb == "checksum" {
		return c.checksums(m.Tables)
	}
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
	case !found && verify && objects.Views.Has(txn.Engine().Catalog(), name.Database, name.Table):
		_, err := bind.Query(c.bindContext(&candidate{parsed: &syntax.Statement{}}), selectAll(name))
		return err
	case !found:
		return sqlerr.New(sqlerr.NoSuchTable, "Table '%s.%s' doesn't exist", name.Database, name.Table)
	case !verify || table.Temporary():
		return nil
	}
	return txn.Verify(c.ctx, table)
}

// checksums is CHECKSUM TABLE. A table that cannot be read has NULL, and leaves its fault as a condition.
func (c *Conn) checksums(tables []syntax.TableName) (result.Table, error) {
	report := result.Table{Columns: result.Text("Table", "Checksum")}
	report.Columns[1].Type = value.UnsignedType
	for _, table := range tables {
		name, err := c.qualify(table.Database, table.Name)
		if err == nil {
			err = c.db.accounts.Require(c.ctx, name.Database, name.Table, sql.PrivilegeType_Select)
		}
		if err != nil {
			return report, err
		}
		var sum value.Value
		err = c.inspect(func() (err error) {
			sum, err = c.checksum(name)
			return err
		})
		if c.ctx.Err() != nil {
			return report, c.ctx.Err()
		}
		if fault := sqlerr.From(err); fault != nil {
			c.session.Warn(&sql.Warning{Level: session.ErrorLevel, Code: fault.Num, Message: fault.Message})
		}
		report.Add(value.String(name.String()), sum)
	}
	return report, nil
}

// checksum adds up a CRC of each row's values, so it depends on neither their order nor the table's history.
func (c *Conn) checksum(name engine.Name) (value.Value, error) {
	q := &candidate{parsed: &syntax.Statement{}}
	bound, err := bind.Query(c.bindContext(q), selectAll(name))
	if err != nil {
		return value.Value{}, err
	}
	var sum uint32
	var encoded []byte
	err = c.eachRow(q, bound, func(row []value.Value) {
		encoded = encoded[:0]
		for _, v := range row {
			encoded = value.AppendBinary(encoded, v)
		}
		sum += crc32.ChecksumIEEE(encoded)
	})
	if err != nil {
		return value.Value{}, err
	}
	return value.Uint(uint64(sum)), nil
}
