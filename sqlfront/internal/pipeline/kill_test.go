package pipeline_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// fill makes a table n of the numbers from 1 to count.
func fill(c client, count int) {
	c.t.Helper()
	var rows []string
	for i := range count {
		rows = append(rows, fmt.Sprintf("(%d)", i+1))
	}
	c.must("CREATE TABLE n (i INT PRIMARY KEY)", "INSERT INTO n VALUES "+strings.Join(rows, ","))
}

const endless = "SELECT SUM(a.i + b.i + c.i + d.i) FROM n a, n b, n c, n d"

func awaitRunning(observer, c client) {
	observer.t.Helper()
	query := fmt.Sprintf("SELECT command FROM information_schema.processlist WHERE id = %d", c.ID())
	eventually(observer.t, func() bool { return observer.must(query) == "Query" })
}

func TestKillQueryEndsTheStatementAndKeepsTheTransaction(t *testing.T) {
	s := start(t)
	admin, c := s.connect(), s.connect()
	fill(admin, 1000)
	admin.must("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE PROCEDURE spin() BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END; LOOP DO 1; END LOOP; END",
		"BEGIN", "INSERT INTO t VALUES (2)", "SELECT GET_LOCK('l', 0)")
	c.must("BEGIN", "INSERT INTO t VALUES (1)")
	for _, text := range []string{
		endless, "INSERT INTO t VALUES (3), (2)", "SELECT GET_LOCK('l', -1)", "SELECT SLEEP(100) FROM n", "CALL spin()",
		"CALL layer_wait(1000000, 100)", "SELECT COUNT(*) FROM (SELECT i FROM n LIMIT 999) a, (SELECT i FROM n LIMIT 999) b, (SELECT i FROM n LIMIT 999) c, (SELECT i FROM n LIMIT 999) d",
	} {
		done := c.send(text)
		awaitRunning(admin, c)
		time.Sleep(30 * time.Millisecond) // past the planner
		admin.must(fmt.Sprint("KILL QUERY ", c.ID()))
		require.Equal(t, 1317, number(await(t, done).err), text)
		c.gives("SELECT id FROM t", "1")
	}
	admin.must(fmt.Sprint("KILL QUERY ", c.ID()))
	c.gives("SELECT 'an idle connection feels nothing'", "an idle connection feels nothing")
}

func TestKillFreesTheLocksOfAnIdleConnection(t *testing.T) {
	s := start(t)
	hungUp := false
	admin, c := s.connect(), s.connectAs(pipeline.Client{Hangup: func() { hungUp = true }})
	c.must("CREATE TABLE t (id INT PRIMARY KEY)", "BEGIN", "INSERT INTO t VALUES (1)")
	admin.must(fmt.Sprint("KILL ", c.ID()), "INSERT INTO t VALUES (1)")
	require.True(t, hungUp)
	c.fails("COMMIT", 1927)
	admin.fails(fmt.Sprint("KILL ", c.ID()), 1094)
}

func TestOthersConnectionsNeedAPrivilege(t *testing.T) {
	s := start(t)
	admin := s.connect()
	admin.must("CREATE USER u", "GRANT SELECT ON test.* TO u")
	user := pipeline.Client{User: "u", Host: "%"}
	c, sibling := s.connectAs(user), s.connectAs(user)
	c.gives("SELECT COUNT(*) FROM information_schema.processlist", "2")
	require.NotContains(t, c.must("SHOW PROCESSLIST"), "root")
	require.Contains(t, admin.must("SHOW FULL PROCESSLIST"), "root localhost test Query 0 executing SHOW FULL PROCESSLIST")
	c.fails(fmt.Sprint("KILL QUERY ", admin.ID()), 1095)
	c.must(fmt.Sprint("KILL ", sibling.ID()))
	c.fails("CALL layer_checkpoint()", 1227)
	c.must("CALL layer_wait(0, 0)")
}

func TestOthersTransactionsNeedAPrivilege(t *testing.T) {
	s := start(t)
	admin := s.connect()
	admin.must("CREATE USER u", "GRANT SELECT ON layersql.* TO u", "GRANT SELECT ON test.* TO u", "CREATE TABLE t (id INT PRIMARY KEY)")
	admin.must("XA START 'order-17'", "INSERT INTO t VALUES (1)", "XA END 'order-17'", "XA PREPARE 'order-17'")
	admin.must("BEGIN", "INSERT INTO t VALUES (2)")
	c := s.connectAs(pipeline.Client{User: "u", Host: "%"})
	const others = "SELECT GROUP_CONCAT(CONCAT_WS(':', 'of', user, xid, state) ORDER BY connection_id) " +
		"FROM layersql.transactions WHERE NOT connection_id <=> CONNECTION_ID()"
	c.gives(others, "of:prepared,of")
	s.connect().must("GRANT PROCESS ON *.* TO u")
	c.gives(others, "of:order-17:prepared,of:root:idle")
}

func TestTimeLimits(t *testing.T) {
	c := start(t).connect()
	fill(c, 1000)
	c.fails(strings.Replace(endless, "SELECT", "SELECT /*+ MAX_EXECUTION_TIME(20) */", 1), 3024)
	c.must("SET max_execution_time = 20")
	c.fails(endless, 3024)
	_, err := execute(c.prepare(endless))
	require.Equal(t, 3024, number(err))
	c.must("DO SLEEP(0.05)", "SET max_execution_time = 0")

	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	_, err = read(c.Query(ctx, endless))
	require.Equal(t, 3024, number(err))
	c.gives("SELECT 1", "1")
}

func TestCloseDoesNotWaitForOwners(t *testing.T) {
	s := start(t)
	reader, runner := s.connect(), s.connect()
	fill(reader, 1000)
	done := runner.send(endless)
	awaitRunning(reader, runner)
	r, err := reader.Query(context.Background(), "SELECT i FROM n FOR SHARE")
	require.NoError(t, err)
	s.Close()
	require.Equal(t, 1317, number(await(t, done).err))
	require.False(t, r.Next())
	require.Equal(t, 1927, number(r.Err()))
	require.Zero(t, s.node.Status().Locks)
}
