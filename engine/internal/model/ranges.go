package model

import "slices"

// Search is a search for update of the keys in [Lo, Hi), in a table that is known by name.
type Search struct {
	Table  string
	Lo, Hi int
}

// Range is the keys in [Lo, Hi) that a search has locked. The zero value is none.
type Range struct {
	Table  TableID
	Lo, Hi int
}

// lockRange meets another's lock only at a row: one that is there, or one that is being added.
func (s *State) lockRange(search Search) (Range, Outcome) {
	if search.Table == "" {
		return Range{}, OK
	}
	id, found := s.Find(search.Table)
	if !found {
		return Range{}, NotFound
	}
	rows := s.Tables[id].Rows()
	for key := search.Lo; key < search.Hi; key++ {
		_, present := rows[key]
		if present && s.inRange(id, key) {
			return Range{}, Locked
		}
		for _, b := range s.Undecided() {
			writes := keep(b.Writes, func(w Write) bool { return w.Table == id && w.Key == key })
			if len(writes) > 0 && (present || writes[len(writes)-1].Value != 0) {
				return Range{}, Locked
			}
		}
	}
	return Range{id, search.Lo, search.Hi}, OK
}

// searched reports whether an undecided branch holds a range that matches.
func (s State) searched(matches func(Range) bool) bool {
	return slices.ContainsFunc(s.Undecided(), func(b Branch) bool { return b.Range.Lo < b.Range.Hi && matches(b.Range) })
}

func (s State) inRange(table TableID, key int) bool {
	return s.searched(func(r Range) bool { return r.Table == table && r.Lo <= key && key < r.Hi })
}
