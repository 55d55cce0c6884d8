package model

import (
	"maps"
	"slices"
)

// Outcome is how a step ends. A step that is refused changes nothing.
type Outcome string

// The outcomes.
const (
	OK                Outcome = "ok"
	NotLeader         Outcome = "not the leader"
	EpochRule         Outcome = "epoch rule"
	TimestampRule     Outcome = "timestamp rule"
	CheckpointRefused Outcome = "checkpoint refused"
	Panicked          Outcome = "panicked"
	WrongMode         Outcome = "wrong mode"
	Locked            Outcome = "locked"
	Exists            Outcome = "exists"
	NotFound          Outcome = "not found"
	UnknownXID        Outcome = "unknown xid"
	DuplicateXID      Outcome = "duplicate xid"
	InUse             Outcome = "in use"
	OutsideHistory    Outcome = "outside history"
)

// TableID identifies an incarnation across all nodes.
type TableID int

// Write sets a row or, with the value 0, deletes it.
type Write struct {
	Table      TableID
	Key, Value int
	At         uint64
}

// Table is an incarnation.
type Table struct {
	Name        string
	Definition  int
	Indexed     bool
	CreateEpoch uint64
	Dropped     bool
	Writes      []Write // oldest first
}

// Rows returns the newest value of each key.
func (t Table) Rows() map[int]int {
	rows := map[int]int{}
	for _, w := range t.Writes {
		if rows[w.Key] = w.Value; w.Value == 0 {
			delete(rows, w.Key)
		}
	}
	return rows
}

// Op is a create or a drop that no checkpoint holds yet.
type Op struct {
	Table           TableID
	Name            string
	Drop, Published bool
	Epoch           uint64
}

func (o Op) coveredBy(epoch uint64) bool { return o.Published && o.Epoch <= epoch }

// Branch is a prepared transaction.
type Branch struct {
	XID                   string
	PreparedAt, DecidedAt uint64
	Writes                []Write
	Range                 Range
}

func (b Branch) same(other Branch) bool {
	return b.XID == other.XID && b.PreparedAt == other.PreparedAt
}

func (b Branch) heldAt(ts uint64) bool {
	return b.PreparedAt <= ts && (b.DecidedAt == 0 || ts < b.DecidedAt)
}

// State is all that a node knows, or all that a checkpoint holds.
type State struct {
	Manual bool
	Tables map[TableID]Table
	// Entries is the rest of the catalog, and Base what the node's checkpoint has of it.
	Entries, Base map[string]int
	Pins          map[string]uint64 // replaced whole, never changed
	Ops           []Op
	Branches      []Branch
	Epoch         uint64
	// Last is the highest timestamp so far, and Stable the caller's if StableSet.
	Last, Stable uint64
	StableSet    bool
}

// Clone returns a state that later steps leave as it is.
func (s State) Clone() State {
	tables := make(map[TableID]Table, len(s.Tables))
	for id, t := range s.Tables {
		t.Writes = slices.Clip(t.Writes)
		tables[id] = t
	}
	s.Tables, s.Ops, s.Branches = tables, slices.Clone(s.Ops), slices.Clone(s.Branches)
	return s
}

// Live returns the tables that a statement can name.
func (s State) Live() map[TableID]Table {
	live := maps.Clone(s.Tables)
	maps.DeleteFunc(live, func(_ TableID, t Table) bool { return t.Dropped })
	return live
}

// Find returns the live table of a name.
func (s State) Find(name string) (TableID, bool) {
	for id, t := range s.Tables {
		if t.Name == name && !t.Dropped {
			return id, true
		}
	}
	return 0, false
}

// Undecided returns the branches that await an outcome.
func (s State) Undecided() []Branch {
	return keep(s.Branches, func(b Branch) bool { return b.DecidedAt == 0 })
}

// AwaitsPublish reports whether the stable epoch has yet to cover a table's create.
func (s State) AwaitsPublish(id TableID) bool {
	return slices.ContainsFunc(s.Ops, func(o Op) bool { return o.Table == id && !o.Drop && !o.coveredBy(s.Epoch) })
}

// locked reports whether an undecided branch holds a write that matches.
func (s State) locked(matches func(Write) bool) bool {
	return slices.ContainsFunc(s.Undecided(), func(b Branch) bool { return slices.ContainsFunc(b.Writes, matches) })
}

func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, v := range all {
		if wanted(v) {
			kept = append(kept, v)
		}
	}
	return kept
}
