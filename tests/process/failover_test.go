//go:build unix

package process

import (
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/internal/node"
)

func TestKillsLoseNoTransfer(t *testing.T) {
	onBothStores(t, func(t *testing.T, s site) {
		leader := s.lead(restless...)
		b := openBank(t, leader)
		follower := s.follow(restless...)
		for range 5 {
			l := b.load(leader)
			l.awaitMore(20)
			time.Sleep(rand.N(300 * time.Millisecond))
			leader.Crash()
			l.stop()
			leader = s.lead(restless...)
			b.closeBooks(leader, follower)
		}
		require.NoError(t, leader.Stop())
		s.succeed("verify", s.Store)
	})
}

// The successor collects the store before the thaw, so that the names which the
// old leader is about to write are free again.
func TestAFrozenLeaderAcknowledgesNothingThatItsSuccessorLacks(t *testing.T) {
	onBothStores(t, func(t *testing.T, s site) {
		flags := []string{"--checkpoint-interval", "200ms", "--retain", "0s"}
		old := s.lead(flags...)
		b := openBank(t, old)
		successor := s.follow(flags...)
		for range 2 {
			stale := b.load(old)
			stale.awaitMore(50)
			require.NoError(t, old.Signal(syscall.SIGSTOP))

			require.NoError(t, successor.Exec("CALL layer_step_up()"))
			b.settle(successor)
			fresh := b.load(successor)
			fresh.awaitMore(50)
			require.NoError(t, successor.Exec("CALL layer_checkpoint()", "CALL layer_gc()"))

			require.NoError(t, old.Signal(syscall.SIGCONT))
			awaitRole(t, old, "follower")
			require.EqualValues(t, errNotLeader, numberOf(old.Exec("DELETE FROM transfer")))
			fresh.awaitMore(20)
			stale.stop()
			fresh.stop()
			b.closeBooks(successor, old)
			old, successor = successor, old
		}
		s.succeed("verify", s.Store)
	})
}

// awaitLeader returns the node that leads, and the others.
func awaitLeader(t *testing.T, nodes ...*node.Node) (*node.Node, []*node.Node) {
	t.Helper()
	at := -1
	await(t, "a follower to step up", func() bool {
		at = slices.IndexFunc(nodes, func(n *node.Node) bool { return hasRole(n, "leader") })
		return at >= 0
	})
	return nodes[at], slices.Delete(slices.Clone(nodes), at, at+1)
}

func TestOneFollowerStepsUpWhenTheLeaseLapses(t *testing.T) {
	onBothStores(t, func(t *testing.T, s site) {
		lease := []string{"--auto-step-up", "3s"}
		old := s.lead(lease...)
		b := openBank(t, old)
		followers := []*node.Node{s.follow(lease...), s.follow(lease...)}
		s.refuse("leader", "serve", s.Store, "--listen", freeAddress(t))

		stale := b.load(old)
		stale.awaitMore(50)
		require.NoError(t, old.Signal(syscall.SIGSTOP))
		leader, others := awaitLeader(t, followers...)
		b.settle(leader)
		fresh := b.load(leader)
		require.NoError(t, old.Signal(syscall.SIGCONT))
		awaitRole(t, old, "follower")
		fresh.awaitMore(50)
		stale.stop()
		fresh.stop()

		b.closeBooks(leader, others[0], old)
		require.True(t, hasRole(leader, "leader") && hasRole(others[0], "follower") && hasRole(old, "follower"))
	})
}

func TestACleanStopHandsOverWithoutWaitingForTheLease(t *testing.T) {
	onBothStores(t, func(t *testing.T, s site) {
		lease := []string{"--auto-step-up", (5 * patience).String()}
		leader := s.lead(lease...)
		b := openBank(t, leader)
		follower := s.follow(lease...)
		l := b.load(leader)
		l.awaitMore(50)
		require.NoError(t, leader.Stop())
		l.stop()
		awaitRole(t, follower, "leader")
		b.closeBooks(follower)
	})
}

func TestANodeRidesOutAnOutageOfItsStore(t *testing.T) {
	t.Parallel()
	s := onS3(t)
	leader := s.lead()
	b := openBank(t, leader)
	follower := s.follow()
	l := b.load(leader)
	l.awaitMore(50)

	require.NoError(t, s.proxy.Close())
	failed := make(chan error, 1)
	go func() { failed <- leader.Exec("INSERT INTO transfer VALUES (-1, 0, 0, 0)") }()
	b.balanceUnlessInDoubt(leader)
	b.balance(follower)
	select {
	case err := <-failed:
		require.ErrorContains(t, err, "store")
		require.NotZero(t, numberOf(err), "the connection broke: %v", err)
	case <-time.After(patience):
		t.Fatal("a commit hangs while the store is down")
	}
	b.balanceUnlessInDoubt(leader)

	require.NoError(t, s.proxy.Restore())
	l.awaitMore(20)
	l.stop()
	b.closeBooks(leader, follower)
	t.Logf("errors by number: %v", b.errorsSeen())
}

func TestABackupUnderLoadIsConsistent(t *testing.T) {
	onBothStores(t, func(t *testing.T, s site) {
		leader := s.lead(restless...)
		b := openBank(t, leader)
		l := b.load(leader)
		l.awaitMore(100)

		copied := inDirectory(t)
		before := b.known()
		s.succeed("backup", s.Store, copied.Store)
		s.succeed("verify", s.Store)
		l.awaitMore(10)
		l.stop()
		leader.Crash()

		objects := listing(t, copied.Store)
		s.refuse("", "backup", s.Store, copied.Store)
		require.Equal(t, objects, listing(t, copied.Store))

		copied.succeed("verify", copied.Store)
		restored := copied.lead()
		b.settle(restored)
		b.audit(restored, before)
	})
}
