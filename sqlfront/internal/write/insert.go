package write

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// cancelInterval is how many rows are written between looks at the context.
const cancelInterval = 1024

func (s *Insert) run(w *Writer, rows Source) error {
	t, err := w.open(0, &s.Target)
	if err != nil {
		return err
	}
	if rows == nil {
		w.own = ownRows{statement: s}
		rows = &w.own
	}
	list, listed := rows.(List)
	single := listed && list.Len() == 1
	t.keepsParents = !single && t.triggers == nil && !s.CallsFunctions && !s.Replace && s.OnDuplicate == nil
	switch {
	case s.FromFile:
		w.rules.nulls = nullsFromFile
	case single && !s.Ignore:
		w.rules.nulls = nullsFail
	default:
		w.rules.nulls = nullsWarn
	}
	if listed {
		err = s.insertList(w, t, list)
	} else {
		err = s.insertAll(w, t, rows)
	}
	if err == nil {
		s.count(w, single)
	}
	return err
}

// ownRows is the List of a statement's own cells.
type ownRows struct {
	statement *Insert
	read      int
}

func (r *ownRows) Len() int { return r.statement.Rows }

func (r *ownRows) Next() (bool, error) {
	r.read++
	return r.read <= r.Len(), nil
}

func (r *ownRows) Cells() []Cell {
	width := len(r.statement.Positions)
	return r.statement.Cells[(r.read-1)*width : r.read*width]
}

func (s *Insert) insertList(w *Writer, t *target, list List) error {
	w.numbers.expected = uint64(list.Len())
	for {
		if w.rules.row%cancelInterval == cancelInterval-1 && w.ctx.Err() != nil {
			return w.ctx.Err()
		}
		if found, err := list.Next(); !found || err != nil {
			return err
		}
		if err := s.insertRow(w, t, list.Cells()); err != nil {
			return err
		}
	}
}

func (s *Insert) insertAll(w *Writer, t *target, rows Source) error {
	for {
		if found, err := w.next(rows); !found {
			return err
		}
		if err := s.insertRow(w, t, s.Cells); err != nil {
			return err
		}
	}
}

func (s *Insert) count(w *Writer, single bool) {
	c, n := &w.tally, &w.numbers
	duplicates := c.deleted + c.changed
	if w.settings.FoundRows {
		duplicates = c.deleted + c.matched
	}
	written := c.inserted + c.changed + c.undone
	w.result.Affected, w.result.Generated = written+duplicates, n.first
	if written > 0 {
		w.result.LastGiven = n.lastGiven
	}
	switch records := uint64(w.rules.row); {
	case single:
	case s.FromFile:
		w.result.Info = fmt.Sprintf("Records: %d  Deleted: %d  Skipped: %d  Warnings: %d", records, c.deleted, records-written, w.warnings())
	default:
		if s.Ignore {
			duplicates = records - written
		}
		w.result.Info = fmt.Sprintf("Records: %d  Duplicates: %d  Warnings: %d", records, duplicates, w.warnings())
	}
}

func (s *Insert) insertRow(w *Writer, t *target, cells []Cell) error {
	w.rules.row++
	row := &t.row
	if err := s.makeRow(w, t, cells); err != nil {
		return err
	}
	if err := w.admit(t, row); err != nil {
		return w.excuse(err)
	}
	if err := cmp.Or(w.number(t, row), s.noteUUID(w, t, cells)); err != nil {
		return err
	}
	if s.Replace || s.OnDuplicate != nil {
		return s.upsert(w, t)
	}
	if err := w.add(t, rowstore.NoLock); err != nil {
		w.numbers.passedOver()
		return w.excuse(err)
	}
	return w.added(t)
}

// makeRow takes t.row as far as its BEFORE triggers, and NOT NULL.
func (s *Insert) makeRow(w *Writer, t *target, cells []Cell) error {
	row, triggered := &t.row, t.has(BeforeInsert)
	row.startNew(triggered)
	for i := range cells {
		if s.ReadsRow {
			if err := w.load(t.Registers, row); err != nil {
				return err
			}
		}
		if err := w.setCell(t, s.Positions[i], &cells[i]); err != nil {
			return err
		}
	}
	if err := row.fillIn(); err != nil {
		return err
	}
	if triggered {
		row.hideBlanks()
		if err := w.fire(t, BeforeInsert, nil, row); err != nil {
			return err
		}
		row.restoreBlanks()
		if err := row.afterTriggers(); err != nil {
			return err
		}
	}
	return w.requireGiven(t)
}

func (w *Writer) setCell(t *target, position int, cell *Cell) error {
	switch {
	case cell.Expr != nil:
		v, err := w.evaluate(cell.Expr)
		if err != nil {
			return err
		}
		return t.row.Set(position, v, &cell.Expr.Type)
	case cell.Type != nil:
		return t.row.Set(position, cell.Literal, cell.Type)
	case slices.Contains(t.defaultless, position):
		return t.row.setDefault(position)
	}
	return nil
}

