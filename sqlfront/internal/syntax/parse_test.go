package syntax

import (
	"strings"
	"testing"
	"time"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func mustParse(t *testing.T, text string) *Statement {
	t.Helper()
	s, rest, err := Parse(text, Mode{})
	require.NoError(t, err, text)
	require.Empty(t, rest, text)
	return s
}

// respellings pairs what MySQL accepts with what it means in the library's grammar.
var respellings = [][2]string{
	{"SELECT N'a', n 'b'", "SELECT _utf8mb3'a', n 'b'"},
	{"SELECT DATE '2024-01-02', TIMESTAMP '2024-01-02 0:0:0.12'", "SELECT CAST('2024-01-02' AS DATE), CAST('2024-01-02 0:0:0.12' AS DATETIME(2))"},
	{"SELECT DISTINCTROW SQL_BIG_RESULT a FROM t USE INDEX FOR JOIN (i)", "SELECT DISTINCT a FROM t USE INDEX (`use `, i)"},
	{"SELECT a = ANY (SELECT 1), a <> ALL (SELECT 1), a > ALL (SELECT 1)", "SELECT a IN (SELECT 1), a NOT IN (SELECT 1), a > layer_all((SELECT 1))"},
	{"SELECT @a := b + 1, 2", "SELECT layer_assign('a', b + 1), 2"},
	{"SET @a := 1", "SET @a = 1"},
	{"SELECT ROW(1, 2) = ROW(a, b), a IS NOT UNKNOWN", "SELECT (1, 2) = (a, b), a IS NOT NULL"},
	{"SELECT SUBSTRING(a || b FROM 1 FOR 2), TRIM(LEADING FROM a)", "SELECT SUBSTRING(a || b, 1, 2), TRIM(LEADING ' ' FROM a)"},
	{"SELECT a + INTERVAL '1:2' HOUR_MINUTE", "SELECT a + INTERVAL '1:2' `HOUR_MINUTE`"},
	{"SELECT 1--1, 0b11, a$b, 1a, é", "SELECT 1 - -1, b'11', `a$b`, `1a`, `é`"},
	{"SELECT plan FROM shared", "SELECT `plan` FROM `shared`"},
	{"SELECT /* a */ 1 /*!80000 + 2 */ /*!99999 + 3 */ # b", "SELECT 1 + 2"},
	{"((SELECT 1))", "SELECT 1"},
	{"INSERT LOW_PRIORITY INTO t VALUES (1)", "INSERT INTO t VALUES (1)"},
	{"CREATE TABLE t (LIKE u)", "CREATE TABLE t LIKE u"},
	{"CREATE TABLE t (a YEAR(4), b BLOB(300), c INT DEFAULT +1)", "CREATE TABLE t (a YEAR, b BLOB, c INT DEFAULT 1)"},
	{"CREATE TABLE t ENGINE = InnoDB (SELECT 1 UNION SELECT 2)", "CREATE TABLE t AS SELECT 1 UNION SELECT 2"},
	{"ALTER TABLE t ADD (a INT, b INT)", "ALTER TABLE t ADD a INT, ADD b INT"},
	{"DROP TABLES t, u", "DROP TABLE t, u"},
	{"LOCK TABLE t READ", "LOCK TABLES t READ"},
	{"CREATE TABLE t (a ENUM(0x61, b'1100010', X'63'))", "CREATE TABLE t (a ENUM('a', 'b', 'c'))"},
}

func TestRespellings(t *testing.T) {
	for _, pair := range respellings {
		want, err := ast.Parse(pair[1])
		require.NoError(t, err, pair[1])
		got := mustParse(t, pair[0]).AST
		for _, tree := range []ast.Statement{want, got} {
			Visit(tree, func(node any) {
				if item, ok := node.(*ast.AliasedExpr); ok {
					item.InputExpression = ""
				}
			})
		}
		assert.Equal(t, strings.ToLower(ast.String(want)), strings.ToLower(ast.String(got)), pair[0])
	}
}

func TestColumnsKeepTheUsersWords(t *testing.T) {
	var names []string
	for _, item := range mustParse(t, "SELECT DATE '2024-01-02', N'a', 1--1, NOT  a, @v := 1").AST.(*ast.Select).SelectExprs {
		names = append(names, item.(*ast.AliasedExpr).InputExpression)
	}
	assert.Equal(t, []string{"DATE '2024-01-02'", "a", "1--1", "NOT  a", "@v := 1"}, names)
}

func TestStoredBodiesKeepTheUsersWords(t *testing.T) {
	for text, body := range map[string]string{
		"CREATE DEFINER=CURRENT_USER VIEW v AS SELECT N'a'":                                             "SELECT N'a'",
		"/*!50003 CREATE*/ /*!50003 TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = N'b' */":      "SET NEW.a = N'b'",
		"CREATE PROCEDURE p() BEGIN IF a THEN DO 1; END IF; SELECT CASE WHEN 1 THEN 2 END; END":         "BEGIN IF a THEN DO 1; END IF; SELECT CASE WHEN 1 THEN 2 END; END",
		"CREATE TRIGGER g AFTER DELETE ON t FOR EACH ROW IF OLD.a THEN DELETE FROM u x WHERE 1; END IF": "IF OLD.a THEN DELETE FROM u x WHERE 1; END IF",
	} {
		s := mustParse(t, text)
		definition := s.AST.(*ast.DDL)
		assert.Equal(t, body, strings.TrimSpace(s.Text[definition.SubStatementPositionStart:definition.SubStatementPositionEnd]))
	}
}

func TestOneStatementAtATime(t *testing.T) {
	s, rest, err := Parse(" ;SELECT ';', ? /* ; */; CREATE PROCEDURE p() BEGIN DO 1; END; DO 2;; ", Mode{})
	require.NoError(t, err)
	assert.Equal(t, "SELECT ';', ? /* ; */", s.Text)
	assert.Equal(t, 1, s.Params)
	s, rest, err = Parse(rest, Mode{})
	require.NoError(t, err)
	assert.Equal(t, "CREATE PROCEDURE p() BEGIN DO 1; END", s.Text)
	assert.Equal(t, "DO 2", mustParse(t, rest).Text)
}

func TestClausesThatTheTreeDrops(t *testing.T) {
	assert.Equal(t, []Lock{{Wait: SkipLocked, Tables: []TableName{{"d", "t"}}}}, mustParse(t, "SELECT 1 FROM d.t a, u FOR SHARE OF a SKIP LOCKED").Locks)
	assert.Equal(t, []Lock{{Exclusive: true, Wait: NoWait, Tables: []TableName{{Name: "t"}}}}, mustParse(t, "SELECT 1 FROM t FOR UPDATE NOWAIT").Locks)
	assert.Equal(t, 5*time.Millisecond, mustParse(t, "SELECT /*+ MAX_EXECUTION_TIME(5) */ 1").MaxExecutionTime)
	assert.True(t, mustParse(t, "START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT").ConsistentSnapshot)
	assert.True(t, mustParse(t, "COMMIT WORK AND CHAIN").Chain)
	assert.True(t, mustParse(t, "CREATE PROCEDURE IF NOT EXISTS p() DO 1").IfNotExists)
	assert.Equal(t, Maintenance{"check", []TableName{{"d", "t"}, {Name: "u"}}}, mustParse(t, "CHECK TABLE d.t, `u` QUICK").Command)
	assert.Equal(t, Nothing{}, mustParse(t, "/* only this */").Command)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text  string
		code  sqlerr.Code
		words string
	}{
		{" ; ", sqlerr.EmptyQuery, "empty"},
		{"SELECT 1 +\n* 2", sqlerr.Syntax, "near '* 2' at line 2"},
		{"SELECT 'open", sqlerr.Syntax, "near ''open'"},
		{"SELECT 1 /* open", sqlerr.Syntax, "near '/* open'"},
		{"SELECT :name", sqlerr.Syntax, "near ':name'"},
		{"CREATE FUNCTION f RETURNS INTEGER SONAME 'f.so'", sqlerr.NotSupportedYet, "loadable functions"},
		{"CREATE TABLE t (a INT) PARTITION BY RANGE (a) SUBPARTITION BY HASH (a) (PARTITION p VALUES LESS THAN (1))", sqlerr.NotSupportedYet, "partition"},
		{"HANDLER t OPEN", sqlerr.NotSupportedYet, "HANDLER"},
	} {
		_, _, err := Parse(c.text, Mode{})
		if assert.ErrorContains(t, err, c.words, c.text) {
			assert.EqualValues(t, c.code, sqlerr.From(err).Num, c.text)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, text := range map[string]string{
		"sums":        "SELECT 1" + strings.Repeat("+1", 400_000),
		"ORs":         "SELECT 1" + strings.Repeat(" OR a=1", maxChain+1),
		"NOTs":        "SELECT" + strings.Repeat(" NOT", 1_000_000) + " 1",
		"parentheses": "SELECT " + strings.Repeat("(", 1_000_000),
		"cases":       "SELECT " + strings.Repeat("CASE WHEN ", 1000),
		"unions":      "SELECT 1" + strings.Repeat(" UNION SELECT 1", maxChain),
		"blocks":      "CREATE PROCEDURE p() " + strings.Repeat("BEGIN ", 1000),
	} {
		assert.True(t, sqlerr.Is(checkLimits(text, Mode{}), sqlerr.TooDeep), name)
	}
	assert.True(t, sqlerr.Is(checkLimits("SELECT 1 FROM t"+strings.Repeat(", t", maxJoin), Mode{}), 1116))
	mustParse(t, "SELECT 1 FROM t WHERE a IN (0"+strings.Repeat(",-1", 100_000)+")")
	mustParse(t, "SELECT 1"+strings.Repeat(" OR a=1", maxChain-1))
}

func FuzzParse(f *testing.F) {
	for _, pair := range respellings {
		f.Add(pair[0], uint8(0))
	}
	f.Add("CREATE PROCEDURE p() l: BEGIN DECLARE EXIT HANDLER FOR NOT FOUND DO 1; WHILE 1 DO LEAVE l; END WHILE; END", uint8(1))
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		s, rest, err := Parse(text, modeOf(mode))
		if err != nil {
			require.IsType(t, &sqlerr.Error{}, err)
			return
		}
		require.NotEqual(t, s.AST == nil, s.Command == nil, "exactly one of AST and Command is set")
		require.True(t, strings.HasSuffix(text, rest) && len(rest) < len(text))
		require.NoError(t, checkLimits(text, modeOf(mode)))
	})
}

// checkLimits applies the limits to the first statement of text without parsing it.
func checkLimits(text string, mode Mode) error {
	_, _, err := read(text, mode)
	return err
}
