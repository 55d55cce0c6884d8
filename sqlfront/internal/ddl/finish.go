package ddl

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// finish checks the draft as a whole, and writes it into d.table.
func (d *draft) finish() error {
	for _, step := range []func() error{
		d.checkColumnNames, d.resolveParts, d.indexForeignKeys, d.nameIndexes, d.nameConstraints, d.checkDependencies,
		d.bindTypes, d.shareCollationRules, d.bindFormulas, d.checkIndexes, d.checkAutoIncrement, d.checkRowSize, d.partition,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	d.writeColumns()
	d.writeIndexes()
	slices.SortFunc(d.checks, func(a, b *check) int { return compareNames(a.Name, b.Name) })
	slices.SortFunc(d.foreignKeys, func(a, b *foreignKey) int { return compareNames(a.Name, b.Name) })
	d.table.Checks = nil
	for _, c := range d.checks {
		c.Expression = c.condition.text
		d.table.Checks = append(d.table.Checks, c.Check)
	}
	if d.temporary {
		return nil
	}
	if err := d.writeForeignKeys(); err != nil {
		return err
	}
	if err := d.checkChildren(); err != nil {
		return err
	}
	return d.checkConstraintNames(d.name, d.table)
}

func (d *draft) writeColumns() {
	d.table.Columns = make([]codec.Column, len(d.columns))
	for i, c := range d.columns {
		d.table.Columns[i] = codec.Column{
			Name: c.name, Slot: c.slot, Type: codec.TypeFor(c.Type), Nullable: !c.notNull, AutoIncrement: c.automatic,
			Default: c.defaultValue.text, OnUpdate: c.onUpdate.text, Generated: c.generated.text,
			Virtual: c.virtual, Functional: c.functional, Invisible: c.invisible, Comment: c.comment,
		}
		if d.old != nil && c.old != nil {
			d.table.Columns[i].Initial = c.old.Initial
		}
	}
}

// writeIndexes lets an index keep its tree if it keeps its parts.
func (d *draft) writeIndexes() {
	rows := codec.Index{Kind: codec.Primary}
	if d.old != nil && d.old.Definition.Keyless() && d.indexNamed(primaryName) == nil {
		rows = d.old.Definition.Indexes[0]
	} else if d.indexNamed(primaryName) == nil {
		rows.Tree = d.table.NewTree()
	}
	d.table.Indexes = []codec.Index{rows}
	slices.SortStableFunc(d.indexes, func(a, b *index) int { return a.rank() - b.rank() })
	for _, x := range d.indexes {
		parts := make([]codec.Part, len(x.parts))
		for i, p := range x.parts {
			parts[i] = codec.Part{Slot: p.column.slot, Prefix: p.prefix, Descending: p.descending, Array: p.isArray()}
		}
		if !x.existed || !slices.Equal(parts, x.Parts) {
			x.Parts, x.Tree = parts, d.table.NewTree()
		}
		if x.Kind == codec.Primary {
			d.table.Indexes[0] = x.Index
		} else {
			d.table.Indexes = append(d.table.Indexes, x.Index)
		}
	}
}

// rank gives MySQL's order of indexes, which decides which duplicate is reported first.
func (x *index) rank() int {
	prefixed := slices.ContainsFunc(x.parts, func(p *part) bool { return p.prefix > 0 })
	nullable := slices.ContainsFunc(x.parts, func(p *part) bool { return !p.column.notNull })
	switch {
	case x.Kind == codec.FullText:
		return 6
	case !x.IsUnique():
		return 5
	case nullable && prefixed:
		return 4
	case nullable:
		return 3
	case x.Kind == codec.Unique && prefixed:
		return 2
	case x.Kind == codec.Unique:
		return 1
	}
	return 0
}

// compareNames gives MySQL's order of constraints.
func compareNames(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
