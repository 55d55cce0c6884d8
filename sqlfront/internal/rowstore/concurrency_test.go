package rowstore_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// race runs each connection's statements at once. They may fail only with the given numbers.
func race(t *testing.T, s *server, connections, rounds int, allowed []int, statements func(connection int, random *rand.Rand) []string) {
	var group sync.WaitGroup
	for i := range connections {
		c, random := s.connect(), rand.New(rand.NewPCG(1, uint64(i)))
		group.Go(func() {
			for range rounds {
				for _, statement := range statements(i, random) {
					assert.Contains(t, append([]int{0}, allowed...), c.code(statement), statement)
				}
			}
		})
	}
	group.Wait()
}

func TestKeysHoldUnderConcurrency(t *testing.T) {
	for _, level := range []string{"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"} {
		t.Run(level, func(t *testing.T) {
			s := start(t)
			s.must("CREATE TABLE parent (id INT PRIMARY KEY, code INT UNIQUE)")
			s.must("CREATE TABLE child (code INT, tag INT UNIQUE, FOREIGN KEY (code) REFERENCES parent (code) ON DELETE CASCADE ON UPDATE CASCADE)")
			forms := []string{
				"INSERT INTO parent VALUES (%d, %d)", "REPLACE INTO parent VALUES (%d, %d)", "UPDATE parent SET code = %d WHERE id = %d",
				"DELETE FROM parent WHERE id = %d OR code = %d", "INSERT INTO child VALUES (%d, %d)", "INSERT IGNORE INTO child VALUES (%d, %d)",
				"INSERT INTO child VALUES (%d, %d) ON DUPLICATE KEY UPDATE code = VALUES(code)", "UPDATE child SET tag = %d WHERE code = %d",
			}
			// A check that finds a row fails with 1242, which is not allowed.
			const broken = "SELECT (SELECT 1 FROM child WHERE code NOT IN (SELECT code FROM parent) UNION ALL " +
				"SELECT 1 FROM child GROUP BY tag + 0 HAVING COUNT(*) > 1 UNION ALL SELECT 1)"
			race(t, s, 6, 100, []int{1062, 1213, 1452}, func(_ int, random *rand.Rand) []string {
				one := func() string { return fmt.Sprintf(forms[random.IntN(len(forms))], random.IntN(6), random.IntN(6)) }
				return []string{"SET TRANSACTION ISOLATION LEVEL " + level, "BEGIN", one(), one(), []string{"COMMIT", "ROLLBACK"}[random.IntN(4)/3], broken}
			})
			s.must("CALL layer_verify()")
		})
	}
}

func TestNoWriteIsLostBesideDDL(t *testing.T) {
	s := start(t)
	s.must("CREATE TABLE t (id INT PRIMARY KEY, n INT)")
	s.must("INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)")
	const writers, rounds = 4, 40
	race(t, s, writers+1, rounds, nil, func(connection int, _ *rand.Rand) []string {
		if connection == writers {
			return []string{"ALTER TABLE t ADD KEY (n), ADD extra INT FIRST, MODIFY n DECIMAL(9)", "ALTER TABLE t DROP KEY n, DROP extra, MODIFY n INT"}
		}
		return []string{"UPDATE t SET n = n + 1 WHERE n >= 0", "SELECT n FROM t WHERE n > 0", "UPDATE t SET n = n + 1 WHERE id = 1"}
	})
	require.Equal(t, []string{"320", "160", "160"}, s.must("SELECT n FROM t ORDER BY id"))
	s.must("CALL layer_verify()")
}
