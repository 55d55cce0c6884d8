package wire

import (
	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

const nullValue = 0xfb

// writeResults sends every result of a command, and closes it.
func (c *conn) writeResults(r *pipeline.Result, l *layout) {
	err := c.writeResult(r, l)
	for err == nil && r.More() {
		if err = r.NextResult(); err == nil {
			err = c.writeResult(r, l)
		}
	}
	if err != nil {
		c.writeError(err)
		c.abandon(r)
	}
	_ = r.Close() // its error, if any, has been sent
}

// abandon keeps the rest of a batch from running once the client has been told
// of an error, or has gone.
func (c *conn) abandon(r *pipeline.Result) {
	if c.broken != nil {
		c.session.Kill()
	} else if r.Err() == nil {
		c.session.Interrupt()
	}
}

func (c *conn) writeResult(r *pipeline.Result, l *layout) error {
	if len(r.Columns) == 0 {
		c.writeOK(r, moreFlag(r))
		return c.flushIfFull()
	}
	// The columns wait for the first row, so that a statement that fails before it,
	// as on a lock timeout, answers with the error alone.
	columns, hasRow := r.Columns, r.Next()
	if err := r.Err(); err != nil {
		return err
	}
	c.writeColumns(columns, l)
	c.writeSeparator(parametersFlag(r))
	for ; hasRow; hasRow = r.Next() {
		l.writeRow(&c.out, r)
		if err := c.flushIfFull(); err != nil {
			return err
		}
	}
	if err := r.Err(); err != nil {
		return err
	}
	c.writeEnd(moreFlag(r) | parametersFlag(r))
	return nil
}

func (c *conn) writeColumns(columns []pipeline.Column, l *layout) {
	l.describe(columns, c.session.Settings())
	c.out.end(appendCount(c.out.begin(), uint64(len(columns))))
	c.out.replay(l.packets.buffer)
}

func (c *conn) flushIfFull() error {
	if len(c.out.buffer) >= flushSize {
		c.flush()
	}
	return c.broken
}

func moreFlag(r *pipeline.Result) uint16 {
	if r.More() {
		return mysql.ServerMoreResultsExists
	}
	return 0
}

func parametersFlag(r *pipeline.Result) uint16 {
	const outParameters = 0x1000
	if r.HoldsParameters() {
		return outParameters
	}
	return 0
}

func (l *layout) writeRow(w *writer, r *pipeline.Result) {
	if l.binary {
		w.end(appendBinaryRow(w.begin(), r, l.fields))
	} else {
		w.end(appendTextRow(w.begin(), r))
	}
}

func appendTextRow(b []byte, r *pipeline.Result) []byte {
	for i, v := range r.Row()[:len(r.Columns)] {
		if v.IsNull() {
			b = append(b, nullValue)
		} else {
			b = appendText(b, r, i)
		}
	}
	return b
}

func appendText(b []byte, r *pipeline.Result, column int) []byte {
	return countFrom(r.AppendText(append(b, 0), column), len(b))
}
