package driver_test

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAStoreInMemoryStartsAsAnother(t *testing.T) {
	connect := func(name string) *sql.DB {
		db, err := sql.Open("layersql", name)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		return db
	}
	for _, template := range []string{"mem://" + t.Name(), t.TempDir()} {
		seed := connect(template + "?database=app")
		_, err := seed.Exec("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1); " +
			"CALL layer_checkpoint(); INSERT INTO t VALUES (2)")
		require.NoError(t, err)
		for range 2 {
			db, rows := connect("mem://?database=app&from="+template), 0
			_, err := db.Exec("INSERT INTO t VALUES (3)")
			require.NoError(t, err)
			require.NoError(t, db.QueryRow("SELECT COUNT(*) FROM t").Scan(&rows))
			require.Equal(t, 3, rows)
		}
	}
	require.ErrorContains(t, connect("mem://?from=mem://nothing").Ping(), "not a layersql store")
	_, err := sql.Open("layersql", t.TempDir()+"?from=mem://x")
	require.ErrorContains(t, err, "mem://?from=STORE")
}
