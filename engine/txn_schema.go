package engine

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/writeset"
)

// The calls in this file stage DDL, which the transaction sees at once and commits
// as one record. They copy their arguments. One that changes a table needs its
// Exclusive lock, and fails rather than wait for it.

// CreateDatabase adds a database.
func (t *Txn) CreateDatabase(name string, definition []byte) error {
	return t.stageDatabase(record.CreateDatabase, name, definition)
}

// PutDatabase replaces a database's definition.
func (t *Txn) PutDatabase(name string, definition []byte) error {
	return t.stageDatabase(record.PutDatabase, name, definition)
}

// DropDatabase removes a database, with its entries, and drops each of its tables.
func (t *Txn) DropDatabase(name string) error {
	for _, table := range t.Catalog().Tables(name) {
		if _, err := t.current(table); err != nil {
			return err
		}
	}
	return t.stageDatabase(record.DropDatabase, name, nil)
}

func (t *Txn) stageDatabase(kind record.ChangeKind, name string, definition []byte) error {
	if name == "" || strings.Contains(name, state.Separator) {
		return errorf(Invalid, "%q cannot name a database", name)
	}
	return t.stage(record.Change{Kind: kind, Entry: record.Entry{Database: name, Value: bytes.Clone(definition)}}, nil)
}

// PutEntry adds or replaces an entry.
func (t *Txn) PutEntry(key EntryKey, value []byte) error {
	return t.stageEntry(record.PutEntry, key, value)
}

// DeleteEntry removes an entry, if there is one.
func (t *Txn) DeleteEntry(key EntryKey) error { return t.stageEntry(record.DeleteEntry, key, nil) }

func (t *Txn) stageEntry(kind record.ChangeKind, key EntryKey, value []byte) error {
	if key.Kind == "" || strings.Contains(key.Kind, state.Separator) {
		return errorf(Invalid, "%q cannot be an entry's kind", key.Kind)
	}
	entry := record.Entry{Database: key.Database, Kind: key.Kind, Name: key.Name, Value: bytes.Clone(value)}
	return t.stage(record.Change{Kind: kind, Entry: entry}, nil)
}

// CreateTable makes a new incarnation with empty trees, of which the first holds its rows.
func (t *Txn) CreateTable(name Name, definition []byte, trees []TreeID) (*Table, error) {
	// From here a change of term ends the transaction, and with it the id.
	t.node.locks.Enlist(&t.owner)
	d := record.Table{ID: t.node.newTableID(), Name: t.spelled(name), Definition: bytes.Clone(definition)}
	var err error
	if d.Trees, err = describeTrees(trees); err != nil {
		return nil, err
	}
	table := tableOf(state.NewTable(d, nil))
	if err := t.stage(record.Change{Kind: record.CreateTable, Table: d}, table); err != nil {
		return nil, err
	}
	return table, t.LockTable(context.Background(), table, Exclusive, 0)
}

// spelled gives a name its database's own spelling.
func (t *Txn) spelled(name Name) Name {
	if database, ok := t.Catalog().Database(name.Database); ok {
		name.Database = database.Name
	}
	return name
}

func describeTrees(ids []TreeID) ([]record.Tree, error) {
	if len(ids) == 0 || len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(ids) {
		return nil, errorf(Invalid, "a table needs one tree or more, each with its own id, not %v", ids)
	}
	trees := make([]record.Tree, len(ids))
	for i, id := range ids {
		trees[i].ID = id
	}
	return trees, nil
}

// current locks a table for DDL, and returns it as the transaction's DDL has left it.
func (t *Txn) current(table *Table) (*Table, error) {
	if err := t.LockTable(context.Background(), table, Exclusive, 0); err != nil {
		return nil, err
	}
	c := t.newest().Live(table.ID())
	if c == nil {
		return nil, errorf(NotFound, "table %s has been dropped", table.Name())
	}
	return tableOf(c.Table), nil
}

// DropTable ends an incarnation.
func (t *Txn) DropTable(table *Table) error {
	table, err := t.current(table)
	if err != nil {
		return err
	}
	return t.stage(record.Change{Kind: record.DropTable, Table: record.Table{ID: table.ID(), Name: table.Name()}}, nil)
}

// RenameTable gives a table another name, in any database.
func (t *Txn) RenameTable(table *Table, name Name) (*Table, error) {
	if err := t.checkAlterable(table); err != nil {
		return nil, err
	}
	return t.alter(table, func(c *record.Change) error {
		c.Table.Name = t.spelled(name)
		return nil
	})
}

// SetAttachments replaces a table's attachments. Manual mode allows it.
func (t *Txn) SetAttachments(table *Table, attachments []byte) (*Table, error) {
	return t.alter(table, func(c *record.Change) error {
		c.Table.Attachments = bytes.Clone(attachments)
		return nil
	})
}

// Alteration is a table's next definition.
type Alteration struct {
	Definition []byte
	// Trees lists all the trees. One that the table has keeps its contents, and a
	// new one is empty, unless Built has it.
	Trees []TreeID
	Built map[TreeID]*Builder
	// AutoIncrement, unless nil, is the counter's new Last, which may be lower.
	AutoIncrement *uint64
}

// AlterTable finishes the builders and changes a table's definition and trees. It
// fails with a [*DuplicateKeyError] if a builder was given a key twice.
func (t *Txn) AlterTable(table *Table, a Alteration) (*Table, error) {
	if err := t.checkAlterable(table); err != nil {
		return nil, err
	}
	before := t.Mark()
	altered, err := t.alter(table, func(c *record.Change) (err error) {
		had := state.TreeIDs(c.Table)
		c.Table.Definition = bytes.Clone(a.Definition)
		if c.ResetsCounter = a.AutoIncrement != nil; c.ResetsCounter {
			c.Table.Marks.AutoIncrement = *a.AutoIncrement
		}
		if c.Table.Trees, err = describeTrees(a.Trees); err != nil {
			return err
		}
		for i, id := range a.Trees {
			tree, builder := &c.Table.Trees[i], a.Built[id]
			if tree.HasRoot = builder != nil || !slices.Contains(had, id); tree.HasRoot {
				t.writes.Discard(writeset.Tree{Table: table.ID(), ID: id})
			}
			if builder != nil {
				if tree.Root, err = builder.finish(writeset.Tree{Table: table.ID(), ID: id}); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		t.RollbackTo(before)
	}
	return altered, err
}

// checkAlterable keeps manual mode to creates and drops. A checkpoint there holds
// a table's newest definition with its rows as of an older timestamp.
func (t *Txn) checkAlterable(table *Table) error {
	if t.node.Manual() && !t.staging.creates(table.ID()) {
		return errorf(WrongMode, "manual mode cannot alter, rename or truncate %s, or change its indexes: create another table", table.Name())
	}
	return nil
}

func (t *Txn) alter(table *Table, edit func(*record.Change) error) (*Table, error) {
	table, err := t.current(table)
	if err != nil {
		return nil, err
	}
	c := record.Change{Kind: record.AlterTable, Table: table.inner().Describe()}
	if err := edit(&c); err != nil {
		return nil, err
	}
	altered := tableOf(state.AlteredTable(table.inner(), c))
	if err := t.stage(c, altered); err != nil {
		return nil, err
	}
	return altered, nil
}
