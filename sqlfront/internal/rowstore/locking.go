package rowstore

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// escalationInterval is how many rows a scan locks before each try for the whole
// table, so that its locks do not fill memory. The try never waits.
const escalationInterval = 1 << 16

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
	case t.frame().ReadOnly:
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
	case s.Isolation == Serializable && c.read.View != Constraint && c.read.Wait != SkipLocked &&
		slices.ContainsFunc(c.read.Ranges, func(r Range) bool { return !r.Point }):
		return c.on.LockTable(c.ctx, source, c.read.Lock.mode(), c.patience(s.RowWait))
	}
	c.locksRows = true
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
func (c *Cursor) lockKey(x *Index, key []byte) (held, fresh bool, err error) {
	fresh, err = c.on.LockKey(c.ctx, c.table.source, x.tree, key, c.read.Lock.mode(), c.patience(c.txn.frame().RowWait))
	if c.skips(err) {
		return false, false, nil
	}
	return err == nil, fresh, err
}

// lockPoint locks a whole unique key, whether or not a row has it, and then its row.
func (c *Cursor) lockPoint() (bool, error) {
	x, key := c.read.Index, c.current.Lo
	if held, _, err := c.lockKey(x, key); !held {
		return false, err
	}
	if err := c.refreshIndex(); err != nil {
		return false, err
	}
	value, found, err := c.index.Get(key)
	if !found || err != nil {
		return false, err
	}
	if x.Kind != codec.Primary {
		if held, _, err := c.lockKey(c.table.Indexes[0], value); !held {
			return false, err
		}
	}
	return c.load(key, value)
}

// lockEntry locks the row of the entry at which the cursor stands, and loads its
// newest version.
//
// If the index has had a commit meanwhile, the scan resumes from this entry in the
// newest state. So a row that has moved ahead is met again there, and the rows
// behind cannot move, being locked.
func (c *Cursor) lockEntry() (bool, error) {
	for {
		key, value := c.entries.Key(), c.entries.Value()
		if ok, err := c.worthLocking(key, value); !ok || err != nil {
			return false, err
		}
		rowKey, err := c.read.Index.rowKey(key, value)
		if err != nil {
			return false, err
		}
		held, fresh, err := c.lockKey(c.table.Indexes[0], rowKey)
		if !held {
			return false, err
		}
		if !c.index.Stale() {
			return c.loadLocked(fresh)
		}
		key, rowKey = bytes.Clone(key), bytes.Clone(rowKey)
		same, err := c.resume(key, rowKey)
		if same {
			return c.loadLocked(fresh)
		}
		c.release(rowKey, fresh)
		if c.entries == nil || err != nil {
			return false, err
		}
	}
}

func (c *Cursor) worthLocking(key, value []byte) (bool, error) {
	ok, err := c.current.admitsEntry(c.read.Index, key, value)
	if !ok || err != nil || c.read.Match == nil || !c.read.SemiConsistent {
		return ok, err
	}
	found, err := c.load(key, value)
	if !found || err != nil {
		return err == nil, err // It has changed since; locking will tell how.
	}
	return c.read.Match(&c.row)
}

// resume reopens the range at a key, and reports whether that still leads to the same row.
func (c *Cursor) resume(key, rowKey []byte) (same bool, err error) {
	if err := c.refreshIndex(); err != nil {
		return false, err
	}
	lo, hi := key, c.current.Hi
	if c.read.Reverse {
		lo, hi = c.current.Lo, append(key, 0)
	}
	if c.entries = c.index.Cursor(lo, hi, c.read.Reverse); !c.entries.Next() {
		return false, c.leaveRange()
	}
	now, err := c.read.Index.rowKey(c.entries.Key(), c.entries.Value())
	return err == nil && bytes.Equal(c.entries.Key(), key) && bytes.Equal(now, rowKey), err
}

func (c *Cursor) loadLocked(fresh bool) (bool, error) {
	ok, err := c.load(c.entries.Key(), c.entries.Value())
	if ok && err == nil && c.read.Match != nil {
		if ok, err = c.read.Match(&c.row); !ok {
			c.release(c.key, fresh)
			return false, err
		}
	}
	if c.locked++; err == nil && c.locked%escalationInterval == 0 {
		// The row locks stay correct beside the table's, and cost nothing under it.
		if err = c.on.LockTable(c.ctx, c.table.source, c.read.Lock.mode(), 0); engine.KindOf(err) == engine.WouldWait {
			err = nil
		}
	}
	return ok, err
}

func (c *Cursor) release(rowKey []byte, fresh bool) {
	if fresh {
		c.on.UnlockKey(c.table.source, c.table.Indexes[0].tree, rowKey)
	}
}
