package sqlfront_test

import (
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/layersql/layersql/sqlfront"
	"github.com/layersql/layersql/sqlfront/internal/wire"
)

const (
	patience = 30 * time.Second
	often    = 10 * time.Millisecond
)

func withHTTP(_ *sqlfront.Options, s *sqlfront.ServeOptions) { s.HTTP = "127.0.0.1:0" }

func (n *node) get(path string) (status int, body string) {
	n.t.Helper()
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(fmt.Sprintf("http://%s%s", n.server.HTTPAddr(), path))
	require.NoError(n.t, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(n.t, err)
	require.NoError(n.t, response.Body.Close())
	return response.StatusCode, string(text)
}

func (n *node) statuses() []int {
	healthy, _ := n.get("/healthz")
	leads, _ := n.get("/leader")
	return []int{healthy, leads}
}

func TestBadServeOptionsAreRefusedByName(t *testing.T) {
	n := start(t, "mem://")
	const free = "127.0.0.1:0"
	busy := n.server.Addr().String()
	for words, o := range map[string]sqlfront.ServeOptions{
		"listen " + busy:       {Listen: busy},
		"http " + busy:         {Listen: free, HTTP: busy},
		`listen "3306"`:        {Listen: "3306"},
		`listen ""`:            {},
		`tls "yes"`:            {Listen: free, TLS: "yes"},
		"go together":          {Listen: free, TLSCert: "cert.pem"},
		"missing.pem":          {Listen: free, TLSCert: "missing.pem", TLSKey: "missing.pem"},
		"would have no effect": {Listen: free, TLS: sqlfront.TLSOff, TLSKey: "key.pem"},
	} {
		require.ErrorContains(t, o.Check(), words)
		_, err := n.db.Serve(o)
		require.ErrorContains(t, err, words)
	}
}

func TestRootNeedsAPasswordOffLoopback(t *testing.T) {
	_, err := start(t, "mem://").db.Serve(sqlfront.ServeOptions{Listen: ":0"})
	require.ErrorContains(t, err, "root has no password")
}

func TestTLSWithAGivenCertificate(t *testing.T) {
	made, err := wire.TLSConfig("", "", "")
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(made.Certificates[0].PrivateKey)
	require.NoError(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: made.Certificates[0].Certificate[0]})
	n := start(t, "mem://", func(_ *sqlfront.Options, s *sqlfront.ServeOptions) {
		s.TLS, s.TLSCert = sqlfront.TLSRequired, writeFile(t, string(certificate), t.TempDir(), "cert.pem")
		s.TLSKey = writeFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})), t.TempDir(), "key.pem")
	})
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	require.NoError(t, mysql.RegisterTLSConfig("trusting", &tls.Config{RootCAs: trusted}))
	require.Equal(t, "1", n.login("root", "?tls=trusting").ask("SELECT 1"))
	n.refusesLogin(3159, "root", "")
}

func TestAccountThatRequiresTLS(t *testing.T) {
	n := start(t, "mem://")
	n.run("CREATE USER ann IDENTIFIED BY 'a' REQUIRE SSL")
	n.refusesLogin(1045, "ann:a", "")
	n.login("ann:a", "?tls=skip-verify")
}

func TestPacketLimit(t *testing.T) {
	n := start(t, "mem://")
	text := "SELECT LENGTH('" + strings.Repeat("x", 64<<20) + "')"
	n.refuses(1153, text)
	for _, transport := range []string{"false", "skip-verify"} {
		n.login("root", "?maxAllowedPacket=100000000&tls="+transport).refuses(1153, text)
	}
}

func TestConnectionLimit(t *testing.T) {
	n := start(t, "mem://")
	n.run("CREATE USER ann", "SET GLOBAL max_connections = 2")
	n.login("ann", "")
	n.refusesLogin(1040, "ann", "")
}

func TestIdleClientIsTimedOut(t *testing.T) {
	n, _ := withReader(t)
	idle := n.login("root", "app")
	idle.run("SET wait_timeout = 1", "BEGIN", "DELETE FROM t")
	require.Equal(t, "1", n.ask("SELECT id FROM t FOR UPDATE"))
	_, err := idle.try("COMMIT")
	require.Error(t, err)
}

