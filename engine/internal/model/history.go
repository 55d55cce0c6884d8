package model

import "maps"

// At returns what history holds at a timestamp, however old. It is false for one that
// was never given out, or was discarded.
func (c *Cluster) At(ts uint64) (State, bool) {
	s, found := c.past[ts]
	if !found || c.discarded[ts] {
		return State{}, false
	}
	s = s.Clone()
	maps.DeleteFunc(s.Tables, func(id TableID, _ Table) bool { return c.lost[id] })
	return s, true
}

// discardHistory takes out of history all that the checkpoint does not hold.
func (c *Cluster) discardHistory() {
	for ts := range c.past {
		if ts > c.Checkpoint.Last {
			c.discarded[ts] = true
		}
	}
	for id := range c.past[c.Checkpoint.Last].Tables {
		if _, held := c.Checkpoint.Tables[id]; !held {
			c.lost[id] = true
		}
	}
}

// Pin keeps the present moment.
func (s *State) Pin(name string) Outcome {
	if _, taken := s.Pins[name]; taken {
		return Exists
	}
	pins := map[string]uint64{name: s.Last}
	maps.Copy(pins, s.Pins)
	s.Pins = pins
	return OK
}

// Unpin gives a pin up.
func (s *State) Unpin(name string) Outcome {
	if _, found := s.Pins[name]; !found {
		return OutsideHistory
	}
	s.Pins = maps.Clone(s.Pins)
	delete(s.Pins, name)
	return OK
}

// Restore creates a table with the rows that one had in a past state.
func (s *State) Restore(id TableID, past State, from, to string) Outcome {
	old, found := past.Find(from)
	if !found {
		return NotFound
	}
	t := past.Tables[old]
	return s.Create(id, Table{Name: to, Definition: t.Definition, Indexed: t.Indexed, Writes: t.Writes})
}
