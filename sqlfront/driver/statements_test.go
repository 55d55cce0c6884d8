package driver_test

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestCounts(t *testing.T) {
	for parameters, updated := range map[string]int64{"": 1, "&clientFoundRows=true": 2} {
		both(t, parameters, func(t *testing.T, db *sql.DB) {
			exec(t, db, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT) AUTO_INCREMENT = 5")
			inserted := exec(t, db, "INSERT INTO t (v) VALUES (?), (?)", 1, 2)
			require.Equal(t, []int64{5, 2}, []int64{must(inserted.LastInsertId()), must(inserted.RowsAffected())})
			require.Equal(t, updated, must(exec(t, db, "UPDATE t SET v = ?", 2).RowsAffected()))
			require.Equal(t, int64(40), must(exec(t, db, "INSERT INTO t VALUES (40, 0)").LastInsertId()))
			require.Equal(t, int64(3), must(exec(t, db, "DELETE FROM t").RowsAffected()))
		})
	}
}

func TestInsertIDFollowsOnlyCallsThatRan(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1)
		exec(t, db, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT)")
		const upsert = "INSERT INTO t VALUES (40, 0) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)"
		for _, step := range []struct {
			statement string
			id        int64
		}{
			{"INSERT INTO t (v) VALUES (6)", 1},
			{upsert, 40},
			{"UPDATE t SET v = LAST_INSERT_ID(v + 1) WHERE id = 1", 7},
			{"UPDATE t SET v = LAST_INSERT_ID(v + 1) WHERE id = 2", 0},
			{upsert, 40},
			{"DELETE FROM t WHERE id = LAST_INSERT_ID(40)", 0},
		} {
			require.Equal(t, step.id, must(exec(t, db, step.statement).LastInsertId()), step.statement)
		}
	})
}

func TestErrorsAreMySQLs(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
		_, err := db.Exec("INSERT INTO t VALUES (?), (?)", 3, 1)
		requireNumber(t, 1062, err)
		require.EqualError(t, err, "Error 1062 (23000): Duplicate entry '1' for key 't.PRIMARY'")
		_, err = db.Query("SELECT * FROM missing WHERE id = ?", 1)
		requireNumber(t, 1146, err)
		_, err = db.Prepare("SELEC 1")
		requireNumber(t, 1064, err)
		_, err = db.Prepare("XA RECOVER")
		requireNumber(t, 1295, err)
		requireNumber(t, 1242, db.QueryRow("SELECT (SELECT id FROM t)").Scan(new(int)))
		require.ErrorIs(t, db.QueryRow("SELECT id FROM t WHERE id = ?", 3).Scan(new(int)), sql.ErrNoRows)
	})
}

func TestPreparedStatementFollowsDataAndSchema(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY)")
		insert, find := must(db.Prepare("INSERT INTO t (id) VALUES (?)")), must(db.Prepare("SELECT * FROM t WHERE id = ?"))
		for i := range 5 {
			must(insert.Exec(i))
			require.Equal(t, []int{i}, scanColumn[int](t, must(find.Query(i))))
		}
		require.Equal(t, []int{3}, scanColumn[int](t, must(find.Query("3"))))
		exec(t, db, "ALTER TABLE t ADD name VARCHAR(5) DEFAULT 'new'")
		var name string
		require.NoError(t, find.QueryRow(1).Scan(new(int), &name))
		require.Equal(t, "new", name)
		require.NoError(t, insert.Close())
		require.NoError(t, find.Close())
	})
}

func TestOneTextInTwoDatabases(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1)
		exec(t, db, "CREATE TABLE t AS SELECT 1 AS v; CREATE DATABASE other; CREATE TABLE other.t AS SELECT 2 AS v")
		require.Equal(t, []int{1}, column[int](t, db, "SELECT v FROM t WHERE v > ?", 0))
		exec(t, db, "USE other")
		require.Equal(t, []int{2}, column[int](t, db, "SELECT v FROM t WHERE v > ?", 0))
		exec(t, db, "DROP DATABASE other")
	})
}

func TestManyDifferentTexts(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1)
		for i := range 300 {
			require.Equal(t, []int{i%100 + i}, column[int](t, db, fmt.Sprintf("SELECT %d + ?", i%100), i))
		}
	})
}

