package state

import "github.com/layersql/layersql/engine/internal/record"

// Unsettled is what a group in doubt would change. A state that has it refuses to
// show those things, since whoever was told to look before repeating the change
// would find it absent. It lasts until the group is applied or its term is sealed,
// though the node may stop leading before then.
type Unsettled struct {
	tables map[TableID]bool
	// catalog means more than rows: DDL, a prepared transaction, an epoch or a pin.
	catalog bool
}

// Hides reports whether a group in doubt would change a table or, for zero, the catalog.
func (u *Unsettled) Hides(id TableID) bool { return u != nil && (u.catalog || u.tables[id]) }

// Unsettle returns the state that doubts a group of encoded records.
func (s *State) Unsettle(records [][]byte) *State {
	next := *s
	next.Unsettled = &Unsettled{tables: map[TableID]bool{}}
	for _, encoded := range records {
		r, err := record.Decode(encoded)
		if err != nil || r.Kind != record.Commit && r.Kind != record.CommitMerged || len(r.Changes) > 0 {
			next.Unsettled.catalog = true
		}
		for _, w := range r.Writes {
			next.Unsettled.tables[w.Table] = true
		}
	}
	return &next
}
