package model

import (
	"cmp"
	"slices"
)

// Change is a write to a table that is known by name.
type Change struct {
	Table      string
	Key, Value int
}

// Transaction is a locking search, unless that has no table, and then changes.
type Transaction struct {
	Search  Search
	Changes []Change
}

// resolve finds each table, and takes the transaction's locks.
func (s *State) resolve(t Transaction) (b Branch, outcome Outcome) {
	if b.Range, outcome = s.lockRange(t.Search); outcome != OK {
		return b, outcome
	}
	for _, c := range t.Changes {
		id, found := s.Find(c.Table)
		if !found {
			return b, NotFound
		}
		if s.locked(func(w Write) bool { return w.Table == id && w.Key == c.Key }) || s.inRange(id, c.Key) {
			return b, Locked
		}
		b.Writes = append(b.Writes, Write{Table: id, Key: c.Key, Value: c.Value})
	}
	return b, OK
}

// stamp takes the caller's timestamp or, for 0, the next.
func (s *State) stamp(at uint64) Outcome {
	if at != 0 && !s.Manual {
		return WrongMode
	}
	floor := max(s.Last, s.Stable)
	if at = cmp.Or(at, floor+1); at <= floor {
		return TimestampRule
	}
	s.Last = at
	return OK
}

// apply adds writes at the last timestamp. Those to a table that is gone are void.
func (s *State) apply(writes []Write) {
	for _, w := range writes {
		if t, ok := s.Tables[w.Table]; ok {
			w.At = s.Last
			t.Writes = append(t.Writes, w)
			s.Tables[w.Table] = t
		}
	}
}

// Commit runs a transaction.
func (s *State) Commit(t Transaction, at uint64) Outcome {
	b, outcome := s.resolve(t)
	if outcome == OK {
		outcome = s.stamp(at)
	}
	if outcome == OK {
		s.apply(b.Writes)
	}
	return outcome
}

func (s *State) undecided(xid string) int {
	return slices.IndexFunc(s.Branches, func(b Branch) bool { return b.XID == xid && b.DecidedAt == 0 })
}

// Prepare runs a transaction up to its prepare.
func (s *State) Prepare(xid string, t Transaction, at uint64) Outcome {
	b, outcome := s.resolve(t)
	if outcome == OK {
		outcome = s.stamp(at)
	}
	if outcome == OK && s.undecided(xid) >= 0 {
		outcome = DuplicateXID
	}
	if outcome == OK {
		b.XID, b.PreparedAt = xid, s.Last
		s.Branches = append(s.Branches, b)
	}
	return outcome
}

// Decide commits a prepared transaction or rolls it back.
func (s *State) Decide(xid string, commit bool, at uint64) Outcome {
	if outcome := s.stamp(at); outcome != OK {
		return outcome
	}
	i := s.undecided(xid)
	if i < 0 {
		return UnknownXID
	}
	s.Branches[i].DecidedAt = s.Last
	if commit {
		s.apply(s.Branches[i].Writes)
	}
	return OK
}

// SetStable sets the stable timestamp.
func (s *State) SetStable(ts uint64) Outcome {
	if !s.Manual {
		return WrongMode
	}
	if ts < s.Stable {
		return TimestampRule
	}
	s.Stable, s.StableSet = ts, true
	return OK
}
