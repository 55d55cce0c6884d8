package pipeline

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// DescribeWarnings spells those of the latest statement, without its notes and errors.
func (c *Conn) DescribeWarnings() (lines []string) {
	for _, w := range c.session.Kept() {
		if w.Level == "Warning" {
			lines = append(lines, fmt.Sprintf("Warning %d: %s", w.Code, w.Message))
		}
	}
	if all, _ := c.session.Conditions(); lines != nil && all > int64(len(c.session.Kept())) {
		lines = append(lines, fmt.Sprintf("%d more were not kept; see max_error_count", all-int64(len(c.session.Kept()))))
	}
	return lines
}

// isDiagnostic reports whether a SHOW reads the previous statement's conditions.
func isDiagnostic(show *ast.Show) bool {
	return strings.EqualFold(show.Type, "warnings") || strings.EqualFold(show.Type, "errors")
}

func (c *Conn) showConditions(show *ast.Show) (result.Table, error) {
	onlyErrors := strings.EqualFold(show.Type, "errors")
	if show.CountStar {
		name := "@@session.warning_count"
		count, errors := c.session.Conditions()
		if onlyErrors {
			name, count = "@@session.error_count", errors
		}
		return result.Table{Columns: []Column{{Name: name, Type: value.BigIntType}}, Rows: [][]value.Value{{value.Int(count)}}}, nil
	}
	table := result.Table{Columns: result.Text("Level", "Code", "Message")}
	table.Columns[1].Type = value.BigIntType
	for _, w := range c.session.Kept() {
		if !onlyErrors || w.Level == session.ErrorLevel {
			table.Add(value.String(w.Level), value.Int(int64(w.Code)), value.String(w.Message))
		}
	}
	if show.Limit == nil {
		return table, nil
	}
	var bounds [2]int
	for i, e := range [...]ast.Expr{show.Limit.Offset, show.Limit.Rowcount} {
		if e == nil {
			continue
		}
		n, err := strconv.ParseUint(ast.String(e), 10, 64)
		if err != nil {
			return table, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: this LIMIT takes only numbers")
		}
		bounds[i] = int(min(n, uint64(len(table.Rows))))
	}
	table.Rows = table.Rows[bounds[0]:min(bounds[0]+bounds[1], len(table.Rows))]
	return table, nil
}

// status gives the instance's totals, whichever scope was asked for.
func (c *Conn) status() map[string]string {
	stats, node := c.db.Stats(), c.db.node.Status()
	var questions int64
	for _, n := range stats.Statements {
		questions += n
	}
	values := map[string]int64{
		"Com_delete": stats.Statements[verbNames[verbDelete]], "Com_insert": stats.Statements[verbNames[verbInsert]],
		"Com_select": stats.Statements[verbNames[verbSelect]], "Com_update": stats.Statements[verbNames[verbUpdate]],
		"Queries": questions, "Questions": questions, "Slow_queries": stats.Slow,
		"Connections": stats.Connections, "Threads_connected": stats.OpenConnections, "Threads_running": stats.RunningConnections,
		"Prepared_stmt_count": stats.PreparedStatements, "Innodb_row_lock_waits": node.LockWaits,
		"Uptime": int64(time.Since(c.db.started) / time.Second),
	}
	c.db.addOccurrences(values)
	texts := map[string]string{"Ssl_cipher": c.client.Cipher, "Compression": "OFF"}
	if c.client.Compressed {
		texts["Compression"] = "ON"
	}
	for name, n := range values {
		texts[name] = strconv.FormatInt(n, 10)
	}
	return texts
}

func (c *Conn) showGrants(n *ast.ShowGrants) (result.Table, error) {
	account, statements, err := c.db.accounts.ShowGrants(c.ctx, n)
	table := result.Table{Columns: result.Text("Grants for " + account)}
	for _, statement := range statements {
		table.Add(value.String(statement))
	}
	return table, err
}
