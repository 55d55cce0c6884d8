package wire

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// dispatch runs one command and builds its answer, if it has one.
func (c *conn) dispatch(packet []byte) {
	if len(packet) == 0 {
		c.writeError(errUnknownCommand)
		return
	}
	switch command, body := packet[0], packet[1:]; command {
	case mysql.ComStmtExecute:
		c.execute(body)
	case mysql.ComQuery:
		c.query(string(body))
	case mysql.ComPrepare:
		c.prepare(string(body))
	case mysql.ComStmtSendLongData:
		c.session.Count(pipeline.StmtLongData)
		c.addLongData(body)
	case mysql.ComStmtFetch:
		c.session.Count(pipeline.StmtFetch)
		c.fetch(body)
	case mysql.ComStmtReset:
		c.session.Count(pipeline.StmtReset)
		c.answer(c.resetStatement(body))
	case mysql.ComStmtClose:
		c.closeStatement(body)
	case mysql.ComQuit:
		c.broken, c.quit = io.EOF, true
	case mysql.ComPing:
		c.answer(nil)
	case mysql.ComInitDB:
		c.answer(c.use(string(body)))
	case mysql.ComFieldList:
		c.listFields(body)
	case mysql.ComSetOption:
		c.setOption(body)
	case mysql.ComResetConnection:
		c.answer(c.reset())
	case comChangeUser:
		if err := c.changeUser(body); err != nil {
			c.broken = err
		}
	case comStatistics:
		c.writeStatistics()
	case comKill:
		d := decoder{rest: body}
		c.query(fmt.Sprintf("KILL %d", d.uint(4)))
	case mysql.ComBinlogDump, mysql.ComBinlogDumpGTID, mysql.ComRegisterReplica:
		c.writeError(sqlerr.Unsupported("the binary log"))
	default:
		c.writeError(errUnknownCommand)
	}
}

func (c *conn) query(text string) {
	result, err := c.session.Query(context.Background(), text)
	if err != nil {
		c.writeError(err)
		return
	}
	c.writeResults(result, &c.textLayout)
}

func (c *conn) use(database string) error {
	if database == "" {
		return sqlerr.New(sqlerr.NoDatabase, "No database selected")
	}
	database, err := c.session.Settings().Client.Decode(database)
	if err != nil {
		return err
	}
	return c.session.Use(database)
}

func (c *conn) reset() error {
	clear(c.statements)
	c.held = 0
	return c.session.Reset()
}

func (c *conn) changeUser(body []byte) error {
	login, err := decodeChangeUser(body)
	if err != nil {
		return err
	}
	if err := c.reset(); err != nil {
		return err
	}
	if err := c.session.Use(""); err != nil {
		return err
	}
	return c.logIn(login)
}

func (c *conn) setOption(body []byte) {
	const multiStatementsOn, multiStatementsOff = 0, 1
	d := decoder{rest: body}
	option := d.uint(2)
	if d.short || option > multiStatementsOff {
		c.writeError(errUnknownCommand)
		return
	}
	c.client.MultiStatements = option == multiStatementsOn
	c.session.SetClient(c.client)
	c.writeEnd(0)
}

// listFields serves the command-line clients' completion of column names.
func (c *conn) listFields(body []byte) {
	d := decoder{rest: body}
	table := strings.ReplaceAll(d.terminated(), "`", "``")
	if pattern := string(d.rest); pattern != "" && pattern != "%" {
		c.writeError(sqlerr.Unsupported("COM_FIELD_LIST with a pattern"))
		return
	}
	result, err := c.session.Query(context.Background(), "SELECT * FROM `"+table+"` LIMIT 0")
	if err != nil {
		c.writeError(err)
		return
	}
	columns := result.Columns
	if err := result.Close(); err != nil {
		c.writeError(err)
		return
	}
	c.textLayout.describe(columns, c.session.Settings())
	for i, f := range c.textLayout.fields {
		c.out.end(append(appendColumn(c.out.begin(), &columns[i], f, c.textLayout.charset), nullValue)) // no default value
	}
	c.writeEnd(0)
}

func (c *conn) writeStatistics() {
	stats := c.server.db.Stats()
	var questions int64
	for _, count := range stats.Statements {
		questions += count
	}
	c.out.end(fmt.Appendf(c.out.begin(), "Uptime: %d  Threads: %d  Questions: %d  Slow queries: %d",
		time.Since(c.server.started)/time.Second, stats.OpenConnections, questions, stats.Slow))
}
