package fastpath

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// search is a selection with its values, being read.
type search struct {
	plan   *selection
	cursor rowstore.Cursor
	match  func(*codec.Row) (bool, error) // the filter

	keys      [][]byte // of the comparands; each IN list is sorted
	ranges    []rowstore.Range
	arena     []byte // holds keys and ranges
	constants int    // where the keys of constants end in it
	scratch   []byte

	nulls codec.Row
	owes  bool // a row to its LEFT JOIN
}

func newSearch() *search {
	s := &search{}
	s.match = func(row *codec.Row) (bool, error) { return s.holds(&s.plan.filter, row) }
	return s
}

func (s *search) release() {
	s.keys, s.ranges = emptied(s.keys), emptied(s.ranges)
	s.arena, s.scratch = emptiedBytes(s.arena), emptiedBytes(s.scratch)
}

// bind makes the keys of the constants.
func (s *search) bind(r *run, plan *selection) (err error) {
	s.plan, s.keys, s.arena = plan, s.keys[:0], s.arena[:0]
	if s.scratch == nil {
		s.scratch = make([]byte, 0, 64) // An empty field must differ from NULL.
	}
	for i := range plan.comparands {
		k, start := &plan.comparands[i], len(s.arena)
		if k.outer == nil {
			var exact bool
			if s.scratch, exact = k.column.appendComparand(r.ctx, s.scratch[:0], k.of(r.args)); !exact {
				return ErrDeclined
			}
			if s.arena, err = k.column.Codec.AppendKey(s.arena, s.scratch, 0); err != nil {
				return ErrDeclined
			}
		}
		s.keys = append(s.keys, s.arena[start:])
	}
	for i := range plan.lists {
		slices.SortFunc(s.keys[plan.lists[i].first:plan.lists[i].last], bytes.Compare)
	}
	s.constants = len(s.arena)
	return nil
}

// open starts the cursor for the current rows of the outer loops. The caller has set the read's lock.
func (s *search) open(r *run, read rowstore.Read, outer tuple) (err error) {
	plan, possible := s.plan, true
	s.arena = s.arena[:s.constants]
	for i := len(plan.comparands) - 1; i >= 0 && plan.comparands[i].outer != nil; i-- { // Links come last.
		k, start := &plan.comparands[i], len(s.arena)
		field := outer.field(k.outer)
		if s.arena, err = k.column.appendKey(s.arena, field, 0); err != nil {
			return err
		}
		s.keys[i], possible = s.arena[start:], possible && field != nil
	}
	table := r.tables[plan.source]
	if s.owes = plan.optional; s.owes {
		s.nulls.Reset(table.Definition.Slots)
	}
	read.Index, read.Reverse, read.Columns = table.Indexes[plan.index], plan.reverse, plan.reads
	if possible {
		read.Ranges = s.makeRanges(&plan.access, read.Index)
	}
	if len(plan.filter.parts) > 0 {
		read.Match = s.match
	}
	return r.txn.Scan(r.ctx, &s.cursor, table, read)
}

func (s *search) makeRanges(a *access, x *rowstore.Index) []rowstore.Range {
	if !a.narrows() {
		return rowstore.Everything
	}
	s.ranges = s.ranges[:0]
	choices := [][]byte{nil}
	for i := range a.fixed {
		if t := &a.fixed[i]; t.relation == in {
			choices = s.keys[t.first:t.last]
		}
	}
	for i, choice := range choices {
		if i == 0 || !bytes.Equal(choice, choices[i-1]) {
			s.addRange(a, x, choice)
		}
	}
	if a.reverse {
		slices.Reverse(s.ranges)
	}
	return s.ranges
}

// addRange adds the range for one value of the IN list, if there is a list.
func (s *search) addRange(a *access, x *rowstore.Index, choice []byte) {
	start, whole := len(s.arena), x.IsUnique()
	for i := range a.fixed {
		switch t := &a.fixed[i]; t.relation {
		case in:
			s.arena = append(s.arena, choice...)
		case isNull:
			s.arena, whole = append(s.arena, codec.Null), false
		default:
			s.arena = append(s.arena, s.keys[t.first]...)
		}
	}
	prefix := s.arena[start:]
	r := rowstore.Range{Lo: prefix, Point: a.unique}
	switch {
	case a.lower != nil:
		r.Lo = s.bound(prefix, s.keys[a.lower.first], a.lower.relation&equal == 0)
	case a.upper != nil:
		r.Lo = s.bound(prefix, []byte{codec.Null}, true)
	}
	if a.upper == nil {
		r.Hi = s.bound(prefix, nil, true)
	} else {
		r.Hi = s.bound(prefix, s.keys[a.upper.first], a.upper.relation&equal != 0)
		// Bounds that meet on the last part name a whole key, which is locked even if no row has it.
		r.Point = whole && len(a.fixed)+1 == len(x.Parts) && a.lower != nil &&
			a.lower.relation&a.upper.relation == equal && bytes.Equal(s.keys[a.lower.first], s.keys[a.upper.first])
	}
	if bytes.Compare(r.Lo, r.Hi) < 0 {
		s.ranges = append(s.ranges, r)
	}
}

// bound returns the key just before all that begin with prefix and part, or just past them.
func (s *search) bound(prefix, part []byte, past bool) []byte {
	start := len(s.arena)
	if s.arena = append(append(s.arena, prefix...), part...); past {
		s.arena = append(s.arena, codec.Past)
	}
	return slices.Clip(s.arena[start:])
}

// next returns the next row that passes the filter, or nil at the end.
func (s *search) next() (*codec.Row, error) {
	for s.cursor.Next() {
		row := s.cursor.Row()
		if len(s.plan.filter.parts) > 0 {
			if passed, err := s.holds(&s.plan.filter, row); err != nil {
				return nil, err
			} else if !passed {
				continue
			}
		}
		s.owes = false
		return row, nil
	}
	if s.owes {
		s.owes = false
		return &s.nulls, s.cursor.Err()
	}
	return nil, s.cursor.Err()
}
