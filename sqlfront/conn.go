package sqlfront

import (
	"context"
	"fmt"
	"io"

	"github.com/layersql/layersql/sqlfront/internal/embedded"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// Conn is a connection in process that gives values as text, as a command-line
// client receives them. It is for one goroutine at a time.
type Conn struct {
	session *pipeline.Conn
	client  pipeline.Client
	awaited string // Options.Database, until it exists
	rows    *Rows  // of the last statement
}

// Result is what a statement without rows reports.
type Result struct {
	RowsAffected uint64
	LastInsertID uint64
	Warnings     int
	Info         string // such as "Rows matched: 1  Changed: 1  Warnings: 0"
}

// Conn opens a connection as root. It uses Options.Database as soon as that exists.
func (db *DB) Conn(ctx context.Context) (*Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &Conn{client: pipeline.Client{MultiStatements: true}, awaited: db.options.Database}
	var err error
	if c.session, err = db.pipeline.Connect(c.client); err != nil {
		return nil, embedded.Error(err)
	}
	return c, nil
}

// SetLocalFiles says how LOAD DATA LOCAL opens a file. Until then it is refused.
func (c *Conn) SetLocalFiles(open func(name string) (io.ReadCloser, error)) {
	c.client.LocalFile = open
	c.session.SetClient(c.client)
}

// Exec runs one or more statements, discards their rows and reports on the last.
func (c *Conn) Exec(ctx context.Context, text string) (Result, error) {
	rows, err := c.Query(ctx, text)
	if err != nil {
		return Result{}, err
	}
	for rows.NextResultSet() {
		continue
	}
	if err := rows.Close(); err != nil {
		return Result{}, err
	}
	return rows.Result(), nil
}

// Query runs one or more statements and returns at the first result. It closes
// the connection's earlier Rows. Ending ctx interrupts the statement.
func (c *Conn) Query(ctx context.Context, text string) (*Rows, error) {
	if c.rows != nil {
		_ = c.rows.Close() // they keep their error
	}
	if c.awaited != "" && (c.session.Database() != "" || c.session.Use(c.awaited) == nil) {
		c.awaited = ""
	}
	result, err := c.session.Query(ctx, text)
	if err != nil {
		return nil, statementError(ctx, err)
	}
	c.rows = &Rows{ctx: ctx, session: c.session, source: result}
	c.rows.describe()
	return c.rows, nil
}

// Warnings describes the warnings of the last statement, such as "Warning 1265: Data truncated for
// column 'a' at row 1". It leaves out notes and, unlike SHOW WARNINGS, changes nothing in the session.
func (c *Conn) Warnings() []string { return c.session.DescribeWarnings() }

// Close rolls back the open transaction and releases the connection's locks.
func (c *Conn) Close() error {
	if c.rows != nil {
		c.rows.source = nil
	}
	c.session.Close()
	return nil
}

// statementError is a MySQL error, and also the context's if that was the cause.
func statementError(ctx context.Context, err error) error {
	if embedded.Interrupted(ctx, err) {
		return fmt.Errorf("%w: %w", embedded.Error(err), ctx.Err())
	}
	return embedded.Error(err)
}
