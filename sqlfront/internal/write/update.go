package write

import (
	"fmt"
)

func (s *Update) run(w *Writer, rows Source) (err error) {
	w.rules.nulls = nullsWarn
	if s.Joined {
		err = s.updateJoined(w, rows)
	} else {
		err = s.updateAll(w, rows)
	}
	if err != nil {
		return err
	}
	c := &w.tally
	w.result.Affected, w.result.Matched = c.changed, c.matched
	if w.settings.FoundRows {
		w.result.Affected = c.matched - c.refused
	}
	w.result.Info = oneRowChanged
	if warnings := w.warnings(); c.matched != 1 || c.changed != 1 || warnings != 0 {
		w.result.Info = describeUpdate(c.matched, c.changed, warnings)
	}
	return nil
}

var oneRowChanged = describeUpdate(1, 1, 0)

func describeUpdate(matched, changed uint64, warnings int64) string {
	return fmt.Sprintf("Rows matched: %d  Changed: %d  Warnings: %d", matched, changed, warnings)
}

func (s *Update) updateAll(w *Writer, rows Source) error {
	change := &s.Changes[0]
	t, err := w.open(0, &change.Target)
	if err != nil {
		return err
	}
	for {
		key, err := w.nextTarget(t, rows)
		if key == nil {
			return err
		}
		if err := w.assign(t, change.Assignments); err != nil {
			return err
		}
		if err := w.updateRow(t, key); err != nil {
			return err
		}
	}
}

// assign makes t.row from t.old. Each assignment sees those before it.
func (w *Writer) assign(t *target, assignments []Assignment) error {
	row := &t.row
	row.startFrom(&t.old, t.has(BeforeUpdate))
	for i := range assignments {
		a := &assignments[i]
		err := w.assignOne(row, a)
		if err == nil && i < len(assignments)-1 {
			w.env.Columns[a.Register], err = row.Value(a.Position)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) assignOne(row *Row, a *Assignment) error {
	if a.Value == nil {
		return row.setDefault(a.Position)
	}
	v, err := w.evaluate(a.Value)
	if err != nil {
		return err
	}
	if a.Keeps { // The column keeps even a value that it would no longer take.
		row.state[a.Position] |= assigned
		return nil
	}
	return row.Set(a.Position, v, &a.Value.Type)
}

// updateRow replaces t.old by t.row, whose assignments have been made.
func (w *Writer) updateRow(t *target, key []byte) error {
	old, row := &t.old, &t.row
	w.tally.matched++
	changed, err := row.follow(old)
	if err == nil && t.has(BeforeUpdate) {
		assigned := changed
		if changed, err = w.fireBeforeUpdate(t, key); assigned && !changed {
			w.tally.undone++
		}
	}
	if err != nil {
		return err
	}
	if changed {
		if err = w.admit(t, row); err == nil {
			err = w.change(t, key)
		}
		if err != nil {
			w.tally.refused++
			return w.excuse(err)
		}
		w.tally.changed++
		t.raiseCounter()
	}
	if err := w.fire(t, AfterUpdate, old, row); err != nil {
		return err
	}
	return w.giveBack(t, row)
}

func (w *Writer) fireBeforeUpdate(t *target, key []byte) (changed bool, err error) {
	if err := w.fire(t, BeforeUpdate, &t.old, &t.row); err != nil {
		return false, err
	}
	if err := t.row.afterTriggers(); err != nil {
		return false, err
	}
	if present, err := w.catchUp(t, key); !present {
		return false, err
	}
	return t.row.follow(&t.old)
}

// catchUp brings t.old, and the columns of t.row that have not been assigned, up to date
// with what a trigger's statements have done to the row through a cascade.
func (w *Writer) catchUp(t *target, key []byte) (present bool, err error) {
	if !t.followsParents() {
		return true, nil
	}
	if present, err = w.refresh(t, key); present {
		t.row.inherit(&t.old)
	}
	return present, err
}

// change stores t.row in place of t.old, or under IGNORE, leaves all as it was.
func (w *Writer) change(t *target, key []byte) error {
	if len(t.parents)+len(t.children) == 0 {
		return w.txn.Update(w.ctx, t.stored, key, &t.old.fields, &t.row.fields)
	}
	start := w.txn.Savepoint()
	err := w.updateRelated(&step{member: &t.member, key: key, updates: true})
	if err != nil {
		w.txn.RollbackTo(start)
	}
	return err
}
