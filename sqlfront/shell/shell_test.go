package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront"
)

func source(t *testing.T, s Shell, text string) (printed string, err error) {
	options := sqlfront.DefaultOptions()
	options.Database = "test"
	db, err := sqlfront.Open(t.Context(), "mem://", options)
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	s.Conn, err = db.Conn(t.Context())
	require.NoError(t, err)
	var out strings.Builder
	s.Out, s.Err = &out, &out
	err = s.Source(t.Context(), "in", strings.NewReader(text))
	return out.String(), err
}

func TestFormats(t *testing.T) {
	const statements = `
		CREATE TABLE t (id INT PRIMARY KEY, name TEXT, price DECIMAL(22,2), raw BLOB, doc JSON);
		INSERT INTO t VALUES (1, '東京, "x"\ny', 12345678901234567890.10, x'00ff', '{"a": [1]}'), (20, '', NULL, NULL, NULL);
		SELECT *, id FROM t ORDER BY 1;
		SELECT id FROM t WHERE id = 0`
	for format, want := range map[Format]string{
		Table: `
+----+-----------+-------------------------+--------+------------+----+
| id | name      | price                   | raw    | doc        | id |
+----+-----------+-------------------------+--------+------------+----+
|  1 | 東京, "x" | 12345678901234567890.10 | 0x00FF | {"a": [1]} |  1 |
|    | y         |                         |        |            |    |
| 20 |           |                    NULL | NULL   | NULL       | 20 |
+----+-----------+-------------------------+--------+------------+----+
`,
		CSV: `
id,name,price,raw,doc,id
1,"東京, ""x""
y",12345678901234567890.10,0x00FF,"{""a"": [1]}",1
20,"",,,,20
id
`,
		JSON: `
[
  {"id": 1, "name": "東京, \"x\"\ny", "price": 12345678901234567890.10, "raw": "0x00FF", "doc": {"a": [1]}, "id_2": 1},
  {"id": 20, "name": "", "price": null, "raw": null, "doc": null, "id_2": 20}
]
[]
`,
	} {
		got, err := source(t, Shell{Format: format}, statements)
		require.NoError(t, err)
		require.Equal(t, want[1:], got)
	}
}

func TestAFailureEndsTheRunUnlessForced(t *testing.T) {
	const statements = "SELECT 1 AS a;\n\nSELECT *\nFROM gone;\nSELECT 2 AS b;"
	got, err := source(t, Shell{Format: CSV}, statements)
	require.ErrorContains(t, err, "in:3: ERROR 1146 (42S02): ")
	require.Equal(t, "a\n1\n", got)

	got, err = source(t, Shell{Format: CSV, Force: true}, statements)
	require.EqualError(t, err, "in: 1 statement failed")
	require.Regexp(t, "^a\n1\nin:3: ERROR 1146.*\nb\n2\n$", got)
}

func TestCommandsOfTheMySQLClient(t *testing.T) {
	included := filepath.Join(t.TempDir(), "included.sql")
	require.NoError(t, os.WriteFile(included, []byte("DELIMITER ;;\nCREATE PROCEDURE two() BEGIN SELECT 1 AS a; SELECT 2 AS b; END;;"), 0o600))
	got, err := source(t, Shell{Format: CSV}, `use test
		source `+included+` ;
		CALL two();
		SET sql_mode = 'NO_BACKSLASH_ESCAPES'; SELECT 'c:\' AS c;
		SELECT 3 AS d, CHAR(27 USING utf8mb4) AS esc\G
		quit
		SELECT 4;`)
	require.NoError(t, err)
	require.Equal(t, "a\n1\nb\n2\nc\nc:\\\n*************************** 1. row ***************************\n  d: 3\nesc: ␛\n", got)
}

func TestBrokenInputNamesItsLine(t *testing.T) {
	loop := filepath.Join(t.TempDir(), "loop.sql")
	require.NoError(t, os.WriteFile(loop, []byte("source "+loop), 0o600))
	for text, want := range map[string]string{
		"DO 1;\nSELECT 'a;\nDO 2;": "in:2: the quote ' that opens on this line is never closed",
		"DO 1;\nDELIMITER":         "in:2: DELIMITER needs",
		"\nsource missing.sql":     "in:2: open missing.sql",
		"source " + loop:           "loop.sql:1: SOURCE is nested",
	} {
		_, err := source(t, Shell{}, text)
		require.ErrorContains(t, err, want)
	}
}

func TestWarningsArePrintedWithTheirPlace(t *testing.T) {
	got, err := source(t, Shell{Format: CSV}, `CREATE TABLE t (a TINYINT); DROP TABLE IF EXISTS gone;
		INSERT IGNORE INTO t VALUES (300);
		SELECT ROW_COUNT() AS n;`)
	require.NoError(t, err)
	require.Equal(t, "in:2: Warning 1264: Out of range value for column 'a' at row 1\nn\n1\n", got)
}
