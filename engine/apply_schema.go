package engine

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/layered"
)

// changeSchema applies one statement's DDL, all or nothing. On the node where it
// was staged, tables has the version that each change made, so that the pointers
// that the statement saw stay good.
func (d *draft) changeSchema(changes []record.Change, tables []*Table, at Timestamp) error {
	if len(changes) == 0 {
		return nil
	}
	d.flush()
	before := d.state
	d.catalog, d.changes = d.catalog.successor(), slices.Clip(d.changes)
	for i, c := range changes {
		var made *Table
		if tables != nil {
			made = tables[i]
		}
		if at != 0 && !d.manual {
			d.noteChange(c, at)
		}
		if err := d.change(c, made, at); err != nil {
			d.state = before
			return err
		}
	}
	return nil
}

func (d *draft) change(c record.Change, made *Table, at Timestamp) error {
	switch c.Kind {
	case record.CreateTable:
		return d.createTable(c, made, at)
	case record.AlterTable, record.DropTable:
		old := d.live(c.Table.ID)
		if old == nil {
			return errorf(NotFound, "table %s has been dropped", c.Table.Name)
		}
		if c.Kind == record.AlterTable {
			return d.alterTable(old, c, made, at)
		}
		d.dropTable(old)
		return nil
	}
	return d.changeEntry(c.Kind, c.Entry)
}

func (d *draft) changeEntry(kind record.ChangeKind, e record.Entry) error {
	database, exists := d.catalog.Database(e.Database)
	switch ofServer := e.Database == "" && e.Kind != ""; {
	case kind == record.CreateDatabase && exists:
		return errorf(Exists, "database %s exists", e.Database)
	case kind != record.CreateDatabase && !exists && !ofServer:
		return errNoDatabase(e.Database)
	case exists:
		e.Database = database.Name
	}
	switch kind {
	case record.DropDatabase:
		d.dropDatabase(e.Database)
	case record.DeleteEntry:
		d.catalog.entries = d.catalog.entries.Without(keyOf(e).folded())
	default:
		d.catalog.put(e)
	}
	return nil
}

func errNoDatabase(name string) error { return errorf(NotFound, "database %s does not exist", name) }

func (d *draft) dropDatabase(name string) {
	c, folded := d.catalog, strings.ToLower(name)
	for _, table := range c.Tables(name) {
		d.dropTable(d.find(table.id))
	}
	for _, e := range c.entries.Range(within(folded)) {
		c.entries = c.entries.Without(e.Key.folded())
	}
	c.databases = c.databases.Without(folded)
}

func (d *draft) checkFree(name Name) error {
	if _, ok := d.catalog.Database(name.Database); !ok {
		return errNoDatabase(name.Database)
	}
	if _, taken := d.catalog.Table(name); taken {
		return errorf(Exists, "table %s exists", name)
	}
	return nil
}

func (d *draft) createTable(c record.Change, made *Table, at Timestamp) error {
	if err := d.checkFree(c.Table.Name); err != nil {
		return err
	}
	if d.find(c.Table.ID) != nil {
		return errorf(Exists, "table id %d is in use", c.Table.ID)
	}
	if made == nil {
		made = newTable(c.Table, nil)
	}
	d.ledger = d.ledger.Create(made.name, made.id)
	d.install(&incarnation{table: made, trees: d.treesFor(c.Table, nil, at)})
	return nil
}

func (d *draft) alterTable(old *incarnation, c record.Change, made *Table, at Timestamp) error {
	d.catalog.tables = d.catalog.tables.Without(old.table.key)
	if from, to := old.table.name, c.Table.Name; from != to {
		if err := d.checkFree(to); err != nil {
			return err
		}
		if err := d.ledger.CheckRename(from, to); err != nil {
			return asEpochRule(err)
		}
	}
	if made == nil {
		made = alteredTable(old.table, c)
	}
	next := *old
	next.table, next.trees = made, d.treesFor(c.Table, old, at)
	d.install(&next)
	return nil
}

func alteredTable(old *Table, c record.Change) *Table {
	if c.ResetsCounter {
		return newTable(c.Table, nil)
	}
	return newTable(c.Table, old)
}

func (d *draft) install(c *incarnation) {
	d.set(c)
	d.catalog.tables = d.catalog.tables.With(c.table.key, c.table)
}

// treesFor keeps each tree of old, which may be nil, that the change gives no root.
func (d *draft) treesFor(table record.Table, old *incarnation, at Timestamp) []tree {
	trees := make([]tree, len(table.Trees))
	for i, described := range table.Trees {
		if kept := old.tree(described.ID); kept != nil && !described.HasRoot {
			trees[i] = *kept
			continue
		}
		trees[i] = tree{Tree: layered.NewTree(d.cache, described.Root), born: at, written: d.revision}
		d.loggedPacks = slices.Clip(d.loggedPacks)
		for id := range described.Root.Packs() {
			d.loggedPacks, d.generation = append(d.loggedPacks, manifest.LoggedPack{ID: id, At: at}), nil
		}
	}
	return trees
}

func (d *draft) dropTable(c *incarnation) {
	table := c.table
	d.catalog.tables = d.catalog.tables.Without(table.key)
	var cancelled bool
	if d.ledger, cancelled = d.ledger.Drop(table.name, table.id); cancelled {
		d.forget(c)
		return
	}
	database, _ := d.catalog.Database(table.name.Database)
	next := *c
	next.dropped, next.database = true, database.Definition
	d.set(&next)
}
