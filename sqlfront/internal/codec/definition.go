package codec

import (
	"slices"
	"strings"
)

// Slot is a column's place in stored rows. It stays the same when columns are
// added, dropped, renamed or moved, and a table never uses one twice.
type Slot int

// Table is a table's definition. Its name is the engine's.
type Table struct {
	Columns []Column `json:"columns"`
	// Indexes[0] holds the rows. It has no parts if there is no primary key.
	Indexes      []Index       `json:"indexes"`
	Checks       []Check       `json:"checks,omitempty"`
	ForeignKeys  []ForeignKey  `json:"foreign_keys,omitempty"`
	Collation    string        `json:"collation"`
	Comment      Text          `json:"comment,omitempty"`
	Engine       string        `json:"engine,omitempty"` // as it was declared, unless that is the default
	Options      []Option      `json:"options,omitempty"`
	Partitioning *Partitioning `json:"partitioning,omitempty"`
	Slots        Slot          `json:"slots"` // above every slot ever used
	Trees        uint32        `json:"trees"` // above every tree ever used
	// Large is the tree of the fields that are kept apart from their rows, or 0 if there is none.
	Large uint32 `json:"large,omitempty"`
}

// DefaultEngine is the one that every table behaves as.
const DefaultEngine = "InnoDB"

// Option is a table option that is only reported, such as ROW_FORMAT.
type Option struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Option returns the value of an option, or nothing.
func (t *Table) Option(name string) string {
	for _, option := range t.Options {
		if option.Name == name {
			return option.Value
		}
	}
	return ""
}

// Clock starts a default or an ON UPDATE clause that is the statement's time.
const Clock = "CURRENT_TIMESTAMP"

// IsComputed reports whether a default is no literal. It is then the Clock, or an expression in parentheses.
func IsComputed(stored Text) bool {
	return strings.HasPrefix(string(stored), "(") || strings.HasPrefix(string(stored), Clock)
}

// Column is one column. Expressions are SQL text, empty where there is none.
type Column struct {
	Name          string `json:"name"`
	Slot          Slot   `json:"slot"`
	Type          Type   `json:"type"`
	Nullable      bool   `json:"nullable,omitempty"`
	AutoIncrement bool   `json:"auto_increment,omitempty"`
	Default       Text   `json:"default,omitempty"`
	OnUpdate      Text   `json:"on_update,omitempty"`
	Generated     Text   `json:"generated,omitempty"`
	Virtual       bool   `json:"virtual,omitempty"`
	Functional    bool   `json:"functional,omitempty"` // holds a part of a functional index
	Invisible     bool   `json:"invisible,omitempty"`  // left out of *, and of an INSERT that names no columns
	Comment       Text   `json:"comment,omitempty"`
	// Initial is the field of rows written before the column was added; nil is NULL.
	Initial *[]byte `json:"initial,omitempty"`
}

// IndexKind says what entries an index holds.
type IndexKind string

// The kinds of index.
const (
	Primary  IndexKind = "primary"
	Unique   IndexKind = "unique"
	Plain    IndexKind = "plain"
	FullText IndexKind = "fulltext"
	// MultiValued is an index on the elements of a JSON array.
	MultiValued IndexKind = "multivalued"
	Spatial     IndexKind = "spatial"
)

// IsByColumns reports whether each row has one entry, which starts with the index's columns.
func (k IndexKind) IsByColumns() bool { return k == Primary || k == Unique || k == Plain }

// Index is one of a table's trees.
type Index struct {
	Name      string    `json:"name"`
	Kind      IndexKind `json:"kind"`
	Tree      uint32    `json:"tree"`
	Parts     []Part    `json:"parts,omitempty"`
	Implicit  bool      `json:"implicit,omitempty"`  // made for a foreign key, not asked for
	Invisible bool      `json:"invisible,omitempty"` // kept up, and never searched by a query
	Comment   Text      `json:"comment,omitempty"`
}

// IsUnique reports whether no two rows share a key.
func (x *Index) IsUnique() bool { return x.Kind == Primary || x.Kind == Unique }

// Part is one column of an index.
type Part struct {
	Array  bool `json:"array,omitempty"` // its column has a line for each element of a JSON array
	Slot   Slot `json:"slot"`
	Prefix int  `json:"prefix,omitempty"` // characters, or bytes of a binary string; 0 is all
	// Descending is only reported. Entries ascend, and are read in either direction.
	Descending bool `json:"descending,omitempty"`
}

// Check is a CHECK constraint.
type Check struct {
	Name       string `json:"name"`
	Expression Text   `json:"expression"`
	Enforced   bool   `json:"enforced"`
}

