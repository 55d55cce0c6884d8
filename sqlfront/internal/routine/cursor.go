package routine

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

var (
	errNoData       = sqlerr.New(noData, "No data - zero rows fetched, selected, or processed")
	errCursorClosed = sqlerr.New(cursorClosed, "Cursor is not open")
)

type cursor struct {
	slot  int
	query *Query
}

func (c *compiler) declareCursor(n syntax.DeclareCursor) *cursor {
	if query, ok := n.Query.AST.(ast.SelectStatement); !ok {
		c.fail(sqlerr.Syntax, "You have an error in your SQL syntax: a cursor must be for a query")
	} else if query.GetInto() != nil {
		c.fail(cursorWithInto, "Cursor SELECT must not have INTO")
	}
	declared := &cursor{slot: c.program.cursors, query: c.query(n.Query)}
	c.program.cursors++
	if !declare(&c.names.cursors, n.Name, declared) {
		c.fail(duplicateCursor, "Duplicate cursor: %s", n.Name)
	}
	return declared
}

func (c *compiler) cursor(name string) *cursor {
	found := find(c, name, func(n *namespace) map[string]*cursor { return n.cursors })
	if found == nil {
		c.fail(unknownCursor, "Undefined CURSOR: %s", name)
	}
	return found
}

func (c *cursor) open(f *frame) error {
	f.session.ClearWarnings()
	if f.cursors[c.slot] != nil {
		return sqlerr.New(cursorOpen, "Cursor is already open")
	}
	table, err := f.host.Execute(c.query, f.values, 0)
	if err == nil {
		f.cursors[c.slot] = &table
	}
	return err
}

func (c *cursor) fetch(f *frame, targets []target) error {
	f.session.ClearWarnings()
	table := f.cursors[c.slot]
	switch {
	case table == nil:
		return errCursorClosed
	case len(table.Columns) != len(targets):
		return sqlerr.New(wrongFetchCount, "Incorrect number of FETCH variables")
	case len(table.Rows) == 0:
		return errNoData
	}
	err := assignFirstRow(f, table, targets)
	table.Rows[0], table.Rows = nil, table.Rows[1:]
	return err
}

func (c *cursor) close(f *frame) error {
	f.session.ClearWarnings()
	if f.cursors[c.slot] == nil {
		return errCursorClosed
	}
	f.cursors[c.slot] = nil
	return nil
}

func assignFirstRow(f *frame, table *result.Table, targets []target) error {
	for i, assign := range targets {
		if err := assign(f, Value{table.Rows[0][i], &table.Columns[i].Type}); err != nil {
			return err
		}
	}
	return nil
}
