//go:build unix

package process

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/child"
)

func freeAddress(t *testing.T) string {
	port, err := child.FreePort()
	require.NoError(t, err)
	return net.JoinHostPort("127.0.0.1", port)
}

// listing returns each file under a folder, with its size and time.
func listing(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return files
}

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestServeRefusesInOneLine(t *testing.T) {
	t.Parallel()
	s := inDirectory(t)
	leader := s.lead()
	free, unused := freeAddress(t), inDirectory(t).Store
	notes := writeFile(t, "notes.txt", "mine")

	s.refuse("in use", "serve", unused, "--listen", leader.Address)
	s.refuse("leader", "serve", s.Store, "--listen", free)
	s.refuse("not a .*store", "serve", filepath.Dir(notes), "--listen", free)
	s.refuse("is a file", "serve", notes, "--listen", free)
	s.refuse("manual", "serve", s.Store, "--listen", free, "--role", "follower", "--manual")
	s.refuse("--cache", "serve", unused, "--listen", free, "--cache")
	s.refuse("cache-size", "serve", unused, "--listen", free, "--cache-size", "lots")
	s.refuse("retain", "serve", unused, "--listen", free, "--retain", "5")
	s.refuse("log-level", "serve", unused, "--listen", free, "--log-level", "loud")
	s.refuse(`"extra"`, "serve", unused, "extra")
	s.Env = []string{"LAYERSQL_INGEST_SIZE=some"}
	s.refuse("LAYERSQL_INGEST_SIZE", "serve", unused, "--listen", free)

	require.NoDirExists(t, unused)
	require.Equal(t, []string{notes}, slices.Collect(maps.Keys(listing(t, filepath.Dir(notes)))))
	require.True(t, hasRole(leader, "leader"))
}

func TestAStartThatFailsOnS3DeposesNobody(t *testing.T) {
	t.Parallel()
	s := onS3(t)
	leader := s.lead()
	s.refuse("in use", "serve", s.Store, "--listen", leader.Address)
	s.refuse("bucket does not exist", "serve", "s3://mistyped/app", "--listen", freeAddress(t))
	s.Env = append(s.Env, "AWS_SECRET_ACCESS_KEY=wrong")
	s.refuse("AWS_SECRET_ACCESS_KEY", "serve", s.Store, "--listen", freeAddress(t))
	require.NoError(t, leader.Exec("CREATE TABLE t (id INT)"))
}

func TestSQLRunsFilesFlagsAndStandardInput(t *testing.T) {
	t.Parallel()
	s := inDirectory(t)
	s.Env = []string{"LAYERSQL_DATABASE=app", "LAYERSQL_FORMAT=json"}
	rows := writeFile(t, "rows.csv", "2\n3\n")
	schema := writeFile(t, "schema.sql", "\ufeffCREATE TABLE t (id INT PRIMARY KEY);\r\nINSERT INTO t VALUES (1)")
	require.JSONEq(t, `[{"n": 3}]`, s.succeed("sql", s.Store, schema,
		"-e", "LOAD DATA LOCAL INFILE '"+rows+"' INTO TABLE t", "-e", "SELECT COUNT(*) AS n FROM t"))

	r := s.runWithInput("BEGIN;\nDELETE FROM t;\nSELECT * FROM gone;\nCOMMIT;", "sql", s.Store)
	require.Equal(t, 1, r.status)
	require.Contains(t, r.stderr, "stdin:3: ERROR 1146")
	s.refuse("missing.sql", "sql", s.Store, "missing.sql", "-e", "DELETE FROM t")
	require.Equal(t, "id\n1\n2\n3\n", s.succeed("sql", s.Store, "--format", "csv", "-e", "SELECT id FROM t ORDER BY id"))
}

func TestSQLDeposesALeaderOnlyWhenAsked(t *testing.T) {
	onBothStores(t, func(t *testing.T, s site) {
		s.succeed("sql", s.Store, "--database", "test", "-e", "CREATE TABLE t (id INT PRIMARY KEY)")
		s.succeed("sql", s.Store, "-e", "INSERT INTO test.t VALUES (1)")
		leader := s.lead()

		r := s.runWithInput("SELECT id FROM test.t; DELETE FROM test.t;", "sql", s.Store, "--format", "csv")
		require.Equal(t, "id\n1\n", r.stdout)
		require.Contains(t, r.stderr, "--take-over")
		require.Contains(t, r.stderr, "ERROR 1290")
		require.NoError(t, leader.Exec("INSERT INTO t VALUES (2)"))

		s.succeed("sql", s.Store, "--take-over", "-e", "INSERT INTO test.t VALUES (3)")
		require.EqualValues(t, errNotLeader, numberOf(leader.Exec("INSERT INTO t VALUES (4)")))
	})
}

func TestInspectAndVerifyOnlyRead(t *testing.T) {
	t.Parallel()
	s := inDirectory(t)
	s.refuse("does not exist", "inspect", s.Store)
	s.refuse("does not exist", "verify", s.Store)
	s.refuse("not a .*store", "verify", t.TempDir())
	s.succeed("sql", s.Store, "--database", "test", "-e", `CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2);
		XA START 'open'; INSERT INTO t VALUES (3); XA END 'open'; XA PREPARE 'open'`)

	before := listing(t, s.Store)
	require.Regexp(t, `(?s)mode +managed.*TERM.*CHECKPOINT.*test\.t +\d+ +2 .*open.*total`, s.succeed("inspect", s.Store))
	var report struct {
		Tables []struct {
			Name string `json:"table_name"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(s.succeed("inspect", s.Store, "--json")), &report))
	require.Equal(t, "t", report.Tables[0].Name)
	s.succeed("verify", s.Store)
	require.Equal(t, before, listing(t, s.Store))

	for path := range before {
		if strings.Contains(strings.TrimPrefix(path, s.Store), "pack") {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			data[len(data)/2] ^= 1
			require.NoError(t, os.WriteFile(path, data, 0o600))
		}
	}
	r := s.runWithInput("", "verify", s.Store)
	require.Equal(t, 1, r.status)
	require.Contains(t, r.stderr, "pack")
}

func TestScriptReportsEachFailureAndUpdates(t *testing.T) {
	t.Parallel()
	s := inDirectory(t)
	good, bad := writeFile(t, "good.sql", "SELECT 1;\n-- => 1\n"), writeFile(t, "bad.sql", "\nSELECT 1;\n-- => 2\n")
	require.Equal(t,
		result{status: 1, stdout: bad + ":2: SELECT 1\n  expected:\n    -- => 2\n  actual:\n    -- => 1\n1 passed, 1 failed\n"},
		s.runWithInput("", "script", filepath.Dir(bad), good))
	require.Equal(t, bad+": updated\n2 passed, 0 failed\n", s.succeed("script", "--update", bad, good))
	s.succeed("script", bad)
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	s := inDirectory(t)
	require.Regexp(t, `^layersql \S+ \(go`, s.succeed("version"))
	require.Contains(t, s.succeed("completion", "bash"), "complete ")
	require.Contains(t, s.succeed("__complete", "serve", "--role", ""), "follower\n")
	s.refuse(`"frobnicate"`, "frobnicate")

	manual, err := os.ReadFile("../../docs/cli.md")
	require.NoError(t, err)
	for _, command := range []string{"serve", "sql", "script", "inspect", "verify", "backup", "branch"} {
		help := s.succeed(command, "--help")
		require.Contains(t, help, "Examples:")
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			require.True(t, strings.Contains(string(manual), flag[1]), "docs/cli.md lacks %s %s", command, flag[1])
		}
	}
}
