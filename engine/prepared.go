package engine

import (
	"bytes"
	"context"

	"github.com/layersql/layersql/engine/internal/lock"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/prepare"
)

// Prepared identifies a prepared transaction by its XID and PreparedAt.
type Prepared = prepare.ID

// Prepared lists the transactions that await an outcome, oldest first.
func (n *Node) Prepared() []Prepared { return identify(n.state.Load().Prepared.Undecided()) }

func identify(branches []prepare.Branch) []Prepared {
	var ids []Prepared
	for _, b := range branches {
		ids = append(ids, b.ID)
	}
	return ids
}

// CommitPrepared commits a prepared transaction at the caller's timestamp or, for
// zero, at the node's next.
func (n *Node) CommitPrepared(ctx context.Context, xid XID, at Timestamp) (Timestamp, error) {
	return n.decide(ctx, record.CommitPrepared, xid, at)
}

// RollbackPrepared is the other outcome, and takes a timestamp likewise.
func (n *Node) RollbackPrepared(ctx context.Context, xid XID, at Timestamp) (Timestamp, error) {
	return n.decide(ctx, record.RollbackPrepared, xid, at)
}

func (n *Node) decide(ctx context.Context, outcome record.Kind, xid XID, at Timestamp) (Timestamp, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	p := proposing(record.Record{Kind: outcome, XID: xid})
	p.At = at
	if err := n.propose(p); err != nil {
		return 0, err
	}
	return p.At, nil
}

// branchLocks is the locks that the node holds for a prepared transaction.
type branchLocks struct {
	owner   *lock.Owner
	payload []byte
}

// lockPreparedLocked makes the lock table agree with a prepared set, however that
// came about: by a prepare, an outcome, a replay or a pick-up.
func (n *Node) lockPreparedLocked(set prepare.Set) {
	previous := n.preparedLocks
	n.preparedLocks = map[prepare.ID]branchLocks{}
	for _, b := range set.Undecided() {
		held, ok := previous[b.ID]
		if ok && bytes.Equal(held.payload, b.Payload) {
			delete(previous, b.ID)
		} else {
			branch, _ := record.DecodeBranch(b.Payload) // It was checked on its way into the set.
			held = branchLocks{n.locks.Restore(branch.Locks, branch.Keys(), b.ID), b.Payload}
		}
		n.preparedLocks[b.ID] = held
	}
	for _, gone := range previous {
		n.locks.ReleaseAll(gone.owner)
	}
}
