package write

func (s *Delete) run(w *Writer, rows Source) (err error) {
	if s.Joined {
		err = s.deleteJoined(w, rows)
	} else {
		err = s.deleteAll(w, rows)
	}
	w.result.Affected = w.tally.deleted
	return err
}

func (s *Delete) deleteAll(w *Writer, rows Source) error {
	t, err := w.open(0, &s.Targets[0])
	if err != nil {
		return err
	}
	for {
		key, err := w.nextTarget(t, rows)
		if key == nil {
			return err
		}
		if _, err := w.deleteRow(t, key); err != nil {
			return err
		}
	}
}

// deleteRow deletes t.old, between its triggers. It reports false if it fails, or passes over the row.
func (w *Writer) deleteRow(t *target, key []byte) (deleted bool, err error) {
	if t.has(BeforeDelete) {
		if err := w.fire(t, BeforeDelete, &t.old, nil); err != nil {
			return false, err
		}
		if present, err := w.refresh(t, key); !present {
			return err == nil, err
		}
	}
	if err := w.remove(t, key); err != nil {
		return false, w.excuse(err)
	}
	w.tally.deleted++
	err = w.fire(t, AfterDelete, &t.old, nil)
	return err == nil, err
}

// remove takes t.old out of the table, or under IGNORE, leaves all as it was.
func (w *Writer) remove(t *target, key []byte) error {
	if len(t.children) == 0 {
		return w.txn.Delete(w.ctx, t.stored, key, &t.old.fields)
	}
	start := w.txn.Savepoint()
	err := w.deleteRelated(&step{member: &t.member, key: key})
	if err != nil {
		w.txn.RollbackTo(start)
	}
	return err
}
