package engine

import (
	"slices"

	"github.com/layersql/layersql/engine/internal/state"
)

// Catalog is the databases, tables and entries at one moment. It never changes.
// Names keep their case and compare without it.
type Catalog state.Catalog

// Database is a name and the caller's definition.
type Database struct {
	Name       string
	Definition []byte
}

// EntryKey names a piece of the catalog that is not a table, such as a view. An
// entry goes when its database does. One with no Database belongs to the server,
// and its Name is case-sensitive. Kind is never empty.
type EntryKey struct{ Database, Kind, Name string }

// Entry is a key and the caller's value.
type Entry struct {
	Key   EntryKey
	Value []byte
}

func (c *Catalog) inner() *state.Catalog { return (*state.Catalog)(c) }

// Stamp is a number that no other catalog has, so it can validate a cache.
func (c *Catalog) Stamp() uint64 { return c.inner().Stamp() }

// Databases lists the databases by name.
func (c *Catalog) Databases() []Database {
	return converted(c.inner().Databases(), func(d state.Database) Database { return Database(d) })
}

// Database finds a database.
func (c *Catalog) Database(name string) (Database, bool) {
	d, found := c.inner().Database(name)
	return Database(d), found
}

// Table finds a table.
func (c *Catalog) Table(name Name) (*Table, bool) {
	t, found := c.inner().Table(name)
	return tableOf(t), found
}

// Tables lists a database's tables by name.
func (c *Catalog) Tables(database string) []*Table {
	return converted(c.inner().Tables(database), tableOf)
}

// ChangedTables returns the tables that only other has, and those that only c has, in no
// order. An altered table is in both lists. A nil catalog is an empty one.
func (c *Catalog) ChangedTables(other *Catalog) (gone, added []*Table) {
	if other == nil {
		other = &Catalog{}
	}
	was, is := c.inner().ChangedTables(other.inner())
	return converted(was, tableOf), converted(is, tableOf)
}

// Entry finds an entry's value.
func (c *Catalog) Entry(key EntryKey) ([]byte, bool) { return c.inner().Entry(state.EntryKey(key)) }

// Entries lists a database's entries of one kind by name.
func (c *Catalog) Entries(database, kind string) []Entry {
	return converted(c.inner().Entries(database, kind), func(e state.Entry) Entry { return Entry{EntryKey(e.Key), e.Value} })
}

func converted[From, To any](items []From, convert func(From) To) []To {
	all := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		all = append(all, convert(item))
	}
	return all
}
