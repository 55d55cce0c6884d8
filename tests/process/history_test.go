//go:build unix

package process

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/internal/node"
)

func count(t *testing.T, n *node.Node, from string) (rows int) {
	t.Helper()
	require.NoError(t, n.DB.QueryRow("SELECT COUNT(*) FROM "+from).Scan(&rows))
	return rows
}

func TestAMistakeIsUndoneInEachWay(t *testing.T) {
	onBothStores(t, func(t *testing.T, s site) {
		leader := s.lead()
		require.NoError(t, leader.Exec("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)", "CALL layer_pin('one')",
			"CALL layer_checkpoint()", "INSERT INTO t VALUES (2)"))
		before := time.Now().Format(time.RFC3339Nano)
		require.NoError(t, leader.Exec("DROP TABLE t", "CALL layer_checkpoint()", "CALL layer_gc()"))
		follower := s.follow()
		require.Equal(t, 2, count(t, follower, "t AS OF '"+before+"'"))

		var found struct {
			Pins    []struct{ Name string }
			Changes []struct{ Operation string } `json:"schema_changes"`
		}
		require.NoError(t, json.Unmarshal([]byte(s.succeed("inspect", s.Store, "--json")), &found))
		require.Equal(t, "one", found.Pins[0].Name)
		require.Equal(t, "drop", found.Changes[len(found.Changes)-1].Operation)

		branch, backup := s, inDirectory(t)
		branch.Store += "-branch"
		s.refuse("history has timestamps.*9109", "branch", s.Store, branch.Store, "--at", "10h")
		s.refuse("use backup", "branch", s.Store, "mem://")
		s.succeed("branch", s.Store, branch.Store, "--at", before)
		s.refuse("never overwrites", "branch", s.Store, branch.Store)
		s.succeed("backup", s.Store, backup.Store, "--at", "one")
		require.Equal(t, 1, count(t, backup.lead(), "t"))
		branched := branch.lead()
		require.NoError(t, branched.Exec("INSERT INTO t VALUES (3)", "CALL layer_verify()"))
		require.Equal(t, 3, count(t, branched, "t"))

		leader.Crash()
		require.NoError(t, follower.Exec("CALL layer_step_up()",
			"CALL layer_restore_table('t', '"+before+"', 't')", "CALL layer_verify()"))
		require.Equal(t, 2, count(t, follower, "t"))
	})
}
