package driver_test

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func statusOf(t *testing.T, db *sql.DB, figure string) int {
	return column[int](t, db, "SELECT "+figure+" FROM layersql.status")[0]
}

func TestWorkBesideALargeValueLeavesItAlone(t *testing.T) {
	const size = 1 << 20
	db := openers["in process"](t, "")
	exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY, n INT, body LONGBLOB); CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES t (id))")
	body := strings.Repeat("x", size)
	exec(t, db, "INSERT INTO t VALUES (1, 0, ?)", body)
	exec(t, db, "CALL layer_checkpoint(); CALL layer_evict()")
	for range 20 {
		exec(t, db, "UPDATE t SET n = n + 1 WHERE id = 1")
		exec(t, db, "INSERT INTO t (id) VALUES (1) ON DUPLICATE KEY UPDATE n = n + 1; INSERT INTO child VALUES (1)")
	}
	require.Zero(t, must(exec(t, db, "UPDATE t SET body = ? WHERE id = 1", body).RowsAffected()))
	exec(t, db, "UPDATE t SET n = n + 1, body = ? WHERE id = 1", body)
	require.Equal(t, []int{41}, column[int](t, db, "SELECT SUM(n) FROM t"))
	require.Empty(t, column[string](t, db, "SELECT body FROM t WHERE n < 0"))
	require.Less(t, statusOf(t, db, "log_bytes + ingest_bytes + cache_bytes"), size/8)
	require.Equal(t, []string{body}, column[string](t, db, "SELECT body FROM t"))
}

func TestAnUpdatedRowHasItsNewestLargeValue(t *testing.T) {
	db := openers["in process"](t, "")
	exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY, n INT, body TEXT); INSERT INTO t VALUES (1, 0, REPEAT('a', 9000))")
	tx, read := must(db.Begin()), "SELECT LEFT(body, 1) FROM t"
	require.Equal(t, []string{"a"}, column[string](t, tx, read))
	exec(t, db, "UPDATE t SET body = REPEAT('b', 9000)")
	require.Equal(t, []string{"a"}, column[string](t, tx, read))
	exec(t, tx, "UPDATE t SET n = 1")
	require.Equal(t, []string{"b"}, column[string](t, tx, read))
	require.NoError(t, tx.Commit())
}

// Two tables take the same statements. One has values large enough to go apart, and the other small ones.
func TestLargeValuesBehaveAsSmallOnes(t *testing.T) {
	statements := map[string]string{
		"insert":     "INSERT IGNORE INTO $t (id, n, a, b) VALUES ($i, 0, $v, $v)",
		"replace":    "REPLACE INTO $t (id, n, a) VALUES ($i, 1, $v)",
		"upsert":     "INSERT INTO $t (id, n, a) VALUES ($i, 2, $v) ON DUPLICATE KEY UPDATE b = a, a = VALUES(a)",
		"copy":       "INSERT IGNORE INTO $t (id, n, a, b) SELECT 5 - id, n, b, a FROM $t",
		"count":      "UPDATE $t SET n = n + 1 WHERE id <= $i",
		"set":        "UPDATE $t SET a = $v WHERE id = $i",
		"swap":       "UPDATE $t SET b = a, a = NULL WHERE a = $v",
		"move":       "UPDATE IGNORE $t SET id = $i ORDER BY id LIMIT 1",
		"join":       "UPDATE $t x JOIN $t y ON y.id = x.id + 1 SET x.a = y.b",
		"delete":     "DELETE FROM $t WHERE id = $i OR b = $v",
		"index":      "CREATE INDEX by_a ON $t (a(10))",
		"unindex":    "DROP INDEX by_a ON $t",
		"rewrite":    "ALTER TABLE $t MODIFY n DECIMAL(1$i)",
		"new column": "ALTER TABLE $t DROP b, ADD b LONGTEXT",
		"truncate":   "TRUNCATE $t",
	}
	db := openers["in process"](t, "")
	db.SetMaxOpenConns(1)
	rapid.Check(t, func(r *rapid.T) {
		for _, table := range []string{"large", "small"} {
			exec(t, db, strings.ReplaceAll(`DROP TABLE IF EXISTS $t, $t_log; CREATE TABLE $t (id INT PRIMARY KEY, n INT, a LONGTEXT, b LONGTEXT);
				CREATE TABLE $t_log (old CHAR(1), new CHAR(1));
				CREATE TRIGGER $t_updated AFTER UPDATE ON $t FOR EACH ROW INSERT INTO $t_log VALUES (LEFT(OLD.a, 1), LEFT(NEW.b, 1));
				CREATE TRIGGER $t_deleted AFTER DELETE ON $t FOR EACH ROW INSERT INTO $t_log VALUES (LEFT(OLD.a, 1), NULL)`, "$t", table))
		}
		for range rapid.IntRange(1, 15).Draw(r, "steps") {
			text := statements[rapid.SampledFrom(slices.Sorted(maps.Keys(statements))).Draw(r, "statement")]
			if rapid.IntRange(0, 2).Draw(r, "filled") > 0 {
				text = statements["insert"] + "; " + text
			}
			id, letter := rapid.IntRange(1, 4).Draw(r, "id"), rapid.SampledFrom([]string{"p", "q", "r"}).Draw(r, "letter")
			outcomes := map[string]string{}
			for table, length := range map[string]int{"large": 5000, "small": 20} {
				if letter == "r" {
					length = 12
				}
				fill := strings.NewReplacer("$t", table, "$i", fmt.Sprint(id), "$v", fmt.Sprintf("REPEAT('%s', %d)", letter, length))
				affected := int64(-1)
				if result, err := db.Exec(fill.Replace(text)); err == nil {
					affected = must(result.RowsAffected())
				}
				outcomes[table] = fmt.Sprint(affected,
					column[string](t, db, fill.Replace("SELECT CONCAT_WS('|', id, n, RIGHT(a, 1), '', RIGHT(b, 1)) FROM $t ORDER BY id")),
					column[string](t, db, fill.Replace("SELECT id FROM $t WHERE a = $v ORDER BY id")),
					column[string](t, db, fill.Replace("SELECT CONCAT_WS('|', old, '', new) FROM $t_log ORDER BY 1")))
			}
			require.Equal(r, outcomes["small"], outcomes["large"], text)
		}
		exec(t, db, "CALL layer_verify()")
	})
}
