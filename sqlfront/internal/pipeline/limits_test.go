package pipeline_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// refuses checks a statement both as text and prepared.
func (c client) refuses(text string, code int) {
	c.t.Helper()
	c.fails(text, code)
	s, err := c.Prepare(context.Background(), text)
	if err == nil {
		_, err = execute(s)
	}
	require.Equal(c.t, code, number(err), "prepared %.200s: %v", text, err)
}

func TestWhatWouldEndTheProcessIsRefused(t *testing.T) {
	s := start(t)
	c, bystander := s.connect(), s.connect()
	fill(c, 3000)
	for _, test := range []struct {
		name, text string
		code       int
	}{
		{"sum", "SELECT 1" + strings.Repeat("+1", 400_000), 1436},
		{"ORs", "SELECT 1" + strings.Repeat(" OR 1", 1_000_000), 1436},
		{"NOTs", "SELECT " + strings.Repeat("NOT ", 1_000_000) + "1", 1436},
		{"parentheses", "SELECT " + strings.Repeat("(", 100_000) + "1" + strings.Repeat(")", 100_000), 1436},
		{"sorted cross join", "SELECT * FROM n a, n b, n c ORDER BY a.i + b.i + c.i", 1038},
		{"values", "SELECT 1 IN (" + strings.Repeat("1,", 10_000_000) + "1)", 3170},
		{"packet", "SELECT '" + strings.Repeat("a", 64<<20) + "'", 1153},
	} {
		t.Run(test.name, func(t *testing.T) {
			client{c.Conn, t}.refuses(test.text, test.code)
			client{bystander.Conn, t}.gives("SELECT COUNT(*) FROM n", "3000")
		})
	}
	_, err := execute(c.prepare("SELECT LENGTH(?)"), pipeline.BytesArgument(make([]byte, 64<<20+1)))
	require.Equal(t, 1153, number(err))
}

func TestNoValueOutgrowsAPacket(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (v LONGTEXT)")
	for _, value := range []string{
		"REPEAT('abc', 2000000000)", "SPACE(9e9)", "LPAD('a', 9000000000, 'b')",
		"REPLACE(REPEAT('a', 100000), 'a', REPEAT('b', 100000))",
		strings.Repeat("HEX(", 40) + "REPEAT('a', 20000000)" + strings.Repeat(")", 40),
	} {
		c.gives("SELECT "+value, "NULL")
		require.Contains(t, c.must("SHOW WARNINGS"), "1301")
		c.refuses("INSERT INTO t VALUES ("+value+")", 1301)
	}
}

func TestQueryMemoryIsBounded(t *testing.T) {
	c := start(t).connect()
	fill(c, 1000)
	c.must("SET GLOBAL layer_query_memory = 4194304, GLOBAL layer_sort_space = 4194304",
		"CREATE PROCEDURE everything() SELECT * FROM n a, n b, n c")
	const outOfMemory, outOfSpace = 3170, 1038
	for text, code := range map[string]int{
		"SELECT a.i, b.i, c.i, COUNT(*) FROM n a, n b, n c GROUP BY c.i, b.i, a.i":                    outOfSpace,
		"SELECT COUNT(*) FROM (SELECT DISTINCT a.i x, b.i y, c.i z FROM n a, n b, n c) d":             outOfSpace,
		"SELECT COUNT(DISTINCT a.i, b.i, c.i) FROM n a, n b, n c":                                     outOfSpace,
		"SELECT JSON_ARRAYAGG(a.i) FROM n a, n b, n c":                                                outOfMemory,
		"SELECT ROW_NUMBER() OVER () FROM n a, n b, n c":                                              outOfMemory,
		"SELECT ROW_NUMBER() OVER (ORDER BY -a.i) FROM n a, n b, n c":                                 outOfSpace,
		"SELECT COUNT(*) FROM (SELECT a.i x, b.i y, c.i z FROM n a, n b, n c UNION SELECT 1, 2, 3) u": outOfSpace,
		"SELECT -i IN (SELECT a.i + b.i + c.i FROM n a, n b, n c) FROM n":                             outOfMemory,
		"WITH RECURSIVE r AS (SELECT 1 x UNION ALL SELECT x + 1 FROM r, n) SELECT COUNT(*) FROM r":    outOfMemory,
		"SELECT COUNT(*) FROM JSON_TABLE(JSON_ARRAY(JSON_OBJECT('pad', REPEAT('x', 100000), 'items', " +
			"CAST(CONCAT('[', REPEAT('0,', 999), '0]') AS JSON))), '$[*]' COLUMNS (pad LONGTEXT PATH '$.pad', " +
			"NESTED PATH '$.items[*]' COLUMNS (item INT PATH '$'))) j": outOfSpace,
		"CALL everything()": outOfMemory,
	} {
		c.fails(text, code)
	}
	c.gives("SELECT COUNT(*), MAX(a.i + b.i) FROM n a, n b WHERE b.i <= 200", "200000 1200")
}

