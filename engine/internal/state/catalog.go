package state

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/layersql/layersql/engine/internal/ordered"
	"github.com/layersql/layersql/engine/internal/record"
)

// Catalog is the databases, tables and entries at one moment. It never changes.
// Names keep their case and compare without it.
type Catalog struct {
	stamp     uint64
	databases ordered.Map[string, Database]
	tables    ordered.Map[string, *Table]
	entries   ordered.Map[string, Entry]
	edits     *tableEdit // the newest change to tables, or nil
}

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

// catalogs numbers the catalogs of all nodes.
var catalogs atomic.Uint64

// successor returns a copy, for the caller to change before anyone else sees it.
func (c *Catalog) successor() *Catalog {
	next := *c
	next.stamp = catalogs.Add(1)
	return &next
}

// Stamp is a number that no other catalog has, so it can validate a cache.
func (c *Catalog) Stamp() uint64 { return c.stamp }

// Databases lists the databases by name.
func (c *Catalog) Databases() []Database { return slices.Collect(c.databases.Values()) }

// Database finds a database.
func (c *Catalog) Database(name string) (Database, bool) {
	return c.databases.Get(strings.ToLower(name))
}

// Table finds a table.
func (c *Catalog) Table(name Name) (*Table, bool) { return c.tables.Get(TableKey(name)) }

// Tables lists a database's tables by name.
func (c *Catalog) Tables(database string) []*Table {
	return c.tables.Range(within(strings.ToLower(database)))
}

// Entry finds an entry's value.
func (c *Catalog) Entry(key EntryKey) ([]byte, bool) {
	e, ok := c.entries.Get(key.folded())
	return e.Value, ok
}

// Entries lists a database's entries of one kind by name.
func (c *Catalog) Entries(database, kind string) []Entry {
	return c.entries.Range(within(strings.ToLower(database) + Separator + kind))
}

// Separator joins the parts of a map key. Only the last part may hold it.
const Separator = "\x00"

func within(prefix string) (lo, hi string) { return prefix + Separator, prefix + "\x01" }

// TableKey returns a name as the catalog compares it.
func TableKey(name Name) string {
	name = name.Folded()
	return name.Database + Separator + name.Table
}

func (k EntryKey) folded() string {
	if k.Database != "" {
		k.Database, k.Name = strings.ToLower(k.Database), strings.ToLower(k.Name)
	}
	return k.Database + Separator + k.Kind + Separator + k.Name
}

func keyOf(e record.Entry) EntryKey { return EntryKey{e.Database, e.Kind, e.Name} }

// put adds a stored entry, where one of no kind is a database.
func (c *Catalog) put(e record.Entry) {
	if e.Kind == "" {
		c.putDatabase(Database{e.Database, e.Value})
	} else {
		c.entries = c.entries.With(keyOf(e).folded(), Entry{keyOf(e), e.Value})
	}
}

func (c *Catalog) putDatabase(d Database) { c.databases = c.databases.With(strings.ToLower(d.Name), d) }

// stored returns the databases and then the entries, as put takes them.
func (c *Catalog) stored() []record.Entry {
	var all []record.Entry
	for d := range c.databases.Values() {
		all = append(all, record.Entry{Database: d.Name, Value: d.Definition})
	}
	for e := range c.entries.Values() {
		all = append(all, record.Entry{Database: e.Key.Database, Kind: e.Key.Kind, Name: e.Key.Name, Value: e.Value})
	}
	return all
}
