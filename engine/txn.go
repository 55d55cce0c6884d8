package engine

import (
	"context"
	"slices"

	"github.com/layersql/layersql/engine/internal/lock"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/writeset"
)

// Mark is a point in a transaction. Later points compare greater.
type Mark = writeset.Mark

// Now is the mark after all of a transaction's writes, those to come included.
const Now = writeset.Now

// keptEncoding is the largest record whose memory serves the next transaction.
const keptEncoding = 64 << 10

var (
	errRevoked = errorf(Aborted, "the transaction was rolled back, because the node changed role, picked up a checkpoint "+
		"or recovered from a store failure: run it again")
	errReset = errorf(Aborted, "the transaction was rolled back, because the store has gone back to a checkpoint: run it again")
)

// Txn is a transaction, for one goroutine at a time. It holds nothing until it is
// used. Once it has ended it is the next transaction.
type Txn struct {
	node *Node

	snapshot *state.State        // pinned, or nil
	pinned   []*state.Generation // by reads of the newest state
	read     []*Table            // from snapshots
	handles  []*state.Handle

	owner    lock.Owner
	locked   []lockedTable
	resource lock.Resource // scratch space
	// The locks took countedLocks bytes when a key was last asked for, in locked[lastLocked].
	countedLocks int64
	lastLocked   int
	stepped      bool // the last LockRange took a lock
	// unlocked is set once a managed follower has been asked for a shared lock. It
	// cannot keep the leader from writing, so it serves such reads from the snapshot.
	unlocked bool

	// at is the moment that it reads. Unless that is the present, it is unlocked.
	at Point
	// doubtful is why a catalog that it has been given cannot be relied on, or nil.
	doubtful error

	writes   writeset.Set
	staging  staging
	proposal proposal

	client   Client
	activity activity
}

// Begin returns a transaction.
func (n *Node) Begin() *Txn { return &Txn{node: n} }

// Err returns why the transaction cannot go on, or nil. The caller must then roll it back.
func (t *Txn) Err() error {
	n := t.node
	if err := n.Err(); err != nil {
		return err
	}
	if t.doubtful != nil && t.ReadsPast() {
		return t.doubtful
	}
	if t.snapshot != nil && t.snapshot.Resets != n.state.Load().Resets {
		return errReset
	}
	if !n.locks.Revoked(&t.owner) {
		return nil
	}
	if err := n.Writable(); err != nil {
		return err
	}
	return errRevoked
}

// Mark returns the present point, for RollbackTo or for a Reader.
func (t *Txn) Mark() Mark { return t.writes.Mark() }

// RollbackTo undoes the writes and the DDL since a mark. Locks stay.
func (t *Txn) RollbackTo(m Mark) {
	t.writes.RollbackTo(m)
	t.staging.rollbackTo(m)
	t.activity.writes.Store(int64(t.Mark()))
}

// Wrote reports whether the transaction has rows to commit.
func (t *Txn) Wrote() bool { return !t.writes.Empty() }

// Put sets a key, which the caller has locked: with [Txn.LockNewKey] if the tree
// lacks it and any transaction locks ranges. It copies its arguments.
func (t *Txn) Put(table *Table, tree TreeID, key, value []byte) error {
	return t.write(table, tree, key, value, false)
}

// Delete removes a key, which the caller has locked.
func (t *Txn) Delete(table *Table, tree TreeID, key []byte) error {
	return t.write(table, tree, key, nil, true)
}

func (t *Txn) write(table *Table, tree TreeID, key, value []byte, remove bool) error {
	if !slices.Contains(table.Trees(), tree) {
		return errNoTree(table, tree)
	}
	if len(key) == 0 || len(key) > maxKeySize {
		return errorf(Invalid, "a key must have from 1 to %d bytes, not %d", maxKeySize, len(key))
	}
	if err := t.LockTable(context.Background(), table, IntentExclusive, 0); err != nil {
		return err
	}
	if err := t.spillIfLarge(); err != nil {
		return err
	}
	if err := t.checkSize(len(key) + len(value)); err != nil {
		return err
	}
	t.writes.Add(writeset.Tree{Table: table.ID(), ID: tree}, record.NewWrite(key, value, remove))
	t.activity.writes.Store(int64(t.Mark()))
	return nil
}

// maxKeySize is the longest key that a stable tree can hold.
const maxKeySize = 1 << 20

func errNoTree(table *Table, tree TreeID) error {
	return errorf(Invalid, "table %s has no tree %d", table.Name(), tree)
}

