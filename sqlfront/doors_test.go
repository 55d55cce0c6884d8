package sqlfront_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront"
)

// withReader returns a node, and a client that may only SELECT from app.
func withReader(t *testing.T, settings ...setting) (*node, client) {
	n := start(t, "mem://", settings...)
	n.run("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)", "INSERT INTO t VALUES (1, 'one')",
		"CREATE DATABASE hidden", "CREATE TABLE hidden.secret (v TEXT)", "INSERT INTO hidden.secret VALUES ('classified')",
		"CREATE USER reader IDENTIFIED BY 'r'", "GRANT SELECT ON app.* TO reader")
	return n, n.login("reader:r", "app")
}

func withFiles(directory string) setting {
	return func(o *sqlfront.Options, _ *sqlfront.ServeOptions) { o.FileDirectory = directory }
}

func writeFile(t *testing.T, contents string, path ...string) string {
	file := filepath.Join(path...)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(contents), 0o600))
	return file
}

func TestReaderChangesNothing(t *testing.T) {
	n, reader := withReader(t)
	n.run("CREATE PROCEDURE wipe() DELETE FROM t", "CREATE VIEW v AS SELECT id FROM t",
		"CREATE TRIGGER tr BEFORE INSERT ON t FOR EACH ROW SET NEW.v = ''", "CREATE EVENT e ON SCHEDULE EVERY 1 YEAR DISABLE DO SELECT 1")
	reader.refuses(1142, "INSERT INTO t VALUES (2, '')", "UPDATE t SET v = '' WHERE id = 1", "DELETE FROM t", "TRUNCATE t",
		"REPLACE INTO t VALUES (1, '')", "DROP TABLE t", "ALTER TABLE t ADD c INT", "ALTER TABLE t AUTO_INCREMENT = 9",
		"ALTER TABLE t COMMENT 'x'", "CREATE INDEX i ON t (id)", "RENAME TABLE t TO u", "CREATE TABLE u (id INT)",
		"CREATE TABLE u AS SELECT 1", "CREATE TABLE u LIKE t", "CREATE VIEW w AS SELECT 1", "ANALYZE TABLE t", "OPTIMIZE TABLE t",
		"CREATE TRIGGER x BEFORE INSERT ON t FOR EACH ROW SET NEW.v = ''", "DROP TRIGGER tr",
		"LOAD DATA LOCAL INFILE 'rows' INTO TABLE t", "WITH app AS (SELECT 1) DELETE FROM app.t",
		"WITH t AS (SELECT 1) INSERT INTO t VALUES (2, '')", "WITH app AS (SELECT 1) UPDATE app.t SET v = ''", "UPDATE (t) SET v = ''",
		"DELETE x FROM t AS x", "DROP VIEW v")
	reader.refuses(1044, "DROP DATABASE app", "CREATE DATABASE other", "ALTER DATABASE app COLLATE utf8mb4_bin", "LOCK TABLES t WRITE",
		"CREATE PROCEDURE p() SELECT 1", "CREATE EVENT x ON SCHEDULE EVERY 1 DAY DO SELECT 1", "DROP EVENT e", "ALTER EVENT e ENABLE")
	reader.refuses(1370, "CALL wipe()", "DROP PROCEDURE wipe")
	reader.refuses(1227, "CREATE USER x", "DROP USER root@localhost", "ALTER USER root@localhost IDENTIFIED BY 'x'",
		"ALTER USER root@localhost IDENTIFIED WITH caching_sha2_password BY 'x'",
		"RENAME USER reader TO other", "SET PASSWORD FOR root@localhost = 'x'", "ALTER USER reader ACCOUNT UNLOCK",
		"CREATE ROLE x", "GRANT ALL ON *.* TO reader", "GRANT root@localhost TO reader",
		"REVOKE SELECT ON app.* FROM reader", "FLUSH PRIVILEGES")
	reader.run("SET @text = 'DELETE FROM t'")
	if _, err := reader.try("PREPARE s FROM @text"); numberOf(err) != 1142 {
		reader.refuses(1142, "EXECUTE s")
	}
	require.Equal(t, "1 one", reader.ask("SELECT * FROM t"))
}

