package pipeline_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func TestStatusFlags(t *testing.T) {
	const inTransaction, autocommit, rawStrings, readOnly = 1, 2, 0x200, 0x2000
	c := start(t).connect()
	for _, step := range []struct {
		text  string
		flags uint16
	}{
		{"CREATE TABLE t (id INT PRIMARY KEY)", autocommit},
		{"BEGIN", autocommit | inTransaction},
		{"COMMIT AND CHAIN", autocommit | inTransaction},
		{"DROP TABLE IF EXISTS missing", autocommit},
		{"START TRANSACTION READ ONLY", autocommit | inTransaction | readOnly},
		{"ROLLBACK", autocommit},
		{"SET autocommit = 0", 0},
		{"SELECT 1", 0},
		{"SELECT * FROM t", inTransaction},
		{"SET autocommit = 1", autocommit},
		{"XA START 'x'", autocommit | inTransaction},
		{"XA END 'x'", autocommit | inTransaction},
		{"XA PREPARE 'x'", autocommit},
		{"SET sql_mode = 'NO_BACKSLASH_ESCAPES'", autocommit | rawStrings},
	} {
		c.must(step.text)
		require.Equal(t, step.flags, c.Status(), step.text)
	}
}

func TestBatches(t *testing.T) {
	s := start(t)
	single, c := s.connect(), s.connectAs(pipeline.Client{MultiStatements: true})
	single.fails("CREATE TABLE t (id INT PRIMARY KEY); SELECT 1", 1064)
	single.gives("SELECT 1; -- only a comment follows", "1")

	c.gives("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1); SELECT * FROM t; SELECT 2;", "1 / 2")
	c.fails("INSERT INTO t VALUES (2); INSERT INTO t VALUES (1); INSERT INTO t VALUES (3)", 1062)
	c.fails("INSERT INTO t VALUES (4); nonsense; INSERT INTO t VALUES (5)", 1064)

	r, err := c.Query(context.Background(), "SELECT * FROM t; INSERT INTO t VALUES (6)")
	require.NoError(t, err)
	require.NoError(t, r.Close())
	c.gives("SELECT * FROM t ORDER BY id", "1; 2; 4; 6")
}

func TestCallSendsEachResultAndThenItsError(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE PROCEDURE p(bad INT) BEGIN SELECT 1; SELECT 2, 3; IF bad THEN SELECT * FROM missing; END IF; END")
	c.gives("CALL p(0)", "1 / 2 3")
	rows, err := execute(c.prepare("CALL p(?)"), integer(1))
	require.Equal(t, "1 / 2 3", rows)
	require.Equal(t, 1146, number(err))
}

func TestNothingStaysOpenOutsideATransaction(t *testing.T) {
	s := start(t)
	c := s.connect()
	c.must("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")
	for name, leave := range map[string]func(){
		"a failed change": func() { c.fails("INSERT INTO t SELECT id FROM t", 1062) },
		"a failed plan":   func() { c.fails("SELECT nothing FROM t", 1054) },
		"a prepare":       func() { c.prepare("SELECT * FROM t WHERE id = ?") },
		"SHOW WARNINGS":   func() { c.must("SHOW WARNINGS") },
		"unread rows": func() {
			r, err := c.Query(context.Background(), "SELECT * FROM t FOR UPDATE")
			require.NoError(t, err)
			require.NoError(t, r.Close())
		},
		"a reset": func() {
			c.must("BEGIN", "SELECT * FROM t", "DELETE FROM t")
			require.NoError(t, c.Reset())
		},
	} {
		leave()
		status := s.node.Status()
		require.Zero(t, status.Snapshots, name)
		require.Zero(t, status.Locks, name)
	}
	c.gives("SELECT COUNT(*) FROM t", "2")
}

