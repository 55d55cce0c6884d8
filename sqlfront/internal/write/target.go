package write

import (
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// member is a table that the running statement changes, itself or by a cascade, with the row in hand.
type member struct {
	stored            rowstore.Table
	parents, children []foreignKey // none while foreign_key_checks is off
	hasTriggers       bool
	old, row          Row
}

// target is a member that the statement names.
type target struct {
	*Target
	member
	triggers    *Triggers // nil if it has none
	complained  bool      // of columns without a default
	viewChecked bool      // CheckOption has been applied to the rows that are to come

	// keepsParents says that the statement does nothing but add rows. Previous then has the foreign keys of the last.
	keepsParents bool
	previous     codec.Row
}

func (w *Writer) prepare(m *member, table *Table, stored rowstore.Table) error {
	related, err := w.relationsOf(table, stored)
	if err != nil {
		return err
	}
	m.stored, m.hasTriggers, m.parents, m.children = stored, related.hasTriggers, nil, nil
	if w.settings.ForeignKeyChecks {
		m.parents, m.children = related.parents, related.children
	}
	m.old.init(table, &w.rules)
	m.row.init(table, &w.rules)
	return nil
}

// open readies the statement's i-th target.
func (w *Writer) open(i int, bound *Target) (_ *target, err error) {
	if i == len(w.targets) {
		w.targets = append(w.targets, new(target))
	}
	t := w.targets[i]
	t.Target, t.triggers, t.complained, t.viewChecked = bound, nil, false, false
	if err := w.txn.CheckWritable(bound.Stored); err != nil {
		return nil, err
	}
	if err = w.prepare(&t.member, bound.Table, bound.Stored); err == nil && t.hasTriggers {
		t.triggers, err = w.host.Triggers(t.stored)
	}
	return t, err
}

// nextTarget moves to the query's next row, which it leaves in t.old. The key is nil at the end.
func (w *Writer) nextTarget(t *target, rows Source) (key []byte, err error) {
	for {
		if found, err := w.next(rows); !found {
			return nil, err
		}
		w.rules.row++
		key = w.env.Columns[t.Key].Bytes()
		present := true
		// The query sees the table as it was when the statement began. A cascade may have
		// reached it since, from this statement or from one in a trigger or a stored function.
		if t.followsParents() {
			present, err = w.refresh(t, key)
		} else {
			err = w.read(t)
		}
		if err != nil {
			return nil, err
		}
		if present {
			return key, nil
		}
	}
}

// followsParents reports whether a cascade can change the table.
func (m *member) followsParents() bool {
	for i := range m.parents {
		if key := &m.parents[i].Key; action(key.OnDelete).changesChildren() || action(key.OnUpdate).changesChildren() {
			return true
		}
	}
	return false
}

// read puts the row that the query has found in t.old.
func (w *Writer) read(t *target) error {
	t.old.forget()
	return w.txn.Parse(t.stored, w.env.Columns[t.Key].Bytes(), w.env.Columns[t.Record].Bytes(), &t.old.fields)
}

// refresh puts the newest version of a locked row in t.old.
func (w *Writer) refresh(t *target, key []byte) (present bool, err error) {
	return w.fetch(&t.member, key)
}

func (w *Writer) fetch(m *member, key []byte) (present bool, err error) {
	m.old.forget()
	return w.txn.Reread(m.stored, key, &m.old.fields)
}

// load puts columns of a row in registers.
func (w *Writer) load(registers []Register, row *Row) (err error) {
	for _, r := range registers {
		if w.env.Columns[r.Column], err = row.Value(r.Position); err != nil {
			return err
		}
	}
	return nil
}

// admit holds a row to its view's CHECK OPTION and to its table's checks.
func (w *Writer) admit(t *target, row *Row) error {
	if !t.viewChecked {
		if err := w.checkOption(t, row); err != nil {
			return err
		}
	}
	if err := row.check(); err != nil || t.InPartitions == nil {
		return err
	}
	var env expr.Env // The condition was bound apart from the table's own formulas.
	row.ready(&env)
	holds, err := row.evaluateIn(&env, newFormula(t.InPartitions))
	if err == nil && !holds.IsTrue() {
		err = sqlerr.New(otherPartition, "Found a row not matching the given partition set")
	}
	return err
}

func (w *Writer) checkOption(t *target, row *Row) error {
	if t.CheckOption == nil {
		return nil
	}
	if err := w.load(t.Registers, row); err != nil {
		return err
	}
	holds, err := w.evaluate(t.CheckOption)
	if err == nil && !holds.IsTrue() {
		err = sqlerr.New(checkOptionFailed, "CHECK OPTION failed '%s'", t.View)
	}
	return err
}
