package write

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// relations are a table's foreign keys and triggers in one version of the catalog.
type relations struct {
	version           uint64
	parents, children []foreignKey
	hasTriggers       bool
}

var unrelated relations

// foreignKey is one, seen from the table at either end.
type foreignKey struct {
	objects.Reference
	slots []codec.Slot // of this table

	// The other end. Its index is nil if it has none for the key, or is not there at all,
	// as can happen while foreign_key_checks is off.
	other    rowstore.Table
	index    *rowstore.Index
	ownTable bool
	// unusable is the error of a search, if only one end has been given a new collation.
	unusable error
}

// action is what a foreign key does to the children of a row that goes or changes its key.
type action string

// Any other action refuses the change.
const (
	cascade  action = "CASCADE"
	setNull  action = "SET NULL"
	restrict action = "RESTRICT"
)

func (a action) changesChildren() bool { return a == cascade || a == setNull }

// relationsOf returns those of a table. The caller has a lock on it, or is about to take
// one, which fails the statement's plan if DDL has added a foreign key meanwhile.
func (w *Writer) relationsOf(table *Table, stored rowstore.Table) (*relations, error) {
	if stored.Temporary() {
		return &unrelated, nil
	}
	links, err := w.host.Links()
	if err != nil {
		return nil, err
	}
	if known := table.relations.Load(); known != nil && known.version == links.Version() {
		return known, nil
	}
	r := &relations{version: links.Version(), hasTriggers: links.HasTriggers(stored.Source())}
	for _, reference := range objects.References(stored.Name(), stored.Definition) {
		key := foreignKey{Reference: reference, slots: reference.Key.Slots}
		if err := key.connect(w.txn, objects.Parent(&reference.Key), reference.Key.ParentColumns); err != nil {
			return nil, err
		}
		if key.index != nil && !key.canMatch(stored.Definition) {
			key.index = nil
		}
		if key.index != nil {
			key.unusable = key.checkCollations(stored.Definition, key.other.Definition)
		}
		r.parents = append(r.parents, key)
	}
	for _, reference := range links.Children(stored.Name()) {
		key := foreignKey{Reference: reference, slots: slotsNamed(stored.Definition, reference.Key.ParentColumns)}
		if err := key.connect(w.txn, reference.Child, reference.Columns); err != nil {
			return nil, err
		}
		if key.slots != nil && key.index != nil {
			key.ownTable = key.other.Source() == stored.Source()
			key.unusable = key.checkCollations(key.other.Definition, stored.Definition)
			r.children = append(r.children, key)
		}
	}
	byName := func(a, b foreignKey) int { return strings.Compare(a.Key.Name, b.Key.Name) }
	slices.SortStableFunc(r.children, byName)
	table.relations.Store(r)
	return r, nil
}

// connect finds the other end.
func (k *foreignKey) connect(txn *rowstore.Txn, name engine.Name, columns []string) (err error) {
	var found bool
	if k.other, found, err = txn.OpenPermanent(name); !found {
		return err
	}
	if slots := slotsNamed(k.other.Definition, columns); slots != nil {
		if i := k.other.Definition.IndexLeadingWith(slots); i >= 0 {
			k.index = k.other.Indexes[i]
		}
	}
	return nil
}

// canMatch reports whether a child can have a parent. InnoDB compares stored bytes, which
// differ between decimals or times of different types.
func (k *foreignKey) canMatch(child *codec.Table) bool {
	parent := k.other.Definition
	for i, slot := range k.slots {
		own, other := child.Columns[child.ColumnAt(slot)].Type, parent.Columns[parent.ColumnNamed(k.Key.ParentColumns[i])].Type
		if slices.Contains([]string{"decimal", "datetime", "timestamp"}, own.Name) &&
			(own.Name != other.Name || own.Scale != other.Scale || own.Name == "decimal" && wholeBytes(own) != wholeBytes(other)) {
			return false
		}
	}
	return true
}

// checkCollations refuses a key whose ends would disagree on which values are equal.
func (k *foreignKey) checkCollations(child, parent *codec.Table) error {
	for i, name := range k.Columns {
		from, to := child.Columns[child.ColumnNamed(name)], parent.Columns[parent.ColumnNamed(k.Key.ParentColumns[i])]
		if from.Type.CollatesApart(to.Type) {
			return ErrIncompatible(k.Key.Name, from.Name, to.Name)
		}
	}
	return nil
}

// ErrIncompatible is the error for a foreign key between columns whose values cannot be compared.
func ErrIncompatible(key, childColumn, parentColumn string) error {
	const incompatibleKeyTypes sqlerr.Code = 3780
	return sqlerr.New(incompatibleKeyTypes,
		"Referencing column '%s' and referenced column '%s' in foreign key constraint '%s' are incompatible.", childColumn, parentColumn, key)
}

// wholeBytes is the room that InnoDB gives a decimal's digits before the point: four bytes to nine.
func wholeBytes(t codec.Type) int64 {
	digits := t.Length - int64(t.Scale)
	return digits/9*4 + (digits%9+1)/2
}

// slotsNamed returns nil if the table lacks one of the columns.
func slotsNamed(table *codec.Table, columns []string) []codec.Slot {
	slots := make([]codec.Slot, len(columns))
	for i, name := range columns {
		position := table.ColumnNamed(name)
		if position < 0 {
			return nil
		}
		slots[i] = table.Columns[position].Slot
	}
	return slots
}

func (k *foreignKey) differs(a, b *codec.Row) bool {
	return slices.ContainsFunc(k.slots, func(slot codec.Slot) bool { return !codec.SameField(a.Field(slot), b.Field(slot)) })
}

func (k *foreignKey) errReferenced() error {
	return sqlerr.New(rowIsReferenced, "Cannot delete or update a parent row: a foreign key constraint fails (%s)", describe(k.Reference))
}

// ErrNoParent is the error for a row whose foreign key refers to no row.
func ErrNoParent(key objects.Reference) error {
	return sqlerr.New(noReferencedRow, "Cannot add or update a child row: a foreign key constraint fails (%s)", describe(key))
}

// describe spells a foreign key as MySQL's messages do, from which libraries read its parts.
func describe(r objects.Reference) string {
	return syntax.QuoteName(r.Child.Database) + "." + syntax.QuoteName(r.Child.Table) + ", " + r.Definition()
}
