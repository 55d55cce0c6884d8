package pipeline

import (
	"cmp"
	"errors"
	"io"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// execution is a statement that has been started. If it has Rows, it lasts
// until Conn.finish. Otherwise it has already ended.
type execution struct {
	result.Set
	scope transaction.Scope

	// The first row is read ahead, while the statement can still be planned again.
	peeked   bool
	first    []value.Value
	firstErr error

	rows queryRows // what Rows points to, for a query
}

func (c *Conn) next(e *execution) (row []value.Value, err error) {
	if e.peeked {
		row, err, e.peeked = e.first, e.firstErr, false
		return row, err
	}
	defer c.survive(&err)
	if row, err = e.Rows.Next(); err == nil {
		// Not every operator looks, and a client can take long over a row.
		err = c.ctx.Err()
	}
	return row, err
}

// peek reads the first row ahead, and returns the error if that fails.
func (c *Conn) peek(e *execution) error {
	if e.Rows == nil {
		return nil
	}
	e.first, e.firstErr = c.next(e)
	if e.peeked = true; errors.Is(e.firstErr, io.EOF) {
		return nil
	}
	return e.firstErr
}

// closeRows returns err, or else the failure to close.
func (c *Conn) closeRows(e *execution, err error) error {
	if rows := e.Rows; rows != nil {
		e.Rows = nil
		return cmp.Or(err, c.closeGuarded(rows))
	}
	return err
}

func (c *Conn) closeGuarded(rows result.Rows) (err error) {
	defer c.survive(&err)
	return rows.Close()
}

// finish ends a statement whose execution gave err. Under autocommit it commits.
func (c *Conn) finish(e *execution, err error) error {
	err = c.closeRows(e, err)
	if e.scope.Entered() {
		// The library lets some cancelled statements end as if they were whole.
		err = c.state.Leave(e.scope, cmp.Or(err, c.ctx.Err()))
		e.scope = transaction.Scope{}
	}
	last := c.session.GetLastQueryInfo()
	if err != nil || e.Columns != nil {
		last.RowCount.Store(-1)
	} else {
		last.RowCount.Store(int64(e.Affected))
	}
	return err
}

// collect reads the rows that are left, within the statement's budget, and ends it.
func (c *Conn) collect(e *execution) (result.Table, error) {
	table := result.Table{Columns: e.Columns}
	for e.Rows != nil {
		row, err := c.next(e)
		if err == nil {
			table.Rows = append(table.Rows, result.Keep(row))
			err = c.session.Budget.Charge(result.RowSize(row))
		}
		if errors.Is(err, io.EOF) {
			return table, c.finish(e, nil)
		} else if err != nil {
			return result.Table{}, c.finish(e, err)
		}
	}
	return table, nil
}