// ForeignKey is kept by the child table. It knows its parent by name, since the
// parent need not exist.
type ForeignKey struct {
	Name           string   `json:"name"`
	Slots          []Slot   `json:"slots"`
	ParentDatabase string   `json:"parent_database"`
	ParentTable    string   `json:"parent_table"`
	ParentColumns  []string `json:"parent_columns"`
	OnUpdate       string   `json:"on_update,omitempty"` // as in SQL; empty if not given
	OnDelete       string   `json:"on_delete,omitempty"`
}

// Keyless reports whether rows are kept under generated row ids.
func (t *Table) Keyless() bool { return len(t.Indexes[0].Parts) == 0 }

// ColumnNamed returns a column's position, or -1.
func (t *Table) ColumnNamed(name string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// ColumnAt returns the position of the column that has a slot, or -1.
func (t *Table) ColumnAt(slot Slot) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Slot == slot })
}

// IndexNamed returns an index's position, or -1.
func (t *Table) IndexNamed(name string) int {
	return slices.IndexFunc(t.Indexes, func(i Index) bool { return len(i.Parts) > 0 && strings.EqualFold(i.Name, name) })
}

// IndexLeadingWith returns the position of an index that finds rows by the whole
// values of some columns, or -1.
func (t *Table) IndexLeadingWith(slots []Slot) int {
	leads := func(parts []Part) bool {
		return len(parts) >= len(slots) && !slices.ContainsFunc(parts, func(p Part) bool { return p.Prefix > 0 }) &&
			slices.EqualFunc(parts[:len(slots)], slots, func(p Part, s Slot) bool { return p.Slot == s })
	}
	if own := slices.IndexFunc(t.Indexes, func(i Index) bool { return i.Kind.IsByColumns() && leads(i.Parts) }); own >= 0 {
		return own
	}
	return slices.IndexFunc(t.Indexes, func(i Index) bool { return i.Kind == Plain && leads(t.withPrimaryKey(i.Parts)) })
}

// withPrimaryKey adds the parts of the primary key that a plain index lacks, by which its entries are ordered too.
func (t *Table) withPrimaryKey(parts []Part) []Part {
	for _, key := range t.Indexes[0].Parts {
		if key.Prefix > 0 || !slices.ContainsFunc(parts, func(p Part) bool { return p.Slot == key.Slot }) {
			parts = append(slices.Clip(parts), key)
		}
	}
	return parts
}

// NewSlot returns a slot that the table has never used.
func (t *Table) NewSlot() Slot {
	t.Slots++
	return t.Slots - 1
}

// NewTree returns a tree number that the table has never used.
func (t *Table) NewTree() uint32 {
	t.Trees++
	return t.Trees - 1
}

// Clone returns a definition that can be changed without changing t.
func (t *Table) Clone() *Table {
	c := *t
	c.Columns = slices.Clone(t.Columns)
	c.Options, c.Partitioning = slices.Clone(t.Options), t.Partitioning.clone()
	c.Checks = slices.Clone(t.Checks)
	c.Indexes = slices.Clone(t.Indexes)
	for i := range c.Indexes {
		c.Indexes[i].Parts = slices.Clone(c.Indexes[i].Parts)
	}
	c.ForeignKeys = slices.Clone(t.ForeignKeys)
	for i := range c.ForeignKeys {
		key := &c.ForeignKeys[i]
		key.Slots, key.ParentColumns = slices.Clone(key.Slots), slices.Clone(key.ParentColumns)
	}
	return &c
}

// maxSlots bounds what a damaged definition can make a reader allocate.
const maxSlots = 1 << 20

// consistent reports whether every reference within the definition resolves.
func (t *Table) consistent() bool {
	if len(t.Indexes) == 0 || t.Indexes[0].Kind != Primary || t.Slots < 0 || t.Slots > maxSlots {
		return false
	}
	used := make(map[Slot]bool, len(t.Columns))
	for _, c := range t.Columns {
		if c.Slot < 0 || c.Slot >= t.Slots || used[c.Slot] {
			return false
		}
		used[c.Slot] = true
	}
	for i, index := range t.Indexes {
		secondary := slices.Contains([]IndexKind{Unique, Plain, FullText, Spatial, MultiValued}, index.Kind) && len(index.Parts) > 0
		if i > 0 && !secondary || slices.ContainsFunc(index.Parts, func(p Part) bool { return !used[p.Slot] || p.Prefix < 0 }) {
			return false
		}
	}
	for _, key := range t.ForeignKeys {
		if len(key.Slots) != len(key.ParentColumns) || slices.ContainsFunc(key.Slots, func(s Slot) bool { return !used[s] }) {
			return false
		}
	}
	return t.Partitioning == nil || t.Partitioning.consistent()
}
