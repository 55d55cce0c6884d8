package embedded

import (
	"context"
	"database/sql/driver"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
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
	opened := &rows{layout: l, ctx: ctx, conn: c, source: r}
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
	return found, r.source.Err()
}

func (r *rows) Next(into []driver.Value) (err error) {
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
	for i, value := range r.source.Row()[:len(into)] {
		if value == nil {
			into[i] = nil
		} else if into[i], err = r.convert(i, value); err != nil {
			return Error(err)
		}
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

// convert returns an int64, a float, a time.Time or bytes, by the column's type.
func (r *rows) convert(column int, value any) (driver.Value, error) {
	f := &r.fields[column]
	isInteger := f.Type.IntegerSize() > 0
	if isInteger {
		if bits, ok := field.Integer(value); ok && (bits <= math.MaxInt64 || f.Flags&field.Unsigned == 0) {
			return int64(bits), nil
		}
	}
	c, start := r.conn, len(r.conn.text)
	all, err := r.source.AppendText(c.text, column)
	if err != nil {
		return nil, err
	}
	c.text = all
	text := all[start:len(all):len(all)]
	switch f.Type {
	case field.Float, field.Double:
		return toFloat(f.Type, value, text)
	case field.Date, field.Datetime, field.Timestamp:
		if !c.options.TextTimes {
			return toTime(field.ParseClock(f.Type, text), c.options.Location), nil
		}
	}
	if isInteger {
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return n, nil
		}
	}
	return text, nil
}

func toFloat(t field.Type, value any, text []byte) (driver.Value, error) {
	switch value.(type) {
	case float32:
		if t == field.Float {
			return value, nil
		}
	case float64:
		if t == field.Double {
			return value, nil
		}
	}
	parsed, err := strconv.ParseFloat(string(text), 64)
	if t == field.Float {
		return float32(parsed), err
	}
	return parsed, err
}

func toTime(c field.Clock, location *time.Location) time.Time {
	if c == (field.Clock{}) {
		return time.Time{}
	}
	return time.Date(c.Year, time.Month(c.Month), c.Day, c.Hour, c.Minute, c.Second, c.Microsecond*1000, location)
}
