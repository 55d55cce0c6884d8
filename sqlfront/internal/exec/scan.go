package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// scan reads a stored table.
type scan struct {
	run     *Run
	node    *plan.Scan
	cursor  rowstore.Cursor
	scratch keyrange.Scratch

	exact, inexact, current *reading
	match                   func(*codec.Row) (bool, error) // admits, bound once
	search                  int                            // the next of the node's searches
	seen                    keySet                         // the rows' keys, if there are several searches
	// assigned, if set, is read in place of the node's one search.
	assigned *extent
}

// extent is the rows that one search visits.
type extent struct {
	rowstore.Read
	exact bool // all of them meet the node's implied conditions
}

// reading is a [plan.Reading] with the codec of each column at hand.
type reading struct {
	*plan.Reading
	steps       []step
	key, record bool
}

type step struct {
	fields []field
	end    codec.Slot // above those of the fields
	test   expr.Eval
}

type field struct {
	column expr.ColumnID
	slot   codec.Slot
	codec  *codec.Codec
}

func (r *Run) newScan(n *plan.Scan) *scan {
	s := &scan{run: r, node: n, exact: newReading(n, &n.Exact), inexact: newReading(n, &n.Inexact), seen: keySet{account: account{run: r}}}
	s.match = s.admits
	r.onClose(func() {
		s.cursor.Forget()
		s.scratch.Shrink()
		s.seen.release()
	})
	return s
}

func newReading(n *plan.Scan, source *plan.Reading) *reading {
	r := &reading{Reading: source}
	for _, each := range source.Steps {
		var st step
		if each.Test != nil {
			st.test = each.Test.Eval
		}
		for _, id := range each.Columns {
			r.key, r.record = r.key || id == n.Source.Key(), r.record || id == n.Source.Record()
			if id < n.Source.Key() {
				column := n.Source.Table.Columns[n.Source.Position(id)]
				st.fields = append(st.fields, field{id, column.Slot, column.Codec})
				st.end = max(st.end, column.Slot+1)
			}
		}
		r.steps = append(r.steps, st)
	}
	return r
}

func (s *scan) open() error {
	if s.search = 0; len(s.node.Searches) > 1 {
		s.seen.reset()
	}
	return s.startSearch()
}

// locate finds the extent of the next search.
func (s *scan) locate(e *extent) (err error) {
	n, r := s.node, s.run
	e.Read = rowstore.Read{
		Index: n.Index, Ranges: rowstore.Everything, Reverse: n.Reverse, View: r.View, Lazy: true,
		Lock: n.Source.Lock, Wait: n.Source.Wait, SemiConsistent: n.Source.SemiConsistent,
	}
	if e.Lock == rowstore.NoLock {
		e.Lock = r.Txn.ImplicitLock()
	}
	if e.exact = len(n.Searches) == 0; e.exact {
		return nil
	}
	search := n.Searches[s.search]
	e.Index = search.Index
	if search.Probe != nil {
		e.Read, err = search.Probe.Narrow(&r.Env, e.Read)
	} else {
		e.Ranges, e.exact, err = s.scratch.Ranges(&r.Env, search, n.Reverse)
	}
	return err
}

func (s *scan) startSearch() error {
	var e extent
	if s.assigned != nil {
		e = *s.assigned
	} else if err := s.locate(&e); err != nil {
		return err
	}
	s.search++
	if s.current = s.inexact; e.exact {
		s.current = s.exact
	}
	e.Columns = s.current.Positions
	if s.current.Repeatable && len(s.current.steps) > 1 {
		e.Match = s.match
	}
	return s.run.Txn.Scan(s.run.Env.Ctx, &s.cursor, s.node.Source.Table, e.Read)
}

func (s *scan) next() (bool, error) {
	for {
		for s.cursor.Next() {
			admitted, err := s.admits(s.cursor.Row())
			if admitted && len(s.node.Searches) > 1 {
				_, admitted, err = s.seen.add(s.cursor.Key())
			}
			if err != nil {
				return false, err
			}
			if admitted {
				s.identify()
				return true, nil
			}
		}
		if err := s.cursor.Err(); err != nil || s.search >= len(s.node.Searches) {
			return false, err
		}
		if err := s.startSearch(); err != nil {
			return false, err
		}
	}
}

// admits decodes a row as far as its tests let it get, and reports whether it passed them all.
func (s *scan) admits(row *codec.Row) (_ bool, err error) {
	env := &s.run.Env
	for i := range s.current.steps {
		st := &s.current.steps[i]
		if err := row.Reach(st.end); err != nil {
			return false, sqlerr.New(sqlerr.Damaged, "Table '%s' is damaged: %v", s.node.Source.Table.Name(), err)
		}
		for _, f := range st.fields {
			stored, err := row.Load(f.slot)
			if err != nil {
				return false, err
			}
			if env.Columns[f.column], err = f.codec.Read(stored); err != nil {
				return false, sqlerr.New(sqlerr.Damaged, "A value of column '%s' is damaged: %v", s.run.plan.Columns[f.column].Name, err)
			}
			if env.Mode.Has(value.PadCharToFullLength) {
				env.Columns[f.column] = f.codec.ValueType().Padded(env.Columns[f.column])
			}
		}
		if st.test != nil {
			if v, err := st.test(env); !v.IsTrue() || err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// identify gives a write the row's key and record.
func (s *scan) identify() {
	if s.current.key {
		s.run.Env.Columns[s.node.Source.Key()] = value.Bytes(s.cursor.Key()).Clone()
	}
	if s.current.record {
		s.run.Env.Columns[s.node.Source.Record()] = value.Bytes(s.cursor.Record())
	}
}
