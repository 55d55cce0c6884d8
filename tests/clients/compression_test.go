package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCompressedClients(t *testing.T) {
	file := filepath.Join(t.TempDir(), "rows")
	require.NoError(t, os.WriteFile(file, []byte(strings.Repeat("a line of the file\n", 20_000)), 0o600))
	script := fmt.Sprintf(`CREATE TABLE t (v TEXT); LOAD DATA LOCAL INFILE '%s' INTO TABLE t;
		SHOW STATUS LIKE 'Compression'; SELECT * FROM t; SELECT LENGTH('%s')`, file, strings.Repeat("x", 100_000))
	want := "Compression\tON\n" + strings.Repeat("a line of the file\n", 20_000) + "100000\n"
	eachCLI(t, func(t *testing.T, server address, cli string) {
		require.Equal(t, want, server.run(t, cli, script, "-N", "--local-infile", "--compress", "app"))
	})
	t.Run("zstd", func(t *testing.T) {
		if dumpIsMariaDBs(t) {
			t.Skip("MariaDB's client has no zstd")
		}
		require.Equal(t, want, serve(t).run(t, "mysql", script, "-N", "--local-infile", "--compression-algorithms=zstd", "app"))
	})
}

func TestCompressedDriver(t *testing.T) {
	db := serve(t).open(t, "app?compress=true&tls=skip-verify")
	sent := strings.Repeat("0123456789", 1<<21) // more than one packet holds
	var got string
	require.NoError(t, db.QueryRow("SELECT ?", sent).Scan(&got))
	require.True(t, got == sent)
}

// mysqlslap counts the NUL that ends a C string into its statements.
func TestANulMayEndAStatement(t *testing.T) {
	db := serve(t).open(t, "app")
	for _, end := range []string{"\x00", ";\x00", "\x00; "} {
		var got string
		require.NoError(t, db.QueryRow("SELECT 'a\x00'"+end).Scan(&got))
		require.Equal(t, "a\x00", got)
	}
	_, err := db.Exec("SELECT 1\x00 + 1")
	require.ErrorContains(t, err, "1064")
}
