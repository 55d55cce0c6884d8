package pipeline_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// reuses runs a statement, and reports whether its plan came from the cache.
func (s *server) reuses(c client, text, rows string) bool {
	s.t.Helper()
	before := s.Stats().FastPath
	c.gives(text, rows)
	return s.Stats().FastPath > before
}

func TestConnectionsSharePlans(t *testing.T) {
	s := start(t)
	first, second := s.connect(), s.connect()
	first.must("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)", "INSERT INTO t VALUES (1, 'a'), (2, 'b')", "CREATE VIEW w AS SELECT v, id FROM t")
	require.False(t, s.reuses(first, "SELECT v FROM w WHERE id = 1", "a"))
	require.True(t, s.reuses(second, "SELECT v FROM w WHERE id = 2", "b"))

	first.must("CREATE TABLE unrelated (id INT)", "SET @other = 1")
	require.True(t, s.reuses(first, "SELECT v FROM w WHERE id = 2", "b"))
	first.must("CREATE OR REPLACE VIEW w AS SELECT UPPER(v) AS v, id FROM t")
	require.False(t, s.reuses(second, "SELECT v FROM w WHERE id = 2", "B"))
	first.must("ALTER TABLE t ADD COLUMN extra INT DEFAULT 7 FIRST")
	require.False(t, s.reuses(second, "SELECT v FROM w WHERE id = 2", "B"))

	second.must("CREATE TEMPORARY TABLE w (id INT, v TEXT)", "INSERT INTO w VALUES (2, 'own')")
	require.False(t, s.reuses(second, "SELECT v FROM w WHERE id = 2", "own"))
	first.gives("SELECT v FROM w WHERE id = 2", "B")
	first.must("SET layer_fast_path = 0")
	require.False(t, s.reuses(first, "SELECT v FROM w WHERE id = 2", "B"))
}

func TestASharedPlanChecksEachAccount(t *testing.T) {
	s := start(t)
	root := s.connect()
	root.must("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)", "CREATE USER u", "GRANT INSERT ON test.* TO u")
	user := s.connectAs(pipeline.Client{User: "u", Host: "%"})
	const query = "SELECT id FROM t WHERE id = 1"
	root.gives(query, "1")
	user.fails(query, 1142)
	root.must("GRANT SELECT ON test.t TO u")
	require.True(t, s.reuses(user, query, "1"))
	root.must("REVOKE SELECT ON test.t FROM u")
	user.fails(query, 1142)
}

func TestPlansFollowTheSession(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (id INT PRIMARY KEY, c TEXT)", "INSERT INTO t VALUES (1, 'c'), (2, 'd')")
	const query = `SELECT id / 4, @v FROM t WHERE c = "c" OR id > 1.5 ORDER BY id`
	for _, step := range [][2]string{
		{"DO 0", "0.2500 NULL; 0.5000 NULL"},
		{"SET @v = 1.50", "0.2500 1.50; 0.5000 1.50"},
		{"SET @v = 'x', sql_select_limit = 1", "0.2500 x"},
		{"SET sql_select_limit = DEFAULT, div_precision_increment = 2", "0.25 x; 0.50 x"},
	} {
		c.must(step[0])
		c.gives(query, step[1])
	}
	c.gives(`SELECT id FROM t WHERE c = "c" ORDER BY id`, "1")
	c.must("SET sql_mode = 'ANSI_QUOTES'")
	c.gives(`SELECT id FROM t WHERE c = "c" ORDER BY id`, "1; 2")
}

func TestALiteralThatShapesAPlanIsPinned(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (a INT, b INT, d DECIMAL(6, 3))", "INSERT INTO t VALUES (1, 1, 1.255), (2, 2, 2.5)")
	c.gives("SELECT a FROM t WHERE a = 1 AND b = 1 OR a = 1 AND b = 2", "1")
	c.gives("SELECT a FROM t WHERE a = 1 AND b = 1 OR a = 2 AND b = 2", "1; 2")
	c.gives("SELECT a FROM t WHERE CONCAT(ROUND(d, 1)) = '1.3'", "1")
	c.gives("SELECT a FROM t WHERE CONCAT(ROUND(d, 2)) = '1.26'", "1")
}

