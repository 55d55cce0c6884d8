package ddl

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// leadsWith reports whether an index can find rows by the whole values of some parts.
func (x *index) leadsWith(parts []*part) bool {
	return x.Kind.IsByColumns() && !slices.ContainsFunc(x.parts, (*part).isArray) && len(x.parts) >= len(parts) &&
		!slices.ContainsFunc(x.parts, func(p *part) bool { return p.prefix > 0 }) &&
		slices.EqualFunc(x.parts[:len(parts)], parts, func(a, b *part) bool { return a.column == b.column })
}

// indexForeignKeys gives each foreign key an index. One that was made for that
// alone goes again when another can do its work.
func (d *draft) indexForeignKeys() error {
	for _, key := range d.foreignKeys {
		if slices.ContainsFunc(d.indexes, func(x *index) bool { return x.leadsWith(key.parts) }) {
			continue
		}
		if key.existed {
			return d.errIndexNeeded(key.Slots)
		}
		x := &index{Index: codec.Index{Name: key.indexName, Kind: codec.Plain, Implicit: true}}
		for _, p := range key.parts {
			x.parts = append(x.parts, &part{column: p.column})
		}
		d.indexes = append(d.indexes, x)
	}
	for _, x := range slices.Clone(d.indexes) {
		replaces := func(other *index) bool {
			return other != x && other.leadsWith(x.parts) && !slices.ContainsFunc(other.parts[:len(x.parts)], func(p *part) bool { return p.descending })
		}
		if x.Implicit && slices.ContainsFunc(d.indexes, replaces) {
			remove(&d.indexes, func(other *index) bool { return other == x })
		}
	}
	return nil
}

// errIndexNeeded names the old index that led with some columns.
func (d *draft) errIndexNeeded(slots []codec.Slot) error {
	name := ""
	if i := d.old.Definition.IndexLeadingWith(slots); i >= 0 {
		name = d.old.Indexes[i].Name
	}
	return sqlerr.New(indexNeeded, "Cannot drop index '%s': needed in a foreign key constraint", name)
}

// writeForeignKeys checks the draft's foreign keys against their parents, which it locks.
func (d *draft) writeForeignKeys() error {
	d.table.ForeignKeys = nil
	for _, key := range d.foreignKeys {
		key.Slots = make([]codec.Slot, len(key.parts))
		for i, p := range key.parts {
			if err := d.checkChildColumn(key, p.column); err != nil {
				return err
			}
			key.Slots[i] = p.column.slot
		}
		if err := d.resolveParent(key); err != nil {
			return err
		}
		if p := first(key.parts, func(p *part) bool { return d.converts(p.column) }); p != nil && key.existed && d.checksForeignKeys() {
			return sqlerr.New(childColumnChanged, "Cannot change column '%s': used in a foreign key constraint '%s'", p.column.name, key.Name)
		}
		d.table.ForeignKeys = append(d.table.ForeignKeys, key.ForeignKey)
	}
	return nil
}

func (d *draft) checkChildColumn(key *foreignKey, c *column) error {
	rewritten := key.OnUpdate == "CASCADE" || key.OnUpdate == setNull || key.OnDelete == setNull
	switch {
	case c.virtual:
		return sqlerr.New(virtualInForeignKey, "Foreign key '%s' uses virtual column '%s' which is not supported.", key.Name, c.name)
	case c.notNull && (key.OnUpdate == setNull || key.OnDelete == setNull):
		return sqlerr.New(setNullOnNotNull, "Column '%s' cannot be NOT NULL: needed in a foreign key constraint '%s' SET NULL", c.name, key.Name)
	case rewritten && c.generated.exists():
		return errCannotAddForeignKey()
	case (rewritten || key.OnDelete == "CASCADE") && slices.ContainsFunc(d.columns, func(other *column) bool {
		return !other.virtual && refersTo(other.generated.tree, c.name)
	}):
		return errCannotAddForeignKey()
	}
	return nil
}

func (d *draft) resolveParent(key *foreignKey) error {
	name, parent := objects.Parent(&key.ForeignKey), d.table
	if sameTable(name, d.name) {
		name = d.name
		if key.existed {
			return d.followParent(&key.ForeignKey, d.table, d.name.Table)
		}
	} else {
		open := d.findPermanent
		if !key.existed {
			if err := d.require(name, sql.PrivilegeType_References); err != nil {
				return err
			}
			open = d.lockPermanent
		}
		table, found, err := open(name)
		if err != nil {
			return err
		}
		if !found && !key.existed && d.checksForeignKeys() {
			return sqlerr.New(noParentTable, "Failed to open the referenced table '%s'", name.Table)
		}
		if !found {
			return nil
		}
		name, parent = table.Name(), table.Definition
	}
	key.ParentDatabase, key.ParentTable = name.Database, name.Table
	return matchParent(&key.ForeignKey, d.table, parent, key.existed && !d.checksForeignKeys())
}

// parentSlots returns the slots of a foreign key's columns in its parent.
func parentSlots(key *codec.ForeignKey, parent *codec.Table) ([]codec.Slot, error) {
	slots := make([]codec.Slot, len(key.ParentColumns))
	for i, name := range key.ParentColumns {
		position := parent.ColumnNamed(name)
		if position < 0 {
			return nil, sqlerr.New(noParentColumn, "Failed to add the foreign key constraint. Missing column '%s' for constraint '%s' "+
				"in the referenced table '%s'", name, key.Name, key.ParentTable)
		}
		slots[i] = parent.Columns[position].Slot
	}
	return slots, nil
}

// matchParent checks a foreign key, and spells the parent's columns as the parent does. With
// anyCollation the ends may differ in that, as they must while one is converted after the other.
func matchParent(key *codec.ForeignKey, child, parent *codec.Table, anyCollation bool) error {
	slots, err := parentSlots(key, parent)
	if err != nil {
		return err
	}
	key.ParentColumns = make([]string, len(slots))
	for i, slot := range slots {
		from, to := child.Columns[child.ColumnAt(key.Slots[i])], parent.Columns[parent.ColumnAt(slot)]
		key.ParentColumns[i] = to.Name
		if !canRefer(from.Type, to.Type) && (!anyCollation || !from.Type.CollatesApart(to.Type)) {
			return write.ErrIncompatible(key.Name, from.Name, to.Name)
		}
	}
	if parent.IndexLeadingWith(slots) < 0 {
		return sqlerr.New(noParentIndex, "Failed to add the foreign key constraint. Missing index for constraint '%s' in the referenced table '%s'",
			key.Name, key.ParentTable)
	}
	return nil
}

// canRefer reports whether equal values of two types have equal keys, and MySQL lets them meet.
func canRefer(child, parent codec.Type) bool {
	family := func(t codec.Type) string {
		switch t.Name {
		case "date", "datetime", "timestamp":
			return "date"
		case "enum", "set":
			return t.Name
		}
		return strings.TrimPrefix(t.Name, "var") + " " + t.Collation
	}
	return family(child) == family(parent) && child.Expands == parent.Expands
}