func TestReaderSeesOnlyItsDatabase(t *testing.T) {
	n, reader := withReader(t)
	n.run("CREATE VIEW hidden.secret_view AS SELECT 1", "CREATE PROCEDURE hidden.secret_routine() SELECT 1",
		"CREATE TRIGGER hidden.secret_trigger BEFORE INSERT ON hidden.secret FOR EACH ROW SET NEW.v = ''", "CALL layer_pin('pinned')")
	for _, text := range []string{
		"SELECT * FROM hidden.secret", "SELECT (SELECT v FROM hidden.secret)", "SELECT v FROM t UNION SELECT v FROM hidden.secret",
		"WITH c AS (SELECT v FROM hidden.secret) SELECT * FROM c", "TABLE hidden.secret",
		"WITH hidden AS (SELECT 1) SELECT * FROM hidden.secret", "WITH mysql AS (SELECT 1) SELECT * FROM mysql.user",
		"SET @v = (SELECT v FROM hidden.secret)", "SELECT * FROM hidden.secret AS OF 'pinned'",
		"EXPLAIN SELECT * FROM hidden.secret", "DESCRIBE hidden.secret", "SHOW CREATE TABLE hidden.secret", "SHOW TABLES FROM hidden",
		"SHOW INDEX FROM hidden.secret", "CHECK TABLE hidden.secret", "USE hidden",
		"SELECT * FROM mysql.user", "SHOW GRANTS FOR root@localhost",
	} {
		_, err := reader.try(text)
		assert.Contains(t, []uint16{1044, 1142}, numberOf(err), "%s: %v", text, err)
	}
	for _, text := range []string{
		"SHOW DATABASES", "SHOW TRIGGERS FROM hidden", "SHOW PROCEDURE STATUS", "SHOW TABLE STATUS FROM hidden",
		"SHOW CREATE VIEW hidden.secret_view", "SHOW CREATE PROCEDURE hidden.secret_routine", "SHOW CREATE TRIGGER hidden.secret_trigger",
	} {
		answer, _ := reader.try(text) // a refusal shows nothing either
		assert.NotRegexp(t, "hidden|secret", answer, text)
	}
	for _, table := range strings.Fields(reader.ask("SHOW TABLES FROM information_schema")) {
		answer := reader.ask("SELECT * FROM information_schema." + table)
		assert.NotRegexp(t, "hidden|secret", answer, table)
	}
	for _, table := range strings.Fields(n.ask("SHOW TABLES FROM layersql")) {
		answer, _ := reader.try("SELECT * FROM layersql." + table)
		assert.NotRegexp(t, "hidden|secret", answer, table)
	}
}

func TestReaderIsNoAdministrator(t *testing.T) {
	n, reader := withReader(t)
	reader.refuses(1227, "SET GLOBAL max_connections = 1", "SET @@GLOBAL.read_only = 1", "SET @a = 1, GLOBAL read_only = 1",
		"CALL layer_checkpoint()", "CALL layer_step_down()", "CALL layer_step_up()", "CALL layer_pick_up()", "CALL layer_gc()",
		"CALL layer_advance_epoch(1)", "CALL layer_publish('t', 1)", "CALL layer_set_stable_timestamp(1)",
		"CALL layer_pin('p')", "CALL layer_unpin('p')", "CALL layer_restore_table('t', 1, 'u')",
		"CALL layer_sweep()", "CALL layer_evict()", "CALL layer_verify()", "XA RECOVER")
	reader.run("CALL layer_wait(1, 1)")
	root := n.ask("SELECT CONNECTION_ID()")
	reader.refuses(1095, "KILL "+root, "KILL QUERY "+root)
	require.NotContains(t, reader.ask("SHOW FULL PROCESSLIST"), "root")
}

func TestFileAccessIsOffByDefault(t *testing.T) {
	file := writeFile(t, "2\ttwo\n", t.TempDir(), "rows")
	n := start(t, "mem://")
	n.run("CREATE TABLE t (id INT, v TEXT)")
	require.Equal(t, "NULL NULL", n.ask("SELECT LOAD_FILE(?), @@secure_file_priv", file))
	n.refuses(1290, "SELECT 1 INTO OUTFILE '"+file+".out'", "SELECT 1 INTO DUMPFILE '"+file+".out'",
		"LOAD DATA INFILE '"+file+"' INTO TABLE t")
	require.NoFileExists(t, file+".out")
}