func TestASnapshotKeepsItsTable(t *testing.T) {
	s := start(t)
	reader, other := s.connect(), s.connect()
	other.must("CREATE TABLE t (a INT, b INT)", "INSERT INTO t VALUES (1, 2)")
	reader.must("BEGIN")
	reader.gives("SELECT * FROM t", "1 2")
	other.must("UPDATE t SET a = 3", "ALTER TABLE t DROP COLUMN b")
	other.gives("SELECT * FROM t", "3")
	reader.gives("SELECT * FROM t", "1 2")
	reader.must("COMMIT")
	reader.gives("SELECT * FROM t", "3")
}

// Each value is rare in one column and common in the other, so the first plan's index would lock nearly all for the second.
func TestRivalIndexesAreChosenByValue(t *testing.T) {
	s := start(t)
	c, other := s.connect(), s.connect()
	fill(c, 2000)
	c.must("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, v INT, KEY (a), KEY (b))",
		"INSERT INTO t SELECT i, IF(i = 1, 1, 2), IF(i = 2, 2, 1), 0 FROM n")
	for _, both := range []string{"1", "2", "1"} {
		c.must("BEGIN", "UPDATE t SET v = v + 1 WHERE a = "+both+" AND b = "+both)
		other.gives("SELECT v FROM t WHERE id = 1000 FOR UPDATE NOWAIT", "0")
		c.must("COMMIT")
	}
	c.gives("SELECT id, v FROM t WHERE v > 0", "1 2; 2 1")
}

func liveHeap() int64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

func TestPlanSizesAreReal(t *testing.T) {
	for name, text := range map[string]string{
		"short": "SELECT i AS x%d FROM n WHERE i = 1",
		"list":  "SELECT i AS x%d FROM n WHERE i IN (0" + strings.Repeat(", 1", 100) + ")",
		"joins": "SELECT a.i + 1 AS x%d, COUNT(*) FROM n a JOIN n b ON b.i = a.i + 1 LEFT JOIN wide w ON w.a = b.i " +
			"WHERE a.i < 3 AND EXISTS (SELECT 1 FROM wide WHERE b LIKE 'x%%' AND c = a.i) GROUP BY 1 ORDER BY 2",
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			c := s.connect()
			fill(c, 10)
			c.must("CREATE TABLE wide (a INT, b TEXT, c INT, d INT, e INT, f INT, g INT, h INT, KEY (a), KEY (c))")
			heap, counted := liveHeap(), s.PlanBytes()
			for i := range 200 {
				c.must(fmt.Sprintf(text, i))
			}
			ratio := float64(s.PlanBytes()-counted) / float64(liveHeap()-heap)
			require.True(t, ratio > 0.8 && ratio < 2, "the cache counts %.2f times what it takes", ratio)
		})
	}
}

func TestThePlanCacheIsBounded(t *testing.T) {
	s := start(t)
	c := s.connect()
	list := strings.Repeat(", 1", 1000)
	require.False(t, s.reuses(c, "SELECT 'kept'", "kept"))
	for i := range 150 {
		c.must(fmt.Sprintf("SELECT %d IN (0%s)", i, list))
		require.True(t, s.reuses(c, "SELECT 'kept'", "kept"))
	}
	require.LessOrEqual(t, s.PlanBytes(), int64(pipeline.PlanCacheSize))
	require.Greater(t, s.PlanBytes(), int64(pipeline.PlanCacheSize/2))
}

func TestATimeLimitReachesThePlanner(t *testing.T) {
	c := start(t).connect()
	fill(c, 3)
	// Each view names the one before it twice, so the last stands for a great many tables.
	c.must("CREATE VIEW v0 AS SELECT i FROM n")
	for i := range 12 {
		c.must(fmt.Sprintf("CREATE VIEW v%d AS SELECT a.i FROM v%d a JOIN v%[2]d b USING (i)", i+1, i))
	}
	c.must("SET max_execution_time = 1")
	c.fails("SELECT * FROM v12 LIMIT 0", 3024)
}
