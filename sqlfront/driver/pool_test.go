package driver_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestATimedOutBatchLeavesNoTransactionInThePool(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1)
		exec(t, db, createCounter)
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		_, err := db.ExecContext(ctx, "BEGIN; INSERT INTO counter VALUES (2, 0); SELECT SLEEP(60) FROM counter; COMMIT")
		require.ErrorIs(t, err, context.DeadlineExceeded)
		exec(t, db, "INSERT INTO counter VALUES (3, 0)")
		exec(t, db, "ROLLBACK")
		require.Equal(t, []int{1, 3}, column[int](t, db, "SELECT id FROM counter ORDER BY id"))
	})
}

func TestAFailedBatchLeavesNoTransactionInThePool(t *testing.T) {
	db := openers["in process"](t, "")
	db.SetMaxOpenConns(1)
	exec(t, db, createCounter)
	_, err := db.Exec("BEGIN; INSERT INTO counter VALUES (2, 0); INSERT INTO counter VALUES (1, 0); COMMIT")
	requireNumber(t, 1062, err)
	exec(t, db, "INSERT INTO counter VALUES (3, 0)")
	exec(t, db, "ROLLBACK")
	require.Equal(t, []int{1, 3}, column[int](t, db, "SELECT id FROM counter ORDER BY id"))
}

func TestALockingReadLocksTheRowsThatWereNotRead(t *testing.T) {
	both(t, "", func(t *testing.T, db *sql.DB) {
		exec(t, db, createCounter+", (2, 0), (3, 0), (4, 0)")
		for query, level := range map[string]sql.IsolationLevel{
			"SELECT id FROM counter FOR UPDATE": sql.LevelReadCommitted, "SELECT id FROM counter": sql.LevelSerializable,
		} {
			tx := must(db.BeginTx(t.Context(), &sql.TxOptions{Isolation: level}))
			require.NoError(t, tx.QueryRow(query).Scan(new(int)))
			_, err := db.Exec("SELECT id FROM counter WHERE id = 4 FOR UPDATE NOWAIT")
			requireNumber(t, 3572, err)
			require.NoError(t, tx.Rollback())
		}
	})
}
