package ddl

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// findPermanent keeps other DDL off the table at the other end of a foreign key, and opens it if it exists.
func (r *run) findPermanent(name engine.Name) (table rowstore.Table, found bool, err error) {
	if err := r.Txn.LockName(r.ctx, name); err != nil {
		return table, false, err
	}
	return r.Txn.OpenPermanent(name)
}

// lockPermanent also keeps out that table's writers.
func (r *run) lockPermanent(name engine.Name) (table rowstore.Table, found bool, err error) {
	if table, found, err = r.findPermanent(name); found {
		table, err = r.Txn.LockDefinition(r.ctx, table)
	}
	return table, found, err
}

// touchParents makes statements that have been planned on these keys' parents plan
// again. Otherwise one could remove a row without knowing of its new children.
func (r *run) touchParents(keys []codec.ForeignKey) error {
	for _, key := range keys {
		parent, found, err := r.lockPermanent(objects.Parent(&key))
		if found && err == nil {
			err = r.Txn.Attach(r.ctx, parent, parent.Source().Attachments())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// editDefinition stages a change that leaves a table's rows and indexes as they are.
func (r *run) editDefinition(table rowstore.Table, edit func(*codec.Table)) error {
	table, err := r.Txn.LockDefinition(r.ctx, table)
	if err != nil {
		return err
	}
	edited := table.Definition.Clone()
	edit(edited)
	return r.alterIfChanged(table, edited)
}

func (r *run) alterIfChanged(table rowstore.Table, definition *codec.Table) error {
	stored, err := codec.Marshal(definition)
	if err != nil || bytes.Equal(stored, table.Source().Definition()) {
		return err
	}
	return r.Txn.Alter(r.ctx, table, definition)
}

// eachChild calls f with every table that refers to a name, and one such foreign key's position.
// The table's writers go on unless f changes it.
func (r *run) eachChild(parent engine.Name, f func(child rowstore.Table, key int) error) error {
	links, err := r.links()
	if err != nil {
		return err
	}
	for _, reference := range links.Children(parent) {
		child, found, err := r.findPermanent(reference.Child)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		key := slices.IndexFunc(child.Definition.ForeignKeys, func(key codec.ForeignKey) bool { return key.Name == reference.Key.Name })
		if key < 0 {
			continue
		}
		if err := f(child, key); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) editChildren(parent engine.Name, edit func(*codec.ForeignKey)) error {
	return r.eachChild(parent, func(child rowstore.Table, key int) error {
		return r.editDefinition(child, func(t *codec.Table) { edit(&t.ForeignKeys[key]) })
	})
}

// checkChildren makes sure that the foreign keys of other tables can refer to the
// draft, and tells them its columns' new names.
func (d *draft) checkChildren() error {
	return d.eachChild(d.name, func(child rowstore.Table, key int) error {
		if sameTable(child.Name(), d.name) {
			return nil
		}
		edited := child.Definition.Clone()
		if d.old == nil {
			return matchParent(&edited.ForeignKeys[key], edited, d.table, false)
		}
		if err := d.followParent(&edited.ForeignKeys[key], edited, child.Name().Table); err != nil {
			return err
		}
		return d.alterIfChanged(child, edited)
	})
}

// followParent moves a foreign key from the draft's old definition to its new one.
func (d *draft) followParent(key *codec.ForeignKey, child *codec.Table, childName string) error {
	slots, err := parentSlots(key, d.old.Definition)
	if err != nil {
		return err
	}
	for i, name := range key.ParentColumns {
		c := d.oldColumn(name)
		if c == nil {
			return sqlerr.New(parentColumnNeeded, "Cannot drop column '%s': needed in a foreign key constraint '%s' of table '%s'", name, key.Name, childName)
		}
		key.ParentColumns[i] = c.name
	}
	if err = matchParent(key, child, d.table, !d.checksForeignKeys()); sqlerr.Is(err, noParentIndex) {
		return d.errIndexNeeded(slots)
	}
	for _, name := range key.ParentColumns {
		if err == nil && d.converts(d.columnNamed(name)) && d.checksForeignKeys() {
			err = sqlerr.New(parentColumnChanged, "Cannot change column '%s': used in a foreign key constraint '%s' of table '%s'", name, key.Name, childName)
		}
	}
	return err
}
