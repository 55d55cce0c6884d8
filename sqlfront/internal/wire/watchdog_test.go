package wire

import (
	"testing"
	"time"

	"github.com/dolthub/vitess/go/mysql"
	"github.com/stretchr/testify/require"
)

func TestAStatementBeforeQuitRunsToItsEnd(t *testing.T) {
	for name, pause := range map[string]time.Duration{"at once": 0, "later": tick} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			holder, leaver := f.login(t), f.login(t)
			holder.run("BEGIN", "DELETE FROM app.t WHERE id = 3")
			leaver.send(mysql.ComQuery, []byte("INSERT INTO app.t VALUES (3)"))
			time.Sleep(pause)
			leaver.send(mysql.ComQuit)
			require.NoError(t, leaver.socket.Close())
			time.Sleep(4 * tick)
			holder.run("COMMIT")
			require.Eventually(t, func() bool { return holder.ask("SELECT COUNT(*) FROM app.t") == "3" }, 10*time.Second, tick/10)
		})
	}
}
