package objects

import (
	"fmt"
	"slices"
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
	catalog  *engine.Catalog
	version  uint64
	tables   map[*engine.Table]*tableLinks
	children map[engine.Name][]Reference // by folded parent
	triggers map[engine.Name][]Trigger   // by folded database, oldest first
}

type tableLinks struct {
	parents  []Reference
	checks   []string
	triggers []codec.Trigger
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
	l := &Links{
		catalog: catalog, version: versions.Add(1), tables: make(map[*engine.Table]*tableLinks, len(last.tables)),
		children: make(map[engine.Name][]Reference), triggers: make(map[engine.Name][]Trigger),
	}
	for _, database := range catalog.Databases() {
		for _, table := range catalog.Tables(database.Name) {
			if err := l.add(table, last.tables[table]); err != nil {
				return nil, fmt.Errorf("table %s: %w", table.Name(), err)
			}
		}
	}
	for _, triggers := range l.triggers {
		slices.SortStableFunc(triggers, func(a, b Trigger) int { return a.Created.Compare(b.Created) })
	}
	c.last.Store(l)
	return l, nil
}

func (l *Links) add(table *engine.Table, own *tableLinks) (err error) {
	if own == nil {
		if own, err = decodeLinks(table); err != nil {
			return err
		}
	}
	l.tables[table] = own
	for _, reference := range own.parents {
		parent := Parent(&reference.Key).Folded()
		l.children[parent] = append(l.children[parent], reference)
	}
	for _, trigger := range own.triggers {
		database := engine.Name{Database: table.Name().Database}.Folded()
		l.triggers[database] = append(l.triggers[database], Trigger{trigger, table.Name()})
	}
	return nil
}

func decodeLinks(table *engine.Table) (*tableLinks, error) {
	definition, err := codec.Unmarshal[codec.Table](table.Definition())
	if err != nil {
		return nil, err
	}
	own := &tableLinks{parents: References(table.Name(), definition)}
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
func (l *Links) Children(parent engine.Name) []Reference { return l.children[parent.Folded()] }

// Triggers returns a database's triggers, oldest first.
func (l *Links) Triggers(database string) []Trigger {
	return l.triggers[engine.Name{Database: database}.Folded()]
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
	own := l.tables[table]
	return own == nil || len(own.triggers) > 0
}

// Involved reports whether a table has a trigger, or is at either end of a foreign key.
func (l *Links) Involved(table *engine.Table) bool {
	return l.HasTriggers(table) || len(l.tables[table].parents)+len(l.Children(table.Name())) > 0
}

// ConstraintNames returns the names of a table's foreign keys and checks.
func (l *Links) ConstraintNames(table *engine.Table) (foreignKeys, checks []string) {
	for _, reference := range l.tables[table].parents {
		foreignKeys = append(foreignKeys, reference.Key.Name)
	}
	return foreignKeys, l.tables[table].checks
}
