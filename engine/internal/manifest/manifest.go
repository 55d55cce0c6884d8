package manifest

import (
	"iter"
	"slices"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

const (
	// Folder holds the manifests of checkpoints.
	Folder = "checkpoint/"
	// PinFolder holds those of pins.
	PinFolder = "pin/"
)

// Manifest describes one checkpoint. The zero value describes an empty store.
// It does not change once it is written.
type Manifest struct {
	ID term.Checkpoint
	// Lineage is the last term that began by discarding the log, or zero.
	Lineage   term.Term
	Created   time.Time
	Timestamp prepare.Timestamp
	// StableSet records, in manual mode, that the caller had set Timestamp.
	StableSet bool
	Epoch     epoch.Epoch
	// LedgerLast is the newest schema operation that the writer knew of.
	LedgerLast epoch.Position
	Entries    []record.Entry
	Tables     []Table
	Prepared   []prepare.Branch
	Carry      CarryOver

	// Time is that of the last commit. Format version 1 has none, and Created stands in.
	Time time.Time
	// Logged is all the log that the store has had, up to Timestamp.
	Logged commitlog.Volume
	Pins   []record.Pin
	Span   Span
	// Discarded is what recoveries to a checkpoint have taken out of history.
	Discarded Discarded
}

// Span describes the log from the last milestone up to a checkpoint. A milestone is
// a checkpoint that stays for as long as its time is retained. The others can go
// early, because the next one's span takes in theirs.
type Span struct {
	// Open means that this checkpoint is not a milestone.
	Open bool
	// Start and Began are the last milestone's Logged and Created.
	Start commitlog.Volume
	Began time.Time

	Packs   []LoggedPack
	Changes []SchemaChange
}

// LoggedPack is a pack that a record names, and that a replay of it needs.
type LoggedPack struct {
	ID layered.PackID
	At prepare.Timestamp
}

// SchemaChange is one line of the list by which a user finds a moment.
type SchemaChange struct {
	Timestamp prepare.Timestamp
	Time      time.Time
	// Operation is a verb, and Kind what it was done to: "table", "database" or an entry's kind.
	Operation, Kind string
	Database, Name  string
}

// Discarded describes recoveries to a checkpoint.
type Discarded struct {
	// Since is the time of the first commit that the latest one discarded.
	Since time.Time
	// Tables are all that any has left behind.
	Tables []DiscardedTable
}

// DiscardedTable is an incarnation that a recovery left behind.
type DiscardedTable struct {
	ID   epoch.TableID
	Name epoch.Name
}

// Table is an incarnation, with a root for each of its trees.
type Table struct {
	record.Table
	CreateEpoch epoch.Epoch
	// Database is its database's definition, which a checkpoint keeps for as
	// long as it keeps the table.
	Database []byte
}

// CarryOver is what the log held, up to the checkpoint, beyond the checkpoint itself.
type CarryOver struct {
	// Ops are the schema operations that the epoch does not cover.
	Ops []epoch.Op
	// Tables are the incarnations that the epoch leaves out.
	Tables []Table
}

// Name returns the name of a checkpoint's manifest.
func Name(id term.Checkpoint) string { return term.Name(Folder, id.Term, id.Number) }

// PinName returns the name of a pin's manifest.
func PinName(id term.Checkpoint) string { return term.Name(PinFolder, id.Term, id.Number) }

// ParseName undoes Name.
func ParseName(name string) (term.Checkpoint, bool) {
	t, number, ok := term.ParseName(Folder, name)
	return term.Checkpoint{Term: t, Number: number}, ok
}

// AllTables returns the checkpoint's tables and then the carry-over's.
func (m *Manifest) AllTables() []Table { return slices.Concat(m.Tables, m.Carry.Tables) }

// Roots yields the root of every tree, the carry-over's too.
func (m *Manifest) Roots() iter.Seq[layered.Root] {
	return func(yield func(layered.Root) bool) {
		for _, table := range m.AllTables() {
			for _, tree := range table.Trees {
				if !yield(tree.Root) {
					return
				}
			}
		}
	}
}

// NextSpan returns the span of the checkpoint after m, given the packs and
// the schema changes that the log has had in between.
func (m *Manifest) NextSpan(packs []LoggedPack, changes []SchemaChange) Span {
	span := m.Span
	if !span.Open {
		span = Span{Start: m.Logged, Began: m.Created}
	}
	span.Open, span.Packs, span.Changes = false, slices.Concat(span.Packs, packs), slices.Concat(span.Changes, changes)
	return span
}
