package state

import (
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/ordered"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

// State is all that a node knows at one moment. Once published it never changes:
// the next one starts as a copy.
type State struct {
	Catalog *Catalog
	// contents has the catalog's tables, and those whose drop awaits a checkpoint.
	contents ordered.Map[TableID, *Incarnation]
	Ledger   epoch.Ledger // Ledger.Stable() >= Checkpoint.Epoch
	Prepared prepare.Set

	Pins []record.Pin

	Last      Timestamp
	Time      time.Time // of the last commit; zero if that was logged in format version 1
	Stable    Timestamp // manual mode only; >= Checkpoint.Timestamp if StableSet, else 0
	StableSet bool

	Checkpoint *manifest.Manifest
	Lineage    Term // the last term that began by discarding the log
	// Log is where the next record goes or comes from; Log.Next == Last+1. In
	// manual mode only its term has a meaning.
	Log         commitlog.Position
	Logged      commitlog.Volume        // since the store began
	LoggedPacks []manifest.LoggedPack   // named by records above the checkpoint
	changes     []manifest.SchemaChange // made by those records
	Discarded   manifest.Discarded
	Unsettled   *Unsettled // nil unless a write's outcome is unknown
	IngestBytes int64      // of all contents

	revision         uint64 // rises with each state whose rows may differ
	PreparedRevision uint64 // likewise, for Prepared
	Resets           uint64 // how often the node has gone back to an earlier state

	// Generation covers every root in contents. It is nil in a state that has new
	// roots and is not yet published.
	Generation *Generation
}

// LogBytes returns the size of the records above the checkpoint.
func (s *State) LogBytes() int64 { return s.Logged.Since(s.Checkpoint.Logged).Bytes }

// Incarnation is one life of a table, from a CREATE until a checkpoint covers its DROP.
type Incarnation struct {
	Table *Table
	Trees []Tree // in the order of Table.Trees()

	dropped  bool
	database []byte // its database's definition when it was dropped
	// createEpoch counts once the create has left the ledger.
	createEpoch Epoch
	// firstCommit is the timestamp of its oldest row on this node, or zero.
	firstCommit Timestamp
}

// Tree is one tree of an incarnation.
type Tree struct {
	*layered.Tree
	// born is the timestamp of the DDL or the merge that made the tree. An older checkpoint's
	// root is not this tree's, though the ids agree.
	born Timestamp
	// Written is the revision that last changed its keys.
	Written uint64
}

// Empty returns the state of a store that holds nothing.
func Empty() *State {
	return &State{Catalog: new(Catalog).successor(), Checkpoint: &manifest.Manifest{}}
}

func (c *Incarnation) clone() *Incarnation {
	next := *c
	next.Trees = slices.Clone(c.Trees)
	return &next
}

// Tree returns nil if the incarnation is nil or has no such tree.
func (c *Incarnation) Tree(id TreeID) *Tree {
	if c != nil {
		if i := slices.Index(c.Table.trees, id); i >= 0 {
			return &c.Trees[i]
		}
	}
	return nil
}

func (c *Incarnation) ingestBytes() (total int64) {
	if c != nil {
		for _, t := range c.Trees {
			total += t.IngestBytes()
		}
	}
	return total
}

// Find returns nil for an incarnation that the state lacks.
func (s *State) Find(id TableID) *Incarnation {
	c, _ := s.contents.Get(id)
	return c
}

// Live is Find for an incarnation that has not been dropped.
func (s *State) Live(id TableID) *Incarnation {
	if c := s.Find(id); c != nil && !c.dropped {
		return c
	}
	return nil
}

func (s *State) set(c *Incarnation) {
	s.IngestBytes += c.ingestBytes() - s.Find(c.Table.id).ingestBytes()
	s.contents = s.contents.With(c.Table.id, c)
}

func (s *State) forget(c *Incarnation) {
	s.IngestBytes -= c.ingestBytes()
	s.contents = s.contents.Without(c.Table.id)
}

// floor is what the next timestamp must lie above.
func (s *State) floor() Timestamp { return max(s.Last, s.Stable, s.Checkpoint.Timestamp) }

// CreateEpochOf returns a table's create epoch, given the ledger's creates.
func CreateEpochOf(c *Incarnation, creates map[TableID]epoch.Op) Epoch {
	if op, pending := creates[c.Table.id]; pending {
		return op.Epoch
	}
	return c.createEpoch
}

// LiveTables yields the catalog's tables by name.
func (s *State) LiveTables() iter.Seq[*Table] { return s.Catalog.tables.Values() }

// Freeze sets ingest apart from later writes, for a checkpoint to drain. The state
// must not have been published.
func (s *State) Freeze() {
	for c := range s.contents.Values() {
		if c.ingestBytes() > 0 {
			c = c.clone()
			for i := range c.Trees {
				c.Trees[i].Tree = c.Trees[i].Freeze()
			}
			s.set(c)
		}
	}
}

// Roots returns the root of every tree.
func (s *State) Roots() []layered.Root {
	var roots []layered.Root
	for c := range s.contents.Values() {
		for _, t := range c.Trees {
			roots = append(roots, t.Root())
		}
	}
	return roots
}

// A Generation is the stable roots that a run of states shares. Commits leave
// roots alone, so there is a new one only after a checkpoint or a rebuild. A
// reader pins it, and collection spares the packs that it reaches.
type Generation struct {
	Pins  atomic.Int64
	Roots []layered.Root
}
