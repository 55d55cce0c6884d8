package engine

import (
	"bytes"
	"context"
	"time"

	"github.com/layersql/layersql/engine/internal/lock"
)

// KeyRange is the keys in [Lo, Hi), where nil is open, that a search has yet to
// go through: upwards or, with Reverse, downwards.
type KeyRange = lock.Range

// LockRange takes one step of a locking search, in a table that the transaction has
// locked. It locks keys from their start through next, which must be the first of
// them in a Reader from [Txn.ReadLatest], or all of them if there is none and next
// is nil. That locks next as [Txn.LockKey] would, and keeps others' new keys out.
// The steps of a search join up, and take the memory of one lock.
//
// If another transaction is adding a key before next, the step waits for it and
// ends there. reached is the key on which the step ended or, with [WouldWait], the
// one that was in its way.
//
// If reached is not next, or the Reader is now stale, the caller must read again.
// Unless the first key is then reached, it must call UnlockRange and repeat the step.
func (t *Txn) LockRange(
	ctx context.Context, table *Table, tree TreeID, keys KeyRange, next []byte, mode LockMode, wait time.Duration,
) (reached []byte, err error) {
	t.stepped = false
	if keys.Hi != nil && bytes.Compare(keys.Lo, keys.Hi) >= 0 {
		return next, nil
	}
	if needed, err := t.aimAtKey(ctx, table, tree, next, mode, wait); !needed {
		return next, err
	}
	key, err := t.node.locks.AcquireRange(ctx, &t.owner, keys, t.resource, mode, wait)
	t.stepped = err == nil
	if key != string(next) {
		next = []byte(key)
	}
	return next, t.explainLock(err)
}

// UnlockRange takes back the last LockRange, which was in the given tree.
func (t *Txn) UnlockRange(table *Table, tree TreeID) {
	if t.stepped {
		t.stepped = false
		t.resource = t.resource.Key(table.ID(), uint32(tree), nil)
		t.node.locks.Retract(&t.owner, t.resource)
	}
}

// LockNewKey readies a key that the transaction is about to add. It waits until no
// other transaction's range contains the key, and then makes their searches wait at
// it. With unique it also locks the key exclusively, which a key needs unless
// another lock already keeps others from adding the same one.
func (t *Txn) LockNewKey(ctx context.Context, table *Table, tree TreeID, key []byte, unique bool, wait time.Duration) error {
	if needed, err := t.aimAtKey(ctx, table, tree, key, Exclusive, wait); !needed {
		return err
	}
	return t.explainLock(t.node.locks.AcquireNew(ctx, &t.owner, t.resource, unique, wait))
}

// LockKeyAlone is [Txn.LockKey] without the wait for others' ranges. It is for a key
// that the tree lacks, which it keeps others from adding, and for one whose
// removal another lock protects.
func (t *Txn) LockKeyAlone(
	ctx context.Context, table *Table, tree TreeID, key []byte, mode LockMode, wait time.Duration,
) (fresh bool, err error) {
	if needed, err := t.aimAtKey(ctx, table, tree, key, mode, wait); !needed {
		return false, err
	}
	fresh, err = t.node.locks.AcquireAlone(ctx, &t.owner, t.resource, mode, wait)
	return fresh, t.explainLock(err)
}
