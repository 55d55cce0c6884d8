package driver_test

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const racers = 8

// race has each client commit its rounds, and run again those that end in a deadlock.
func race(t *testing.T, db *sql.DB, rounds int, work func(tx *sql.Tx, round int, random *rand.Rand) error) {
	var clients sync.WaitGroup
	for seed := range uint64(racers) {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for round := 0; round < rounds; {
				tx := must(db.Begin())
				err := work(tx, round, random)
				if err == nil {
					err = tx.Commit()
					round++
				} else {
					assert.NoError(t, tx.Rollback())
				}
				var refusal *mysql.MySQLError
				if err != nil && (!errors.As(err, &refusal) || refusal.Number != 1213) {
					t.Errorf("seed %d, round %d: %v", seed, round, err)
					return
				}
			}
		})
	}
	clients.Wait()
}

func try(tx *sql.Tx, text string, args ...any) error {
	runtime.Gosched()
	_, err := tx.Exec(text, args...)
	return err
}

// Each idiom leaves one row for each n, and is safe only if ranges are locked.
func TestIdiomsThatRelyOnRangeLocks(t *testing.T) {
	const rounds = 25
	idioms := map[string]struct {
		rows int
		work func(tx *sql.Tx, round int) error
	}{
		"insert if absent": {rounds, func(tx *sql.Tx, round int) error {
			var count int
			if err := tx.QueryRow("SELECT COUNT(*) FROM t WHERE n = ? FOR UPDATE", round).Scan(&count); err != nil || count > 0 {
				return err
			}
			return try(tx, "INSERT INTO t (n) VALUES (?)", round)
		}},
		"insert where not exists": {rounds, func(tx *sql.Tx, round int) error {
			defer runtime.Gosched()
			return try(tx, fmt.Sprintf("INSERT INTO t (n) SELECT %d FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM t WHERE n = %[1]d)", round))
		}},
		"the maximum and one": {rounds * racers, func(tx *sql.Tx, _ int) error {
			var highest int
			if err := tx.QueryRow("SELECT COALESCE(MAX(n), 0) FROM t FOR UPDATE").Scan(&highest); err != nil {
				return err
			}
			return try(tx, "INSERT INTO t (n) VALUES (?)", highest+1)
		}},
		"delete and insert again": {rounds, func(tx *sql.Tx, round int) error {
			if err := try(tx, "DELETE FROM t WHERE n = ?", round); err != nil {
				return err
			}
			return try(tx, "INSERT INTO t (n) VALUES (?)", round)
		}},
	}
	for name, idiom := range idioms {
		for _, columns := range []string{"id SERIAL PRIMARY KEY, n INT, KEY (n)", "n INT"} {
			t.Run(name+" in "+columns, func(t *testing.T) {
				db := openers["in process"](t, "")
				exec(t, db, "CREATE TABLE t ("+columns+")")
				race(t, db, rounds, func(tx *sql.Tx, round int, _ *rand.Rand) error { return idiom.work(tx, round) })
				require.Equal(t, []int{idiom.rows}, column[int](t, db, "SELECT COUNT(*) FROM t"))
				require.Equal(t, []int{idiom.rows}, column[int](t, db, "SELECT COUNT(DISTINCT n) FROM t"))
			})
		}
	}
}

// Whatever others do meanwhile, a locking read gives the same rows when it is repeated.
func TestALockingReadIsRepeatable(t *testing.T) {
	db := openers["in process"](t, "")
	exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT DEFAULT 0, KEY (k), UNIQUE (u))")
	changes := []string{
		"INSERT IGNORE INTO t (id, k) VALUES (%d, %d)", "REPLACE INTO t (id, k, u) VALUES (%d, %[1]d, %d)", "UPDATE t SET k = %d WHERE id = %d",
		"UPDATE IGNORE t SET u = %d WHERE k = %d", "UPDATE IGNORE t SET id = %d WHERE u = %d", "DELETE FROM t WHERE id = %d OR k = %d",
		"UPDATE t SET v = v + %d WHERE u = %d",
	}
	read := func(tx *sql.Tx, query string) (string, error) {
		rows, err := tx.Query(query)
		if err != nil {
			return "", err
		}
		var all strings.Builder
		for row := ""; rows.Next() && rows.Scan(&row) == nil; {
			all.WriteString(row + "; ")
		}
		return all.String(), errors.Join(rows.Err(), rows.Close())
	}
	race(t, db, 150, func(tx *sql.Tx, _ int, random *rand.Rand) error {
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		if random.IntN(2) == 0 {
			defer runtime.Gosched()
			return try(tx, fmt.Sprintf(pick(changes...), random.IntN(16), random.IntN(16)))
		}
		low := random.IntN(16)
		query := fmt.Sprintf("SELECT CONCAT_WS(' ', id, k, u, v) FROM t WHERE %s BETWEEN %d AND %d ORDER BY %[1]s %[4]s, id %[4]s LIMIT %d FOR %s",
			pick("id", "k", "u"), low, low+random.IntN(6), pick("ASC", "DESC"), 1+random.IntN(5), pick("SHARE", "UPDATE"))
		first, err := read(tx, query)
		if err != nil {
			return err
		}
		runtime.Gosched()
		second, err := read(tx, query)
		if err == nil && first != second {
			return fmt.Errorf("%s gave %q, and then %q", query, first, second)
		}
		return err
	})
	exec(t, db, "CALL layer_verify()")
}

func TestALongSearchLocksNoOtherRow(t *testing.T) {
	const rows = 1 << 17
	db := openers["in process"](t, "")
	exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)")
	for count := 1; count < rows; count *= 2 {
		exec(t, db, "INSERT INTO t SELECT id + ? FROM t", count)
	}
	tx := must(db.Begin())
	require.Equal(t, []int{rows - 10}, column[int](t, tx, "SELECT COUNT(*) FROM t WHERE id <= ? FOR UPDATE", rows-10))
	require.Equal(t, []int{rows}, column[int](t, db, "SELECT id FROM t WHERE id = ? FOR UPDATE NOWAIT", rows))
	_, err := db.Exec("SELECT id FROM t WHERE id = 70000 FOR UPDATE NOWAIT")
	requireNumber(t, 3572, err)
	require.NoError(t, tx.Rollback())
}
