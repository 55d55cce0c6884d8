package engine_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

func TestANodeLeavesAnotherStoreAlone(t *testing.T) {
	for name, call := range map[string]func(*engine.Node) error{
		"commit":     func(n *engine.Node) error { return run(n, put("t", 1, 2)) },
		"checkpoint": func(n *engine.Node) error { return errorOf(n.Checkpoint(background)) },
		"stop":       (*engine.Node).Close,
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			var nodes []*engine.Node
			for _, place := range []string{"own", "other"} {
				n := must(engine.Open(background, filepath.Join(root, place), engine.Options{}))
				defer n.Crash()
				require.NoError(t, run(n, func(txn *engine.Txn) error { return txn.CreateDatabase(database, nil) },
					create("t", 0, true), fill("t", 9, 1)))
				nodes = append(nodes, n)
			}
			require.NoError(t, nodes[1].Close())
			require.NoError(t, os.Rename(filepath.Join(root, "own"), filepath.Join(root, "moved")))
			require.NoError(t, os.Rename(filepath.Join(root, "other"), filepath.Join(root, "own")))
			before := filesIn(t, filepath.Join(root, "own"))

			err := call(nodes[0])
			requireKind(t, engine.Panicked, err)
			require.ErrorContains(t, err, "another store")
			require.Equal(t, before, filesIn(t, filepath.Join(root, "own")))
		})
	}
}

func TestNodesNoticeThatABucketWasRefilled(t *testing.T) {
	s, other := newSite(t, faultstore.Objects), newSite(t, faultstore.Objects)
	other.random.Uint64()
	leader, follower := s.found(nil, "t"), s.start(engine.Follower, nil)
	other.commit(other.found(nil, "t"), put("t", 1, 1))
	for _, name := range other.names("") {
		require.NoError(t, s.disk.Direct().Put(background, name, must(other.disk.Direct().Get(background, name))))
	}
	s.pass(time.Second)
	requireKind(t, engine.Panicked, run(leader, put("t", 2, 2)))
	requireKind(t, engine.Panicked, follower.Watch())
	require.Equal(t, other.names(""), s.names(""))
}

// firstFormat returns a site with the store that format version 1 is kept in.
func firstFormat(t tester) *site {
	const golden = "../tests/golden/testdata/v1/store"
	s := newSite(t, faultstore.Files)
	for _, pattern := range []string{"layersql", "*/*"} {
		for _, path := range must(filepath.Glob(filepath.Join(golden, pattern))) {
			name := filepath.ToSlash(must(filepath.Rel(golden, path)))
			require.NoError(t, s.disk.Direct().Create(background, name, must(os.ReadFile(path))))
		}
	}
	return s
}

// dump writes out every byte of a node's tables, whatever they mean.
func dump(t tester, n *engine.Node, w io.Writer) {
	txn := n.Begin()
	defer txn.Rollback()
	for _, d := range txn.Snapshot().Databases() {
		for _, table := range txn.Snapshot().Tables(d.Name) {
			for _, tree := range table.Trees() {
				fmt.Fprintln(w, table.Name(), string(table.Definition()), tree)
				require.NoError(t, scan(must(txn.Read(table, tree, engine.Now)).Cursor(nil, nil, false), func(key, value []byte) error {
					return errorOf(fmt.Fprintf(w, "%x %x\n", key, value))
				}))
			}
		}
	}
	fmt.Fprintln(w, n.Prepared())
}

func digest(t tester, n *engine.Node) string {
	hash := sha256.New()
	dump(t, n, hash)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (s *site) formatVersion() byte { return must(s.disk.Direct().Get(background, "layersql"))[4] }

func TestAFollowerUpgradesNothing(t *testing.T) {
	s := firstFormat(t)
	before := s.names("")
	require.NoError(t, s.start(engine.Follower, nil).Watch())
	require.Equal(t, before, s.names(""))
	require.EqualValues(t, 1, s.formatVersion())
}

// The fault strikes each write of a first start, a commit, a checkpoint and a collection.
func TestFaultAtEachStepOfTheUpgrade(t *testing.T) {
	t.Parallel()
	want := digest(t, firstFormat(t).start(engine.Follower, nil))
	upgrade := func(s *site, p *trap) {
		n, err := s.open(engine.Leader, p.plan)
		if err != nil {
			return
		}
		defer n.Crash()
		if run(n, setEntry("e", 1)) == nil && errorOf(n.Checkpoint(background)) == nil {
			s.pass(100 * 365 * 24 * time.Hour)
			_, _ = n.Collect(background)
		}
	}
	rehearsal := &trap{set: true, at: noFault}
	upgrade(firstFormat(t), rehearsal)
	for at, op := range rehearsal.ops {
		for _, fault := range faultstore.Faults {
			if !fault.Suits(op.Call) || op.Call == faultstore.Read || op.Call == faultstore.List {
				continue
			}
			run := &labelled{T: t, label: fmt.Sprintf("operation %d (%s), %s", at, op, fault)}
			s := firstFormat(run)
			follower := s.start(engine.Follower, nil)
			upgrade(s, &trap{set: true, at: at, fault: fault})
			require.NoError(run, s.verify())
			n := s.start(engine.Leader, nil)
			s.disk.Deliver()
			s.commit(n, setEntry("e", 2))
			require.EqualValues(run, 2, s.formatVersion())
			require.NoError(run, errorOf(follower.PickUp(background)))
			require.Equal(run, []string{want, want}, []string{digest(run, n), digest(run, follower)})
			require.NoError(run, s.verify())
			run.cleanUp()
		}
	}
}