func TestResetForgetsTheSession(t *testing.T) {
	s := start(t)
	c := s.connect()
	c.must("SET @v = 1, autocommit = 0", "CREATE TEMPORARY TABLE scratch (id INT)", "SELECT GET_LOCK('l', 0)")
	prepared := c.prepare("SELECT 1")
	require.NoError(t, c.Reset())
	c.gives("SELECT @v, @@autocommit, IS_FREE_LOCK('l'), DATABASE(), CONNECTION_ID()", fmt.Sprint("NULL 1 1 test ", c.ID()))
	c.fails("SELECT * FROM scratch", 1146)
	_, err := execute(prepared)
	require.Equal(t, 1243, number(err))
	require.Zero(t, s.Stats().PreparedStatements)
}

func TestStoresShareNoVariables(t *testing.T) {
	first, second := start(t), start(t)
	first.connect().must("SET GLOBAL max_connections = 77, GLOBAL innodb_lock_wait_timeout = 3")
	const both = "SELECT @@max_connections, @@global.innodb_lock_wait_timeout, (SELECT @@global.max_connections), @@innodb_lock_wait_timeout"
	first.connect().gives(both, "77 3 77 3")
	second.connect().gives(both, "1000 50 1000 50")
	first.connect().gives("SHOW GLOBAL VARIABLES LIKE 'max_connections'", "max_connections 77")
	first.connect().must("SET GLOBAL max_connections = DEFAULT")
	first.connect().gives("SELECT @@max_connections", "1000")
}

