package model

import (
	"maps"
	"slices"
)

// Create adds a table.
func (s *State) Create(id TableID, t Table) Outcome {
	if _, taken := s.Find(t.Name); taken {
		return Exists
	}
	s.Tables[id] = t
	s.Ops = append(s.Ops, Op{Table: id, Name: t.Name, Published: s.Epoch == 0})
	return OK
}

// exclusive finds a table that DDL can change without waiting.
func (s *State) exclusive(name string) (TableID, Outcome) {
	id, found := s.Find(name)
	if !found {
		return 0, NotFound
	}
	if s.locked(func(w Write) bool { return w.Table == id }) || s.searched(func(r Range) bool { return r.Table == id }) {
		return 0, Locked
	}
	return id, OK
}

// Drop removes a table's name. The table stays whole until a checkpoint covers
// the drop, unless its create is unpublished.
func (s *State) Drop(name string) Outcome {
	id, outcome := s.exclusive(name)
	if outcome != OK {
		return outcome
	}
	if i := slices.IndexFunc(s.Ops, func(o Op) bool { return o.Table == id && !o.Published }); i >= 0 {
		s.Ops = slices.Delete(s.Ops, i, i+1)
		delete(s.Tables, id)
		return OK
	}
	t := s.Tables[id]
	t.Dropped = true
	s.Tables[id] = t
	s.Ops = append(s.Ops, Op{Table: id, Name: name, Drop: true, Published: s.Epoch == 0})
	return OK
}

// SetEntry sets an entry of the catalog or, with the value 0, deletes it.
func (s *State) SetEntry(name string, value int) Outcome {
	s.Entries = withEntry(s.Entries, name, value)
	return OK
}

func withEntry(entries map[string]int, name string, value int) map[string]int {
	next := map[string]int{}
	maps.Copy(next, entries)
	if next[name] = value; value == 0 {
		delete(next, name)
	}
	return next
}

// Alter changes a table in place: its definition, its index, or all its rows.
func (s *State) Alter(name string, change func(*Table)) Outcome {
	id, outcome := s.exclusive(name)
	if outcome == OK && s.Manual {
		return WrongMode
	}
	if outcome == OK {
		t := s.Tables[id]
		change(&t)
		s.Tables[id] = t
	}
	return outcome
}

// Rename gives a table another name.
func (s *State) Rename(from, to string) Outcome {
	if outcome := s.Alter(from, func(*Table) {}); outcome != OK || from == to {
		return outcome
	}
	if _, taken := s.Find(to); taken {
		return Exists
	}
	if slices.ContainsFunc(s.Ops, func(o Op) bool { return (o.Name == from || o.Name == to) && !o.coveredBy(s.Epoch) }) {
		return EpochRule
	}
	return s.Alter(from, func(t *Table) { t.Name = to })
}

// Advance sets the stable epoch.
func (s *State) Advance(epoch uint64) Outcome {
	if epoch == 0 || epoch < s.Epoch {
		return EpochRule
	}
	s.Epoch = epoch
	return OK
}

// Publish stamps the unpublished operations on a name.
func (s *State) Publish(name string, epoch uint64) Outcome {
	if s.Epoch == 0 {
		return Panicked
	}
	ops := keep(s.Ops, func(o Op) bool { return o.Name == name })
	waiting := keep(ops, func(o Op) bool { return !o.Published })
	later := keep(ops, func(o Op) bool { return o.Epoch > epoch })
	creates := keep(ops, func(o Op) bool { return !o.Drop && (!o.Published || o.Epoch == epoch) })
	if epoch <= s.Epoch || len(waiting) == 0 || len(later) > 0 || len(creates) > 1 {
		return EpochRule
	}
	for i, o := range s.Ops {
		if o.Name != name || o.Published {
			continue
		}
		s.Ops[i].Published, s.Ops[i].Epoch = true, epoch
		if t := s.Tables[o.Table]; !o.Drop {
			t.CreateEpoch = epoch
			s.Tables[o.Table] = t
		}
	}
	return OK
}
