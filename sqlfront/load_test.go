package sqlfront_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	loadTable = "CREATE TABLE t (seq INT AUTO_INCREMENT PRIMARY KEY, n INT DEFAULT 7, s VARCHAR(12), twice INT AS (n * 2))"
	loadRows  = "SELECT n, CONCAT('<', s, '>') FROM t ORDER BY seq"
	csv       = `FIELDS TERMINATED BY ',' ENCLOSED BY '"' `
)

// loadCases hold the rows and the count of warnings that MySQL 9.6 gives.
var loadCases = []struct {
	file, clauses, rows string
	warnings            int
}{
	{"1\tNULL\n\\N\t\\N\n2\t\\\\N\\t\\\n.\n3\t", "(n, s)", "1 <NULL>\nNULL NULL\n2 <\\N\t\n.>\n3 NULL", 1},
	{"1,NULL\n2,\"NULL\"\n3,\"a\"\"b\"c\"\n4,a\"b\n5,\"\"\n", csv + "(n, s)", "1 NULL\n2 <NULL>\n3 <a\"b\"c>\n4 <a\"b>\n5 <>", 0},
	{"n,s\r\n\"1\",\"a\r\nb,\"\r\n2,c\nd\r\n", csv + `LINES TERMINATED BY '\r\n' IGNORE 1 LINES (n, s)`, "1 <a\r\nb,>\n2 <c\nd>", 0},
	{"1,\"open\n2,b", csv + "(n, s)", "1 <\"open\n2,b>", 0},
	{"1,\"c:\\d\"\n2,\"a\"\"b\"", csv + `ESCAPED BY '"' (n, s)`, "1 <c:\\d>\n2 <\"a\"b\">", 0},
	{"1,c:\\N\n", csv + "ESCAPED BY '' (n, s)", "1 <c:\\N>", 0},
	{"a\n\nb,1,\nc,2,extra\n", csv + "(s, n)", "0 <a>\n0 <>\n1 <b>\n2 <c>", 3},
	{",a\n2x,thirteen letters\n", csv + "(n, s)", "0 <a>\n2 <thirteen let>", 3},
	{"skip\nx>>1||a|b;;no;;>>2||c", "FIELDS TERMINATED BY '||' LINES STARTING BY '>>' TERMINATED BY ';;' (n, s)", "1 <a|b>\n2 <c>", 0},
	{"1,a,2,b", "FIELDS TERMINATED BY ',' LINES TERMINATED BY ',' (n, s)", "1 <a>\n2 <b>", 0},
	{"x,5,ab\n", csv + "(@skip, n, @s) SET s = CONCAT(UPPER(@s), n + 1)", "5 <AB6>", 0},
	{"ab\n", "(@s) SET s = @s", "7 <ab>", 0},
	{"caf\xe9\n", "CHARACTER SET latin1 (s)", "7 <café>", 0},
	{"", "(s)", "", 0},
}

func TestLoadDataReadsFilesAsMySQLDoes(t *testing.T) {
	checkLoadCases(t, start(t, "mem://").login("root", "app?allowAllFiles=true"))
}

func checkLoadCases(t *testing.T, c client) {
	c.run(loadTable)
	for _, each := range loadCases {
		c.run("DELETE FROM t", fmt.Sprintf("LOAD DATA LOCAL INFILE '%s' INTO TABLE t %s", writeFile(t, each.file, t.TempDir(), "rows"), each.clauses))
		assert.Equal(t, fmt.Sprint(each.warnings), c.ask("SELECT @@warning_count"), "%q", each.file)
		assert.Equal(t, each.rows, c.ask(loadRows), "%q", each.file)
	}
}

func TestLoadDataWithoutLocalIsStrict(t *testing.T) {
	directory := t.TempDir()
	n := start(t, "mem://", withFiles(directory))
	n.run("CREATE TABLE t (n INT PRIMARY KEY, s TEXT)")
	for number, file := range map[uint16]string{1261: "1\ta\n2\n", 1262: "1\ta\tb\n", 1366: "1\ta\nx\tb\n", 1062: "1\ta\n1\tb\n"} {
		writeFile(t, file, directory, "rows")
		n.refuses(number, "LOAD DATA INFILE 'rows' INTO TABLE t")
	}
	n.refuses(29, "LOAD DATA INFILE 'missing' INTO TABLE t")
	n.refuses(1235, "LOAD DATA INFILE 'rows' INTO TABLE t FIELDS TERMINATED BY ''", "LOAD DATA INFILE 'rows' INTO TABLE t CHARACTER SET utf16")
	require.Empty(t, n.ask("SELECT * FROM t"))
}

func TestLoadDataKeepsToTheCharacterSetOfTheFile(t *testing.T) {
	directory := t.TempDir()
	n := start(t, "mem://", withFiles(directory))
	n.run("CREATE TABLE t (old VARCHAR(9) CHARACTER SET latin1, s TEXT, j JSON)")
	writeFile(t, "caf\xe9s\t[1]\n", directory, "rows")
	n.refuses(1300, "LOAD DATA INFILE 'rows' IGNORE INTO TABLE t (s, j)")
	n.run("LOAD DATA INFILE 'rows' INTO TABLE t CHARACTER SET binary (old, j)",
		"SELECT old, j FROM t INTO OUTFILE 'again' CHARACTER SET binary",
		"LOAD DATA INFILE 'again' INTO TABLE t CHARACTER SET latin1 (@text, j) SET old = @text, s = HEX(@text)")
	assert.Equal(t, "cafés NULL [1]\ncafés 636166E973 [1]", n.ask("SELECT * FROM t ORDER BY s"))
}

func TestOutfileLoadsBack(t *testing.T) {
	n := start(t, "mem://", withFiles(t.TempDir()))
	n.run("CREATE TABLE t (n INT PRIMARY KEY, s TEXT, b BLOB, at DATETIME(3), d DECIMAL(5,2), e ENUM('x','y'), j JSON)", "CREATE TABLE back LIKE t",
		"INSERT INTO t (n) VALUES (0)")
	for i, s := range []string{"", "NULL", `\N`, "a\tb\nc\r\n", `"quoted", \`, "\x00é", strings.Repeat("long", 10000)} {
		n.ask(`INSERT INTO t VALUES (?, ?, x'00FF0A5C', '2024-02-29 01:02:03.5', 1.5, 'y', '{"k": "\\""}')`, i+1, s)
	}
	for i, clauses := range []string{"", csv, `FIELDS TERMINATED BY ';' OPTIONALLY ENCLOSED BY '\'' LINES STARTING BY '>' TERMINATED BY '\r\n'`} {
		n.run(fmt.Sprintf("SELECT * FROM t INTO OUTFILE '%d' %s", i, clauses), "DELETE FROM back",
			fmt.Sprintf("LOAD DATA INFILE '%d' INTO TABLE back %s", i, clauses))
		require.Equal(t, n.ask("SELECT * FROM t ORDER BY n"), n.ask("SELECT * FROM back ORDER BY n"), clauses)
	}
}
