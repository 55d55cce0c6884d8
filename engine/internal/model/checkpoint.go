package model

import (
	"cmp"
	"maps"
	"slices"
)

// checkpoint returns what a checkpoint of s holds, and retires that from s.
func (s *State) checkpoint() (State, Outcome) {
	ts := s.Last
	if s.StableSet {
		ts = s.Stable
	}
	c := State{
		Manual: s.Manual, Tables: map[TableID]Table{}, Entries: s.Entries, Base: s.Entries, Pins: s.Pins,
		Epoch: s.Epoch, Last: ts, Stable: ts, StableSet: s.StableSet,
	}
	for _, b := range s.Branches {
		if b.heldAt(ts) {
			b.DecidedAt = 0
			c.Branches = append(c.Branches, b)
		}
	}
	gone := func(id TableID, _ Table) bool {
		return slices.ContainsFunc(s.Ops, func(o Op) bool { return o.Table == id && o.Drop && o.coveredBy(s.Epoch) })
	}
	for id, t := range s.Tables {
		t.Dropped, t.Writes = false, keep(t.Writes, func(w Write) bool { return w.At <= ts })
		if !s.AwaitsPublish(id) {
			c.Tables[id] = t
		} else if s.StableSet && (len(t.Writes) > 0 || c.locked(func(w Write) bool { return w.Table == id })) {
			return State{}, CheckpointRefused
		}
	}
	maps.DeleteFunc(c.Tables, gone)
	maps.DeleteFunc(s.Tables, gone)
	s.Ops = keep(s.Ops, func(o Op) bool { return !o.coveredBy(s.Epoch) })
	s.Branches = keep(s.Branches, func(b Branch) bool { return b.DecidedAt == 0 || b.DecidedAt > ts })
	s.Stable, s.Base = ts, s.Entries
	return c, OK
}

// pickUp returns a manual node's state once it has picked up checkpoint c.
func (s State) pickUp(c State) (State, Outcome) {
	s = s.Clone()
	for _, o := range s.Ops {
		if id, found := c.Find(o.Name); found && !o.Drop && o.Epoch != 0 && o.Epoch == c.Tables[id].CreateEpoch {
			s.replaceID(o.Table, id)
		}
	}
	next := c.Clone()
	next.Epoch, next.Last, next.Stable = max(s.Epoch, c.Epoch), max(s.Last, c.Last), max(s.Stable, c.Stable)
	next.StableSet = s.StableSet || c.StableSet
	for _, entries := range []map[string]int{s.Base, s.Entries} {
		for name := range entries {
			if s.Entries[name] != s.Base[name] {
				next.SetEntry(name, s.Entries[name])
			}
		}
	}

	for id, own := range s.Tables {
		if t, held := next.Tables[id]; held && t.Definition != own.Definition {
			// Rows that were written for one definition cannot be read with another.
			if !own.Dropped {
				return State{}, CheckpointRefused
			}
			t.Dropped = true
			next.Tables[id] = t
		} else if held {
			t.Dropped = own.Dropped
			t.Writes = append(t.Writes, keep(own.Writes, func(w Write) bool { return w.At > c.Last })...)
			next.Tables[id] = t
		} else if s.staysPending(id, c.Epoch) {
			if taken, found := c.Find(own.Name); found && !s.Tables[taken].Dropped {
				return State{}, CheckpointRefused
			}
			next.Tables[id] = own
		}
	}
	next.Ops = keep(s.Ops, func(o Op) bool {
		_, held := c.Tables[o.Table]
		_, exists := next.Tables[o.Table]
		return exists && (o.Drop || !held)
	})

	next.Branches = keep(s.Branches, func(b Branch) bool { return b.PreparedAt > c.Last || slices.ContainsFunc(c.Branches, b.same) })
	next.Branches = append(next.Branches, keep(c.Branches, func(b Branch) bool { return !slices.ContainsFunc(s.Branches, b.same) })...)
	slices.SortStableFunc(next.Branches, func(a, b Branch) int { return cmp.Compare(a.PreparedAt, b.PreparedAt) })
	return next, OK
}

// staysPending reports whether the node keeps a table that a checkpoint lacks: it
// must have created it, and not have dropped it if the checkpoint covers that create.
func (s State) staysPending(id TableID, epoch uint64) bool {
	return slices.ContainsFunc(s.Ops, func(o Op) bool {
		return o.Table == id && !o.Drop && (!s.Tables[id].Dropped || !o.coveredBy(epoch))
	})
}

func (s *State) replaceID(from, to TableID) {
	t := s.Tables[from]
	delete(s.Tables, from)
	s.Tables[to] = t
	for i := range s.Ops {
		if s.Ops[i].Table == from {
			s.Ops[i].Table = to
		}
	}
	for i, b := range s.Branches {
		if b.Range.Table == from {
			s.Branches[i].Range.Table = to
		}
		s.Branches[i].Writes = slices.Clone(b.Writes)
		for j, w := range b.Writes {
			if w.Table == from {
				s.Branches[i].Writes[j].Table = to
			}
		}
	}
}