func TestMultipleResultSets(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		exec(t, db, "CREATE PROCEDURE two(n INT) BEGIN SELECT n UNION SELECT n + 1; SELECT n + 2 AS last; END")
		for text, args := range map[string][]any{
			"CALL two(1)": nil, "CALL two(?)": {1},
			"SET @a = 1; SELECT @a UNION SELECT 2; SET @a = 3; SELECT @a AS last; SET @a = 4": nil,
		} {
			rows := must(db.Query(text, args...))
			require.Equal(t, []int{1, 2}, scanColumn[int](t, rows), text)
			require.True(t, rows.NextResultSet(), text)
			require.Equal(t, []string{"last"}, must(rows.Columns()))
			require.Equal(t, []int{3}, scanColumn[int](t, rows))
			require.False(t, rows.NextResultSet())
			require.NoError(t, rows.Err())
		}
	})
}

func TestBatchRunsUpToItsFirstError(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY)")
		_, err := db.Exec("INSERT INTO t VALUES (1); SELECT * FROM t; INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)")
		requireNumber(t, 1062, err)
		require.NoError(t, must(db.Query("SELECT * FROM t; INSERT INTO t VALUES (3)")).Close())
		require.Equal(t, []int{1, 3}, column[int](t, db, "SELECT id FROM t ORDER BY id"))
	})
}

func TestBatchesCanBeRefused(t *testing.T) {
	both(t, "&multiStatements=false", func(t *testing.T, db *sql.DB) {
		_, err := db.Exec("CREATE TABLE a (id INT); CREATE TABLE b (id INT)")
		requireNumber(t, 1064, err)
		require.Empty(t, column[string](t, db, "SHOW TABLES;"))
	})
}

func TestRowsClosedEarlyFreeTheConnection(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1)
		exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)")
		rows := must(db.Query("SELECT id FROM t FOR UPDATE"))
		require.True(t, rows.Next())
		require.NoError(t, rows.Close())
		require.Equal(t, int64(3), must(exec(t, db, "DELETE FROM t").RowsAffected()))
	})
}

func TestContextEndsAStatement(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := db.ExecContext(ctx, "SELECT SLEEP(600)")
		require.ErrorIs(t, err, context.DeadlineExceeded)
		_, err = db.ExecContext(ctx, "CREATE TABLE never (id INT)")
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.Empty(t, column[string](t, db, "SHOW TABLES"))
	})
}

func TestKilledConnectionIsReplaced(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		killer := must(db.Conn(t.Context()))
		victim := column[int](t, db, "SELECT CONNECTION_ID()")[0]
		must(killer.ExecContext(t.Context(), fmt.Sprint("KILL ", victim)))
		require.NotEqual(t, victim, column[int](t, db, "SELECT CONNECTION_ID()")[0])
		require.NoError(t, killer.Close())
	})
}

func TestLoadDataLocal(t *testing.T) {
	file := filepath.Join(t.TempDir(), "rows.csv")
	require.NoError(t, os.WriteFile(file, []byte("id,name\r\n1,\"a,\"\"b\"\"\"\r\n2,\"two\r\nlines\"\r\n3,\\N\r\n4,last"), 0o600))
	load := fmt.Sprintf(`LOAD DATA LOCAL INFILE '%s' INTO TABLE t FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"'
		LINES TERMINATED BY '\r\n' IGNORE 1 LINES`, filepath.ToSlash(file))
	const create, names = "CREATE TABLE t (id INT PRIMARY KEY, name TEXT)", "SELECT IFNULL(name, 'none') FROM t ORDER BY id"
	both(t, "&allowAllFiles=true", func(t *testing.T, db *sql.DB) {
		exec(t, db, create)
		require.Equal(t, int64(4), must(exec(t, db, load).RowsAffected()))
		require.Equal(t, []string{`a,"b"`, "two\r\nlines", "none", "last"}, column[string](t, db, names))
	})
	both(t, "", func(t *testing.T, db *sql.DB) {
		exec(t, db, create)
		_, err := db.Exec(load)
		require.Error(t, err)
		require.Empty(t, column[string](t, db, names))
	})
}
