package ddl

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// draft is a definition while a statement edits it. Its elements refer to columns
// by pointer or by name, and its expressions are parsed, not bound.
type draft struct {
	*run
	name      engine.Name
	temporary bool
	old       *rowstore.Layout // nil for a new table
	table     *codec.Table     // has the table's options and counters; finish fills in the rest

	columns     []*column
	indexes     []*index // the primary key among them, if there is one
	checks      []*check
	foreignKeys []*foreignKey

	nextAutoIncrement *uint64
	// discards is the condition on the rows of the partitions that the statement drops or empties.
	discards codec.Text
}

type column struct {
	name string
	slot codec.Slot
	old  *rowstore.Column // nil if it is new
	declaration
}

// declaration is what a column's definition says.
type declaration struct {
	declared *ast.ColumnType // until bindTypes makes a Type of it; nil if it has its Type already
	Type     value.Type

	notNull, saysNull, automatic, virtual, functional, invisible bool

	defaultValue, onUpdate, generated formula
	literal                           value.Value // of a new literal default
	comment                           codec.Text
}

type index struct {
	codec.Index // its Parts and Tree are the old ones, if it has any
	parts       []*part
	existed     bool
}

// part has a column, the name that one will have, or an expression.
type part struct {
	column     *column
	name       string
	expression formula
	prefix     int
	descending bool
}

type check struct {
	codec.Check
	condition formula
	verified  bool // the old rows are known to meet it, if it is enforced
}

type foreignKey struct {
	codec.ForeignKey
	parts     []*part
	indexName string // for the index to make if it needs one
	existed   bool
}

// newDraft returns the draft of a table without columns.
func (r *run) newDraft(name engine.Name, temporary bool, collation sql.CollationID) *draft {
	return &draft{run: r, name: name, temporary: temporary, table: &codec.Table{Collation: collation.Name()}}
}

// draftOf returns a draft that says what a table's definition says.
func (r *run) draftOf(table rowstore.Table) (_ *draft, err error) {
	d := &draft{run: r, name: table.Name(), temporary: table.Temporary(), old: table.Layout, table: table.Definition.Clone()}
	bySlot := make(map[codec.Slot]*column, len(table.Columns))
	for i := range table.Columns {
		c, err := columnOf(&table.Columns[i])
		if err != nil {
			return nil, err
		}
		if bySlot[c.slot] = c; !c.old.Functional {
			d.columns = append(d.columns, c)
		}
	}
	for _, stored := range d.table.Indexes {
		x := &index{Index: stored, existed: true}
		for _, p := range stored.Parts {
			c := bySlot[p.Slot]
			x.parts = append(x.parts, &part{column: c, prefix: p.Prefix, descending: p.Descending})
			if c.old.Functional {
				x.parts[len(x.parts)-1].expression = c.generated
			}
		}
		if len(x.parts) > 0 {
			d.indexes = append(d.indexes, x)
		}
	}
	for _, stored := range d.table.Checks {
		c := &check{Check: stored, verified: true}
		if c.condition, err = storedFormula(stored.Expression); err != nil {
			return nil, err
		}
		d.checks = append(d.checks, c)
	}
	for _, stored := range d.table.ForeignKeys {
		key := &foreignKey{ForeignKey: stored, existed: true}
		for _, slot := range stored.Slots {
			key.parts = append(key.parts, &part{column: bySlot[slot]})
		}
		d.foreignKeys = append(d.foreignKeys, key)
	}
	return d, nil
}

func columnOf(stored *rowstore.Column) (_ *column, err error) {
	c := &column{name: stored.Name, slot: stored.Slot, old: stored, declaration: declaration{
		Type: stored.Codec.ValueType(), notNull: !stored.Nullable, automatic: stored.AutoIncrement,
		virtual: stored.Virtual, functional: stored.Functional, invisible: stored.Invisible, comment: stored.Comment,
	}}
	if c.defaultValue, err = storedFormula(stored.Default); err != nil {
		return nil, err
	}
	if c.onUpdate, err = storedFormula(stored.OnUpdate); err != nil {
		return nil, err
	}
	c.generated, err = storedFormula(stored.Generated)
	return c, err
}

// columnNamed returns the column that has a name in the draft, or nil.
func (d *draft) columnNamed(name string) *column {
	return first(d.columns, func(c *column) bool { return strings.EqualFold(c.name, name) })
}

// oldColumn returns the column that had a name before the statement and is still there, or nil.
func (d *draft) oldColumn(name string) *column {
	return first(d.columns, func(c *column) bool { return c.old != nil && strings.EqualFold(c.old.Name, name) })
}

func (d *draft) indexNamed(name string) *index {
	return first(d.indexes, func(x *index) bool { return strings.EqualFold(x.Name, name) })
}

func first[T any](list []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

// remove takes the matching elements out of a list, and reports whether there were any.
func remove[T any](list *[]*T, matches func(*T) bool) bool {
	before := len(*list)
	*list = slices.DeleteFunc(*list, matches)
	return len(*list) < before
}

// references returns the mentions of columns in an expression, which may be nil.
func references(e ast.Expr) (names []*ast.ColName) {
	if e != nil {
		syntax.Visit(e, func(node any) {
			if name, ok := node.(*ast.ColName); ok && !isVariable(name) {
				names = append(names, name)
			}
		})
	}
	return names
}

func refersTo(e ast.Expr, name string) bool {
	return slices.ContainsFunc(references(e), func(c *ast.ColName) bool { return c.Name.EqualString(name) })
}

func isNull(e ast.Expr) bool {
	_, null := e.(*ast.NullVal)
	return null
}
