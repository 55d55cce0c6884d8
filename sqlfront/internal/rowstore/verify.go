package rowstore

import (
	"bytes"
	"context"
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// Verify checks a permanent table in the transaction's snapshot: every field can
// be read, and every tree holds exactly the entries that the rows call for.
func (t *Txn) Verify(ctx context.Context, table Table) error {
	others := table.Indexes[1:]
	if large := table.Indexes[0].large; large != nil {
		others = append(slices.Clip(others), large)
	}
	trees := make(map[*Index]engine.Reader, len(others))
	for _, x := range others {
		tree, err := t.main.Read(table.source, x.tree, engine.Now)
		if err != nil {
			return t.note(err)
		}
		trees[x] = tree
	}
	expected, err := t.verifyRows(ctx, table, trees)
	if err != nil {
		return t.explain(table, err)
	}
	for _, x := range others {
		count, entries := 0, trees[x].Cursor(nil, nil, false)
		for entries.Next() {
			count++
		}
		if err := entries.Err(); err != nil {
			return t.note(err)
		}
		if count != expected[x] {
			return damaged(table, "index '%s' has %d entries where its rows call for %d", x.Name, count, expected[x])
		}
	}
	return nil
}

// verifyRows looks up each row's entries, and returns how many each index should have.
func (t *Txn) verifyRows(ctx context.Context, table Table, trees map[*Index]engine.Reader) (map[*Index]int, error) {
	var (
		rows Cursor
		b    batch
	)
	err := t.Scan(ctx, &rows, table, Read{Ranges: Everything, View: BeforeScan})
	if err != nil {
		return nil, err
	}
	expected := make(map[*Index]int)
	for rows.Next() {
		for _, c := range table.Columns {
			if _, err := c.Codec.Read(rows.Row().Field(c.Slot)); err != nil {
				return nil, damaged(table, "the row with key %x cannot be read", rows.Key())
			}
		}
		if !table.Definition.Keyless() && !hasKey(table.Indexes[0], rows.Row(), rows.Key()) {
			return nil, damaged(table, "the row with key %x has another primary key", rows.Key())
		}
		for slot := range rows.Row().Slots() {
			if reference := rows.Row().Reference(slot); reference != nil {
				if !bytes.Equal(reference, codec.ReferenceTo(rows.Row().Field(slot))) {
					return nil, damaged(table, "a large value of the row with key %x is not what was written", rows.Key())
				}
				expected[table.Indexes[0].large]++
			}
		}
		b.reset()
		if err := b.addAll(table.Indexes[1:], rows.Row(), rows.Key()); err != nil {
			return nil, err
		}
		for _, e := range b.entries {
			value, found, err := trees[e.index].Get(e.key)
			if err != nil {
				return nil, err
			}
			if !found || !bytes.Equal(value, e.value) {
				return nil, damaged(table, "index '%s' lacks the row with key %x", e.index.Name, rows.Key())
			}
			expected[e.index]++
		}
	}
	return expected, rows.Err()
}

// VerifyAll checks the indexes of every table in the transaction's snapshot against
// its rows, and returns the number of tables.
func (t *Txn) VerifyAll(ctx context.Context) (tables int, err error) {
	snapshot := t.Engine().Snapshot()
	for _, database := range snapshot.Databases() {
		for _, source := range snapshot.Tables(database.Name) {
			stored, err := t.OpenSource(source)
			if err == nil {
				err = t.Verify(ctx, stored)
			}
			if err != nil {
				return tables, err
			}
			tables++
		}
	}
	return tables, nil
}