// requireGiven complains of the columns that have neither a value nor a default.
// Outside a strict mode it does so once for a statement.
func (w *Writer) requireGiven(t *target) error {
	if t.complained {
		return nil
	}
	for _, position := range t.required {
		if t.row.state[position]&assigned != 0 {
			continue
		}
		t.complained = true
		if err := w.rules.complain(errNoDefault(t.Columns[position].Name, t.View)); err != nil {
			return err
		}
	}
	return nil
}

// add puts t.row in the table, or leaves all as it was.
func (w *Writer) add(t *target, existing rowstore.Lock) error {
	if len(t.parents) == 0 {
		return w.txn.Insert(w.ctx, t.stored, &t.row.fields, existing)
	}
	// The row goes in first, since it may be its own parent, and a duplicate needs none.
	start := w.txn.Savepoint()
	err := w.txn.Insert(w.ctx, t.stored, &t.row.fields, existing)
	if err != nil {
		return err
	}
	// A parent that the last row found is locked, and only this statement could have removed it.
	var checked *codec.Row
	if t.keepsParents && w.tally.inserted > 0 {
		checked = &t.previous
	}
	if err = w.requireParents(t.parents, checked, &t.row.fields, nil); err != nil {
		w.txn.RollbackTo(start)
	} else if t.keepsParents {
		t.rememberParents()
	}
	return err
}

// rememberParents copies the foreign keys of t.row to t.previous.
func (t *target) rememberParents() {
	t.previous.Reset(t.stored.Definition.Slots)
	for i := range t.parents {
		for _, slot := range t.parents[i].slots {
			if field := t.row.fields.Field(slot); field != nil {
				t.previous.SetString(slot, string(field))
			}
		}
	}
}

func (w *Writer) added(t *target) error {
	w.tally.inserted++
	t.raiseCounter()
	w.numbers.inserted(&t.row)
	if err := w.fire(t, AfterInsert, nil, &t.row); err != nil {
		return err
	}
	return w.giveBack(t, &t.row)
}

// upsert inserts t.row. A row that is in its way is updated instead, or is deleted first.
func (s *Insert) upsert(w *Writer, t *target) error {
	for {
		err := w.add(t, rowstore.ForUpdate)
		if err == nil {
			return w.added(t)
		}
		duplicate, ok := errors.AsType[*rowstore.Duplicate](err)
		if !ok {
			w.numbers.passedOver()
			return w.excuse(err)
		}
		if _, err := w.refresh(t, duplicate.Key); err != nil {
			return err
		}
		if !s.Replace {
			return s.updateDuplicate(w, t, duplicate.Key)
		}
		if err := s.requireReplaceable(w, t); err != nil {
			return err
		}
		if t.mayOverwrite(duplicate.Index) {
			return w.overwrite(t, duplicate.Key)
		}
		if deleted, err := w.deleteRow(t, duplicate.Key); !deleted {
			return err
		}
	}
}

// requireReplaceable keeps REPLACE from deleting t.old through a view that does not show it.
func (s *Insert) requireReplaceable(w *Writer, t *target) error {
	if s.Replaceable == nil {
		return nil
	}
	if err := w.load(t.Registers, &t.old); err != nil {
		return err
	}
	shown, err := w.evaluate(s.Replaceable)
	if err == nil && !shown.IsTrue() {
		err = sqlerr.New(replacesHiddenRow, "REPLACE cannot be executed as it requires deleting rows that are not in the view")
	}
	return err
}

func (s *Insert) updateDuplicate(w *Writer, t *target, key []byte) error {
	if err := w.load(s.Offered, &t.row); err != nil {
		return err
	}
	if err := w.load(t.Registers, &t.old); err != nil {
		return err
	}
	w.numbers.passedOver()
	if err := w.assign(t, s.OnDuplicate); err != nil {
		return err
	}
	if err := w.updateRow(t, key); err != nil {
		return err
	}
	w.numbers.lastGiven, _ = t.row.ownNumber()
	return nil
}

// mayOverwrite reports whether REPLACE can put its row in the place of one that has
// its key in an index: no later index can be in the way, and nothing would notice the delete.
func (t *target) mayOverwrite(x *rowstore.Index) bool {
	return x == t.lastUnique() && len(t.children) == 0 && !t.has(BeforeDelete) && !t.has(AfterDelete)
}

func (t *target) lastUnique() (last *rowstore.Index) {
	for _, x := range t.stored.Indexes {
		if x.IsUnique() {
			last = x
		}
	}
	return last
}

// overwrite replaces t.old by t.row. As in MySQL, a row that stays the same does not count as deleted.
// It is written all the same, since the transaction's snapshot may show an older one.
func (w *Writer) overwrite(t *target, key []byte) error {
	if err := w.change(t, key); err != nil {
		return w.excuse(err)
	}
	if t.row.differs(&t.old) {
		w.tally.deleted++
	}
	return w.added(t)
}
