package write

import (
	"bytes"
	"errors"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Foreign keys lock rows alone. A child takes a shared lock on its parent, so that the
// parent stays. A parent that changes is locked for update, and so can gain no child
// while it looks for those that it has, which it locks for update too.

// maxCascade is how many levels of rows one change may reach, its own included.
const maxCascade = 15

// step is the change of one row, which is member.old, in a chain of cascades.
type step struct {
	*member
	key     []byte
	updates bool // to member.row

	cause *step       // nil for the statement's own row
	via   *foreignKey // one of the cause's children
	depth int
}

// requireParents finds the parents of a row, but for those that it shares with old, which may be nil.
// A cascade has no need to check the key that it follows.
func (w *Writer) requireParents(parents []foreignKey, old, row *codec.Row, follows *foreignKey) error {
	for i := range parents {
		key := &parents[i]
		if row.HasNull(key.slots) || old != nil && !key.differs(old, row) || follows != nil && follows.Key.Name == key.Key.Name {
			continue
		}
		found, err := w.search(key, row, rowstore.ForShare)
		if err != nil {
			return err
		}
		if !found {
			return ErrNoParent(key.Reference)
		}
	}
	return nil
}

// search moves w.cursor to the first row at the other end of a foreign key.
func (w *Writer) search(key *foreignKey, row *codec.Row, lock rowstore.Lock) (bool, error) {
	if key.index == nil || key.unusable != nil {
		return false, key.unusable
	}
	return w.txn.Finds(w.ctx, &w.cursor, key.other, key.index, row, key.slots, lock)
}

func (w *Writer) deleteRelated(s *step) error {
	old := &s.old.fields
	for i := range s.children {
		// A row that refers to itself is its own child.
		if key := &s.children[i]; key.ownTable && !action(key.Key.OnDelete).changesChildren() {
			if err := w.passOn(s, key, restrict); err != nil {
				return err
			}
		}
	}
	if err := w.txn.Delete(w.ctx, s.stored, s.key, old); err != nil {
		return err
	}
	for i := range s.children {
		if key := &s.children[i]; !key.ownTable || action(key.Key.OnDelete).changesChildren() {
			if err := w.passOn(s, key, action(key.Key.OnDelete)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Writer) updateRelated(s *step) error {
	old, row := &s.old.fields, &s.row.fields
	for i := range s.children {
		if key := &s.children[i]; key.differs(old, row) && !s.cascadesUpdate(key) {
			if err := w.passOn(s, key, restrict); err != nil {
				return err
			}
		}
	}
	if err := w.txn.Update(w.ctx, s.stored, s.key, old, row); err != nil {
		return err
	}
	for i := range s.children {
		if key := &s.children[i]; key.differs(old, row) && s.cascadesUpdate(key) {
			if err := w.passOn(s, key, action(key.Key.OnUpdate)); err != nil {
				return err
			}
		}
	}
	return w.requireParents(s.parents, old, row, s.via)
}

// cascadesUpdate reports whether an update passes on to a key's children. As in
// InnoDB it never comes back to a table that it has updated, so that it must end.
func (s *step) cascadesUpdate(key *foreignKey) bool {
	for earlier := s; earlier != nil; earlier = earlier.cause {
		if earlier.updates && earlier.stored.Source() == key.other.Source() {
			return false
		}
	}
	return action(key.Key.OnUpdate).changesChildren()
}

// passOn does to the children of a step's old row what their foreign key says.
func (w *Writer) passOn(s *step, key *foreignKey, a action) error {
	if s.old.fields.HasNull(key.slots) {
		return nil
	}
	found, err := w.search(key, &s.old.fields, rowstore.ForUpdate)
	switch {
	case !found:
		return err
	case !a.changesChildren():
		return key.errReferenced()
	case s.depth+1 >= maxCascade:
		return sqlerr.New(cascadeTooDeep, "Foreign key cascade delete/update exceeds max depth of %d.", maxCascade)
	}
	var children [][]byte
	for ; found; found = w.cursor.Next() {
		children = append(children, bytes.Clone(w.cursor.Key()))
	}
	if err := w.cursor.Err(); err != nil {
		return err
	}
	child, err := w.openChild(key, s.depth)
	if err != nil {
		return err
	}
	next := step{member: child, updates: s.updates || a == setNull, cause: s, via: key, depth: s.depth + 1}
	for _, next.key = range children {
		if err := w.follow(&next, a); err != nil {
			return err
		}
	}
	return nil
}

// follow changes one child, unless a deeper cascade already has.
func (w *Writer) follow(s *step, a action) error {
	if present, err := w.fetch(s.member, s.key); !present || s.old.fields.HasNull(s.via.Key.Slots) {
		return err
	}
	if !s.updates {
		return w.deleteRelated(s)
	}
	s.row.startFrom(&s.old, false)
	for i, slot := range s.via.Key.Slots {
		if err := s.copyKey(s.via.slots[i], slot, a); err != nil {
			return err
		}
	}
	if err := s.row.generate(); err != nil {
		return err
	}
	err := w.updateRelated(s)
	if err == nil {
		s.raiseCounter()
	}
	if duplicate, ok := errors.AsType[*rowstore.Duplicate](err); ok {
		parent := s.cause
		return sqlerr.New(cascadeDuplicate, "Foreign key constraint for table '%s', record '%s' would lead to a duplicate entry "+
			"in table '%s', key '%s'", parent.stored.Name().Table, parent.row.describeKey(), s.stored.Name().Table, duplicate.Index.Name)
	}
	return err
}

// copyKey gives one column of a child its parent's new value, or NULL. It must take that without loss.
func (s *step) copyKey(from, to codec.Slot, a action) (err error) {
	parent := s.cause
	source, position := parent.stored.Definition.ColumnAt(from), s.stored.Definition.ColumnAt(to)
	var v value.Value
	if a == cascade {
		if v, err = parent.row.Value(source); err != nil {
			return err
		}
	}
	if !s.row.putWhole(position, v, &parent.row.table.Columns[source].Type) {
		return s.via.errReferenced()
	}
	return nil
}

// openChild readies the scratch rows of one level of a cascade.
func (w *Writer) openChild(key *foreignKey, depth int) (*member, error) {
	if depth == len(w.levels) {
		w.levels = append(w.levels, new(member))
	}
	child := w.levels[depth]
	if child.stored.Source() == key.other.Source() {
		return child, nil
	}
	table, err := w.host.Table(key.other)
	if err != nil {
		return nil, err
	}
	return child, w.prepare(child, table, key.other)
}
