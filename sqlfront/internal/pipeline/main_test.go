package pipeline_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// patience bounds a wait for something that must happen.
const patience = 30 * time.Second

type server struct {
	*pipeline.DB
	t    *testing.T
	node *engine.Node
}

func openNode(t *testing.T, store string, options engine.Options, o pipeline.Options) *server {
	t.Helper()
	node, err := engine.Open(context.Background(), store, options)
	require.NoError(t, err)
	db, err := pipeline.Open(node, o)
	require.NoError(t, err)
	t.Cleanup(func() {
		db.Close()
		require.NoError(t, node.Close())
	})
	return &server{DB: db, t: t, node: node}
}

// start returns a leader with an empty database named test.
func start(t *testing.T) *server { return startWith(t, "mem://", pipeline.Options{}) }

func startWith(t *testing.T, store string, o pipeline.Options) *server {
	return startOn(t, store, engine.DefaultOptions(), o)
}

func startOn(t *testing.T, store string, options engine.Options, o pipeline.Options) *server {
	t.Helper()
	s := openNode(t, store, options, o)
	c, err := s.Connect(pipeline.Client{})
	require.NoError(t, err)
	defer c.Close()
	client{c, t}.must("CREATE DATABASE test")
	return s
}

type client struct {
	*pipeline.Conn
	t *testing.T
}

func (s *server) connect() client { return s.connectAs(pipeline.Client{}) }

func (s *server) connectAs(who pipeline.Client) client {
	s.t.Helper()
	c, err := s.Connect(who)
	require.NoError(s.t, err)
	s.t.Cleanup(c.Close)
	require.NoError(s.t, c.Use("test"))
	return client{c, s.t}
}

// read spells every result as "a b; c d", with " / " between results that have rows.
func read(r *pipeline.Result, err error) (string, error) {
	var results []string
	for err == nil {
		var rows []string
		for r.Next() {
			var row []byte
			for i, v := range r.Row() {
				if row = append(row, ' '); v.IsNull() {
					row = append(row, "NULL"...)
				} else {
					row = r.AppendText(row, i)
				}
			}
			rows = append(rows, string(row[1:]))
		}
		if len(r.Columns) > 0 {
			results = append(results, strings.Join(rows, "; "))
		}
		if !r.More() {
			err = r.Close()
			break
		}
		err = r.NextResult()
	}
	return strings.Join(results, " / "), err
}

func (c client) try(text string) (string, error) { return read(c.Query(context.Background(), text)) }

// must runs statements that have to succeed, and returns the last one's rows.
func (c client) must(texts ...string) (rows string) {
	c.t.Helper()
	for _, text := range texts {
		var err error
		rows, err = c.try(text)
		require.NoError(c.t, err, "%.200s", text)
	}
	return rows
}

func (c client) gives(text, rows string) {
	c.t.Helper()
	require.Equal(c.t, rows, c.must(text), "%.200s", text)
}

func (c client) fails(text string, code int) {
	c.t.Helper()
	_, err := c.try(text)
	require.Equal(c.t, code, number(err), "%.200s: %v", text, err)
}

func (c client) prepare(text string) *pipeline.Stmt {
	c.t.Helper()
	s, err := c.Prepare(context.Background(), text)
	require.NoError(c.t, err, "%.200s", text)
	return s
}

func execute(s *pipeline.Stmt, args ...pipeline.Argument) (string, error) {
	return read(s.Execute(context.Background(), args))
}

// number returns 0 for no error.
func number(err error) int {
	if err == nil {
		return 0
	}
	return sqlerr.From(err).Num
}

type answer struct {
	rows string
	err  error
}

// send starts a statement in the background.
func (c client) send(text string) <-chan answer {
	done := make(chan answer, 1)
	go func() {
		rows, err := c.try(text)
		done <- answer{rows, err}
	}()
	return done
}

func await(t *testing.T, done <-chan answer) answer {
	t.Helper()
	select {
	case a := <-done:
		return a
	case <-time.After(patience):
		require.FailNow(t, "the statement did not end")
		return answer{}
	}
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(2 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "the condition never held")
	}
}
