package write

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A statement that joins tables first reads all that its query finds, and then changes
// one table after another. So each row changes once however often it is found, and
// no table's change disturbs the values that another's needs.

// pending are the rows of one table that are yet to change, in the order in which they were found.
type pending struct {
	*target
	seen map[string]struct{}
	keys []string
	// values has, for an update, those of the assigned columns of each row.
	values []value.Value
}

// pendingSize is about what a row takes in a pending list, besides its key and values.
const pendingSize = 80

// note reports whether the registers hold a row of the table that has not been seen.
func (p *pending) note(w *Writer) (fresh bool, err error) {
	found := w.env.Columns[p.Key]
	if _, seen := p.seen[found.Str()]; seen || found.IsNull() {
		return false, nil
	}
	key := found.Clone().Str()
	p.seen[key], p.keys = struct{}{}, append(p.keys, key)
	return true, w.budget.Charge(int64(pendingSize + len(key)))
}

func (w *Writer) pendingFor(i int, bound *Target) (*pending, error) {
	t, err := w.open(i, bound)
	return &pending{target: t, seen: map[string]struct{}{}}, err
}

func (s *Update) updateJoined(w *Writer, rows Source) (err error) {
	tables := make([]*pending, len(s.Changes))
	for i := range s.Changes {
		if tables[i], err = w.pendingFor(i, &s.Changes[i].Target); err != nil {
			return err
		}
	}
	var saved []value.Value
	for {
		if found, err := w.next(rows); err != nil {
			return err
		} else if !found {
			break
		}
		w.rules.row++
		saved = append(saved[:0], w.env.Columns...)
		for i, p := range tables {
			if err := p.collect(w, s.Changes[i].Assignments); err != nil {
				return err
			}
			p.restore(w, s.Changes[i].Assignments, saved)
		}
	}
	for i, p := range tables {
		if err := p.update(w, s.Changes[i].Assignments); err != nil {
			return err
		}
	}
	return nil
}

// collect computes the new values of the row in the registers. A view's check is made
// now, since it may read the other tables of the join.
func (p *pending) collect(w *Writer, assignments []Assignment) error {
	if fresh, err := p.note(w); !fresh || err != nil {
		return err
	}
	if err := w.read(p.target); err != nil {
		return err
	}
	if err := w.assign(p.target, assignments); err != nil {
		return err
	}
	if err := w.checkOption(p.target, &p.row); err != nil {
		p.keys = p.keys[:len(p.keys)-1]
		return w.excuse(err)
	}
	for _, a := range assignments {
		v, err := p.row.Value(a.Position)
		if err == nil {
			err = w.budget.Charge(v.Size())
		}
		if err != nil {
			return err
		}
		p.values = append(p.values, v.Clone())
	}
	return nil
}

// restore gives the join back the registers that collect has written.
func (p *pending) restore(w *Writer, assignments []Assignment, saved []value.Value) {
	for _, a := range assignments {
		w.env.Columns[a.Register] = saved[a.Register]
	}
	for _, r := range p.Registers {
		w.env.Columns[r.Column] = saved[r.Column]
	}
}

func (p *pending) update(w *Writer, assignments []Assignment) error {
	p.viewChecked = true
	for i, key := range p.keys {
		present, err := w.revisit(p.target, key)
		if err != nil {
			return err
		}
		if !present {
			continue
		}
		p.row.startFrom(&p.old, p.has(BeforeUpdate))
		for j, a := range assignments {
			p.row.put(a.Position, p.values[i*len(assignments)+j])
		}
		if err := w.updateRow(p.target, []byte(key)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) revisit(t *target, key string) (present bool, err error) {
	if err := w.ctx.Err(); err != nil {
		return false, err
	}
	return w.refresh(t, []byte(key))
}

func (s *Delete) deleteJoined(w *Writer, rows Source) (err error) {
	tables := make([]*pending, len(s.Targets))
	for i := range s.Targets {
		if tables[i], err = w.pendingFor(i, &s.Targets[i]); err != nil {
			return err
		}
	}
	for {
		if found, err := w.next(rows); err != nil {
			return err
		} else if !found {
			break
		}
		for _, p := range tables {
			if _, err := p.note(w); err != nil {
				return err
			}
		}
	}
	for len(tables) > 0 {
		next := max(slices.IndexFunc(tables, func(p *pending) bool { return !p.isParentOf(tables) }), 0)
		if err := tables[next].delete(w); err != nil {
			return err
		}
		tables = slices.Delete(tables, next, next+1)
	}
	return nil
}

// isParentOf reports whether another of the tables refers to this one, and so should go first.
func (p *pending) isParentOf(tables []*pending) bool {
	return slices.ContainsFunc(tables, func(other *pending) bool {
		return other.stored.Source() != p.stored.Source() && slices.ContainsFunc(other.stored.Definition.ForeignKeys,
			func(key codec.ForeignKey) bool { return objects.Parent(&key).Folded() == p.stored.Name().Folded() })
	})
}

func (p *pending) delete(w *Writer) error {
	for _, key := range p.keys {
		present, err := w.revisit(p.target, key)
		if present {
			_, err = w.deleteRow(p.target, []byte(key))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
