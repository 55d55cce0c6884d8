package rowstore

import (
	"bytes"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// position is an entry at which a locking read stands. Its key is nil at the end of the range.
type position struct{ key, value, rowKey []byte }

// grant is what one try at locking a position got.
type grant struct {
	reached  []byte // the position's key, or a key before it that another was adding
	skipped  bool   // SKIP LOCKED passes reached by
	unwanted bool   // the entry is not in the search, so its row was not locked
	freshRow bool
}

// lockNext locks the range up to its next entry, and that entry's row, and loads
// the row's newest version.
//
// Locks are taken on the strength of what was read before them. So if the index has
// had a commit meanwhile, the rest of the range is read again, and the locks stand
// only if the same entry comes first. A row that has moved ahead is met there, and
// the rows behind cannot move, being locked.
func (c *Cursor) lockNext() (bool, error) {
	at, err := c.advance()
	for err == nil {
		var got grant
		if got, err = c.lockPosition(at); err != nil {
			c.takeBack(at, got)
			break
		}
		arrived := bytes.Equal(got.reached, at.key)
		if got.skipped {
			c.pass(got.reached)
			if arrived {
				return false, nil
			}
			continue
		}
		if arrived && !c.index.Stale() {
			return c.accept(at, got)
		}
		before := at
		at, err = c.reread()
		if err == nil && arrived && bytes.Equal(at.key, before.key) && bytes.Equal(at.rowKey, before.rowKey) &&
			(!got.unwanted || bytes.Equal(at.value, before.value)) {
			return c.accept(at, got)
		}
		// A lock on a key that has just been added stands, for the next try to build on.
		if err != nil || arrived || !bytes.Equal(at.key, got.reached) {
			c.takeBack(before, got)
		}
	}
	return false, err
}

func (c *Cursor) advance() (at position, err error) {
	if !c.entries.Next() {
		return position{}, c.entries.Err()
	}
	at.key, at.value = c.entries.Key(), c.entries.Value()
	at.rowKey, err = c.read.Index.rowKey(at.key, at.value)
	return at, err
}

// reread opens the rest of the range in the newest state.
func (c *Cursor) reread() (position, error) {
	if err := c.refreshIndex(); err != nil {
		return position{}, err
	}
	c.entries = c.index.Cursor(c.rest.Lo, c.rest.Hi, c.rest.Reverse)
	return c.advance()
}

// pass takes a key, and all before it, out of the rest of the range.
func (c *Cursor) pass(key []byte) {
	if c.rest.Reverse {
		c.rest.Hi = key
		return
	}
	c.restSpace = append(append(c.restSpace[:0], key...), 0)
	c.rest.Lo = c.restSpace
}

func (c *Cursor) lockPosition(at position) (got grant, err error) {
	if got.reached, err = c.lockRange(at.key); c.skips(err) {
		return grant{reached: got.reached, skipped: true}, nil
	}
	if err != nil || at.key == nil || !bytes.Equal(got.reached, at.key) {
		return got, err
	}
	wanted, err := c.worthLocking(at)
	if got.unwanted = !wanted; got.unwanted || err != nil || c.locksRanges && c.read.Index.Kind == codec.Primary {
		return got, err
	}
	held, fresh, err := c.lockKey(c.table.Indexes[0], at.rowKey, true)
	got.freshRow, got.skipped = fresh, !held && err == nil
	if got.skipped {
		c.takeBack(at, got)
	}
	return got, err
}

// lockRange locks the rest of the range through next. READ COMMITTED locks no range,
// but it does wait for the rows that others are adding before next.
func (c *Cursor) lockRange(next []byte) (reached []byte, err error) {
	source, tree, mode, wait := c.table.source, c.read.Index.tree, c.read.Lock.mode(), c.patience(c.txn.frame().RowWait)
	if c.locksRanges {
		return c.on.LockRange(c.ctx, source, tree, c.rest, next, mode, wait)
	}
	if c.read.View == Constraint || c.read.SemiConsistent || c.read.Wait == SkipLocked {
		return next, nil
	}
	reached, err = c.on.LockRange(c.ctx, source, tree, gapBefore(c.rest, next), nil, mode, wait)
	c.on.UnlockRange(source, tree)
	if reached == nil {
		reached = next
	}
	return reached, err
}

func gapBefore(keys engine.KeyRange, next []byte) engine.KeyRange {
	switch {
	case next == nil:
	case keys.Reverse:
		keys.Lo = append(bytes.Clone(next), 0)
	default:
		keys.Hi = next
	}
	return keys
}

func (c *Cursor) takeBack(at position, got grant) {
	if c.locksRanges {
		c.on.UnlockRange(c.table.source, c.read.Index.tree)
	}
	c.release(c.table.Indexes[0], at.rowKey, got.freshRow)
}

func (c *Cursor) worthLocking(at position) (bool, error) {
	ok, err := c.current.admitsEntry(c.read.Index, at.key, at.value)
	if !ok || err != nil || c.read.Match == nil || !c.read.SemiConsistent {
		return ok, err
	}
	found, err := c.load(at.key, at.value)
	if found && err == nil {
		ok, err = c.read.Match(&c.row)
	}
	// The row, or a large value of it, may have changed since; locking will tell how.
	if !found && err == nil || err != nil && c.row.HasApart() {
		return true, nil
	}
	return ok, err
}

// accept moves past a position whose locks stand, and reports whether it has a row for the caller.
func (c *Cursor) accept(at position, got grant) (bool, error) {
	if at.key == nil {
		return false, c.leaveRange()
	}
	c.pass(at.key)
	if got.unwanted {
		return false, nil
	}
	ok, err := c.load(at.key, at.value)
	if ok && err == nil && c.read.Match != nil {
		if ok, err = c.read.Match(&c.row); !ok {
			c.release(c.table.Indexes[0], at.rowKey, got.freshRow)
		}
	}
	return ok, err
}
