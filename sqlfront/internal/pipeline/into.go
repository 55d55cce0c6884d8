package pipeline

import (
	"errors"
	"io"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// intoOf returns the INTO clause that the pipeline is to carry out, or nil. A stored program assigns its variables itself.
func intoOf(q *candidate) *ast.Into {
	query, ok := q.parsed.AST.(ast.SelectStatement)
	if !ok {
		return nil
	}
	if into := query.GetInto(); into != nil && (q.variables == nil || len(into.Variables) == 0) {
		return into
	}
	return nil
}

// deliver sends the rows of a query that has started to its variables or its file, and ends it.
func (c *Conn) deliver(e *execution, into *ast.Into) error {
	var count uint64
	err := c.guarded(func() (err error) {
		count, err = c.sendInto(e, into)
		return err
	})
	e.Columns, e.Affected = nil, count
	return c.finish(e, err)
}

func (c *Conn) sendInto(e *execution, into *ast.Into) (count uint64, _ error) {
	export, err := bind.Export(into)
	if err != nil {
		return 0, err
	}
	if export == nil {
		table, err := c.firstRows(e, routine.IntoRows)
		if err != nil {
			return 0, err
		}
		return uint64(len(table.Rows)), routine.Into(host{c}, into, table)
	}
	path, err := c.db.accounts.PermitFile(c.ctx, export.Name)
	if err != nil {
		return 0, err
	}
	types := make([]value.Type, len(e.Columns))
	for i, column := range e.Columns {
		types[i] = column.Type
	}
	printing := c.env(nil).Context
	return export.Write(&printing, path, types, func() ([]value.Value, error) { return c.next(e) })
}

// firstRows reads at most so many rows, and leaves the statement open.
func (c *Conn) firstRows(e *execution, limit int) (result.Table, error) {
	table := result.Table{Columns: e.Columns}
	for len(table.Rows) < limit {
		row, err := c.next(e)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return result.Table{}, err
		}
		table.Add(result.Keep(row)...)
	}
	return table, nil
}