func TestFileAccessNeedsThePrivilege(t *testing.T) {
	directory := t.TempDir()
	file := writeFile(t, "2\ttwo\n", directory, "rows")
	n, reader := withReader(t, withFiles(directory))
	n.run("GRANT INSERT ON app.t TO reader")
	require.Equal(t, "NULL", reader.ask("SELECT LOAD_FILE(?)", file))
	reader.refuses(1227, "SELECT 1 INTO OUTFILE 'out'", "SELECT 1 INTO DUMPFILE 'out'", "LOAD DATA INFILE 'rows' INTO TABLE t")
	require.NoFileExists(t, filepath.Join(directory, "out"))

	n.run("GRANT FILE ON *.* TO reader")
	require.Equal(t, "2\ttwo\n", reader.ask("SELECT LOAD_FILE(CONCAT(@@secure_file_priv, 'rows'))"))
	require.DirExists(t, reader.ask("SELECT @@secure_file_priv"))
	reader.run("LOAD DATA INFILE 'rows' INTO TABLE t", "SELECT * FROM t ORDER BY id INTO OUTFILE 'out'")
	require.Equal(t, "1\tone\n2\ttwo\n", reader.ask("SELECT LOAD_FILE(?)", filepath.Join(directory, "out")))
	reader.refuses(1086, "SELECT 1 INTO OUTFILE 'rows'")
}

func TestFileAccessStaysInsideTheDirectory(t *testing.T) {
	parent := t.TempDir()
	directory, beside := filepath.Join(parent, "files"), filepath.Join(parent, "files-private")
	writeFile(t, "", directory, "empty")
	writeFile(t, "2\tprivate\n", beside, "rows")
	require.NoError(t, os.Symlink(beside, filepath.Join(directory, "link")))
	require.NoError(t, os.Symlink(filepath.Join(beside, "new"), filepath.Join(directory, "dangling")))
	n, _ := withReader(t, withFiles(directory))
	for _, outside := range []string{beside, "../files-private", directory + "/../files-private", "link"} {
		require.Equal(t, "NULL", n.ask("SELECT LOAD_FILE(?)", outside+"/rows"))
		n.refuses(1290, fmt.Sprintf("LOAD DATA INFILE '%s/rows' INTO TABLE t", outside), fmt.Sprintf("SELECT 1 INTO OUTFILE '%s/new'", outside))
	}
	_, err := n.try("SELECT 1 INTO OUTFILE 'dangling'")
	require.Error(t, err)
	require.NoFileExists(t, filepath.Join(beside, "new"))
}

// Each of these ends a process that runs the SQL library alone.
func TestReaderCannotEndTheProcess(t *testing.T) {
	n, _ := withReader(t)
	n.run("CREATE TABLE wide (n INT, v TEXT)",
		"INSERT INTO wide WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 900) SELECT n, REPEAT('x', 500) AS v FROM c",
		"SET GLOBAL layer_query_memory = 8388608, GLOBAL layer_sort_space = 8388608")
	for name, c := range map[string]client{"plain": n.login("reader:r", "app"), "TLS": n.login("reader:r", "app?tls=skip-verify"), "in process": n.client} {
		for _, text := range []string{
			"SELECT 1" + strings.Repeat("+1", 400_000),
			"SELECT 1" + strings.Repeat(" OR 1", 1_000_000),
			"SELECT " + strings.Repeat("NOT ", 1_000_000) + "1",
			"SELECT " + strings.Repeat("(", 400_000) + "1" + strings.Repeat(")", 400_000),
		} {
			c.refuses(1436, text)
			_, err := c.conn.PrepareContext(t.Context(), text)
			require.EqualValues(t, 1436, numberOf(err), name)
		}
		require.Equal(t, "NULL", c.ask("SELECT REPEAT('x', 100000000000)"), name)
		_, err := c.try("SELECT * FROM wide a, wide b, wide c ORDER BY a.n + b.n + c.n")
		require.NotZero(t, numberOf(err), "%s: %v", name, err)
		require.NotContains(t, err.Error(), "goroutine")
		c.refuses(3024, "SELECT /*+ MAX_EXECUTION_TIME(20) */ SUM(a.n + b.n + c.n) FROM wide a, wide b, wide c")
		require.Equal(t, "one", c.ask("SELECT v FROM t"))
	}
}
