package pipeline_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// startSplitting returns a client whose scans of table t, with 3,000 rows in pages and in ingest, have spare cores.
func startSplitting(t *testing.T) (*server, client) {
	before := runtime.GOMAXPROCS(4)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
	s := start(t)
	c := s.connect()
	fill(c, 3000)
	c.must("CREATE TABLE t (i INT PRIMARY KEY, g INT, f DOUBLE, s VARCHAR(20), KEY (g))",
		"INSERT INTO t SELECT i, i % 97, 1 / i, IF(i % 1000 = 700, 'x', i) FROM n", "CALL layer_checkpoint()",
		"DELETE FROM t WHERE i % 50 = 1", "UPDATE t SET g = NULL WHERE i % 31 = 0", "SELECT COUNT(s) FROM t", "SELECT SUM(g) FROM t",
		"CREATE TABLE few (k INT, name VARCHAR(9))", "INSERT INTO few SELECT i, CONCAT('n', i) FROM n WHERE i < 60",
		"SET layer_parallel_rows = 50")
	return s, c
}

// parts returns how many parts of scans workers run for some statements, and the last one's rows.
func (c client) parts(texts ...string) (count int, rows string) {
	c.t.Helper()
	total := func() int {
		n, err := strconv.Atoi(c.must("SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Layer_parallel_parts'"))
		require.NoError(c.t, err)
		return n
	}
	before := total()
	rows = c.must(texts...)
	return total() - before, rows
}

func TestASplitScanGivesTheSameRowsAndWarnings(t *testing.T) {
	s, c := startSplitting(t)
	alone := s.connect()
	alone.must("SET layer_parallel_rows = 0")
	for _, each := range []client{c, alone} {
		each.must("SET @low = 2000, lc_time_names = 'de_DE', group_concat_max_len = 100000",
			"CREATE TEMPORARY TABLE own (k INT PRIMARY KEY)", "INSERT INTO own SELECT i FROM n WHERE i > 2500")
	}
	agree := func(query string) (parts int) {
		parts, _ = c.parts(query)
		require.Equal(t, alone.must(query), c.must(query), query)
		require.Equal(t, alone.must("SHOW WARNINGS"), c.must("SHOW WARNINGS"), query)
		return parts
	}
	const late = "SELECT COUNT(*) FROM t USE INDEX () WHERE i + 0 < 1500 OR "
	for _, query := range []string{
		"SELECT g, SUM(f), MIN(s), COUNT(*) FROM t IGNORE INDEX (g) GROUP BY g",
		"SELECT g, COUNT(*) FROM t WHERE g > 3 GROUP BY g ORDER BY 2, 1",
		"SELECT GROUP_CONCAT(i) FROM t WHERE i BETWEEN 100 AND 2900",
		"SELECT i FROM t ORDER BY g % 3 LIMIT 1000, 5",
		"SELECT name, SUM(f) FROM t LEFT JOIN few ON k = g GROUP BY name",
		"SELECT COUNT(name) FROM t STRAIGHT_JOIN few ON k = g WHERE i + 0 > 1500",
		late + "f > (SELECT AVG(f) / 7 FROM t)",
		"SELECT SUM(i) FROM t WHERE s > 5",
		"SELECT GROUP_CONCAT(n.i, name) FROM n STRAIGHT_JOIN t ON t.i > n.i LEFT JOIN few ON k = g + n.i WHERE n.i < 4",
		late + "i + 0 > @low",
		late + "(WITH RECURSIVE r (d) AS (SELECT 0.0 UNION ALL SELECT 1 + t.i % 8 / 8 FROM r WHERE d = 0) SELECT MAX(d) FROM r) > 0",
		late + "i + 0 > @@global.max_connections * 2",
		late + "MONTHNAME(FROM_DAYS(730000 + i)) = 'Mai'",
		late + "EXISTS (SELECT 1 FROM own WHERE k = t.i)",
		"SELECT SUM(LENGTH(r)) FROM (SELECT REPEAT(s, 250) r FROM t) d STRAIGHT_JOIN n ON n.i < 4",
		"WITH c AS (SELECT g k FROM t GROUP BY g) SELECT COUNT(*) FROM t, c a, c b WHERE a.k = g AND b.k = i % 5",
	} {
		require.Positive(t, agree(query), query)
	}
	for _, query := range []string{
		"SELECT SUM(@last := i) FROM t",
		"SELECT SUM(f) FROM t FOR SHARE",
		"SELECT i FROM t WHERE s LIKE '29%' LIMIT 20",
	} {
		require.Zero(t, agree(query), query)
	}
}

