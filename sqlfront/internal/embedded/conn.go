package embedded

import (
	"context"
	"database/sql/driver"
	"io"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// Options are sqlfront.ConnOptions, with a Location that is not nil.
type Options struct {
	Database        string
	Location        *time.Location
	TextTimes       bool
	FoundRows       bool
	SingleStatement bool
	LocalFiles      func(name string) (io.ReadCloser, error)
}

// Conn is a driver.Conn. database/sql calls it from one goroutine at a time.
type Conn struct {
	session *pipeline.Conn
	options Options
	cache   statementCache
	layout  layout              // of the last result of a text without arguments
	args    []pipeline.Argument // of the running statement
	text    []byte              // holds the current row's values
	rows    rows                // database/sql closes them before the next are opened
	reading bool                // a result is open

	wasInTransaction bool // when the running call began
	// cutShort is set once a call has failed and left open a transaction that it began,
	// or has run out of time. Whoever takes the connection next would know of neither.
	cutShort bool
}

var (
	_ driver.ConnPrepareContext = (*Conn)(nil)
	_ driver.ConnBeginTx        = (*Conn)(nil)
	_ driver.ExecerContext      = (*Conn)(nil)
	_ driver.QueryerContext     = (*Conn)(nil)
	_ driver.NamedValueChecker  = (*Conn)(nil)
	_ driver.SessionResetter    = (*Conn)(nil)
	_ driver.Validator          = (*Conn)(nil)
	_ driver.Pinger             = (*Conn)(nil)
)

// Connect opens a connection as root. Its result is a *Conn.
func Connect(db *pipeline.DB, o Options) (driver.Conn, error) {
	session, err := db.Connect(pipeline.Client{MultiStatements: !o.SingleStatement, FoundRows: o.FoundRows, LocalFile: o.LocalFiles})
	if err != nil {
		return nil, Error(err)
	}
	if o.Database != "" {
		if err := session.Use(o.Database); err != nil {
			session.Close()
			return nil, Error(err)
		}
	}
	return &Conn{session: session, options: o, text: []byte{}}, nil
}

// Close implements driver.Conn.
func (c *Conn) Close() error {
	c.session.Close()
	return nil
}

// IsValid implements driver.Validator. database/sql asks before it puts the
// connection back in its pool, and otherwise closes it, which rolls it back.
func (c *Conn) IsValid() bool {
	stranded := c.cutShort && c.session.InTransaction()
	c.cutShort = false
	return c.session.Err() == nil && !stranded
}

// ResetSession implements driver.SessionResetter. As on a server, the session's
// variables stay.
func (c *Conn) ResetSession(context.Context) error { return c.ready() }

// Ping implements driver.Pinger.
func (c *Conn) Ping(context.Context) error { return c.ready() }

// ready runs before a statement. Nothing has happened yet, so database/sql may
// try another connection.
func (c *Conn) ready() error {
	switch {
	case c.session.Err() != nil:
		return driver.ErrBadConn
	case c.reading:
		return Error(errBusy)
	}
	c.wasInTransaction = c.session.InTransaction()
	return nil
}

// ExecContext implements driver.ExecerContext.
func (c *Conn) ExecContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Result, error) {
	r, _, err := c.run(ctx, text, args)
	if err != nil {
		return nil, err
	}
	return c.discard(ctx, r)
}

// QueryContext implements driver.QueryerContext.
func (c *Conn) QueryContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Rows, error) {
	r, l, err := c.run(ctx, text, args)
	if err != nil {
		return nil, err
	}
	return c.openRows(ctx, r, l)
}

func (c *Conn) run(ctx context.Context, text string, args []driver.NamedValue) (*pipeline.Result, *layout, error) {
	if err := c.ready(); err != nil {
		return nil, nil, err
	}
	if len(args) == 0 {
		r, err := c.session.Query(ctx, text)
		return r, &c.layout, c.failure(ctx, err)
	}
	if len(text) > longestCached {
		return nil, nil, driver.ErrSkip // database/sql prepares it for this one use
	}
	s, err := c.cached(ctx, text)
	if err != nil {
		return nil, nil, err
	}
	r, err := s.run(ctx, args)
	return r, &s.layout, err
}

// discard reads every result, so that each statement has its whole effect, and
// returns the counts of the last.
func (c *Conn) discard(ctx context.Context, r *pipeline.Result) (driver.Result, error) {
	for {
		last := counts{affected: int64(r.Affected), insertID: int64(r.InsertID)}
		more, err := nextResult(r)
		if more {
			continue
		}
		if err = c.finish(ctx, r, err); err != nil {
			return nil, err
		}
		return last, nil
	}
}

// nextResult skips the current result's rows and moves to the next result, if any.
func nextResult(r *pipeline.Result) (more bool, err error) {
	for len(r.Columns) > 0 && r.Next() {
		continue
	}
	if err := r.Err(); err != nil || !r.More() {
		return false, err
	}
	err = r.NextResult()
	return err == nil, err
}

// finish closes a result, and returns cause or else the error of that.
func (c *Conn) finish(ctx context.Context, r *pipeline.Result, cause error) error {
	if err := r.Close(); cause == nil {
		cause = err
	}
	clear(c.args)
	c.rows.ctx = nil
	if c.reading = false; cap(c.text) > keptText {
		c.text = []byte{}
	}
	return c.failure(ctx, cause)
}

type counts struct{ affected, insertID int64 }

func (c counts) LastInsertId() (int64, error) { return c.insertID, nil }
func (c counts) RowsAffected() (int64, error) { return c.affected, nil }
