package objects

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Reference is a foreign key, with the table that declares it.
type Reference struct {
	Child   engine.Name
	Key     codec.ForeignKey
	Columns []string // the child's
}

// Definition spells the foreign key as MySQL does, in SHOW CREATE TABLE and in the messages from which libraries read its parts.
func (r Reference) Definition() string {
	parent := syntax.QuoteName(r.Key.ParentTable)
	if !SameName(r.Key.ParentDatabase, r.Child.Database) {
		parent = syntax.QuoteName(r.Key.ParentDatabase) + "." + parent
	}
	text := fmt.Sprintf("CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s)",
		syntax.QuoteName(r.Key.Name), syntax.QuoteNames(r.Columns, ", "), parent, syntax.QuoteNames(r.Key.ParentColumns, ", "))
	for _, on := range [][2]string{{"DELETE", r.Key.OnDelete}, {"UPDATE", r.Key.OnUpdate}} {
		if event, action := on[0], on[1]; action != "" && action != "NO ACTION" {
			text += " ON " + event + " " + action
		}
	}
	return text
}

// Trigger is a trigger, with its table.
type Trigger struct {
	codec.Trigger
	Table engine.Name
}

// Links holds what can be learnt only from all the tables of one catalog. It is
// immutable, and is made without opening a handle.
type Links struct {
	catalog *engine.Catalog
	version uint64
	links   []*tableLinks // of the tables that have any, by name
}

type tableLinks struct {
	table      *engine.Table
	name       engine.Name // folded, as are the parents
	references []Reference
	parents    []engine.Name // of each reference
	checks     []string
	triggers   []codec.Trigger
}

// Cache keeps the links of the catalog last asked about. It is safe for concurrent use.
type Cache struct{ last atomic.Pointer[Links] }

// versions numbers all the links that the process makes.
var versions atomic.Uint64

// Version tells these links from all others, for a holder that must not keep their catalog alive.
func (l *Links) Version() uint64 { return l.version }

// Of returns a catalog's links. It decodes only the tables that have changed.
func (c *Cache) Of(catalog *engine.Catalog) (*Links, error) {
	last := c.last.Load()
	if last == nil {
		last = &Links{}
	}
	if last.catalog == catalog {
		return last, nil
	}
	l := &Links{catalog: catalog, version: versions.Add(1), links: slices.Clone(last.links)}
	gone, added := catalog.ChangedTables(last.catalog)
	for _, table := range gone {
		if i, found := l.find(table); found {
			l.links = slices.Delete(l.links, i, i+1)
		}
	}
	for _, table := range added {
		own, err := decodeLinks(table)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", table.Name(), err)
		}
		if len(own.references)+len(own.checks)+len(own.triggers) > 0 {
			i, _ := l.find(table)
			l.links = slices.Insert(l.links, i, own)
		}
	}
	c.last.Store(l)
	return l, nil
}

// find returns the position that the links of a table's name have, or would have.
func (l *Links) find(table *engine.Table) (position int, found bool) {
	return slices.BinarySearchFunc(l.links, table.Name().Folded(), func(own *tableLinks, name engine.Name) int {
		return cmp.Or(strings.Compare(own.name.Database, name.Database), strings.Compare(own.name.Table, name.Table))
	})
}

func decodeLinks(table *engine.Table) (*tableLinks, error) {
	definition, err := codec.Unmarshal[codec.Table](table.Definition())
	if err != nil {
		return nil, err
	}
	own := &tableLinks{table: table, name: table.Name().Folded(), references: References(table.Name(), definition)}
	for _, reference := range own.references {
		own.parents = append(own.parents, Parent(&reference.Key).Folded())
	}
	for _, check := range definition.Checks {
		own.checks = append(own.checks, check.Name)
	}
	own.triggers, err = TriggersOf(table)
	return own, err
}

// References returns the foreign keys that a definition declares.
func References(name engine.Name, definition *codec.Table) []Reference {
	references := make([]Reference, len(definition.ForeignKeys))
	for i, key := range definition.ForeignKeys {
		references[i] = Reference{Child: name, Key: key}
		for _, slot := range key.Slots {
			references[i].Columns = append(references[i].Columns, definition.Columns[definition.ColumnAt(slot)].Name)
		}
	}
	return references
}

// Parent returns the name of the table that a foreign key refers to.
func Parent(key *codec.ForeignKey) engine.Name {
	return engine.Name{Database: key.ParentDatabase, Table: key.ParentTable}
}

// Children returns the foreign keys that refer to a name, a table's own included.
func (l *Links) Children(parent engine.Name) (children []Reference) {
	parent = parent.Folded()
	for _, own := range l.links {
		for i, name := range own.parents {
			if name == parent {
				children = append(children, own.references[i])
			}
		}
	}
	return children
}

// Triggers returns a database's triggers, oldest first.
func (l *Links) Triggers(database string) (triggers []Trigger) {
	database = engine.Name{Database: database}.Folded().Database
	for _, own := range l.links {
		for _, trigger := range own.triggers {
			if own.name.Database == database {
				triggers = append(triggers, Trigger{trigger, own.table.Name()})
			}
		}
	}
	slices.SortStableFunc(triggers, func(a, b Trigger) int { return a.Created.Compare(b.Created) })
	return triggers
}

// Trigger returns the trigger that has a name, or nil.
func (l *Links) Trigger(name engine.Name) *Trigger {
	for _, trigger := range l.Triggers(name.Database) {
		if SameName(trigger.Name, name.Table) {
			return &trigger
		}
	}
	return nil
}

// HasTriggers reports whether a table may have a trigger.
func (l *Links) HasTriggers(table *engine.Table) bool {
	if known, _ := l.catalog.Table(table.Name()); known != table {
		return true
	}
	i, found := l.find(table)
	return found && len(l.links[i].triggers) > 0
}

// ForeignKeyTaken reports whether another table in a table's database has a foreign key of that name.
func (l *Links) ForeignKeyTaken(table engine.Name, name string) bool {
	named := func(r Reference) bool { return strings.EqualFold(r.Key.Name, name) }
	return l.anyBeside(table, func(own *tableLinks) bool { return slices.ContainsFunc(own.references, named) })
}

// CheckTaken is ForeignKeyTaken for a check.
func (l *Links) CheckTaken(table engine.Name, name string) bool {
	named := func(check string) bool { return strings.EqualFold(check, name) }
	return l.anyBeside(table, func(own *tableLinks) bool { return slices.ContainsFunc(own.checks, named) })
}

func (l *Links) anyBeside(table engine.Name, has func(*tableLinks) bool) bool {
	table = table.Folded()
	return slices.ContainsFunc(l.links, func(own *tableLinks) bool {
		return has(own) && own.name.Database == table.Database && own.name != table
	})
}
