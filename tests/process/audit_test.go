//go:build unix

package process

import (
	"database/sql"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/internal/node"
)

// settle commits the branches whose tellers were cut off. No load may be running
// on the leader.
func (b *bank) settle(leader *node.Node) {
	b.t.Helper()
	var xids []string
	var format, globalLength, branchLength int
	var xid string
	require.NoError(b.t, scan(leader.DB.Query, "XA RECOVER", func() { xids = append(xids, xid) }, &format, &globalLength, &branchLength, &xid))
	for _, xid := range xids {
		require.NoError(b.t, leader.Exec("XA COMMIT '"+xid+"'"))
	}
}

// balance checks, in one snapshot, that no transfer is there in part. It returns
// those that are there.
func (b *bank) balance(n *node.Node) map[int]bool {
	b.t.Helper()
	var read books
	var err error
	// With so short a --retain, a follower's checkpoint may be collected under it.
	await(b.t, "the follower to pick up a retained checkpoint", func() bool {
		read, err = readBooks(n.DB)
		return numberOf(err) != errSnapshotTooOld || !hasRole(n, "follower")
	})
	require.NoError(b.t, err)
	require.Equal(b.t, read.sums, read.balances, "the balances are not the sum of the transfers")
	return read.transfers
}

// balanceUnlessInDoubt is balance for a leader whose store is down. The outage may have
// cut a commit short. The leader must then refuse the read, and otherwise answer it.
func (b *bank) balanceUnlessInDoubt(leader *node.Node) {
	b.t.Helper()
	inDoubt := func() bool { return strings.Contains(leader.Output(), "a commit's outcome is unknown") }
	mustRefuse := inDoubt()
	read, err := readBooks(leader.DB)
	if err == nil {
		require.False(b.t, mustRefuse, "a read showed a commit in doubt as absent")
		require.Equal(b.t, read.sums, read.balances, "the balances are not the sum of the transfers")
		return
	}
	require.EqualValues(b.t, errUnavailable, numberOf(err), "%v", err)
	require.ErrorContains(b.t, err, "has not confirmed an earlier write")
	await(b.t, "the leader to log the commit in doubt", inDoubt)
}

// books is one snapshot of the bank.
type books struct {
	transfers      map[int]bool
	sums, balances [accounts]int
}

func readBooks(db *sql.DB) (books, error) {
	b := books{transfers: map[int]bool{}}
	snapshot, err := db.Begin()
	if err != nil {
		return b, err
	}
	defer func() { _ = snapshot.Rollback() }()
	var id, payer, payee, amount int
	err = scan(snapshot.Query, "SELECT id, payer, payee, amount FROM transfer", func() {
		b.transfers[id] = true
		b.sums[payer] -= amount
		b.sums[payee] += amount
	}, &id, &payer, &payee, &amount)
	if err == nil {
		err = scan(snapshot.Query, "SELECT id, balance FROM account", func() { b.balances[id] = amount }, &id, &amount)
	}
	return b, err
}

// known returns the fates as they stand.
func (b *bank) known() []fate {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.fates)
}

// audit checks that the node holds every transfer known as acknowledged, and none
// known as refused.
func (b *bank) audit(n *node.Node, known []fate) {
	b.t.Helper()
	present := b.balance(n)
	for id, f := range known {
		require.False(b.t, f == acknowledged && !present[id], "transfer %d was acknowledged and is lost", id)
		require.False(b.t, f == refused && present[id], "transfer %d was refused and is there", id)
	}
}

// closeBooks audits a leader that has no load, and its followers.
func (b *bank) closeBooks(leader *node.Node, followers ...*node.Node) {
	b.t.Helper()
	b.settle(leader)
	b.audit(leader, b.known())
	require.NoError(b.t, leader.Exec("CALL layer_verify()"))
	for _, follower := range followers {
		require.NoError(b.t, follower.CatchUp(leader))
		b.audit(follower, b.known())
	}
}

func scan(query func(string, ...any) (*sql.Rows, error), statement string, eachRow func(), columns ...any) error {
	rows, err := query(statement)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		eachRow()
	}
	return rows.Err()
}