func TestClientThatStopsReadingIsTimedOut(t *testing.T) {
	n, _ := withReader(t)
	slow := n.login("root", "app")
	slow.run("SET net_write_timeout = 1", "BEGIN", "DELETE FROM t")
	rows, err := slow.conn.QueryContext(t.Context(),
		"WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 900) SELECT REPEAT(n, 100000) FROM c")
	require.NoError(t, err)
	require.Equal(t, "1", n.ask("SELECT id FROM t FOR UPDATE"))
	require.Error(t, rows.Close())
}

func TestKillQuery(t *testing.T) {
	n, _ := withReader(t)
	victim := n.login("root", "app")
	id := victim.ask("SELECT CONNECTION_ID()")
	n.run("BEGIN", "DELETE FROM t")
	done := make(chan error)
	go func() {
		_, err := victim.try("UPDATE t SET v = 'waits'")
		done <- err
	}()
	require.Eventually(t, func() bool { return strings.Contains(n.ask("SHOW FULL PROCESSLIST"), "waits") }, patience, often)
	n.run("KILL QUERY " + id)
	require.EqualValues(t, 1317, numberOf(<-done))
	require.Equal(t, "one", victim.ask("SELECT v FROM t"))
}

func TestClientsThatLeaveMidTransactionLeaveNothing(t *testing.T) {
	before := goleak.IgnoreCurrent()
	n := start(t, "mem://", withHTTP)
	n.run("CREATE TABLE t (id INT PRIMARY KEY)")
	serving := goleak.IgnoreCurrent()
	for i := range 500 {
		pool, err := sql.Open("mysql", fmt.Sprintf("root@tcp(%s)/app?multiStatements=true", n.server.Addr()))
		require.NoError(t, err)
		begin := []string{"BEGIN", "SET autocommit = 0", fmt.Sprintf("XA START '%d'", i)}[i%3]
		_, err = pool.Exec(fmt.Sprintf("%s; SELECT * FROM t; INSERT INTO t VALUES (%d); SELECT GET_LOCK('%[2]d', 0)", begin, i))
		require.NoError(t, err)
		_, err = pool.Prepare("SELECT id FROM t WHERE id = ?")
		require.NoError(t, err)
		require.NoError(t, pool.Close())
	}
	for _, line := range []string{"connections 1", "locks 0", "snapshots 0", "prepared_statements 0"} {
		require.Eventually(t, func() bool {
			_, metrics := n.get("/metrics")
			return strings.Contains(metrics, "\nlayersql_"+line+"\n")
		}, patience, often, line)
	}
	require.Equal(t, "0 1", n.ask("SELECT COUNT(*), IS_FREE_LOCK('499') FROM t"))
	goleak.VerifyNone(t, serving)
	require.NoError(t, n.db.Close())
	goleak.VerifyNone(t, before, goleak.IgnoreTopFunction("database/sql.(*DB).connectionOpener"))
}

func TestHealthAndLeadership(t *testing.T) {
	store := t.TempDir()
	first := start(t, store, withHTTP)
	second := start(t, store, withHTTP, following)
	require.Equal(t, []int{200, 200}, first.statuses())
	require.Equal(t, []int{200, 503}, second.statuses())
	second.run("CALL layer_step_up()")
	require.Equal(t, []int{200, 200}, second.statuses())
	require.Eventually(t, func() bool { return first.statuses()[1] == 503 }, patience, often)

	second.run("CREATE TABLE t (id INT)")
	second.refuses(9104, "CALL layer_publish('t', 1)")
	require.Equal(t, []int{503, 503}, second.statuses())
}

