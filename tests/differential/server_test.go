package differential

import (
	"database/sql"
	"errors"
	"flag"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront"
	"github.com/layersql/layersql/tests/internal/mysqld"
)

var (
	mysqlAddress    = flag.String("mysql", "", "the address of a running MySQL to use")
	layersqlAddress = flag.String("layersql", "", "the address of a running layersql to use")
	database        = flag.String("database", "differential", "the database that is replaced on both")
)

func startLayersql(t *testing.T) (address string) {
	if *layersqlAddress != "" {
		return *layersqlAddress
	}
	storeOptions := sqlfront.DefaultOptions()
	storeOptions.Logger = zerolog.New(zerolog.NewTestWriter(t)).Level(zerolog.ErrorLevel)
	db, err := sqlfront.Open(t.Context(), "mem://"+t.Name(), storeOptions)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	options := sqlfront.DefaultServeOptions()
	options.Listen = "127.0.0.1:0"
	server, err := db.Serve(options)
	require.NoError(t, err)
	return server.Addr().String()
}

func startMySQL(t *testing.T) (address string) {
	if *mysqlAddress != "" {
		return *mysqlAddress
	}
	// InnoDB's own foreign keys are those of every release before 9.6.
	return mysqld.ForTest(t, "--innodb-native-foreign-keys=ON").Address
}

// client is one connection.
type client struct {
	t    *testing.T
	name string
	conn *sql.Conn
	// prepared outlives changes to the schema, as an application's statements do.
	prepared map[string]*sql.Stmt
}

func connect(t *testing.T, name, user, address string, settings ...string) *client {
	db, err := sql.Open("mysql", user+"@tcp("+address+")/?collation=utf8mb4_0900_ai_ci")
	require.NoError(t, err)
	conn, err := db.Conn(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, errors.Join(conn.Close(), db.Close())) })
	c := &client{t: t, name: name, conn: conn, prepared: map[string]*sql.Stmt{}}
	c.must("SET time_zone = '+00:00', max_execution_time = 10000")
	c.must(settings...)
	return c
}

// connectMySQL turns hash joins off. With them, MySQL 9.6 joins 99999 with 9999.99.
func connectMySQL(t *testing.T, address string) *client {
	return connect(t, "MySQL", "root", address, "SET optimizer_switch = 'block_nested_loop=off'")
}

// try runs statements up to the first that the server refuses.
func (c *client) try(statements ...string) error {
	for _, text := range statements {
		if _, err := c.conn.ExecContext(c.t.Context(), text); err != nil {
			require.ErrorAs(c.t, err, new(*mysql.MySQLError), text)
			return errors.Join(errors.New(c.name+": "+text), err)
		}
	}
	return nil
}

func (c *client) must(statements ...string) { require.NoError(c.t, c.try(statements...)) }

// reset replaces the database with an empty one.
func (c *client) reset() {
	c.must("DROP DATABASE IF EXISTS "+*database, "CREATE DATABASE "+*database)
	c.enter()
}

// enter starts afresh in the database.
func (c *client) enter() {
	for _, statement := range c.prepared {
		require.NoError(c.t, statement.Close())
	}
	clear(c.prepared)
	c.must("USE "+*database, "SET sql_mode = DEFAULT, foreign_key_checks = 1, time_zone = '+00:00'")
}
