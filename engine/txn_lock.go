package engine

import (
	"context"
	"errors"
	"time"

	"github.com/layersql/layersql/engine/internal/lock"
)

// LockMode is the strength of a lock.
type LockMode = lock.Mode

// The lock modes. The intent modes are for a table whose keys will be locked.
const (
	IntentShared    = lock.IntentShared
	IntentExclusive = lock.IntentExclusive
	Shared          = lock.Shared
	Exclusive       = lock.Exclusive
)

var (
	errWouldWait = errorf(WouldWait, "another transaction holds the lock")
	errTimeout   = errorf(Timeout, "another transaction did not release the lock in time: try again")
	errDeadlock  = errorf(Deadlock, "waiting for the lock would be a deadlock: run the transaction again")
)

// lockedTable is a table that was current when the transaction locked it. Only the
// transaction's own DDL can change it since.
type lockedTable struct {
	table    *Table
	modes    lock.Modes
	position int   // in Txn.locked
	keyBytes int64 // of the locks on its keys
}

func (t *Txn) lockOn(id TableID) *lockedTable {
	for i := range t.locked {
		if t.locked[i].table.ID() == id {
			return &t.locked[i]
		}
	}
	return nil
}

// LockTable locks a table until the transaction ends, waiting at most wait. It
// fails with [Replan] or [TableChanged] if the table is not the current version.
func (t *Txn) LockTable(ctx context.Context, table *Table, mode LockMode, wait time.Duration) error {
	held := t.lockOn(table.ID())
	if held != nil && held.modes.Covers(mode) && (held.table == table || t.staging.defines(table.ID())) {
		return t.Err()
	}
	t.resource = t.resource.Table(table.ID())
	fresh, err := t.acquire(ctx, mode, wait)
	if err != nil {
		return err
	}
	if err := t.checkCurrent(table); err != nil {
		if fresh {
			t.node.locks.Release(&t.owner, t.resource)
		}
		return err
	}
	switch {
	case t.unlocked:
	case held == nil:
		t.locked = append(t.locked, lockedTable{table: table, modes: lock.Modes(0).With(mode), position: len(t.locked)})
	default:
		held.table, held.modes = table, held.modes.With(mode)
	}
	return nil
}

func (t *Txn) checkCurrent(table *Table) error {
	if t.staging.defines(table.ID()) {
		return nil
	}
	c := t.newest().Live(table.ID())
	for _, seen := range t.read {
		if seen.inner().SameNameOrID(table.inner()) && (c == nil || !seen.SameDefinition(tableOf(c.Table))) {
			return errTableChanged(table)
		}
	}
	if c == nil || c.Table != table.inner() {
		return errReplan(table)
	}
	return nil
}

func errTableChanged(table *Table) error {
	return errorf(TableChanged, "the definition of table %s has changed since the transaction began: run it again", table.Name())
}

func errReplan(table *Table) error {
	return errorf(Replan, "the definition of table %s has just changed: run the statement again", table.Name())
}

// LockKey locks a key, whether or not the tree has it, in a table that the
// transaction has locked. It also waits for others' ranges that contain the key.
// fresh reports that UnlockKey would undo just this call.
func (t *Txn) LockKey(
	ctx context.Context, table *Table, tree TreeID, key []byte, mode LockMode, wait time.Duration,
) (fresh bool, err error) {
	if needed, err := t.aimAtKey(ctx, table, tree, key, mode, wait); !needed {
		return false, err
	}
	fresh, err = t.node.locks.Acquire(ctx, &t.owner, t.resource, mode, wait)
	return fresh, t.explainLock(err)
}

// aimAtKey makes t.resource a key, and reports whether a lock on it must be asked for.
func (t *Txn) aimAtKey(
	ctx context.Context, table *Table, tree TreeID, key []byte, mode LockMode, wait time.Duration,
) (needed bool, err error) {
	if held := t.lockOn(table.ID()); held != nil {
		if !held.modes.Covers(mode) {
			err = t.tradeLocksIfMany(ctx, held, mode, wait)
		}
		if err != nil || held.modes.Covers(mode) {
			return false, err
		}
	}
	if err := t.checkSize(len(key)); err != nil {
		return false, err
	}
	t.resource = t.resource.Key(table.ID(), uint32(tree), key)
	return t.mayLock(mode)
}

// UnlockKey releases a fresh lock on a key that turned out not to matter.
func (t *Txn) UnlockKey(table *Table, tree TreeID, key []byte) {
	t.resource = t.resource.Key(table.ID(), uint32(tree), key)
	t.node.locks.Release(&t.owner, t.resource)
}

// LockName locks a name, which need not be in use. It is apart from the lock on
// a table of that name.
func (t *Txn) LockName(ctx context.Context, name Name, mode LockMode, wait time.Duration) error {
	t.resource = t.resource.Name(name)
	_, err := t.acquire(ctx, mode, wait)
	return err
}

// ShareLocks lets this transaction and its successors pass the locks of holder,
// or of nobody if that is nil. One goroutine must use both.
func (t *Txn) ShareLocks(holder *Txn) {
	if holder == nil {
		t.node.locks.Ally(&t.owner, nil)
	} else {
		t.node.locks.Ally(&t.owner, &holder.owner)
	}
}

// acquire locks t.resource.
func (t *Txn) acquire(ctx context.Context, mode LockMode, wait time.Duration) (fresh bool, err error) {
	if may, err := t.mayLock(mode); !may {
		return false, err
	}
	fresh, err = t.node.locks.Acquire(ctx, &t.owner, t.resource, mode, wait)
	return fresh, t.explainLock(err)
}

// mayLock is false without an error where the snapshot stands in for shared locks.
func (t *Txn) mayLock(mode LockMode) (bool, error) {
	t.noteUse()
	if mode == Exclusive || mode == IntentExclusive {
		err := t.checkWritable()
		return err == nil, err
	}
	if n := t.node; t.unlocked || !n.Manual() && n.Role() == Follower {
		t.unlocked = true
		return false, t.Err()
	}
	return true, nil
}

func (t *Txn) explainLock(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, lock.ErrWouldWait):
		return errWouldWait
	case errors.Is(err, lock.ErrTimeout):
		return errTimeout
	case errors.Is(err, lock.ErrDeadlock):
		if cycle, ok := errors.AsType[*lock.DeadlockError](err); ok {
			t.logDeadlock(cycle)
		}
		return errDeadlock
	case errors.Is(err, lock.ErrRevoked):
		return t.Err()
	}
	return err
}

func (t *Txn) checkWritable() error {
	if t.ReadsPast() {
		return errPast
	}
	if err := t.node.Writable(); err != nil {
		return err
	}
	if t.unlocked {
		// It began on a follower, and no lock protects what it has read.
		t.node.locks.Revoke(&t.owner)
	}
	return t.Err()
}