func TestMetricsCountOneNode(t *testing.T) {
	n, other := start(t, "mem://", withHTTP), start(t, "mem://", withHTTP)
	n.run("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)", "CALL layer_checkpoint()")
	n.refuses(1146, "SELECT * FROM missing")
	_, metrics := n.get("/metrics")
	for _, line := range []string{
		`statements_total{kind="insert"} 2`, "statement_errors_total 1", "commit_seconds_count [1-9]", "checkpoint_seconds_count [1-9]",
		`store_requests_total{operation="put"} [1-9]`, "leader 1", "lock_wait_seconds_count 0", "follower_lag_seconds 0",
		`commit_seconds_bucket{le="60"} [1-9]`, `statement_duration_seconds_bucket{le="60"} [1-9]`,
	} {
		require.Regexp(t, "\nlayersql_"+line, metrics)
	}
	_, metrics = other.get("/metrics")
	require.Contains(t, metrics, "\nlayersql_statement_errors_total 0\n")
}

func TestProfilesAreServedOnlyWhenAskedFor(t *testing.T) {
	status, _ := start(t, "mem://", withHTTP).get("/debug/pprof/goroutine")
	require.Equal(t, 404, status)
	n := start(t, "mem://", withHTTP, func(_ *sqlfront.Options, o *sqlfront.ServeOptions) { o.Pprof = true })
	_, profile := n.get("/debug/pprof/goroutine?debug=1")
	require.Contains(t, profile, "goroutine profile")
	status, _ = n.get("/debug/pprof/profile?seconds=1")
	require.Equal(t, 200, status)
	require.Equal(t, []int{200, 200}, n.statuses())
	require.ErrorContains(t, sqlfront.ServeOptions{Listen: "127.0.0.1:0", Pprof: true}.Check(), "http")
}

func TestADeadlockIsLoggedWithBothStatements(t *testing.T) {
	n := start(t, "mem://")
	n.run("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")
	first, second := n.login("root", "app"), n.login("root", "app")
	first.run("BEGIN", "DELETE FROM t WHERE id = 1")
	second.run("BEGIN", "DELETE FROM t WHERE id = 2")
	done := make(chan error)
	go func() {
		_, err := first.try("DELETE FROM t WHERE id = 2")
		done <- err
	}()
	require.Eventually(t, func() bool { return strings.Contains(n.ask("SHOW PROCESSLIST"), "Waiting for row lock") }, patience, often)
	second.refuses(1213, "DELETE FROM t WHERE id = 1")
	require.NoError(t, <-done)
	require.Contains(t, n.log.String(), `"statement":"DELETE FROM t WHERE id = 1"`)
	require.Contains(t, n.log.String(), `"other_statement":"DELETE FROM t WHERE id = 2"`)
}

func TestLogHasNoLineForEachConnectionOrStatement(t *testing.T) {
	n := start(t, "mem://")
	started := n.log.String()
	require.Contains(t, started, n.server.Addr().String())
	n.refusesLogin(1045, "nobody", "")
	c := n.login("root", "app")
	c.run("CREATE TABLE t (id INT)", "CREATE TRIGGER tr BEFORE INSERT ON t FOR EACH ROW SET NEW.id = 1", "INSERT INTO t VALUES (2)")
	c.refuses(1064, "SELEC")
	require.NoError(t, n.server.Close())
	require.Equal(t, started, n.log.String())
}

func TestSlowStatementsAreLoggedWithoutPasswords(t *testing.T) {
	n := start(t, "mem://", func(o *sqlfront.Options, _ *sqlfront.ServeOptions) { o.SlowStatement = time.Nanosecond })
	n.run("SELECT SLEEP(0.01)", "CREATE USER ann IDENTIFIED BY 'hunter2'", "ALTER USER ann IDENTIFIED/**/BY 'hunter2'")
	_, err := n.try("CREATE USER bo IDENTIFIED BUY 'hunter2'")
	require.Error(t, err)
	require.NotContains(t, err.Error(), "hunter2")
	require.Contains(t, n.log.String(), `"user":"root","database":"app","statement":"SELECT SLEEP(0.01)"`)
	require.Contains(t, n.log.String(), "CREATE USER ann")
	require.NotContains(t, n.log.String(), "hunter2")
}
