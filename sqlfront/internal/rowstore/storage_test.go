package rowstore_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

func (s *server) table(name string) *engine.Table {
	table, ok := s.node.Catalog().Table(engine.Name{Database: "test", Table: name})
	require.True(s.t, ok)
	return table
}

// tamper changes one of a table's trees behind the SQL layer's back. A nil value deletes.
func (s *server) tamper(name string, index int, value []byte, keyParts ...int64) {
	var key []byte
	for _, part := range keyParts {
		key = codec.AppendInt(key, part)
	}
	txn, table := s.node.Begin(), s.table(name)
	if value == nil {
		require.NoError(s.t, txn.Delete(table, table.Trees()[index], key))
	} else {
		require.NoError(s.t, txn.Put(table, table.Trees()[index], key, value))
	}
	_, err := txn.Commit(context.Background(), 0)
	require.NoError(s.t, err)
}

func startWithRows(t *testing.T) *server {
	s := start(t)
	s.must("CREATE TABLE t (id INT PRIMARY KEY, n INT, note VARCHAR(9), KEY (n))")
	s.must("INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'b')")
	return s
}

func TestVerifyFindsIndexesThatDisagreeWithRows(t *testing.T) {
	for name, damage := range map[string]func(*server){
		"missing entry":  func(s *server) { s.tamper("t", 1, nil, 10, 1) },
		"stray entry":    func(s *server) { s.tamper("t", 1, []byte{}, 30, 1) },
		"missing row":    func(s *server) { s.tamper("t", 0, nil, 2) },
		"unreadable row": func(s *server) { s.tamper("t", 0, []byte{1, 9}, 2) },
	} {
		t.Run(name, func(t *testing.T) {
			s := startWithRows(t)
			s.must("CALL layer_verify()")
			damage(s)
			_, err := s.try("CALL layer_verify()")
			require.ErrorContains(t, err, "test.t")
			require.Equal(t, 9106, s.code("CALL layer_verify()"))
		})
	}
}

func TestCoveringIndexLeavesTheRowUnread(t *testing.T) {
	s := startWithRows(t)
	s.tamper("t", 0, nil, 2)
	require.Equal(t, []string{"2 20"}, s.must("SELECT id, n FROM t WHERE n > 10"))
	require.Equal(t, 9106, s.code("SELECT note FROM t WHERE n > 10"))
}

func TestAlterRewritesOnlyWhatItMustInOneCommit(t *testing.T) {
	for clauses, want := range map[string]struct{ rows, index bool }{
		"ADD x INT NOT NULL DEFAULT 3 FIRST, DROP note":            {},
		"MODIFY n BIGINT, CHANGE note remark VARCHAR(99)":          {},
		"RENAME INDEX n TO m, ADD CHECK (n > 0), COMMENT 'a note'": {},
		"DROP KEY n, ADD KEY (n, note)":                            {index: true},
		"MODIFY n TINYINT, ADD x INT AS (n + 1), ADD KEY (x)":      {true, true},
		"DROP PRIMARY KEY": {true, true},
	} {
		s := startWithRows(t)
		before, last := s.table("t").Trees(), s.node.Status().LastTimestamp
		s.must("ALTER TABLE t " + clauses)
		after := s.table("t").Trees()
		require.Equal(t, want.rows, after[0] != before[0], clauses)
		require.Equal(t, want.index, after[1] != before[1], clauses)
		require.Equal(t, last+1, s.node.Status().LastTimestamp, clauses)
	}
}

func TestObjectsSurviveACrashAndReachAFollower(t *testing.T) {
	s := startWithRows(t)
	follower := open(t, s.store, engine.Follower)
	s.must("CREATE VIEW v AS SELECT note FROM t WHERE id > 2")
	s.must("CREATE TRIGGER mark BEFORE INSERT ON t FOR EACH ROW SET NEW.note = 'marked'")
	s.must("CREATE PROCEDURE p() SELECT * FROM v")
	s.must("CREATE EVENT e ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01 00:00:00' DO DELETE FROM t")
	s.must("CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 70")
	s.crash()
	s = open(t, s.store, engine.Leader)
	s.must("INSERT INTO t (id) VALUES (3)")
	s.must("INSERT INTO counted VALUES ()")
	require.NoError(t, follower.node.Wait(context.Background(), s.node.Status().LastTimestamp, time.Minute))
	for _, node := range []*server{s, follower} {
		require.Equal(t, []string{"marked"}, node.must("CALL p()"))
		require.Equal(t, []string{"70"}, node.must("SELECT id FROM counted"))
		require.Contains(t, node.must("SHOW CREATE EVENT e")[0], "EVERY 1 DAY")
	}
}
