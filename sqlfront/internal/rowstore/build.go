package rowstore

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Build fills new trees for a table from rows in any order, in bounded
// memory. The table stays as it is until Finish.
type Build struct {
	ctx      context.Context
	txn      *Txn
	old, new Table
	indexes  []*Index // those being filled
	builders map[engine.TreeID]*engine.Builder
	highest  uint64 // AUTO_INCREMENT value among the rows
	batch    batch
}

// Rebuild starts a table afresh under any definition. The caller supplies the rows.
func (t *Txn) Rebuild(ctx context.Context, table Table, definition *codec.Table) (*Build, error) {
	old, err := t.LockDefinition(ctx, table)
	if err != nil {
		return nil, err
	}
	// Staging may have given the table a tree that the caller's definition does not count.
	counted := *definition
	counted.Trees = max(counted.Trees, old.Definition.Trees)
	definition = withNewTrees(&counted)
	for i := range definition.Columns {
		definition.Columns[i].Initial = nil
	}
	return t.newBuild(ctx, old, definition)
}

func (t *Txn) newBuild(ctx context.Context, old Table, definition *codec.Table) (_ *Build, err error) {
	if !old.temporary {
		definition = t.withLargeTree(definition)
	}
	b := &Build{ctx: ctx, txn: t, old: old, new: old}
	if b.new.Layout, err = newLayout(definition); err != nil {
		return nil, err
	}
	for _, x := range b.new.Indexes {
		if !slices.Contains(old.source.Trees(), x.tree) {
			b.indexes = append(b.indexes, x)
		}
	}
	return b, nil
}

// Layout returns the layout that rows must have.
func (b *Build) Layout() *Layout { return b.new.Layout }

// Add adds a row to a rebuild.
func (b *Build) Add(row *codec.Row) error {
	b.batch.reset()
	key, err := b.batch.newRowKey(b.new, row)
	if err != nil {
		return err
	}
	if used, ok := b.new.autoIncrementOf(row); ok {
		b.highest = max(b.highest, used)
	}
	return b.add(row, key)
}

func (b *Build) add(row *codec.Row, key []byte) error {
	if err := b.batch.addAll(b.indexes, row, key); err != nil {
		return err
	}
	for _, e := range b.batch.entries {
		builder, err := b.builderOf(e.index)
		if err == nil {
			err = builder.Add(e.key, e.value)
		}
		if err != nil {
			return b.explain(err)
		}
	}
	return nil
}

// builderOf starts a builder at an index's first entry, so an empty table needs none.
func (b *Build) builderOf(x *Index) (*engine.Builder, error) {
	if builder, ok := b.builders[x.tree]; ok {
		return builder, nil
	}
	builder, err := b.txn.on(b.old).NewBuilder()
	if err != nil {
		return nil, err
	}
	if b.builders == nil {
		b.builders = make(map[engine.TreeID]*engine.Builder)
	}
	b.builders[x.tree] = builder
	return builder, nil
}

// Finish stages the new definition and trees.
func (b *Build) Finish() error {
	alteration := engine.Alteration{Built: b.builders}
	if b.new.AutoIncrement != nil && (b.old.AutoIncrement == nil || b.highest > b.old.source.AutoIncrement().Last()) {
		alteration.AutoIncrement = &b.highest
	}
	return b.explain(b.txn.stage(b.old, b.new.Definition, alteration))
}

// explain turns a builder's report of equal keys into MySQL's error. The report
// names neither the index nor the values, and a key cannot be read back, so the
// old rows are searched for one that has it.
func (b *Build) explain(err error) error {
	var twice *engine.DuplicateKeyError
	if !errors.As(err, &twice) {
		return b.txn.note(err)
	}
	var row codec.Row
	primary := b.new.Indexes[0]
	if b.indexes[0] == primary && row.Parse(twice.Second, b.new.initial) == nil && hasKey(primary, &row, twice.Key) {
		return duplicate(b.old.Name(), primary, &row, nil)
	}
	var rows Cursor
	read := Read{Ranges: Everything, View: BeforeScan}
	if b.txn.Defines(b.old) {
		read.Lock = ForShare
	}
	if err := b.txn.Scan(b.ctx, &rows, b.readable(), read); err != nil {
		return err
	}
	for rows.Next() {
		if x := b.indexWithKey(rows.Row(), twice.Key); x != nil {
			return duplicate(b.old.Name(), x, rows.Row(), nil)
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	// Only the conversion of the values made them equal.
	return sqlerr.New(sqlerr.Duplicate, "Duplicate entry in a unique key of table '%s'", b.old.Name().Table)
}

// readable returns the old rows, under the new definition unless they are being rewritten.
func (b *Build) readable() Table {
	if b.indexes[0] == b.new.Indexes[0] {
		return b.old
	}
	return b.new
}

// indexWithKey returns the new unique index in which an old row has a key, or nil.
func (b *Build) indexWithKey(old *codec.Row, key []byte) *Index {
	for _, x := range b.indexes {
		added := slices.ContainsFunc(x.Parts, func(p Part) bool { return p.Slot >= b.readable().Definition.Slots })
		if x.Kind == codec.Unique && !added && hasKey(x, old, key) {
			return x
		}
	}
	return nil
}

func hasKey(x *Index, row *codec.Row, key []byte) bool {
	own, _, err := x.AppendKey(nil, row)
	return err == nil && bytes.Equal(own, key)
}
