package system

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/summary"
)

var statementsView = newView(
	func(ctx *sql.Context, _ *engine.Node) ([]summary.Totals, error) {
		return connectionOf(ctx).Statements(), nil
	},
	text("database_name", func(t summary.Totals) string { return t.Database }).
		when(func(t summary.Totals) bool { return t.Database != "" }),
	longText("shape", func(t summary.Totals) string { return t.Shape }).when(func(t summary.Totals) bool { return t.Shape != "" }),
	number("calls", func(t summary.Totals) int64 { return t.Calls }),
	number("errors", func(t summary.Totals) int64 { return t.Errors }),
	seconds("seconds", func(t summary.Totals) time.Duration { return t.Time }),
	seconds("max_seconds", func(t summary.Totals) time.Duration { return t.Longest }),
	number("rows_read", func(t summary.Totals) int64 { return t.RowsRead }),
	number("rows_returned", func(t summary.Totals) int64 { return t.RowsReturned }),
	number("rows_changed", func(t summary.Totals) int64 { return t.RowsChanged }),
)
