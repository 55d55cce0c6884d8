package rowstore

import (
	"context"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// The calls in this file stage DDL in the transaction. However many of them one
// statement makes, they become one record of the log, or none.

// CheckDefinable returns the error that any change to a permanent definition would get.
func (t *Txn) CheckDefinable() error {
	if t.frame().ReadOnly {
		return errReadOnly()
	}
	return t.note(t.node.Writable())
}

// LockName keeps other DDL off a name, which need not be in use, and keeps its
// database from being dropped. A name without a table is the database itself.
func (t *Txn) LockName(ctx context.Context, name engine.Name) error {
	if err := t.CheckDefinable(); err != nil {
		return err
	}
	wait := t.frame().TableWait
	if name.Table != "" {
		if err := t.main.LockName(ctx, engine.Name{Database: name.Database}, engine.Shared, wait); err != nil {
			return t.note(err)
		}
	}
	return t.note(t.main.LockName(ctx, name, engine.Exclusive, wait))
}

// Current returns a table as the open statement's DDL has left it.
func (t *Txn) Current(table Table) Table {
	if staged := t.frame().staged[table.identity()]; staged != nil {
		return *staged
	}
	return table
}

// LockDefinition waits until no other transaction holds a lock in the table, and
// returns [Txn.Current].
func (t *Txn) LockDefinition(ctx context.Context, table Table) (_ Table, err error) {
	if staged := t.frame().staged[table.identity()]; staged != nil {
		return *staged, nil
	}
	if table.temporary {
		err = t.temporary.define(table.source.ID())
	} else {
		err = t.CheckDefinable()
	}
	if err == nil {
		err = t.on(table).LockTable(ctx, table.source, engine.Exclusive, t.frame().TableWait)
	}
	if err == nil {
		t.setStaged(table)
	}
	return table, t.note(err)
}

// Defines reports whether the open statement has created a table or locked its definition.
func (t *Txn) Defines(table Table) bool { return t.frame().staged[table.identity()] != nil }

func (t *Txn) setStaged(table Table) {
	s := t.frame()
	if s.staged == nil {
		s.staged = make(map[tableIdentity]*Table)
	}
	s.staged[table.identity()] = &table
}

// restage records the outcome of an engine call that makes a new version of a table.
func (t *Txn) restage(source *engine.Table, temporary bool, err error) error {
	if err != nil {
		return t.note(err)
	}
	table, err := t.open(source, temporary)
	if err == nil {
		t.setStaged(table)
	}
	return err
}

// Create makes an empty table. Its name must be locked and free.
func (t *Txn) Create(name engine.Name, definition *codec.Table) error {
	definition = t.withLargeTree(definition)
	stored, err := codec.Marshal(definition)
	if err != nil {
		return err
	}
	source, err := t.main.CreateTable(name, stored, treesOf(definition))
	return t.restage(source, false, err)
}

// CreateTemporary makes an empty temporary table, whose name no other has.
func (t *Txn) CreateTemporary(ctx context.Context, name engine.Name, definition *codec.Table) error {
	if t.frame().ReadOnly {
		return errReadOnly()
	}
	stored, err := codec.Marshal(definition)
	if err != nil {
		return err
	}
	if err := t.temporary.open(ctx); err != nil {
		return err
	}
	if err := t.temporary.ensureDatabase(name.Database); err != nil {
		return err
	}
	source, err := t.temporary.definitions.CreateTable(name, stored, treesOf(definition))
	if err == nil {
		err = t.temporary.define(source.ID())
	}
	return t.restage(source, true, err)
}

func treesOf(definition *codec.Table) []engine.TreeID {
	trees := make([]engine.TreeID, len(definition.Indexes))
	for i, index := range definition.Indexes {
		trees[i] = engine.TreeID(index.Tree)
	}
	if definition.Large != 0 {
		trees = append(trees, engine.TreeID(definition.Large))
	}
	return trees
}

// Drop removes a table.
func (t *Txn) Drop(ctx context.Context, table Table) error {
	table, err := t.LockDefinition(ctx, table)
	if err != nil {
		return err
	}
	return t.note(t.on(table).DropTable(table.source))
}

// Rename gives a table a name that is locked and free.
func (t *Txn) Rename(ctx context.Context, table Table, name engine.Name) error {
	table, err := t.LockDefinition(ctx, table)
	if err == nil && table.temporary {
		err = t.temporary.ensureDatabase(name.Database)
	}
	if err != nil {
		return err
	}
	source, err := t.on(table).RenameTable(table.source, name)
	return t.restage(source, table.temporary, err)
}

// Attach replaces a table's attachments. Statements that were planned with the
// old ones are planned again.
func (t *Txn) Attach(ctx context.Context, table Table, attachments []byte) error {
	table, err := t.LockDefinition(ctx, table)
	if err != nil {
		return err
	}
	source, err := t.on(table).SetAttachments(table.source, attachments)
	return t.restage(source, table.temporary, err)
}

// Truncate replaces a table's trees with empty ones, and restarts its AUTO_INCREMENT.
func (t *Txn) Truncate(ctx context.Context, table Table) error {
	table, err := t.LockDefinition(ctx, table)
	if err != nil {
		return err
	}
	return t.stage(table, withNewTrees(table.Definition), engine.Alteration{AutoIncrement: new(uint64)})
}

func withNewTrees(definition *codec.Table) *codec.Table {
	definition = definition.Clone()
	for i := range definition.Indexes {
		definition.Indexes[i].Tree = definition.NewTree()
	}
	if definition.Large != 0 {
		definition.Large = definition.NewTree()
	}
	return definition
}

// stage completes an alteration of a locked table with a definition, and stages it.
func (t *Txn) stage(table Table, definition *codec.Table, a engine.Alteration) (err error) {
	if a.Definition, err = codec.Marshal(definition); err != nil {
		return err
	}
	a.Trees = treesOf(definition)
	source, err := t.on(table).AlterTable(table.source, a)
	return t.restage(source, table.temporary, err)
}
