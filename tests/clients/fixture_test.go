package clients

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront"
	_ "github.com/layersql/layersql/sqlfront/driver"
	"github.com/layersql/layersql/tests/child"
)

// address is that of a server, layersql or MySQL, whose root has no password.
type address string

// serve starts layersql with an empty database named app.
func serve(t *testing.T) address {
	o := sqlfront.DefaultOptions()
	o.Database = "app"
	db, err := sqlfront.Open(t.Context(), "mem://", o)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	server, err := db.Serve(sqlfront.ServeOptions{Listen: "127.0.0.1:0"})
	require.NoError(t, err)
	return address(server.Addr().String())
}

func (a address) open(t *testing.T, path string) *sql.DB {
	return open(t, "mysql", fmt.Sprintf("root@tcp(%s)/%s", a, path))
}

func open(t *testing.T, driver, name string) *sql.DB {
	db, err := sql.Open(driver, name)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// both runs a test through go-sql-driver and on the embedded driver.
func both(t *testing.T, test func(t *testing.T, db *sql.DB)) {
	const parameters = "charset=utf8mb4&parseTime=True&loc=UTC"
	t.Run("wire", func(t *testing.T) { test(t, serve(t).open(t, "app?"+parameters)) })
	t.Run("embedded", func(t *testing.T) { test(t, open(t, "layersql", "mem://?database=app&"+parameters)) })
}

// try runs a client program as root, unless args name another user.
func (a address) try(t *testing.T, program, input string, args ...string) (output string, err error) {
	host, port, err := net.SplitHostPort(string(a))
	require.NoError(t, err)
	base := []string{"--no-defaults", "-h" + host, "-P" + port, "-uroot", "--default-character-set=utf8mb4"}
	command := exec.CommandContext(t.Context(), child.Require(t, program), append(base, args...)...)
	var out, complaints strings.Builder
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &out, &complaints
	command.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	if err := command.Run(); err != nil {
		return out.String(), fmt.Errorf("%s: %w: %s", program, err, &complaints)
	}
	// mysqldump reports some failures and goes on.
	if strings.Contains(strings.ToLower(complaints.String()), "error") {
		return out.String(), fmt.Errorf("%s: %s", program, &complaints)
	}
	return out.String(), nil
}

func (a address) run(t *testing.T, program, input string, args ...string) string {
	t.Helper()
	output, err := a.try(t, program, input, args...)
	require.NoError(t, err)
	return output
}
