package engine

import (
	"slices"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
)

// staging is the DDL that a transaction has yet to commit.
type staging struct {
	changes []record.Change
	tables  []*state.Table // what each change made, or nil
	marks   []Mark         // where each change came

	// view is base with the changes applied, or nil.
	base, view *state.State
	builders   []*Builder
	builds     bool // it may have written packs
}

// defines reports whether a change concerns the table.
func (s *staging) defines(id TableID) bool {
	for i := range s.changes {
		if s.changes[i].Table.ID == id {
			return true
		}
	}
	return false
}

func (s *staging) creates(id TableID) bool {
	return slices.ContainsFunc(s.changes, func(c record.Change) bool { return c.Kind == record.CreateTable && c.Table.ID == id })
}

func (s *staging) rollbackTo(m Mark) {
	if kept, _ := slices.BinarySearch(s.marks, m); kept < len(s.marks) {
		s.changes, s.tables, s.marks, s.view = s.changes[:kept], s.tables[:kept], s.marks[:kept], nil
	}
}

// staged returns base as it would be after the transaction's DDL. If that no
// longer applies, the commit will say why.
func (t *Txn) staged(base *state.State) *state.State {
	s := &t.staging
	if len(s.changes) == 0 {
		return base
	}
	if s.view == nil || s.base != base {
		d := t.node.newDraft(base)
		if d.ChangeSchema(s.changes, s.tables, 0) != nil {
			return base
		}
		if s.view != nil && s.base.Catalog == base.Catalog {
			d.Catalog = s.view.Catalog // The same, and its stamp need not change.
		}
		s.base, s.view = base, d.Finish()
	}
	return s.view
}

// stage adds a change, if it applies after the others.
func (t *Txn) stage(c record.Change, made *Table) error {
	if err := t.checkWritable(); err != nil {
		return err
	}
	t.node.locks.Enlist(&t.owner)
	s, base := &t.staging, t.node.state.Load()
	d := t.node.newDraft(t.staged(base))
	if err := d.ChangeSchema([]record.Change{c}, []*state.Table{made.inner()}, 0); err != nil {
		return refusalOf(err)
	}
	s.changes, s.tables, s.marks = append(s.changes, c), append(s.tables, made.inner()), append(s.marks, t.Mark())
	s.base, s.view = base, d.Finish()
	t.writes.Step()
	return nil
}

func (t *Txn) endStaging() {
	for _, b := range t.staging.builders {
		b.discard()
	}
	if t.staging.builds {
		t.node.builds.end(t)
	}
	t.staging = staging{}
}
