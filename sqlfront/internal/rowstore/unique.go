package rowstore

import (
	"bytes"

	"github.com/layersql/layersql/engine"
)

// claim locks a unique key for a new entry, or fails if a row has it. It looks
// before it locks so that a mere duplicate shares the key, as in InnoDB.
func (c change) claim(e entry, existing Lock) error {
	var lockedAsNew, lockedAsPresent bool
	for {
		tree, err := c.on.ReadLatest(c.table.source, e.index.tree, engine.Now)
		if err != nil {
			return err
		}
		value, found, err := tree.Get(e.key)
		if err != nil {
			return err
		}
		settled := lockedAsNew || found && lockedAsPresent
		switch {
		case settled:
		case found:
			mode := max(existing, ForShare).mode()
			_, err = c.on.LockKey(c.ctx, c.table.source, e.index.tree, e.key, mode, c.txn.frame().RowWait)
			lockedAsPresent = true
		default:
			err = c.lockNew(e)
			lockedAsNew = true
		}
		switch {
		case err != nil:
			return err
		case !settled && tree.Stale():
			continue
		case !found:
			return nil
		case existing == ForUpdate:
			return c.duplicateOf(e, value)
		}
		return duplicate(c.table.Name(), e.index, c.row, nil)
	}
}

// duplicateOf locks the row that has an entry's key, and returns an error that names it.
func (c change) duplicateOf(e entry, value []byte) error {
	key, err := e.index.rowKey(e.key, value)
	if err != nil {
		return err
	}
	var other Cursor
	read := Read{Ranges: []Range{{Lo: key, Point: true}}, Lock: ForUpdate, View: Constraint, Lazy: true}
	if err := c.txn.Scan(c.ctx, &other, c.table, read); err != nil {
		return err
	}
	if !other.Next() {
		if other.Err() != nil {
			return other.Err()
		}
		return damaged(c.table, "index '%s' has an entry without a row", e.index.Name)
	}
	return duplicate(c.table.Name(), e.index, c.row, bytes.Clone(key))
}
