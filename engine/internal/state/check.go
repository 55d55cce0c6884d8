package state

// Check reports the first broken invariant between the ledger and the tables.
func (s *State) Check() error {
	if err := s.Ledger.Check(); err != nil {
		return refusef(Damaged, "the schema ledger is inconsistent: %w", err)
	}
	for _, op := range s.Ledger.Ops() {
		if c := s.Find(op.Table); c == nil || op.Drop && !c.dropped {
			return refusef(Damaged, "the schema ledger has an operation on %s that its table does not show", op.Name)
		}
	}
	dropped := pendingDrops(s.Ledger)
	for c := range s.contents.Values() {
		if listed, _ := s.Catalog.Table(c.Table.name); c.dropped != dropped[c.Table.id] || c.dropped == (listed == c.Table) {
			return refusef(Damaged, "the catalog and the schema ledger disagree on whether %s is dropped", c.Table.name)
		}
	}
	return nil
}
