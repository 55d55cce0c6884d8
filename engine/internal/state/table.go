package state

import (
	"bytes"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/engine/internal/record"
)

// Table is one version of an incarnation's description. Catalogs share the
// pointer until DDL makes the next version.
type Table struct {
	id          TableID
	name        Name
	key         string // name, as the catalog compares it
	definition  []byte
	attachments []byte
	trees       []TreeID
	counters    *counters // shared with the other versions, until DDL resets one
	handle      atomic.Pointer[Handle]
}

type counters struct{ autoIncrement, rowIDs Counter }

// NewTable makes the version that d describes. It goes on with the counters of
// previous, unless that is nil.
func NewTable(d record.Table, previous *Table) *Table {
	t := &Table{
		id: d.ID, name: d.Name, key: TableKey(d.Name),
		definition: d.Definition, attachments: d.Attachments, trees: TreeIDs(d),
	}
	if previous != nil {
		t.counters = previous.counters
	} else {
		t.counters = &counters{}
	}
	t.observe(d.Marks)
	return t
}

// TreeIDs lists the trees of a stored table.
func TreeIDs(d record.Table) []TreeID {
	ids := make([]TreeID, len(d.Trees))
	for i, tree := range d.Trees {
		ids[i] = tree.ID
	}
	return ids
}

// ID identifies the incarnation.
func (t *Table) ID() TableID { return t.id }

// Name returns the table's name.
func (t *Table) Name() Name { return t.name }

// Definition is the caller's description of what the trees hold.
func (t *Table) Definition() []byte { return t.definition }

// Attachments is whatever else the caller keeps with the table. It can change
// without making the table another one to its readers.
func (t *Table) Attachments() []byte { return t.attachments }

// Trees lists the table's trees. The first holds its rows.
func (t *Table) Trees() []TreeID { return t.trees }

// SameDefinition reports whether the two read and write the same trees in the same way.
func (t *Table) SameDefinition(other *Table) bool {
	return t == other || t.id == other.id && t.shapedAs(other.definition, other.trees)
}

func (t *Table) shapedAs(definition []byte, trees []TreeID) bool {
	return bytes.Equal(t.definition, definition) && slices.Equal(t.trees, trees)
}

// AutoIncrement is the counter behind AUTO_INCREMENT.
func (t *Table) AutoIncrement() *Counter { return &t.counters.autoIncrement }

// RowIDs is the counter that gives keys to rows that have none.
func (t *Table) RowIDs() *Counter { return &t.counters.rowIDs }

// Handle returns where a table keeps its handle.
func (t *Table) Handle() *atomic.Pointer[Handle] { return &t.handle }

// SameNameOrID reports whether two tables are one, or one has the other's name.
func (t *Table) SameNameOrID(other *Table) bool { return t.key == other.key || t.id == other.id }

// Marks returns where a table's counters stand.
func (t *Table) Marks() record.Marks {
	return record.Marks{AutoIncrement: t.AutoIncrement().Last(), RowID: t.RowIDs().Last()}
}

func (t *Table) observe(m record.Marks) {
	t.AutoIncrement().Observe(m.AutoIncrement)
	t.RowIDs().Observe(m.RowID)
}

// Describe returns a table's stored form, without roots.
func (t *Table) Describe() record.Table {
	d := record.Table{ID: t.id, Name: t.name, Definition: t.definition, Attachments: t.attachments, Marks: t.Marks()}
	for _, id := range t.trees {
		d.Trees = append(d.Trees, record.Tree{ID: id})
	}
	return d
}

// Counter issues numbers outside any transaction. Each commit and prepare records
// where its tables' counters stand, so none of their numbers is issued again.
type Counter struct{ last atomic.Uint64 }

// Take issues n numbers and returns the first. The counter stops at the largest uint64.
func (c *Counter) Take(n uint64) (first uint64) {
	for {
		last := c.last.Load()
		room := math.MaxUint64 - last
		if c.last.CompareAndSwap(last, last+min(n, room)) {
			return last + min(1, room)
		}
	}
}

// Observe makes sure that no number up to v is issued from now on.
func (c *Counter) Observe(v uint64) {
	for last := c.last.Load(); last < v && !c.last.CompareAndSwap(last, v); {
		last = c.last.Load()
	}
}

// Last returns the highest number issued or observed.
func (c *Counter) Last() uint64 { return c.last.Load() }

// CompareAndSwap sets Last if it is still from. It gives back numbers that were not used.
func (c *Counter) CompareAndSwap(from, to uint64) bool { return c.last.CompareAndSwap(from, to) }

// Handle is what the caller has derived from a table's definition. It is only a
// cache: the engine keeps nothing in it, so closing it loses nothing.
type Handle struct {
	Value     any // the *H of OpenHandle
	Users     atomic.Int64
	Touched   atomic.Bool
	IdleSince time.Time // the background sweep's alone
}
