package pipeline_test

import (
	"context"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The answers are those of MySQL 9.6.
func TestWritesDescribeWhatTheyDid(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT UNIQUE, n TINYINT)")
	for _, each := range []struct {
		text         string
		affected, id uint64
		info         string
	}{
		{"INSERT INTO t (u) VALUES (1)", 1, 1, ""},
		{"INSERT INTO t (u) VALUES (2), (3)", 2, 2, "Records: 2  Duplicates: 0  Warnings: 0"},
		{"INSERT INTO t (id, u) VALUES (10, 4)", 1, 10, ""},
		{"INSERT IGNORE INTO t (u) VALUES (1), (5)", 1, 11, "Records: 2  Duplicates: 1  Warnings: 1"},
		{"INSERT INTO t (u) VALUES (2) ON DUPLICATE KEY UPDATE n = 1", 2, 2, ""},
		{"INSERT INTO t (u) VALUES (2) ON DUPLICATE KEY UPDATE n = 1", 0, 0, ""},
		{"INSERT INTO t (u) VALUES (3) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)", 0, 3, ""},
		{"REPLACE INTO t (id, u) VALUES (1, 2), (20, 20)", 4, 20, "Records: 2  Duplicates: 2  Warnings: 0"},
		{"UPDATE IGNORE t SET n = IF(id = 1, 999, NULL) WHERE id < 10", 1, 0, "Rows matched: 2  Changed: 1  Warnings: 1"},
		{"DELETE FROM t WHERE id > 3", 3, 0, ""},
	} {
		r, err := c.Query(context.Background(), each.text)
		require.NoError(t, err, each.text)
		assert.Equal(t, []any{each.affected, each.id, each.info}, []any{r.Affected, r.InsertID, r.Info}, each.text)
		require.NoError(t, r.Close())
	}
	c.gives("INSERT INTO t (id, u) VALUES (30, 30), (31, 31) RETURNING id + 1, n", "31 NULL; 32 NULL")
}

func TestLongInsertAllocatesLittleBesideItsRows(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (a INT, b INT, c INT, d INT, e VARCHAR(9), f DECIMAL(5,2), CHECK (a > 0))")
	const rows = 20_000
	text := "INSERT INTO t VALUES " + strings.Repeat("(1,-2,3,NULL,'five',6.5),", rows) + "(0,0,0,0,'',0)"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	c.fails(text, 3819)
	runtime.ReadMemStats(&after)
	assert.Less(t, after.Mallocs-before.Mallocs, uint64(4*rows), "a parsed row alone takes more")
	c.gives("SELECT COUNT(*) FROM t", "0")
}

func TestPreparedCallReturnsItsOutParameters(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE PROCEDURE p(IN a INT, OUT b VARCHAR(9), INOUT c INT) BEGIN SELECT a; SET b = CONCAT('#', a), c = c + a; END")
	args := []pipeline.Argument{c.Argument(value.Int(2)), {}, c.Argument(value.Int(5))}
	s := c.prepare("CALL p(?, ?, ?)")
	rows, err := execute(s, args...)
	require.NoError(t, err)
	assert.Equal(t, "2 / #2 7", rows)

	r, err := s.Execute(context.Background(), args)
	require.NoError(t, err)
	assert.False(t, r.HoldsParameters())
	require.NoError(t, r.NextResult())
	assert.True(t, r.HoldsParameters())
	require.NoError(t, r.Close())
}

func TestProgramsNeedTheirPrivilegesWhenTheyRun(t *testing.T) {
	s := start(t)
	root := s.connect()
	root.must("CREATE TABLE t (id INT)", "CREATE TABLE log (id INT)", "CREATE USER owner, clerk",
		"GRANT TRIGGER, SELECT ON t TO owner", "GRANT INSERT, SELECT ON log TO owner", "GRANT INSERT ON t TO clerk",
		"CREATE DEFINER = owner TRIGGER g AFTER INSERT ON t FOR EACH ROW INSERT INTO log VALUES (NEW.id)",
		"CREATE DEFINER = owner FUNCTION logged() RETURNS INT RETURN (SELECT COUNT(*) FROM log)")
	clerk := s.connectAs(pipeline.Client{User: "clerk", Host: "%"})
	clerk.must("INSERT INTO t VALUES (1)")
	clerk.fails("SELECT logged()", 1370)
	root.must("GRANT EXECUTE ON FUNCTION logged TO clerk")
	clerk.gives("SELECT logged()", "1")
	clerk.fails("INSERT INTO t VALUES (1) RETURNING id", 1142)

	root.must("REVOKE INSERT, SELECT ON log FROM owner")
	clerk.fails("INSERT INTO t VALUES (2)", 1142)
	clerk.fails("SELECT logged()", 1142)
	root.gives("SELECT COUNT(*) FROM t", "1")
}

func TestEachRowOfAListFindsItsParent(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE p (id INT PRIMARY KEY)", "CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id))",
		"INSERT INTO p VALUES (1)", "INSERT IGNORE INTO c VALUES (1, 9), (2, 9), (3, 1), (4, 1), (4, 8), (5, 8), (6, NULL), (7, 8)")
	c.gives("SELECT id FROM c ORDER BY id", "3; 4; 6")
}
