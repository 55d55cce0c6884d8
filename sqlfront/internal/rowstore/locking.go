package rowstore

import (
	"context"
	"time"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func (l Lock) mode() engine.LockMode {
	if l == ForUpdate {
		return engine.Exclusive
	}
	return engine.Shared
}

func (l Lock) intent() engine.LockMode {
	if l == ForUpdate {
		return engine.IntentExclusive
	}
	return engine.IntentShared
}

// CheckWritable returns the error that any change to the table's rows would get.
func (t *Txn) CheckWritable(table Table) error {
	switch {
	case table.temporary:
		return nil
	case t.frame().ReadOnly || table.past != nil:
		return errReadOnly()
	case t.node.Manual() && table.Definition.Keyless() && t.node.Role() == engine.Follower:
		return sqlerr.New(sqlerr.WrongMode, "A follower cannot write to '%s', which has no primary key: "+
			"its rows could not be matched with the leader's. Give the table a primary key", table.Name())
	}
	return t.note(t.node.Writable())
}

func errReadOnly() error {
	return sqlerr.New(sqlerr.ReadOnlyTxn, "Cannot execute statement in a READ ONLY transaction.")
}

// lockForWrite takes the table lock that a change to rows needs.
func (t *Txn) lockForWrite(ctx context.Context, table Table) (*engine.Txn, error) {
	if err := t.CheckWritable(table); err != nil {
		return nil, err
	}
	on, mode := t.on(table), engine.IntentExclusive
	if table.temporary {
		mode = engine.Exclusive
	}
	return on, t.note(on.LockTable(ctx, table.source, mode, t.frame().TableWait))
}

// lockTable takes the table lock for a read of the newest state.
func (c *Cursor) lockTable() error {
	s, source := c.txn.frame(), c.table.source
	if s.Isolation != ReadCommitted {
		c.read.Match = nil
	}
	switch {
	case c.table.temporary:
		return c.on.LockTable(c.ctx, source, engine.Exclusive, 0)
	case s.staged[c.table.identity()] != nil:
		return nil // DDL holds the table.
	case c.read.Lock == ForUpdate && s.ReadOnly:
		return errReadOnly()
	}
	c.locksRows, s.locked = true, true
	c.locksRanges = s.Isolation != ReadCommitted && c.read.View != Constraint
	err := c.on.LockTable(c.ctx, source, c.read.Lock.intent(), c.patience(s.TableWait))
	if c.skips(err) {
		c.pending, err = nil, nil
	}
	return err
}

func (c *Cursor) patience(timeout time.Duration) time.Duration {
	if c.read.Wait != Block {
		return 0
	}
	return timeout
}

func (c *Cursor) skips(err error) bool {
	return c.read.Wait == SkipLocked && engine.KindOf(err) == engine.WouldWait
}

// lockKey reports whether it has the lock, and whether it did not have it before.
func (c *Cursor) lockKey(x *Index, key []byte, present bool) (held, fresh bool, err error) {
	mode, wait := c.read.Lock.mode(), c.patience(c.txn.frame().RowWait)
	if present {
		fresh, err = c.on.LockKey(c.ctx, c.table.source, x.tree, key, mode, wait)
	} else {
		fresh, err = c.on.LockKeyAlone(c.ctx, c.table.source, x.tree, key, mode, wait)
	}
	if c.skips(err) {
		return false, false, nil
	}
	return err == nil, fresh, err
}

func (c *Cursor) release(x *Index, key []byte, fresh bool) {
	if fresh {
		c.on.UnlockKey(c.table.source, x.tree, key)
	}
}

// lockPoint locks a whole unique key, and then its row. A key that no row has is
// locked too, so as to wait for whoever is adding it; READ COMMITTED then lets it go.
func (c *Cursor) lockPoint() (bool, error) {
	x, key := c.read.Index, c.current.Lo
	var value []byte
	var found, fresh bool
	for locked, lockedAsPresent := false, false; !locked || c.index.Stale(); {
		var err error
		if locked {
			err = c.refreshIndex()
		}
		if err == nil {
			value, found, err = c.index.Get(key)
		}
		if err != nil {
			return false, err
		}
		if locked && (lockedAsPresent || !found) {
			break
		}
		held, first, err := c.lockKey(x, key, found)
		if !held {
			c.release(x, key, fresh)
			return false, err
		}
		locked, lockedAsPresent, fresh = true, found, fresh || first
	}
	if !found {
		c.release(x, key, fresh && c.txn.frame().Isolation == ReadCommitted)
		return false, nil
	}
	if x.Kind != codec.Primary {
		if held, _, err := c.lockKey(c.table.Indexes[0], value, true); !held {
			return false, err
		}
	}
	return c.load(key, value)
}