func TestAWorkerShortOfMemoryKeepsTheOrderOfRows(t *testing.T) {
	_, c := startSplitting(t)
	const wide = "CONCAT(i * 7919 % 3001, REPEAT('x', 100))"
	for _, inner := range []string{
		"SELECT MIN(i) z FROM t WHERE i > a.i GROUP BY CAST(" + wide + " AS BINARY) LIMIT 2500, 1",
		"SELECT SUM(DISTINCT POW(-1.01, x.i * 7919 % 3001) * y.k) z FROM t x, few y WHERE x.i > a.i AND y.k < 6",
	} {
		query := "SELECT GROUP_CONCAT(z) FROM n a, LATERAL (" + inner + ") q WHERE a.i < 12"
		want := c.must("SET layer_parallel_rows = 0", query)
		require.Equal(t, want, c.must("SET layer_parallel_rows = 1", query), inner)
	}
}

func TestPartsGrowIfTheyTakeLessWorkThanPlanned(t *testing.T) {
	_, c := startSplitting(t)
	count, rows := c.parts("SET layer_parallel_rows = 400", "SELECT COUNT(*) FROM n LEFT JOIN t ON t.g + n.i = 3 AND n.i < 0")
	require.Equal(t, "3000", rows)
	require.Positive(t, count)
	require.Less(t, count, 200)
}

func TestASplitScanFailsAtItsFirstBadRow(t *testing.T) {
	_, c := startSplitting(t)
	c.fails("SELECT COUNT(*) FROM t USE INDEX () WHERE IF(i > 2000, (SELECT k FROM few WHERE k < t.i), i > 1990 AND POW(i, 1000) > 0)", 1690)
	c.fails("SELECT /*+ MAX_EXECUTION_TIME(50) */ COUNT(*) FROM t a, t b, t c WHERE a.f + b.f + c.f < 0 OR a.i < 3", 3024)
	c.gives("SELECT COUNT(*) FROM t", "2940")
}

func TestASplitScanReadsItsTransactionsRows(t *testing.T) {
	s, c := startSplitting(t)
	const query = "SELECT COUNT(*), SUM(i) FROM t WHERE f > 0"
	want := c.must("BEGIN", query)
	moment := c.must("SELECT last_timestamp FROM layersql.status")
	other := s.connect()
	other.must("DELETE FROM t WHERE i > 1000", "CALL layer_checkpoint()", query)
	other.Close()
	count, rows := c.parts(query)
	require.Equal(t, want, rows)
	require.Positive(t, count)

	c.must("COMMIT", "BEGIN", "DELETE FROM t WHERE i > 500")
	c.gives("SELECT COUNT(*) FROM t WHERE f > 0", "490")
	c.must("ROLLBACK")
	c.gives(strings.Replace(query, "FROM t", "FROM t AS OF "+moment, 1), want)
	c.must(fmt.Sprintf("SET layer_as_of = '%s'", moment))
	c.gives(query, want)
}

func TestAScanLeavesTheCoresToOtherStatements(t *testing.T) {
	s, c := startSplitting(t)
	runtime.GOMAXPROCS(2)
	other := s.connect()
	sleeping := other.send("SELECT SLEEP(600)")
	awaitRunning(c, other)
	count, _ := c.parts("SELECT SUM(f) FROM t")
	require.Zero(t, count)
	other.Interrupt()
	<-sleeping
}
