package rowstore

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// fewChanges is how many changed rows make a round of catching up the last without the lock.
const fewChanges = 256

// HoldDefinition keeps a table's definition as it is, and lets writers go on.
func (t *Txn) HoldDefinition(ctx context.Context, table Table) error {
	if table.temporary || t.node.Manual() {
		_, err := t.LockDefinition(ctx, table)
		return err
	}
	return t.note(t.main.LockTable(ctx, table.source, engine.IntentShared, t.frame().TableWait))
}

// Alter gives a table a definition under which its stored rows mean the same, and
// fills the indexes that are new in it. If the statement has only held the table's
// definition, writers wait for no more than the last moment of that.
func (t *Txn) Alter(ctx context.Context, table Table, definition *codec.Table) error {
	if err := t.HoldDefinition(ctx, table); err != nil {
		return err
	}
	b, err := t.newBuild(ctx, t.Current(table), definition)
	if err != nil {
		return err
	}
	if len(b.indexes) > 0 {
		if err := b.fillIndexes(); err != nil {
			return t.explain(table, err)
		}
	}
	if _, err := t.LockDefinition(ctx, table); err != nil {
		return err
	}
	return b.Finish()
}

// moment is a table's rows and their large fields, as one state has them.
type moment struct{ rows, large engine.Reader }

func (b *Build) newestRows() (m moment, err error) {
	on := b.txn.on(b.old)
	for {
		if m.rows, err = on.ReadLatest(b.old.source, b.old.Indexes[0].tree, engine.Now); err != nil || b.old.Definition.Large == 0 {
			return m, err
		}
		if m.large, err = b.txn.newestLarge(b.old, engine.Now)(); err != nil || !m.rows.Stale() {
			return m, err
		}
	}
}

func (b *Build) parse(m moment, key, record []byte, row *codec.Row) error {
	if err := row.Parse(record, b.new.initial); err != nil || !row.HasApart() {
		return err
	}
	large := m.large
	return b.txn.attach(row, b.old, key, func() (engine.Reader, error) { return large, nil })
}

func (b *Build) fillIndexes() error {
	rows, err := b.newestRows()
	if err == nil {
		err = b.addRows(rows)
	}
	if err != nil || b.txn.Defines(b.old) {
		return err
	}
	for _, builder := range b.builders {
		if err := builder.Seal(); err != nil {
			return b.explain(err)
		}
	}
	// Writers that outrun the build must wait for it.
	for changes, before := math.MaxInt-1, math.MaxInt; fewChanges < changes && changes < before; {
		before = changes
		if changes, err = b.catchUp(&rows); err != nil {
			return err
		}
	}
	if _, err := b.txn.LockDefinition(b.ctx, b.old); err != nil {
		return err
	}
	_, err = b.catchUp(&rows)
	return err
}

func (b *Build) addRows(m moment) error {
	var row codec.Row
	records := m.rows.Cursor(nil, nil, false)
	for count := 0; records.Next(); count++ {
		if count%cancelInterval == 0 && b.ctx.Err() != nil {
			return b.ctx.Err()
		}
		if err := b.parse(m, records.Key(), records.Value(), &row); err != nil {
			return err
		}
		b.batch.reset()
		if err := b.add(&row, records.Key()); err != nil {
			return err
		}
	}
	return records.Err()
}

// catchUp moves the new indexes, and m, on to the newest state, and counts the
// changed rows. All old entries go first, as a unique value may have passed from row to row.
func (b *Build) catchUp(m *moment) (changes int, err error) {
	older := *m
	if *m, err = b.newestRows(); err != nil {
		return 0, err
	}
	var was, is codec.Row
	err = m.rows.Changed(older.rows, func(key []byte) error {
		changes++
		return b.amend(key, older, *m, &was, &is, func(builder *engine.Builder, e entry) error { return builder.Delete(e.key) })
	})
	if err != nil || changes == 0 {
		return 0, err
	}
	return changes, m.rows.Changed(older.rows, func(key []byte) error {
		return b.amend(key, *m, older, &is, &was, func(builder *engine.Builder, e entry) error { return b.put(builder, e, &is) })
	})
}

// amend applies a change to each entry that a row has in one state and not in another.
func (b *Build) amend(key []byte, in, notIn moment, row, other *codec.Row, change func(*engine.Builder, entry) error) error {
	if err := b.ctx.Err(); err != nil {
		return err
	}
	if found, err := b.read(in, key, row); !found {
		return err
	}
	inBoth, err := b.read(notIn, key, other)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(slices.Clone(b.indexes), func(x *Index) bool { return inBoth && !x.differs(row, other) })
	b.batch.reset()
	if err := b.batch.addAll(changed, row, key); err != nil {
		return err
	}
	for _, e := range b.batch.entries {
		builder, err := b.builderOf(e.index)
		if err == nil {
			err = change(builder, e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Build) read(m moment, key []byte, row *codec.Row) (found bool, err error) {
	record, found, err := m.rows.Get(key)
	if found && err == nil {
		err = b.parse(m, key, record, row)
	}
	return found && err == nil, err
}

func (b *Build) put(builder *engine.Builder, e entry, row *codec.Row) error {
	if e.unique {
		owner, taken, err := builder.Get(e.key)
		if err != nil {
			return err
		}
		if taken && !bytes.Equal(owner, e.value) {
			return duplicate(b.old.Name(), e.index, row, nil)
		}
	}
	return builder.Put(e.key, e.value)
}
