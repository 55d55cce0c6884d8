package differential

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// columnKinds are types, each with some clauses that suit it. A column of the first three is an integer.
var columnKinds = []struct {
	spelled string
	clauses []string
	prefix  bool // a key may take a part of it
}{
	{"INT", []string{"DEFAULT -3", "DEFAULT (1 + 2)"}, false},
	{"BIGINT UNSIGNED", []string{"DEFAULT 18446744073709551615"}, false},
	{"SMALLINT(4) ZEROFILL", []string{"DEFAULT 7"}, false},
	{"BOOL", []string{"DEFAULT TRUE"}, false},
	{"DECIMAL(7,2) UNSIGNED", []string{"DEFAULT 1.5"}, false},
	{"DOUBLE(6,3)", []string{"DEFAULT 2"}, false},
	{"FLOAT", []string{"DEFAULT 1e3"}, false},
	{"BIT(6)", []string{"DEFAULT b'101'", "DEFAULT 3"}, false},
	{"YEAR", []string{"DEFAULT 1999"}, false},
	{"DATE", []string{"DEFAULT '2020-02-29'", "DEFAULT (CURDATE())"}, false},
	{"TIME(2)", []string{"DEFAULT '-1:2:3'"}, false},
	{"DATETIME(3)", []string{"DEFAULT NOW(3) ON UPDATE NOW(3)"}, false},
	{"TIMESTAMP", []string{"DEFAULT '2001-02-03 04:05:06'", "DEFAULT CURRENT_TIMESTAMP"}, false},
	{"VARCHAR(20)", []string{`DEFAULT 'it''s \\ \n'`, "COLLATE utf8mb4_bin", "DEFAULT ''"}, true},
	{"CHAR(9) CHARACTER SET latin1 COLLATE latin1_bin", []string{"DEFAULT 'x'"}, true},
	{"VARBINARY(9)", []string{"DEFAULT ''", "DEFAULT 0xFF01"}, true},
	{"BINARY(6)", []string{"DEFAULT 'ab'"}, true},
	{"ENUM('a','b''c')", []string{"DEFAULT 'a'"}, false},
	{"SET('x','y')", []string{"DEFAULT 'y,x'"}, false},
}

// definer draws a CREATE TABLE that MySQL accepts.
type definer struct {
	*rand.Rand
	prefixes []bool // by column
}

func (d *definer) sometimes(clauses ...string) string {
	if d.IntN(3) > 0 {
		return ""
	}
	return " " + clauses[d.IntN(len(clauses))]
}

func (d *definer) column(position int) string {
	kind := columnKinds[d.IntN(len(columnKinds))]
	if position == 0 {
		return "c0 " + columnKinds[d.IntN(3)].spelled + " NOT NULL"
	}
	d.prefixes[position] = kind.prefix
	return fmt.Sprintf("c%d %s", position, kind.spelled) + d.sometimes(kind.clauses...) + d.sometimes("NOT NULL") +
		d.sometimes("INVISIBLE") + d.sometimes("COMMENT 'a ''b'''")
}

// parts always include the first column, by which the table may be partitioned.
func (d *definer) parts() string {
	var parts []string
	for _, position := range d.Perm(len(d.prefixes)) {
		part := fmt.Sprint("c", position)
		if d.prefixes[position] {
			part += d.sometimes("(3)")
		}
		if position == 0 || d.IntN(2) == 0 {
			parts = append(parts, part+d.sometimes("DESC"))
		}
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func (d *definer) table() string {
	d.prefixes = make([]bool, 1+d.IntN(6))
	var elements []string
	for position := range d.prefixes {
		elements = append(elements, d.column(position))
	}
	for _, element := range []string{
		"g DECIMAL(30,0) AS (c0 DIV 2)" + d.sometimes("STORED"), "body MEDIUMTEXT", "doc JSON DEFAULT (JSON_ARRAY())",
		"PRIMARY KEY " + d.parts(), "KEY plain " + d.parts() + d.sometimes("INVISIBLE", "COMMENT 'k'"), "KEY computed ((ABS(c0)))",
		"CONSTRAINT positive CHECK (c0 > 0 OR c0 IN (-1, 0))" + d.sometimes("NOT ENFORCED"),
	} {
		if d.IntN(2) == 0 {
			elements = append(elements, element)
		}
	}
	return "CREATE TABLE t (" + strings.Join(elements, ", ") + ")" +
		d.sometimes("ROW_FORMAT = DYNAMIC", "STATS_PERSISTENT = 0", "COMMENT 'table'", "MAX_ROWS = 9") + d.sometimes(
		"PARTITION BY HASH (c0) PARTITIONS 3", "PARTITION BY LINEAR KEY (c0) PARTITIONS 2",
		"PARTITION BY RANGE (c0) (PARTITION low VALUES LESS THAN (10) COMMENT 'p', PARTITION rest VALUES LESS THAN MAXVALUE)",
		"PARTITION BY LIST (c0 % 3) (PARTITION even VALUES IN (0, 2), PARTITION odd VALUES IN (1))",
	)
}

// define creates the table t, and returns what the server then shows of it.
func (c *client) define(statement string) (shown string) {
	c.must("DROP TABLE IF EXISTS t", statement)
	var name string
	require.NoError(c.t, c.conn.QueryRowContext(c.t.Context(), "SHOW CREATE TABLE t").Scan(&name, &shown))
	return shown
}

func TestDefinitionsSurviveADumpBothWays(t *testing.T) {
	const tables = 100
	ours, theirs := connect(t, "layersql", "root", startLayersql(t)), connectMySQL(t, startMySQL(t))
	ours.reset()
	theirs.reset()
	for seed := range uint64(tables) {
		statement := (&definer{Rand: rand.New(rand.NewPCG(seed, 0))}).table()
		fromUs, fromThem := ours.define(statement), theirs.define(statement)
		require.Equal(t, fromThem, theirs.define(fromUs), "seed %d, restored in MySQL: %s", seed, statement)
		require.Equal(t, fromUs, ours.define(fromThem), "seed %d, restored from MySQL: %s", seed, statement)
	}
}