func TestWhatOutgrowsMemorySpills(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	c := start(t).connect()
	fill(c, 150)
	c.must("CREATE TABLE w (k INT, g INT, pad VARCHAR(300))",
		"INSERT INTO w SELECT a.i * 151 + b.i, (a.i * 7919 + b.i * 104729) % 15000, REPEAT(a.i * b.i, 20) FROM n a, n b")
	for _, query := range []string{
		"SELECT g, COUNT(*), SUM(k), MAX(pad) FROM w GROUP BY g ORDER BY g",
		"SELECT DISTINCT g, LEFT(pad, 30) FROM w",
		"SELECT COUNT(DISTINCT k, pad), SUM(DISTINCT k) FROM w",
		"SELECT a.k, b.pad FROM w a LEFT JOIN w b ON b.k = a.g WHERE a.k < 3000 ORDER BY a.k",
		"SELECT k, LAG(pad, 700) OVER (ORDER BY g, k) FROM w",
		"SELECT g, pad FROM w UNION SELECT k, pad FROM w",
		"WITH d AS (SELECT DISTINCT k, pad FROM w) SELECT pad FROM d WHERE k < 500 UNION ALL SELECT pad FROM d WHERE k > 22000",
	} {
		c.must("SET GLOBAL layer_query_memory = DEFAULT, GLOBAL layer_sort_space = DEFAULT")
		inMemory := c.must(query)
		c.must("SET GLOBAL layer_query_memory = 3145728")
		require.True(t, inMemory == c.must(query), query)
		c.must("SET GLOBAL layer_sort_space = 1024")
		c.fails(query, 1038)
	}
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestLargeStatementsStillWork(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)")
	var insert, list strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&insert, ",(%d,'%01000d')", 7*i, i)
	}
	for i := range 100_000 {
		fmt.Fprintf(&list, ",%d", i)
	}
	c.must("INSERT INTO t VALUES " + insert.String()[1:])
	c.gives("SELECT COUNT(*) FROM t WHERE id IN ("+list.String()[1:]+")", "14286")
	c.gives("SELECT COUNT(*) FROM t WHERE id IN ("+list.String()[1:]+") AND UPPER(v) <> ''", "14286")
	c.gives("SELECT COUNT(*) FROM t WHERE id + 0 IN ("+list.String()[1:]+")", "14286")
}

func TestLongChainsOfConditions(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, NULL), (2, 2), (3, 0), (4, 4), (90000, 1)",
		"SET layer_fast_path = OFF")
	for _, test := range []struct{ each, want string }{
		{" OR id = %d", "6"},
		{" OR (id = %[1]d AND v = %[1]d)", "6"},
		{"AND id <> %d", "90004"},
		{"AND v <> 4004 - %d", "90000"},
		{" OR v < %d - 4000", "90005"},
	} {
		var chain strings.Builder
		for i := range 2003 {
			fmt.Fprintf(&chain, " "+test.each, 2*i)
		}
		c.gives("SELECT SUM(id) FROM t WHERE "+chain.String()[len(" AND "):], test.want)
	}
}

func TestALongInsertIsStillOneStatement(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v TINYINT)", "SET layer_fast_path = OFF")
	insert := "INSERT INTO t VALUES " + strings.Repeat("(NULL, 1),", 26_000)
	r, err := c.Query(context.Background(), insert+"(NULL, 2)")
	require.NoError(t, err)
	require.Equal(t, []uint64{26_001, 1}, []uint64{r.Affected, r.InsertID})
	c.gives("SELECT ROW_COUNT(), LAST_INSERT_ID()", "26001 1")
	_, err = c.try(insert + "(NULL, 1000)")
	require.ErrorContains(t, err, "at row 26001")
	c.gives("SELECT COUNT(*) FROM t", "26001")
}

func TestOrderBySpills(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	c := start(t).connect()
	fill(c, 200)
	const query = "SELECT a.i, CONCAT('é', b.i), a.i / 3, NULLIF(a.i, 5) FROM n a, n b ORDER BY 2 DESC, 4, 1"
	inMemory := c.must(query)
	c.must("SET sort_buffer_size = 262144")
	require.Equal(t, inMemory, c.must(query))
	c.must("SET GLOBAL layer_sort_space = 100000")
	c.fails(query, 1038)
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestConnectionsAndPreparedStatementsAreCounted(t *testing.T) {
	s := start(t)
	c := s.connect()
	c.must("SET GLOBAL max_connections = 2, GLOBAL max_prepared_stmt_count = 2")
	other := s.connect()
	_, err := s.Connect(pipeline.Client{})
	require.Equal(t, 1040, number(err))

	other.prepare("SELECT 1")
	c.must("PREPARE a FROM 'SELECT 1'", "PREPARE a FROM 'SELECT 2'")
	c.fails("PREPARE b FROM 'SELECT 1'", 1461)
	other.Close()
	s.connect().prepare("SELECT 1")
}

func TestKeysRowsAndTransactionsAreBounded(t *testing.T) {
	options := engine.DefaultOptions()
	options.MemoryCap = 4 << 20
	c := startOn(t, "mem://", options, pipeline.Options{}).connect()
	c.fails("CREATE TABLE wide (v VARCHAR(1000), KEY (v))", 1071)
	c.fails("CREATE TABLE wide (a VARCHAR(10000), b VARCHAR(10000))", 1118)
	fill(c, 100)
	c.must("CREATE TABLE t (id INT PRIMARY KEY, v LONGTEXT)", "BEGIN", "INSERT INTO t VALUES (0, 'kept')")
	c.fails("INSERT INTO t VALUES (1, REPEAT('x', 5000000))", 1114)
	c.must("COMMIT")
	c.gives("SELECT v FROM t", "kept")

	// Past the cap a transaction spills, and can commit but not be prepared.
	const large = "INSERT INTO t SELECT i, REPEAT('x', 100000) FROM n WHERE i > 0"
	c.must("XA START 'x'", large, "XA END 'x'")
	c.fails("XA PREPARE 'x'", 1114)
	c.must("BEGIN", large, "COMMIT")
	c.gives("SELECT SUM(LENGTH(v)) > 9000000 FROM t", "1")
}
