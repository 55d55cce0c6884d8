package engine

import (
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/ordered"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

// state is all that a node knows at one moment. Once published it never changes:
// the next one starts as a copy.
type state struct {
	catalog *Catalog
	// contents has the catalog's tables, and those whose drop awaits a checkpoint.
	contents ordered.Map[TableID, *incarnation]
	ledger   epoch.Ledger // ledger.Stable() >= checkpoint.Epoch
	prepared prepare.Set

	pins []record.Pin

	last      Timestamp
	time      time.Time // of the last commit; zero if that was logged in format version 1
	stable    Timestamp // manual mode only; >= checkpoint.Timestamp if stableSet, else 0
	stableSet bool

	checkpoint *manifest.Manifest
	lineage    Term // the last term that began by discarding the log
	// log is where the next record goes or comes from; log.Next == last+1. In
	// manual mode only its term has a meaning.
	log         commitlog.Position
	logged      commitlog.Volume        // since the store began
	loggedPacks []manifest.LoggedPack   // named by records above the checkpoint
	changes     []manifest.SchemaChange // made by those records
	discarded   manifest.Discarded
	unsettled   *unsettled // nil unless a write's outcome is unknown
	ingestBytes int64      // of all contents

	revision         uint64 // rises with each state whose rows may differ
	preparedRevision uint64 // likewise, for prepared
	resets           uint64 // how often the node has gone back to an earlier state

	// generation covers every root in contents. It is nil in a state that has new
	// roots and is not yet published.
	generation *generation
}

// logBytes returns the size of the records above the checkpoint.
func (s *state) logBytes() int64 { return s.logged.Since(s.checkpoint.Logged).Bytes }

// incarnation is one life of a table, from a CREATE until a checkpoint covers its DROP.
type incarnation struct {
	table *Table
	trees []tree // in the order of table.trees

	dropped  bool
	database []byte // its database's definition when it was dropped
	// createEpoch counts once the create has left the ledger.
	createEpoch Epoch
	// firstCommit is the timestamp of its oldest row on this node, or zero.
	firstCommit Timestamp
}

type tree struct {
	*layered.Tree
	// born is the timestamp of the DDL that made the tree. An older checkpoint's
	// root is not this tree's, though the ids agree.
	born Timestamp
	// written is the revision that last changed its keys.
	written uint64
}

func emptyState() *state {
	return &state{catalog: new(Catalog).successor(), checkpoint: &manifest.Manifest{}}
}

func (c *incarnation) clone() *incarnation {
	next := *c
	next.trees = slices.Clone(c.trees)
	return &next
}

// tree returns nil if the incarnation is nil or has no such tree.
func (c *incarnation) tree(id TreeID) *tree {
	if c != nil {
		if i := slices.Index(c.table.trees, id); i >= 0 {
			return &c.trees[i]
		}
	}
	return nil
}

func (c *incarnation) ingestBytes() (total int64) {
	if c != nil {
		for _, t := range c.trees {
			total += t.IngestBytes()
		}
	}
	return total
}

// find returns nil for an incarnation that the state lacks.
func (s *state) find(id TableID) *incarnation {
	c, _ := s.contents.Get(id)
	return c
}

// live is find for an incarnation that has not been dropped.
func (s *state) live(id TableID) *incarnation {
	if c := s.find(id); c != nil && !c.dropped {
		return c
	}
	return nil
}

func (s *state) set(c *incarnation) {
	s.ingestBytes += c.ingestBytes() - s.find(c.table.id).ingestBytes()
	s.contents = s.contents.With(c.table.id, c)
}

func (s *state) forget(c *incarnation) {
	s.ingestBytes -= c.ingestBytes()
	s.contents = s.contents.Without(c.table.id)
}

// floor is what the next timestamp must lie above.
func (s *state) floor() Timestamp { return max(s.last, s.stable, s.checkpoint.Timestamp) }

// createEpochOf returns a table's create epoch, given the ledger's creates.
func createEpochOf(c *incarnation, creates map[TableID]epoch.Op) Epoch {
	if op, pending := creates[c.table.id]; pending {
		return op.Epoch
	}
	return c.createEpoch
}

func (s *state) roots() []layered.Root {
	var roots []layered.Root
	for c := range s.contents.Values() {
		for _, t := range c.trees {
			roots = append(roots, t.Root())
		}
	}
	return roots
}
