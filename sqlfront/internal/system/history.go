package system

import (
	"context"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/ddl"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var pinFields = []field[engine.Pin]{
	text("name", func(p engine.Pin) string { return p.Name }),
	number("timestamp", func(p engine.Pin) engine.Timestamp { return p.Timestamp }),
	instant("created_at", func(p engine.Pin) time.Time { return p.Created }),
}

var schemaChanges = newView(
	func(ctx *sql.Context, n *engine.Node) ([]engine.SchemaChange, error) {
		if n.Manual() {
			return nil, nil
		}
		return n.SchemaChanges(ctx)
	},
	number("timestamp", func(c engine.SchemaChange) engine.Timestamp { return c.Timestamp }),
	instant("committed_at", func(c engine.SchemaChange) time.Time { return c.Time }),
	text("operation", func(c engine.SchemaChange) string { return c.Operation }),
	text("object_type", func(c engine.SchemaChange) string { return c.Kind }),
	text("object_schema", func(c engine.SchemaChange) string { return c.Database }),
	text("object_name", func(c engine.SchemaChange) string { return c.Name }),
)

// nodeStatus is the row of layersql.status.
type nodeStatus struct {
	engine.Status
	history *engine.History // nil if there is none, or the store does not answer
}

// historyPatience keeps the rest of the status readable while the store is not.
const historyPatience = time.Second

func statusOf(ctx *sql.Context, n *engine.Node) ([]nodeStatus, error) {
	impatient, cancel := context.WithTimeout(ctx, historyPatience)
	defer cancel()
	var row nodeStatus
	if history, err := n.History(impatient); err == nil {
		row.history = &history
	}
	row.Status = n.Status()
	return []nodeStatus{row}, nil
}

// withHistory adds the start of history to fields of the engine's status.
func withHistory(fields ...field[engine.Status]) (all []field[nodeStatus]) {
	for _, f := range fields {
		all = append(all, field[nodeStatus]{f.column, func(s nodeStatus) value.Value { return f.value(s.Status) }})
	}
	for _, f := range []field[engine.History]{
		number("oldest_timestamp", func(h engine.History) engine.Timestamp { return h.OldestTimestamp }),
		instant("oldest_time", func(h engine.History) time.Time { return h.OldestTime }),
	} {
		known := field[nodeStatus]{f.column, func(s nodeStatus) value.Value { return f.value(*s.history) }}
		all = append(all, known.when(func(s nodeStatus) bool { return s.history != nil }))
	}
	return all
}

// pinName refuses NULL, which is also how SET layer_as_of spells a point that is none.
func (c call) pinName() (string, error) {
	name := c.spelled(0)
	if strings.EqualFold(name, "NULL") {
		return "", sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to %s: NULL cannot name a pin", c.name)
	}
	return name, nil
}

func pin(c call) (result.Table, error) {
	name, err := c.pinName()
	if err != nil {
		return result.Table{}, err
	}
	made, err := c.node.Pin(c.ctx, name)
	return report(made, pinFields...), err
}

func unpin(c call) (result.Table, error) {
	name, err := c.pinName()
	if err == nil {
		err = c.node.Unpin(c.ctx, name)
	}
	return report(engine.Pin{Name: name}, pinFields[0]), err
}

func restoreTable(c call) (result.Table, error) {
	from, err := c.table(0, sqlerr.WrongArguments)
	if err != nil {
		return result.Table{}, err
	}
	to, err := c.table(2, sqlerr.WrongArguments)
	if err != nil {
		return result.Table{}, err
	}
	settings := &session.Of(c.ctx).Values.Settings
	ts, err := c.node.Locate(c.ctx, rowstore.ParsePoint(c.spelled(1), settings.TimeZone))
	if err != nil {
		return result.Table{}, err
	}
	txn := rowstore.NewTxn(c.node)
	defer txn.Rollback()
	txn.BeginStatement(rowstore.Statement{Kind: rowstore.DDL, Autocommit: true, TableWait: settings.TableLockWait})
	if err := ddl.Restore(c.ctx, txn, from, engine.AtTimestamp(ts), to); err != nil {
		return result.Table{}, err
	}
	txn.EndStatement()
	_, err = txn.Commit(c.ctx, 0)
	return report(to,
		text("table_schema", func(n engine.Name) string { return n.Database }),
		text("table_name", func(n engine.Name) string { return n.Table }),
		number("as_of_timestamp", func(engine.Name) engine.Timestamp { return ts }),
	), err
}
