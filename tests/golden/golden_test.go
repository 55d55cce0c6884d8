package golden

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront"
)

var toMake = flag.String("make", "", "make the missing store of this folder of testdata")

// The lines of make.sql at which the node crashes and starts again.
const (
	restart  = "-- restart\n"
	recovery = "-- recover\n"
)

func TestStoresKeepOpening(t *testing.T) {
	if *toMake != "" {
		makeStore(t, filepath.Join("testdata", *toMake))
	}
	folders, err := filepath.Glob("testdata/v*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no golden store: %v", err)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			store := t.TempDir()
			check(t, os.CopyFS(store, os.DirFS(filepath.Join(folder, "store"))))
			check(t, engine.Verify(t.Context(), store, nil))
			db, conn := open(t, store, false)
			checkAnswers(t, conn, read(t, filepath.Join(folder, "answers.txt")))
			check(t, db.Close())
			check(t, engine.Verify(t.Context(), store, nil))
		})
	}
}

// checkAnswers runs each line that begins with "> ". The lines after it are its rows.
func checkAnswers(t *testing.T, conn *sqlfront.Conn, answers string) {
	for _, entry := range strings.Split("\n"+answers, "\n> ")[1:] {
		statement, want, _ := strings.Cut(strings.TrimRight(entry, "\n"), "\n")
		rows, err := conn.Query(t.Context(), statement)
		if number, fails := strings.CutPrefix(want, "!! "); fails {
			if err == nil || !strings.Contains(err.Error(), number) {
				t.Fatalf("%s: got %v, want error %s", statement, err, number)
			}
			continue
		} else if err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
		var lines []string
		for rows.Next() {
			var values []string
			for _, value := range rows.Values() {
				if value == nil {
					value = []byte("NULL")
				}
				values = append(values, string(value))
			}
			lines = append(lines, strings.Join(values, " | "))
		}
		check(t, rows.Close())
		if got := strings.Join(lines, "\n"); got != want {
			t.Errorf("%s\ngot:\n%s\nwant:\n%s", statement, got, want)
		}
	}
}

// makeStore ends with a crash, so that the store keeps a log tail.
func makeStore(t *testing.T, folder string) {
	store := filepath.Join(folder, "store")
	check(t, os.Mkdir(store, 0o755))
	script := strings.ReplaceAll(read(t, filepath.Join(folder, "make.sql")), recovery, restart+recovery)
	for part := range strings.SplitSeq(script, restart) {
		db, conn := open(t, store, strings.HasPrefix(part, recovery))
		_, err := conn.Exec(t.Context(), part)
		check(t, err)
		db.Crash()
	}
	locks, err := filepath.Glob(filepath.Join(store, ".*"))
	check(t, err)
	for _, name := range locks {
		check(t, os.RemoveAll(name))
	}
}

func open(t *testing.T, store string, recovers bool) (*sqlfront.DB, *sqlfront.Conn) {
	t.Helper()
	options := sqlfront.DefaultOptions()
	options.Database, options.CheckpointInterval = "golden", 0
	options.RecoverToCheckpoint = recovers
	options.Retain = 100 * 365 * 24 * time.Hour // A store's history must not expire as it ages.
	db, err := sqlfront.Open(t.Context(), store, options)
	check(t, err)
	t.Cleanup(db.Crash)
	conn, err := db.Conn(t.Context())
	check(t, err)
	return db, conn
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	check(t, err)
	return string(text)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
