package engine

import "github.com/layersql/layersql/engine/internal/state"

// Table is one version of an incarnation's description. Catalogs share the
// pointer until DDL makes the next version.
type Table state.Table

func tableOf(t *state.Table) *Table { return (*Table)(t) }

func (t *Table) inner() *state.Table { return (*state.Table)(t) }

// ID identifies the incarnation.
func (t *Table) ID() TableID { return t.inner().ID() }

// Name returns the table's name.
func (t *Table) Name() Name { return t.inner().Name() }

// Definition is the caller's description of what the trees hold.
func (t *Table) Definition() []byte { return t.inner().Definition() }

// Attachments is whatever else the caller keeps with the table. It can change
// without making the table another one to its readers.
func (t *Table) Attachments() []byte { return t.inner().Attachments() }

// Trees lists the table's trees. The first holds its rows.
func (t *Table) Trees() []TreeID { return t.inner().Trees() }

// SameDefinition reports whether the two read and write the same trees in the same way.
func (t *Table) SameDefinition(other *Table) bool { return t.inner().SameDefinition(other.inner()) }

// AutoIncrement is the counter behind AUTO_INCREMENT.
func (t *Table) AutoIncrement() *Counter { return (*Counter)(t.inner().AutoIncrement()) }

// RowIDs is the counter that gives keys to rows that have none.
func (t *Table) RowIDs() *Counter { return (*Counter)(t.inner().RowIDs()) }

// Counter issues numbers outside any transaction. Each commit and prepare records
// where its tables' counters stand, so none of their numbers is issued again.
type Counter state.Counter

// Take issues n numbers and returns the first. The counter stops at the largest uint64.
func (c *Counter) Take(n uint64) (first uint64) { return (*state.Counter)(c).Take(n) }

// Observe makes sure that no number up to v is issued from now on.
func (c *Counter) Observe(v uint64) { (*state.Counter)(c).Observe(v) }

// Last returns the highest number issued or observed.
func (c *Counter) Last() uint64 { return (*state.Counter)(c).Last() }

// CompareAndSwap sets Last if it is still from. It gives back numbers that were not used.
func (c *Counter) CompareAndSwap(from, to uint64) bool {
	return (*state.Counter)(c).CompareAndSwap(from, to)
}
