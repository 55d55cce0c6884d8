package clients

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/child"
	"github.com/layersql/layersql/tests/internal/mysqld"
)

const contents = `SET time_zone = '+00:00'; SHOW FULL TABLES;
	SELECT * FROM account ORDER BY id; SELECT * FROM transfer ORDER BY id; SELECT * FROM audit ORDER BY transfer;
	SELECT * FROM sample ORDER BY id; SELECT * FROM holdings;`

// consistency gives 400.00, 0 and 0 in every snapshot.
const consistency = `SELECT SUM(balance) FROM account;
	SELECT (SELECT COUNT(*) FROM transfer) - (SELECT COUNT(*) FROM audit);
	SELECT COUNT(*) FROM account a WHERE balance <> 100
		- (SELECT IFNULL(SUM(amount), 0) FROM transfer WHERE payer = a.id)
		+ (SELECT IFNULL(SUM(amount), 0) FROM transfer WHERE payee = a.id);`

// shop is testdata/shop.sql in one database of a server.
type shop struct {
	t        *testing.T
	server   address
	database string
}

func dumpIsMariaDBs(t *testing.T) bool {
	version, err := exec.CommandContext(t.Context(), child.Require(t, "mysqldump"), "--no-defaults", "--version").Output()
	require.NoError(t, err)
	return strings.Contains(string(version), "MariaDB")
}

// shopScript gives the generated column a default instead if mysqldump is MariaDB's.
// That one writes the values of generated columns, which MySQL refuses as we do.
func shopScript(t *testing.T) string {
	script, err := os.ReadFile("testdata/shop.sql")
	require.NoError(t, err)
	if dumpIsMariaDBs(t) {
		return strings.Replace(string(script), "GENERATED ALWAYS AS (balance * 2) STORED", "DEFAULT (balance * 2)", 1)
	}
	return string(script)
}

func load(t *testing.T, server address, database, script string) shop {
	t.Helper()
	server.run(t, "mysql", "CREATE DATABASE "+database)
	s := shop{t, server, database}
	s.ask(script)
	return s
}

func (s shop) ask(script string) string {
	s.t.Helper()
	return s.server.run(s.t, "mysql", script, "-N", "--binary-as-hex", s.database)
}

func (s shop) dump(flags ...string) string {
	return s.server.run(s.t, "mysqldump", "", append(flags, "--single-transaction", "--routines", "--triggers", s.database)...)
}

// dumpUnderLoad returns a dump during which transfers were committed.
func (s shop) dumpUnderLoad(flags ...string) (dump string) {
	var paid atomic.Int64
	var paying sync.WaitGroup
	ctx, stop := context.WithCancel(s.t.Context())
	defer paying.Wait()
	defer stop()
	db := s.server.open(s.t, s.database+"?multiStatements=true")
	for payer := 1; payer <= 3; payer++ {
		paying.Go(func() {
			for ; ctx.Err() == nil; paid.Add(1) {
				if _, err := db.Exec(fmt.Sprintf("BEGIN; CALL pay(%d, 4, 0.%d5); COMMIT", payer, payer)); !assert.NoError(s.t, err) {
					return
				}
			}
		})
	}
	require.Eventually(s.t, func() bool { return paid.Load() >= 50 }, time.Minute, time.Millisecond)
	for before := paid.Load(); paid.Load() < before+10 && !s.t.Failed() || dump == ""; {
		dump = s.dump(flags...)
	}
	return dump
}

// requireWorking checks the rows, and that the definitions still do their work.
func (s shop) requireWorking() {
	s.t.Helper()
	require.Equal(s.t, "400.00\n0\n0\n", s.ask(consistency))
	transfers, err := strconv.Atoi(strings.TrimSpace(s.ask("SELECT COUNT(*) FROM transfer")))
	require.NoError(s.t, err)
	require.GreaterOrEqual(s.t, transfers, 50)
	require.Equal(s.t, "paid; 1.00\nsavings\t200.00\n", s.ask(`BEGIN;
		CALL pay(1, 2, 1); SELECT note FROM audit ORDER BY transfer DESC LIMIT 1;
		INSERT INTO account (id, owner) VALUES (5, 'eve'); SELECT kind, doubled FROM account WHERE id = 5; ROLLBACK`))
	for statement, number := range map[string]string{
		"INSERT INTO account (id, owner) VALUES (5, 'ADA')":            "1062",
		"INSERT INTO account (id, owner) VALUES (5, '')":               "3819",
		"INSERT INTO transfer (payer, payee, amount) VALUES (9, 1, 1)": "1452",
	} {
		_, err := s.server.try(s.t, "mysql", statement, s.database)
		require.ErrorContains(s.t, err, "ERROR "+number)
	}
}

func TestDumpsRestoreInBothDirections(t *testing.T) {
	script := shopScript(t)
	servers := map[string]address{"layersql": serve(t), "mysql": address(mysqld.ForTest(t).Address)}
	// Otherwise mysqldump takes a global lock, on which MySQL's writers can stall.
	flags := map[string][]string{"mysql": {"--set-gtid-purged=OFF"}}
	if dumpIsMariaDBs(t) {
		flags = nil
	}
	for name, server := range servers {
		t.Run("from "+name, func(t *testing.T) {
			source := load(t, server, "source", script)
			dump := source.dumpUnderLoad(flags[name]...)
			ours, theirs := load(t, servers["layersql"], "from_"+name, dump), load(t, servers["mysql"], "from_"+name, dump)
			require.Equal(t, theirs.ask(contents), ours.ask(contents))
			require.Equal(t, source.ask("SELECT * FROM sample ORDER BY id"), ours.ask("SELECT * FROM sample ORDER BY id"))
			ours.requireWorking()
			theirs.requireWorking()

			// What was restored can be dumped in its turn.
			again := load(t, servers["mysql"], "again_"+name, ours.dump())
			require.Equal(t, theirs.ask(contents), again.ask(contents))
			again.requireWorking()
		})
	}
}

func TestDumpWithDefaultOptions(t *testing.T) {
	script := shopScript(t)
	source := load(t, serve(t), "shop", script)
	source.ask("CALL pay(1, 2, 3); CREATE EVENT yearly ON SCHEDULE EVERY 1 YEAR DISABLE DO DELETE FROM audit")
	restored := shop{t, serve(t), "shop"}
	restored.server.run(t, "mysql", source.server.run(t, "mysqldump", "", "--events", "--databases", "shop"))
	require.Equal(t, source.ask(contents), restored.ask(contents))
	require.Equal(t, "yearly\tDISABLED\n", restored.ask("SELECT event_name, status FROM information_schema.events"))
}

func TestADumpOfThePastEqualsOneTakenThen(t *testing.T) {
	if dumpIsMariaDBs(t) {
		t.Skip("MariaDB's mysqldump has no --init-command")
	}
	s := load(t, serve(t), "source", shopScript(t))
	s.ask("CALL pay(1, 2, 3); CALL layer_checkpoint(); CALL pay(2, 3, 4)")
	dump := func(flags ...string) string {
		return s.server.run(t, "mysqldump", "", append(flags, "--skip-dump-date", "--routines", "--events", s.database)...)
	}
	then, at := dump(), strings.TrimSpace(s.ask("SELECT last_timestamp FROM layersql.status"))
	s.ask("CALL pay(3, 4, 5); ALTER TABLE account ADD later INT; CALL layer_checkpoint(); DROP DATABASE source")
	asOf := "--init-command=SET layer_as_of = " + at
	require.Equal(t, then, dump(asOf))
	require.Equal(t, then, dump(asOf, "--single-transaction"))
}
