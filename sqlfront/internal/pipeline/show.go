package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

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

func (c *Conn) showVariables(n *plan.ShowVariables) (sql.RowIter, error) {
	values := c.session.Values.All()
	if n.Global {
		values = c.db.globals.All()
	}
	var rows []sql.Row
	for _, name := range slices.Sorted(maps.Keys(values)) {
		row := sql.Row{name, shown(values[name])}
		keep, err := sql.EvaluateCondition(c.ctx, n.Filter, row)
		if err != nil {
			return nil, err
		}
		if sql.IsTrue(keep) {
			rows = append(rows, row)
		}
	}
	return sql.RowsToRowIter(rows...), nil
}

func shown(value any) string {
	switch value {
	case nil:
		return ""
	case int8(0):
		return "OFF"
	case int8(1):
		return "ON"
	}
	return fmt.Sprint(value)
}

// showStatus gives the instance's totals, whichever scope was asked for.
func (c *Conn) showStatus() sql.RowIter {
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
	rows := []sql.Row{{"Ssl_cipher", c.client.Cipher}}
	for name, n := range values {
		rows = append(rows, sql.Row{name, strconv.FormatInt(n, 10)})
	}
	slices.SortFunc(rows, func(a, b sql.Row) int { return strings.Compare(a[0].(string), b[0].(string)) })
	return sql.RowsToRowIter(rows...)
}

func (c *Conn) showGrants(n *ast.ShowGrants) (result.Table, error) {
	account, statements, err := c.db.accounts.ShowGrants(c.ctx, n)
	table := result.Table{Columns: result.Text("Grants for " + account)}
	for _, statement := range statements {
		table.Add(value.String(statement))
	}
	return table, err
}