func TestPreparedArguments(t *testing.T) {
	c := start(t).connect()
	s := c.prepare("SELECT ?")
	for want, arg := range map[string]pipeline.Argument{
		"NULL": {}, "-5": integer(-5), "18446744073709551615": c.Argument(value.Uint(math.MaxUint64)), "1.5": c.Argument(value.Float(1.5)),
		"é": c.Argument(value.String("é")), "\xff": pipeline.BytesArgument([]byte{0xff}), "-12.50": c.Argument(value.ParseDecimal("-12.50")),
		"2024-02-29 01:02:03": c.Argument(value.CivilOf(time.Date(2024, 2, 29, 1, 2, 3, 0, time.UTC)).Value()),
		"2024-02-29":          {Value: value.NewCivil(2024, 2, 29, 0).Value(), Type: value.DateType},
	} {
		got, err := execute(s, arg)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for _, args := range [][]pipeline.Argument{{}, {integer(1), integer(2)}} {
		_, err := execute(s, args...)
		require.Equal(t, 1210, number(err), args)
	}
}

func TestPreparedStatementFollowsDDLAndKeepsItsDatabase(t *testing.T) {
	c := start(t).connect()
	for text, code := range map[string]int{"SELECT * FROM t WHERE id = ?": 1146, "XA RECOVER": 1295, "SELECT 1; SELECT 2": 1064} {
		_, err := c.Prepare(context.Background(), text)
		require.Equal(t, code, number(err), text)
	}
	c.must("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)")
	s := c.prepare("SELECT * FROM t WHERE id = ? LIMIT ?")
	require.Len(t, s.Columns(), 1)
	c.must("ALTER TABLE t ADD v INT DEFAULT 7", "CREATE DATABASE other", "USE other")
	rows, err := execute(s, integer(1), integer(5))
	require.NoError(t, err)
	require.Equal(t, "1 7", rows)
	require.Equal(t, "other", c.Database())
}

func TestSlowStatementsAreReportedAndCounted(t *testing.T) {
	var slow []pipeline.Slow
	s := startWith(t, "mem://", pipeline.Options{SlowAfter: time.Nanosecond, OnSlow: func(s pipeline.Slow) { slow = append(slow, s) }})
	c := s.connect()
	c.must("SELECT 1 UNION SELECT 2")
	c.fails("DELETE FROM missing", 1146)
	require.Len(t, slow, 3)
	require.Equal(t, []any{"SELECT 1 UNION SELECT 2", "root", "test", uint64(2)}, []any{slow[1].Text, slow[1].User, slow[1].Database, slow[1].Rows})
	stats := s.Stats()
	require.Equal(t, []int64{1, 1, 1, 1}, []int64{stats.Statements["ddl"], stats.Statements["select"], stats.Statements["delete"], stats.Errors})
}

func TestConnectionsThatComeAndGoLeaveNothingBehind(t *testing.T) {
	const connections, atOnce, seed = 500, 20, 1
	t.Logf("seed %d", seed)
	s := start(t)
	c := s.connect()
	c.must("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (0, 0), (1, 0), (2, 0), (3, 0)")
	goroutines := runtime.NumGoroutine()
	var all sync.WaitGroup
	for worker := range atOnce {
		all.Go(func() {
			random := rand.New(rand.NewPCG(seed, uint64(worker)))
			for range connections / atOnce {
				conn, err := s.Connect(pipeline.Client{})
				if assert.NoError(t, err) {
					vanish(client{conn, t}, random)
				}
			}
		})
	}
	all.Wait()
	eventually(t, func() bool { return runtime.NumGoroutine() <= goroutines })
	status, stats := s.node.Status(), s.Stats()
	require.Equal(t, []int64{0, 0, 1, 0}, []int64{status.Locks, status.Snapshots, stats.OpenConnections, stats.PreparedStatements})
	c.gives("SELECT SUM(v), IS_FREE_LOCK('l') FROM t", "0 1")
}

// vanish leaves in the middle of a transaction, at a random point and in a random way.
func vanish(c client, random *rand.Rand) {
	defer c.Close()
	if random.IntN(2) == 0 {
		defer time.AfterFunc(time.Duration(random.IntN(3000))*time.Microsecond, c.Kill).Stop()
	}
	begin := []string{"BEGIN", "SET autocommit = 0", fmt.Sprintf("XA START '%d'", c.ID())}[random.IntN(3)]
	for _, text := range []string{
		"USE test", begin, "SELECT * FROM t", fmt.Sprintf("UPDATE t SET v = v + 1 WHERE id = %d", random.IntN(4)),
		"SELECT GET_LOCK('l', 0)", "PREPARE p FROM 'SELECT 1'", "CREATE TEMPORARY TABLE scratch (id INT)",
	}[:3+random.IntN(5)] {
		if _, err := c.try(text); err != nil {
			assert.Contains(c.t, []int{1317, 1927}, number(err), "%s: %v", text, err)
			return
		}
	}
	_, _ = c.Query(context.Background(), "SELECT * FROM t") // Its rows stay unread.
}

func TestInsertIDs(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT UNIQUE, n INT)", "CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY)",
		"INSERT INTO log VALUES (500)", "CREATE TRIGGER logs AFTER INSERT ON t FOR EACH ROW INSERT INTO log VALUES (NULL)")
	for _, step := range []struct {
		text     string
		reported uint64
		function string
	}{
		{"INSERT INTO t (v) VALUES (1), (2)", 1, "1"},
		{"INSERT INTO t (id, v) VALUES (10, 10), (11, 11)", 11, "1"},
		{"INSERT INTO t (id, v) VALUES (20, 20), (NULL, 21)", 21, "21"},
		{"REPLACE INTO t (id, v) VALUES (2, 2)", 2, "21"},
		{"DROP TRIGGER logs", 0, "21"},
		{"INSERT INTO t (v) VALUES (2) ON DUPLICATE KEY UPDATE n = 1", 2, "21"},
		{"INSERT INTO t (v) VALUES (2) ON DUPLICATE KEY UPDATE n = 1", 0, "21"},
		{"INSERT INTO t (v) VALUES (10) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)", 10, "10"},
		{"UPDATE t SET n = LAST_INSERT_ID(n + 100) WHERE id = 2", 101, "101"},
	} {
		r, err := c.Query(context.Background(), step.text)
		require.NoError(t, err)
		require.Equal(t, step.reported, r.InsertID, step.text)
		require.Equal(t, step.function, c.must("SELECT LAST_INSERT_ID()"), step.text)
	}
}

func integer(n int64) pipeline.Argument {
	return pipeline.Argument{Value: value.Int(n), Type: value.BigIntType}
}
