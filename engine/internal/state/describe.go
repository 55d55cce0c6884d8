package state

import (
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
)

// Describe returns the next checkpoint of a state, but for its roots.
func (s *State) Describe(t Term, manual bool) (*manifest.Manifest, error) {
	m := &manifest.Manifest{
		ID: term.Checkpoint{Term: t, Number: s.Checkpoint.ID.Number + 1}, Lineage: s.Lineage,
		Timestamp: s.floor(), StableSet: s.StableSet,
		Epoch: s.Ledger.Stable(), LedgerLast: s.Ledger.Last(), Entries: s.Catalog.stored(),
		Time: s.Time, Logged: s.Logged, Pins: s.Pins, Discarded: s.Discarded,
	}
	if s.StableSet {
		m.Timestamp = s.Stable
	}
	m.Prepared = s.Prepared.HeldAt(m.Timestamp)
	fates, creates := s.Ledger.Fates(), s.Ledger.Creates()
	for c := range s.contents.Values() {
		table := manifest.Table{Table: c.Table.Describe(), CreateEpoch: CreateEpochOf(c, creates), Database: s.databaseOf(c)}
		switch fate := fates[c.Table.id]; {
		case fate == epoch.Held:
			m.Tables = append(m.Tables, table)
		case fate == epoch.LeftOut && !manual:
			m.Carry.Tables = append(m.Carry.Tables, table)
		case fate == epoch.LeftOut && s.StableSet:
			if err := checkLeftOut(c, m); err != nil {
				return nil, err
			}
		}
	}
	if !manual {
		m.Carry.Ops = s.Ledger.Retire(m.Epoch, m.LedgerLast).Ops()
		m.Span = s.Checkpoint.NextSpan(s.LoggedPacks, s.changes)
	}
	return m, nil
}

// checkLeftOut refuses to leave out a table with a row that the caller has declared stable.
func checkLeftOut(c *Incarnation, m *manifest.Manifest) error {
	refuse := func(how string, at Timestamp) error {
		return refusef(CheckpointRefused,
			"the checkpoint would leave out %s, whose create epoch %d does not cover, though the stable "+
				"timestamp %d covers a row %s at %d: publish the table and advance the epoch", c.Table.name, m.Epoch, m.Timestamp, how, at)
	}
	if c.firstCommit != 0 && c.firstCommit <= m.Timestamp {
		return refuse("committed", c.firstCommit)
	}
	for _, held := range m.Prepared {
		branch, err := record.DecodeBranch(held.Payload)
		if err != nil {
			return err
		}
		for _, w := range branch.Writes {
			if w.Table == c.Table.id {
				return refuse("prepared", held.PreparedAt)
			}
		}
	}
	return nil
}

// Drain writes the trees of the tables that m lists, and gives m their roots.
func (s *State) Drain(m *manifest.Manifest, w *layered.Writer, evacuate func(layered.PackID) bool) error {
	for _, table := range m.AllTables() {
		for i, t := range s.Find(table.ID).Trees {
			root, err := t.Drain(w, m.Timestamp, evacuate)
			if err != nil {
				return err
			}
			table.Trees[i].HasRoot, table.Trees[i].Root = true, root
		}
	}
	return w.Close()
}
