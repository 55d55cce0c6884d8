package fastpath

import (
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// A plan only confirms that a write disturbs no foreign key: each parent is there, and
// no child is. Cascades and errors are the general path's.

// tie is a foreign key, seen from the table that a statement writes.
type tie struct {
	slots        []codec.Slot // of the written table
	table, index int          // at the other end: among the run's tables, and in that table
}

// ties are all the foreign keys of a written table.
type ties struct{ parents, children []tie }

// ties opens the tables at the other ends, and refuses a table that has triggers.
func (c *compiler) ties() (all ties) {
	own := c.sources[0].table
	if !c.require(c.catalog != nil && !c.catalog.HasTriggers(own.Source())) || !c.catalog.Involved(own.Source()) {
		return all
	}
	c.require(c.isDefault("foreign_key_checks", 1))
	for _, key := range own.Definition.ForeignKeys {
		if parent, ok := c.openTied(objects.Parent(&key)); ok {
			all.parents = append(all.parents, c.tie(key.Slots, parent, c.slotsNamed(parent, key.ParentColumns)))
		}
	}
	for _, reference := range c.catalog.Children(own.Name()) {
		if child, ok := c.openTied(reference.Child); ok {
			all.children = append(all.children, c.tie(c.slotsNamed(own, reference.Key.ParentColumns), child, reference.Key.Slots))
		}
	}
	return all
}

func (c *compiler) openTied(name engine.Name) (rowstore.Table, bool) {
	table, found, err := c.session.Txn().OpenPermanent(name)
	return table, c.require(found && err == nil && !c.session.Txn().HasTemporary(name))
}

func (c *compiler) slotsNamed(table rowstore.Table, names []string) (slots []codec.Slot) {
	for _, name := range names {
		if position := table.Definition.ColumnNamed(name); c.require(position >= 0) {
			slots = append(slots, table.Columns[position].Slot)
		}
	}
	return slots
}

func (c *compiler) tie(slots []codec.Slot, other rowstore.Table, otherSlots []codec.Slot) tie {
	own, index := c.sources[0], other.Definition.IndexLeadingWith(otherSlots)
	for i := 0; c.require(index >= 0) && i < len(slots); i++ {
		a, b := own.columns[own.table.Definition.ColumnAt(slots[i])], newColumn(*other.Indexes[index].Parts[i].Column, 0, 0, false)
		c.require(a.keysLike(b) || a.class == scalar.Text && b.class == scalar.Text && a.Type.Collation == b.Type.Collation)
	}
	c.tied = append(c.tied, other.Source())
	return tie{slots: slots, table: len(c.sources) + len(c.tied) - 1, index: index}
}

func (t *tie) differs(old, row *codec.Row) bool {
	return slices.ContainsFunc(t.slots, func(slot codec.Slot) bool { return !codec.SameField(old.Field(slot), row.Field(slot)) })
}

// expect declines unless the other end has a row with this row's values, or unless it has none.
func (t *tie) expect(r *run, row *codec.Row, lock rowstore.Lock, present bool) error {
	if row.HasNull(t.slots) {
		return nil
	}
	table := r.tables[t.table]
	found, err := r.txn.Finds(r.ctx, &r.tied, table, table.Indexes[t.index], row, t.slots, lock)
	if err == nil && found != present {
		return ErrDeclined
	}
	return err
}

// allowWrite checks a new row, or one that replaces old.
func (all *ties) allowWrite(r *run, old, row *codec.Row) error {
	if old != nil && slices.ContainsFunc(all.children, func(t tie) bool { return t.differs(old, row) }) {
		return ErrDeclined
	}
	for i := range all.parents {
		if t := &all.parents[i]; old == nil || t.differs(old, row) {
			if err := t.expect(r, row, rowstore.ForShare, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// allowDelete checks a row that is locked, so that it can gain no child afterwards.
func (all *ties) allowDelete(r *run, row *codec.Row) error {
	for i := range all.children {
		if err := all.children[i].expect(r, row, rowstore.ForUpdate, false); err != nil {
			return err
		}
	}
	return nil
}