func (t *Txn) checkSize(more int) error {
	if limit := t.node.options.MemoryCap; t.writes.Bytes()+t.owner.Bytes()+int64(more) > limit {
		return errorf(TooLarge, "the transaction would pass the memory cap of %d bytes: commit in smaller parts", limit)
	}
	return nil
}

// CheckTimestamp returns the error that a commit at the caller's timestamp would get now.
func (t *Txn) CheckTimestamp(at Timestamp) error {
	_, err := t.node.state.Load().NextTimestamp(at, t.node.Manual())
	return refusalOf(err)
}

// Commit ends the transaction, whatever it returns. It commits at the caller's
// timestamp or, for zero, at the node's next. The result is zero if the commit
// took no timestamp.
func (t *Txn) Commit(ctx context.Context, at Timestamp) (Timestamp, error) {
	defer t.Rollback()
	if !t.Wrote() && len(t.staging.changes) == 0 {
		return 0, t.node.Err()
	}
	if t.merges(at) {
		// On a full disk the log may still take deletes.
		if merged, err := t.commitByMerge(ctx); !isFull(err) || t.writtenBytes() > t.node.options.MemoryCap {
			return merged, err
		}
	}
	writes, err := t.ready(ctx)
	if err != nil {
		return 0, err
	}
	t.proposal.Tables = t.staging.tables
	return t.propose(record.Record{Kind: record.Commit, Changes: t.staging.changes, Writes: writes}, at)
}

// Prepare hands the writes and locks to the node, to await an outcome under xid.
// That ends the transaction, as does any error but [TimestampRule] and [DuplicateXID].
func (t *Txn) Prepare(ctx context.Context, xid XID, at Timestamp) (prepared Timestamp, err error) {
	defer func() {
		if kind := KindOf(err); kind != TimestampRule && kind != DuplicateXID {
			t.Rollback()
		}
	}()
	if len(t.staging.changes) > 0 {
		return 0, errorf(Invalid, "a transaction with DDL cannot be prepared")
	}
	writes, err := t.ready(ctx)
	if err != nil {
		return 0, err
	}
	branch := record.Branch{Writes: writes, Locks: t.node.locks.HeldBy(&t.owner)}
	return t.propose(record.Record{Kind: record.Prepare, XID: xid, Payload: branch.Encode()}, at)
}

// ready returns the writes for a record that holds them all, once the node has room for it.
func (t *Txn) ready(ctx context.Context) ([]record.TreeWrites, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := t.Err(); err != nil || !t.Wrote() {
		return nil, err
	}
	bytes := t.writtenBytes()
	if limit := t.node.options.MemoryCap; bytes > limit && t.writes.Spilled() {
		return nil, errorf(TooLarge, "a transaction that is prepared, or has DDL, must fit in the memory cap of %d bytes", limit)
	}
	if err := t.node.admit(ctx, bytes); err != nil {
		return nil, err
	}
	return t.netWrites(nil)
}

// netWrites leaves out the trees that the transaction's own DDL has removed, and
// lists those that are merged, if that is not nil, with their marks alone.
func (t *Txn) netWrites(merged func(writeset.Tree) bool) ([]record.TreeWrites, error) {
	all, err := t.writes.Net(merged)
	if err != nil {
		return nil, t.explain(err)
	}
	s := t.newest()
	kept := all[:0]
	for _, w := range all {
		if c := s.Find(w.Table); c.Tree(w.Tree) != nil {
			w.Marks = c.Table.Marks()
			kept = append(kept, w)
		}
	}
	return kept, nil
}

func (t *Txn) propose(r record.Record, at Timestamp) (Timestamp, error) {
	p := &t.proposal
	p.Record, p.At, p.owner = r, at, &t.owner
	err := t.node.propose(p)
	if at = p.At; cap(p.encoded) > keptEncoding {
		p.encoded = nil
	}
	*p = proposal{encoded: p.encoded, wake: p.wake}
	if err != nil {
		return 0, err
	}
	return at, nil
}

// Rollback ends the transaction and releases all that it holds.
func (t *Txn) Rollback() {
	t.node.locks.ReleaseAll(&t.owner)
	t.ReleaseSnapshot()
	for _, g := range t.pinned {
		g.Pins.Add(-1)
	}
	for _, h := range t.handles {
		h.Users.Add(-1)
	}
	t.pinned, t.read, t.handles, t.locked = emptied(t.pinned), emptied(t.read), emptied(t.handles), emptied(t.locked)
	t.unlocked, t.doubtful = t.ReadsPast(), nil
	t.countedLocks, t.lastLocked = 0, 0
	t.writes.Reset()
	t.activity.reset()
	t.endStaging()
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
