package embedded

import (
	"context"
	"database/sql/driver"
	"io"
	"math"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// keptText is the largest row buffer that an idle connection keeps.
const keptText = 64 << 10

type rows struct {
	*layout
	ctx    context.Context
	conn   *Conn
	source *pipeline.Result // nil once closed
	// The first row is read ahead, so that a statement that fails before it has a
	// row fails in Query, as it does on a server.
	ahead bool
	ended bool // the current result has no more rows
}

func (c *Conn) openRows(ctx context.Context, r *pipeline.Result, l *layout) (driver.Rows, error) {
	opened := &c.rows
	*opened = rows{layout: l, ctx: ctx, conn: c, source: r}
	if _, err := opened.enter(); err != nil {
		return nil, c.finish(ctx, r, err)
	}
	c.reading = true
	return opened, nil
}

// enter moves on to a result that has columns, and reports whether there is one.
func (r *rows) enter() (found bool, err error) {
	for found = true; found && len(r.source.Columns) == 0; {
		if found, err = nextResult(r.source); err != nil {
			return false, err
		}
	}
	r.describe(r.source.Columns, r.conn.session.Settings().Results)
	r.ahead = found && r.source.Next()
	r.ended = !r.ahead
	if r.ahead {
		return true, nil
	}
	return found, r.source.Err()
}

func (r *rows) Next(into []driver.Value) error {
	if r.source == nil {
		return io.EOF
	}
	if r.ended = r.ended || !r.ahead && !r.source.Next(); r.ended {
		if err := r.source.Err(); err != nil {
			return r.conn.failure(r.ctx, err)
		}
		return io.EOF
	}
	r.ahead, r.conn.text = false, r.conn.text[:0]
	for i, v := range r.source.Row()[:len(into)] {
		into[i] = r.convert(i, v)
	}
	return nil
}

func (r *rows) HasNextResultSet() bool { return r.source != nil && r.source.More() }

func (r *rows) NextResultSet() error {
	if r.source == nil {
		return io.EOF
	}
	found, err := nextResult(r.source)
	if found {
		found, err = r.enter()
	}
	if err == nil && !found {
		return io.EOF
	}
	return r.conn.failure(r.ctx, err)
}

func (r *rows) Close() error {
	source := r.source
	if r.source = nil; source == nil {
		return nil
	}
	return r.conn.finish(r.ctx, source, nil)
}

// convert returns nil, an int64, a float, a time.Time or bytes, by the column's type.
func (r *rows) convert(column int, v value.Value) driver.Value {
	if v.IsNull() {
		return nil
	}
	c := r.conn
	switch r.fields[column].Type {
	case field.Tiny, field.Short, field.Year, field.Int24, field.Long, field.LongLong:
		if v.Kind() == value.KindInt || v.Uint() <= math.MaxInt64 {
			return v.Int()
		}
	case field.Float:
		return float32(v.Float())
	case field.Double:
		return v.Float()
	case field.Date, field.Datetime, field.Timestamp:
		if !c.options.TextTimes {
			return toTime(r.source.Civil(column), c.options.Location)
		}
	}
	start := len(c.text)
	c.text = r.source.AppendText(c.text, column)
	return c.text[start:len(c.text):len(c.text)]
}

func toTime(c value.Civil, location *time.Location) time.Time {
	if c == 0 {
		return time.Time{}
	}
	seconds, micro := int(c.Clock()/value.Second), int(c.Clock()%value.Second)
	return time.Date(c.Year(), time.Month(c.Month()), c.Day(), 0, 0, seconds, micro*1000, location)
}
