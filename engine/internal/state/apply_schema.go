package state

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/layered"
)

// ChangeSchema applies one statement's DDL, all or nothing. On the node where it
// was staged, tables has the version that each change made, so that the pointers
// that the statement saw stay good.
func (d *Draft) ChangeSchema(changes []record.Change, tables []*Table, at Timestamp) error {
	if len(changes) == 0 {
		return nil
	}
	d.flush()
	before := d.State
	d.Catalog, d.changes = d.Catalog.successor(), slices.Clip(d.changes)
	for i, c := range changes {
		var made *Table
		if tables != nil {
			made = tables[i]
		}
		if at != 0 && !d.manual {
			d.noteChange(c, at)
		}
		if err := d.change(c, made, at); err != nil {
			d.State = before
			return err
		}
	}
	return nil
}

func (d *Draft) change(c record.Change, made *Table, at Timestamp) error {
	switch c.Kind {
	case record.CreateTable:
		return d.createTable(c, made, at)
	case record.AlterTable, record.DropTable:
		old := d.Live(c.Table.ID)
		if old == nil {
			return refusef(NotFound, "table %s has been dropped", c.Table.Name)
		}
		if c.Kind == record.AlterTable {
			return d.alterTable(old, c, made, at)
		}
		d.dropTable(old)
		return nil
	}
	return d.changeEntry(c.Kind, c.Entry)
}

func (d *Draft) changeEntry(kind record.ChangeKind, e record.Entry) error {
	database, exists := d.Catalog.Database(e.Database)
	switch ofServer := e.Database == "" && e.Kind != ""; {
	case kind == record.CreateDatabase && exists:
		return refusef(Exists, "database %s exists", e.Database)
	case kind != record.CreateDatabase && !exists && !ofServer:
		return errNoDatabase(e.Database)
	case exists:
		e.Database = database.Name
	}
	switch kind {
	case record.DropDatabase:
		d.dropDatabase(e.Database)
	case record.DeleteEntry:
		d.Catalog.entries = d.Catalog.entries.Without(keyOf(e).folded())
	default:
		d.Catalog.put(e)
	}
	return nil
}

func errNoDatabase(name string) error { return refusef(NotFound, "database %s does not exist", name) }

func (d *Draft) dropDatabase(name string) {
	c, folded := d.Catalog, strings.ToLower(name)
	for _, table := range c.Tables(name) {
		d.dropTable(d.Find(table.id))
	}
	for _, e := range c.entries.Range(within(folded)) {
		c.entries = c.entries.Without(e.Key.folded())
	}
	c.databases = c.databases.Without(folded)
}

func (d *Draft) checkFree(name Name) error {
	if _, ok := d.Catalog.Database(name.Database); !ok {
		return errNoDatabase(name.Database)
	}
	if _, taken := d.Catalog.Table(name); taken {
		return refusef(Exists, "table %s exists", name)
	}
	return nil
}

func (d *Draft) createTable(c record.Change, made *Table, at Timestamp) error {
	if err := d.checkFree(c.Table.Name); err != nil {
		return err
	}
	if d.Find(c.Table.ID) != nil {
		return refusef(Exists, "table id %d is in use", c.Table.ID)
	}
	if made == nil {
		made = NewTable(c.Table, nil)
	}
	d.Ledger = d.Ledger.Create(made.name, made.id)
	d.install(&Incarnation{Table: made, Trees: d.treesFor(c.Table, nil, at)})
	return nil
}

func (d *Draft) alterTable(old *Incarnation, c record.Change, made *Table, at Timestamp) error {
	d.Catalog.removeTable(old.Table)
	if from, to := old.Table.name, c.Table.Name; from != to {
		if err := d.checkFree(to); err != nil {
			return err
		}
		if err := d.Ledger.CheckRename(from, to); err != nil {
			return asEpochRule(err)
		}
	}
	if made == nil {
		made = AlteredTable(old.Table, c)
	}
	next := *old
	next.Table, next.Trees = made, d.treesFor(c.Table, old, at)
	d.install(&next)
	return nil
}

// AlteredTable returns the version of a table that a change makes.
func AlteredTable(old *Table, c record.Change) *Table {
	if c.ResetsCounter {
		return NewTable(c.Table, nil)
	}
	return NewTable(c.Table, old)
}

func (d *Draft) install(c *Incarnation) {
	d.set(c)
	d.Catalog.putTable(c.Table)
}

// treesFor keeps each tree of old, which may be nil, that the change gives no root.
func (d *Draft) treesFor(table record.Table, old *Incarnation, at Timestamp) []Tree {
	trees := make([]Tree, len(table.Trees))
	for i, described := range table.Trees {
		if kept := old.Tree(described.ID); kept != nil && !described.HasRoot {
			trees[i] = *kept
			continue
		}
		trees[i] = Tree{Tree: layered.NewTree(d.cache, described.Root), born: at, Written: d.revision}
		d.logRoot(described.Root, at)
	}
	return trees
}

func (d *Draft) dropTable(c *Incarnation) {
	table := c.Table
	d.Catalog.removeTable(table)
	var cancelled bool
	if d.Ledger, cancelled = d.Ledger.Drop(table.name, table.id); cancelled {
		d.forget(c)
		return
	}
	database, _ := d.Catalog.Database(table.name.Database)
	next := *c
	next.dropped, next.database = true, database.Definition
	d.set(&next)
}

// Discard takes tables out of a past state, as a later recovery to a checkpoint has
// taken them out of history.
func (d *Draft) Discard(tables []manifest.DiscardedTable) {
	d.flush()
	d.Catalog = d.Catalog.successor()
	for _, table := range tables {
		if c := d.Live(table.ID); c != nil {
			d.dropTable(c)
		}
	}
}
