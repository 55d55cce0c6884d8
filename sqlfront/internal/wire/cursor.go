package wire

import (
	"cmp"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// readOnlyCursor is the flag of COM_STMT_EXECUTE that asks for a cursor.
const readOnlyCursor = 1

const noOpenCursor sqlerr.Code = 1421

// cursor holds a result whole, as MySQL's does, so that the connection is free
// for other statements between fetches.
type cursor struct {
	rows writer
	ends []int // in rows.buffer, of each row not yet fetched
	next int   // where the first of those starts
}

func (c *conn) openCursor(s *statement, r *pipeline.Result) {
	columns := r.Columns
	s.layout.describe(columns, c.session.Settings())
	s.cursor = &cursor{}
	err := c.fillCursor(s, r)
	if err != nil {
		c.abandon(r)
	}
	if err = cmp.Or(err, r.Close()); err != nil {
		c.release(s)
		c.writeError(err)
		return
	}
	c.writeColumns(columns, &s.layout)
	c.writeEnd(mysql.ServerCursorExists)
}

func (c *conn) fillCursor(s *statement, r *pipeline.Result) error {
	const endSize = 8
	rows := &s.cursor.rows
	for r.Next() {
		start := len(rows.buffer)
		s.layout.writeRow(rows, r)
		if !c.hold(s, len(rows.buffer)-start+endSize) {
			return sqlerr.New(sqlerr.TableFull, "The cursors of this connection would hold more than %d MiB; read the result without a cursor", maxHeld>>20)
		}
		s.cursor.ends = append(s.cursor.ends, len(rows.buffer))
	}
	return r.Err()
}

func (c *conn) fetch(body []byte) {
	d := decoder{rest: body}
	s, err := c.statement(&d, "mysqld_stmt_fetch")
	if err == nil && s.cursor == nil {
		err = sqlerr.New(noOpenCursor, "The statement has no open cursor.")
	}
	if err != nil {
		c.writeError(err)
		return
	}
	open := s.cursor
	wanted := d.uint(4)
	for ; wanted > 0 && len(open.ends) > 0 && c.flushIfFull() == nil; wanted-- {
		c.out.replay(open.rows.buffer[open.next:open.ends[0]])
		open.next, open.ends = open.ends[0], open.ends[1:]
	}
	if wanted == 0 {
		c.writeEnd(mysql.ServerCursorExists)
		return
	}
	c.release(s)
	c.writeEnd(mysql.ServerCursorLastRowSent)
}
