package wire

import (
	"context"
	"math"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// maxHeld bounds the long data and cursor rows that one connection keeps
// between commands.
const maxHeld = 256 << 20

const unknownStatement sqlerr.Code = 1243

// statement is a prepared statement with what the protocol adds to it.
type statement struct {
	*pipeline.Stmt
	parameters
	layout layout
	cursor *cursor
	held   int // this statement's part of conn.held
	// refused is the error of a COM_STMT_SEND_LONG_DATA. That has no answer, so
	// the next execution reports it.
	refused error
}

func (c *conn) prepare(text string) {
	prepared, err := c.session.Prepare(context.Background(), text)
	if err != nil {
		c.writeError(err)
		return
	}
	count, columns := prepared.Params(), prepared.Columns()
	if count > math.MaxUint16 || len(columns) > math.MaxUint16 {
		prepared.Close()
		c.writeError(errTooManyParams)
		return
	}
	s := &statement{Stmt: prepared, parameters: parameters{values: make([]pipeline.Argument, count)}, layout: layout{binary: true}}
	for c.lastStatement++; c.lastStatement == 0 || c.statements[c.lastStatement] != nil; {
		c.lastStatement++
	}
	c.statements[c.lastStatement] = s

	b := appendUint32(append(c.out.begin(), mysql.OKPacket), c.lastStatement)
	b = appendUint16(appendUint16(b, uint16(len(columns))), uint16(count))
	c.out.end(appendUint16(append(b, 0), c.session.Warnings()))
	if count > 0 {
		placeholder, untyped := pipeline.Column{Name: "?"}, field.Field{Type: field.VarString, Collation: sql.Collation_binary}
		for range count {
			c.out.end(appendColumn(c.out.begin(), &placeholder, untyped, c.session.Settings().Results))
		}
		c.writeSeparator(0)
	}
	if len(columns) > 0 {
		s.layout.describe(columns, c.session.Settings())
		c.out.replay(s.layout.packets.buffer)
		c.writeSeparator(0)
	}
}

// statement reads a statement's id from the start of a command.
func (c *conn) statement(d *decoder, command string) (*statement, error) {
	id := uint32(d.uint(4))
	if s, ok := c.statements[id]; ok {
		return s, nil
	}
	return nil, sqlerr.New(unknownStatement, "Unknown prepared statement handler (%d) given to %s", id, command)
}

func (c *conn) execute(body []byte) {
	d := decoder{rest: body}
	s, err := c.statement(&d, "mysqld_stmt_execute")
	if err != nil {
		c.writeError(err)
		return
	}
	wantsCursor := d.uint(1)&readOnlyCursor != 0
	d.bytes(4) // the iteration count, always 1
	if err = s.refused; err == nil {
		err = s.decode(&d, c.session)
	}
	c.release(s)
	defer clear(s.values)

	var result *pipeline.Result
	if err == nil {
		result, err = s.Execute(context.Background(), s.values)
	}
	switch {
	case err != nil:
		c.writeError(err)
	case wantsCursor && len(result.Columns) > 0:
		c.openCursor(s, result)
	default:
		c.writeResults(result, &s.layout)
	}
}

func (c *conn) addLongData(body []byte) {
	d := decoder{rest: body}
	s, err := c.statement(&d, "mysqld_stmt_send_long_data")
	if err != nil || s.refused != nil {
		return
	}
	switch index := int(d.uint(2)); {
	case d.short || index >= len(s.values):
		s.refused = sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to mysqld_stmt_send_long_data")
	case len(s.long[index])+len(d.rest) > c.session.Settings().MaxPacket || !c.hold(s, len(d.rest)):
		s.refused = errPacketTooLarge
	default:
		if s.long == nil {
			s.long = make(map[int][]byte)
		}
		s.long[index] = append(s.long[index], d.rest...)
	}
}

// hold counts memory that a statement keeps, unless there would be too much.
func (c *conn) hold(s *statement, size int) bool {
	if c.held+size > maxHeld {
		return false
	}
	c.held += size
	s.held += size
	return true
}

// release drops a statement's long data and cursor.
func (c *conn) release(s *statement) {
	c.held -= s.held
	s.held, s.long, s.cursor, s.refused = 0, nil, nil, nil
}

func (c *conn) resetStatement(body []byte) error {
	s, err := c.statement(&decoder{rest: body}, "mysqld_stmt_reset")
	if err == nil {
		c.release(s)
	}
	return err
}

func (c *conn) closeStatement(body []byte) {
	d := decoder{rest: body}
	id := uint32(d.uint(4))
	if s, ok := c.statements[id]; ok {
		c.release(s)
		s.Close()
		delete(c.statements, id)
	}
}
