package rowstore

import (
	"bytes"
	"context"
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// change is one row's insert, update or delete. It takes all its locks and makes
// all its checks before it writes, so that a duplicate leaves nothing behind.
type change struct {
	ctx   context.Context
	txn   *Txn
	on    *engine.Txn
	table Table
	row   *codec.Row // the new version
}

func (t *Txn) beginChange(ctx context.Context, table Table, row *codec.Row) (change, error) {
	on, err := t.lockForWrite(ctx, table)
	t.batch.reset()
	return change{ctx, t, on, table, row}, err
}

// Insert adds a row. If another row has one of its unique keys, Insert fails with
// a [*Duplicate]. When existing is ForUpdate, that row is then locked for update and
// the error has its key, ready for it to be replaced or changed.
// Neither Insert nor Update moves the AUTO_INCREMENT counter, since a foreign key may yet refuse the row.
func (t *Txn) Insert(ctx context.Context, table Table, row *codec.Row, existing Lock) error {
	c, err := t.beginChange(ctx, table, row)
	if err != nil {
		return err
	}
	return t.explain(table, c.insert(existing))
}

func (c change) insert(existing Lock) error {
	b := &c.txn.batch
	key, err := b.newRowKey(c.table, c.row)
	if err != nil {
		return err
	}
	if err := b.addAll(c.table.Indexes, c.row, key); err != nil {
		return err
	}
	return c.apply(nil, b.entries, existing)
}

// newRowKey returns the key for a row that is not yet in the table.
func (b *batch) newRowKey(table Table, row *codec.Row) ([]byte, error) {
	if table.Definition.Keyless() {
		return b.keep(codec.AppendUint(b.arena, table.source.RowIDs().Take(1))), nil
	}
	return b.primaryKey(table.Layout, row)
}

// Update replaces a row. Key and old must be those of a cursor that read it ForUpdate.
func (t *Txn) Update(ctx context.Context, table Table, key []byte, old, updated *codec.Row) error {
	c, err := t.beginChange(ctx, table, updated)
	if err != nil {
		return err
	}
	return t.explain(table, c.update(key, old))
}

func (c change) update(oldKey []byte, old *codec.Row) (err error) {
	b, primary, newKey := &c.txn.batch, c.table.Indexes[0], oldKey
	if primary.differs(old, c.row) {
		if newKey, err = b.primaryKey(c.table.Layout, c.row); err != nil {
			return err
		}
	}
	moved := !bytes.Equal(oldKey, newKey)
	replaced, next := old, c.row // under the same key
	if moved {
		b.entries = append(b.entries, entry{index: primary, key: oldKey})
		replaced, next = nil, nil
	}
	b.addLargeKeys(primary, old, next, oldKey)
	for _, x := range c.table.Indexes[1:] {
		if moved || x.differs(old, c.row) {
			if err := b.add(x, old, oldKey); err != nil {
				return err
			}
		}
	}
	removed := len(b.entries)
	seen, unseen, err := c.versionInSnapshot(oldKey)
	if err != nil {
		return err
	}
	for _, x := range c.table.Indexes {
		first, changes := len(b.entries), moved || x != primary && x.differs(old, c.row)
		if x == primary {
			err = b.addRecord(x, c.row, replaced, newKey)
		} else if changes || unseen || seen != nil && x.differs(seen, c.row) {
			err = b.add(x, c.row, newKey)
		}
		if err != nil {
			return err
		}
		for i := first; i < len(b.entries); i++ {
			b.entries[i].kept = !changes
		}
	}
	return c.apply(b.entries[:removed], b.entries[removed:], ForShare)
}

// versionInSnapshot returns a row as the transaction's plain reads see it, if that
// may not be the newest version, or reports that they do not see it. They see an
// update once it is made, so it must also supply the entries that the snapshot lacks.
func (c change) versionInSnapshot(key []byte) (seen *codec.Row, unseen bool, err error) {
	if len(c.table.Indexes) == 1 || !c.on.HasSnapshot() {
		return nil, false, nil
	}
	rows, err := c.on.Read(c.table.source, c.table.Indexes[0].tree, engine.Now)
	if engine.KindOf(err) == engine.TableChanged || engine.KindOf(err) == engine.Replan {
		return nil, false, nil // No plain read of this table can succeed.
	}
	if err != nil || !rows.Stale() {
		return nil, false, err
	}
	record, found, err := rows.Get(key)
	if !found {
		return nil, true, err
	}
	return &c.txn.seen, false, c.txn.seen.Parse(record, c.table.initial)
}

// Reread puts in row the newest version of one that the transaction has locked, if it is still there.
func (t *Txn) Reread(table Table, key []byte, row *codec.Row) (found bool, err error) {
	rows, err := t.on(table).ReadLatest(table.source, table.Indexes[0].tree, engine.Now)
	if err != nil {
		return false, t.explain(table, err)
	}
	record, found, err := rows.Get(key)
	if found && err == nil {
		err = t.Parse(table, key, record, row)
	}
	return found && err == nil, t.explain(table, err)
}

// Delete removes a row. Key and old must be those of a cursor that read it ForUpdate.
func (t *Txn) Delete(ctx context.Context, table Table, key []byte, old *codec.Row) error {
	c, err := t.beginChange(ctx, table, nil)
	if err != nil {
		return err
	}
	b := &t.batch
	b.entries = append(b.entries, entry{index: table.Indexes[0], key: key})
	b.addLargeKeys(table.Indexes[0], old, nil, key)
	if err = b.addAll(table.Indexes[1:], old, key); err == nil {
		err = c.apply(b.entries, nil, NoLock)
	}
	return t.explain(table, err)
}

func (c change) apply(removed, added []entry, existing Lock) error {
	if err := c.lockEntries(removed, added, existing); err != nil {
		return err
	}
	for _, e := range removed {
		if err := c.on.Delete(c.table.source, e.index.tree, e.key); err != nil {
			return err
		}
	}
	for _, e := range added {
		if err := c.on.Put(c.table.source, e.index.tree, e.key, e.value); err != nil {
			return err
		}
	}
	return nil
}

// lockEntries settles the unique keys first, so that a duplicate waits for no range.
func (c change) lockEntries(removed, added []entry, existing Lock) error {
	for _, e := range removed {
		if e.unique {
			// Whoever has the key in a range has yet to get the row's lock.
			_, err := c.on.LockKeyAlone(c.ctx, c.table.source, e.index.tree, e.key, engine.Exclusive, c.txn.frame().RowWait)
			if err != nil {
				return err
			}
		}
	}
	for _, e := range added {
		if e.unique && !e.kept && !slices.ContainsFunc(removed, e.sameKey) {
			if err := c.claim(e, existing); err != nil {
				return err
			}
		}
	}
	for _, e := range added {
		if !e.unique && !e.kept {
			if err := c.lockNew(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e entry) sameKey(other entry) bool {
	return e.index == other.index && bytes.Equal(e.key, other.key)
}

func (c change) lockNew(e entry) error {
	return c.on.LockNewKey(c.ctx, c.table.source, e.index.tree, e.key, e.unique, c.txn.frame().RowWait)
}
