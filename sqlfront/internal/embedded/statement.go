package embedded

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

var errNoContext = errors.New("layersql: a statement runs only through ExecContext and QueryContext")

type statement struct {
	conn     *Conn
	prepared *pipeline.Stmt
	layout   layout
	lastUse  uint64 // by statementCache.clock
}

// Prepare implements driver.Conn.
func (c *Conn) Prepare(text string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), text)
}

// PrepareContext implements driver.ConnPrepareContext.
func (c *Conn) PrepareContext(ctx context.Context, text string) (driver.Stmt, error) {
	if err := c.ready(); err != nil {
		return nil, err
	}
	s, err := c.prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *statement) NumInput() int { return s.prepared.Params() }

func (s *statement) Close() error {
	s.prepared.Close()
	return nil
}

func (*statement) Exec([]driver.Value) (driver.Result, error) { return nil, errNoContext }
func (*statement) Query([]driver.Value) (driver.Rows, error)  { return nil, errNoContext }

func (s *statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	r, err := s.run(ctx, args)
	if err != nil {
		return nil, err
	}
	return s.conn.discard(ctx, r)
}

func (s *statement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	r, err := s.run(ctx, args)
	if err != nil {
		return nil, err
	}
	return s.conn.openRows(ctx, r, &s.layout)
}

func (s *statement) run(ctx context.Context, args []driver.NamedValue) (*pipeline.Result, error) {
	c := s.conn
	if err := c.ready(); err != nil {
		return nil, err
	}
	if want := s.NumInput(); len(args) != want {
		return nil, fmt.Errorf("sql: expected %d arguments, got %d", want, len(args))
	}
	c.args = c.args[:0]
	for _, arg := range args {
		c.args = append(c.args, c.argument(arg.Value))
	}
	r, err := s.prepared.Execute(ctx, c.args)
	return r, c.failure(ctx, err)
}
