package rowstore_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// testingT is what *testing.T and *rapid.T share.
type testingT interface {
	require.TestingT
	Cleanup(func())
}

// server is a node with the pipeline over it, and a first connection.
type server struct {
	client
	store string
	node  *engine.Node
	db    *pipeline.DB
}

var stores atomic.Int64

// start returns a leader with an empty database, on a store that outlives a crash.
func start(t testingT) *server {
	store := fmt.Sprint("mem://catalog", stores.Add(1))
	t.Cleanup(engine.Hold(store))
	s := open(t, store, engine.Leader)
	s.must("CREATE DATABASE test")
	s.must("USE test")
	return s
}

func open(t testingT, store string, role engine.Role) *server {
	options := engine.DefaultOptions()
	options.Role = role
	node, err := engine.Open(context.Background(), store, options)
	require.NoError(t, err)
	db, err := pipeline.Open(node, pipeline.Options{})
	require.NoError(t, err)
	s := &server{client: client{t: t}, store: store, node: node, db: db}
	t.Cleanup(s.crash)
	s.client = s.connect()
	return s
}

func (s *server) crash() {
	if s.db != nil {
		s.node.Crash()
		s.db.Close()
		s.db = nil
	}
}

type client struct {
	t    testingT
	conn *pipeline.Conn
}

func (s *server) connect() client {
	conn, err := s.db.Connect(pipeline.Client{})
	require.NoError(s.t, err)
	if _, ok := s.node.Catalog().Database("test"); ok {
		require.NoError(s.t, conn.Use("test"))
	}
	return client{s.t, conn}
}

// try returns each row as its values with spaces between.
func (c client) try(statement string) (rows []string, err error) {
	result, err := c.conn.Query(context.Background(), statement)
	if err != nil {
		return nil, err
	}
	for result.Next() {
		values := make([]string, len(result.Columns))
		for i, v := range result.Row() {
			text := []byte("NULL")
			if !v.IsNull() {
				text = result.AppendText(nil, i)
			}
			values[i] = string(text)
		}
		rows = append(rows, strings.Join(values, " "))
	}
	return rows, result.Err()
}

func (c client) must(statement string) []string {
	rows, err := c.try(statement)
	require.NoError(c.t, err, statement)
	return rows
}

// code returns a statement's error number, or 0.
func (c client) code(statement string) int {
	if _, err := c.try(statement); err != nil {
		return sqlerr.From(err).Num
	}
	return 0
}
