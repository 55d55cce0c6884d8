package driver_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fillByDoubling gives t the ids from 1 to rows, a power of two, and each of its other columns the id.
func fillByDoubling(t *testing.T, db *sql.DB, rows int) {
	exec(t, db, "CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT); INSERT INTO t VALUES (1, 1, 1)")
	for count := 1; count < rows; count *= 2 {
		exec(t, db, fmt.Sprintf("INSERT INTO t SELECT id + %d, id + %[1]d, id + %[1]d FROM t", count))
	}
}

func TestWritersGoOnWhileAnIndexIsBuilt(t *testing.T) {
	const rows = 1 << 16
	db := openers["in process"](t, "&ingest-size=256KiB")
	fillByDoubling(t, db, rows)
	var writers sync.WaitGroup
	var commits atomic.Int64
	var stop atomic.Bool
	for seed := range uint64(2) {
		writers.Go(func() {
			forms := []string{"UPDATE t SET k = k + 1, u = -u WHERE id = %d", "DELETE FROM t WHERE id = %d", "REPLACE INTO t VALUES (%d, 0, %[1]d)"}
			for random := rand.New(rand.NewPCG(seed, 0)); !stop.Load(); commits.Add(1) {
				_, err := db.Exec(fmt.Sprintf(forms[random.IntN(len(forms))], 1+random.IntN(rows)))
				assert.NoError(t, err)
			}
		})
	}
	var during int64
	for range 3 {
		before := commits.Load()
		exec(t, db, "ALTER TABLE t ADD KEY (k), ADD UNIQUE (u)")
		during = max(during, commits.Load()-before)
		exec(t, db, "CALL layer_verify(); ALTER TABLE t DROP KEY k, DROP KEY u")
	}
	stop.Store(true)
	writers.Wait()
	require.Greater(t, during, int64(200))
}

// A transaction's update replaces the newest version of a row, which its snapshot's indexes may not lead to.
func TestAnUpdatedRowIsFoundByItsNewestKeys(t *testing.T) {
	db := openers["in process"](t, "")
	fillByDoubling(t, db, 64)
	exec(t, db, "CREATE INDEX by_k ON t (k)")
	tx := must(db.Begin())
	column[int](t, tx, "SELECT id FROM t WHERE k = 1")
	exec(t, db, "UPDATE t SET k = 100 WHERE id = 1; INSERT INTO t VALUES (200, 200, 200)")
	exec(t, tx, "UPDATE t SET u = 0 WHERE id IN (1, 200)")
	require.Equal(t, []int{1, 200}, column[int](t, tx, "SELECT id FROM t WHERE k IN (1, 100, 200) ORDER BY id"))
	require.NoError(t, tx.Commit())
}
