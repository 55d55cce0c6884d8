package syntax

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestShapes(t *testing.T) {
	for _, test := range []struct {
		text, shape, literals string
		rows                  int
	}{
		{" SELECT a, 1 FROM t WHERE b = 'x' AND c > -2.5 ORDER BY 1 LIMIT 3, 4; ", "SELECT a, 1 FROM t WHERE b = ? AND c > ? ORDER BY 1 LIMIT ?, ?", "'x' -2.5 3 4", 0},
		{"SELECT (SELECT 1 FROM u WHERE a = 2) FROM t WHERE a - 3 IN (SELECT 4 FROM u WHERE b = 5)", "SELECT (SELECT 1 FROM u WHERE a = 2) FROM t WHERE a - ? IN (SELECT 4 FROM u WHERE b = ?)", "3 5", 0},
		{"SELECT * FROM t JOIN u ON t.a = 1 JOIN (VALUES ROW(2)) v GROUP BY 3 HAVING 4", "SELECT * FROM t JOIN u ON t.a = ? JOIN (VALUES ROW(2)) v GROUP BY 3 HAVING 4", "1", 0},
		{"SELECT t.limit, 1 FROM t WHERE a = DATE '2024-01-01' OR j->>'$.a' = _latin1 'b' OR CAST(a AS CHAR(2)) = 0x41", "", "", 0},
		{"UPDATE t SET a = a + 1, b = NULL WHERE c LIKE 'x%' ESCAPE '|'", "UPDATE t SET a = a + ?, b = NULL WHERE c LIKE ? ESCAPE '|'", "1 'x%'", 0},
		{"INSERT INTO t (a, b) VALUES (1, 'x'), (-2, NULL);", "INSERT INTO t (a, b) VALUES (?,?)", "-2 NULL", 2},
		{"INSERT INTO t VALUES (1, 2), (3)", "INSERT INTO t VALUES (?, ?), (?)", "1 2 3", 0},
		{"INSERT INTO t VALUES (1, NOW()) ON DUPLICATE KEY UPDATE a = VALUES(a) + 2", "INSERT INTO t VALUES (?, NOW()) ON DUPLICATE KEY UPDATE a = VALUES(a) + ?", "1 2", 0},
	} {
		var s Shape
		require.True(t, s.Lift(test.text, Mode{}), test.text)
		var literals []string
		for _, literal := range s.Literals {
			literals = append(literals, literal.Text)
		}
		if test.shape == "" {
			test.shape = test.text
		}
		require.Equal(t, test.shape, string(s.Text))
		require.Equal(t, test.literals, strings.Join(literals, " "), test.text)
		require.Equal(t, test.rows, s.Rows, test.text)
	}
	for _, text := range []string{"", "SET @a = 1", "SELECT 1; SELECT 2", "SELECT ?", "SELECT 'open", "SELECT 1" + strings.Repeat(", a", maxShape)} {
		require.False(t, new(Shape).Lift(text, Mode{}), "%.40s", text)
	}
}
