package ddl

import (
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// finish checks the draft as a whole, and writes it into d.table.
func (d *draft) finish() error {
	for _, step := range []func() error{
		d.checkColumnNames, d.resolveParts, d.indexForeignKeys, d.nameIndexes, d.nameConstraints, d.checkDependencies,
		d.bind, d.writeColumns, d.checkIndexes, d.checkAutoIncrement, d.checkRowSize,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	d.writeIndexes()
	slices.SortFunc(d.checks, func(a, b *check) int { return compareNames(a.Name, b.Name) })
	slices.SortFunc(d.foreignKeys, func(a, b *foreignKey) int { return compareNames(a.Name, b.Name) })
	d.table.Checks = nil
	for _, c := range d.checks {
		c.bound = onColumns(d.ctx, c.bound, d.columns)
		c.Expression = codec.Text(c.bound.String())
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

func (d *draft) writeColumns() error {
	collation, err := sql.ParseCollation("", d.table.Collation, false)
	if err != nil {
		return err
	}
	d.table.Columns = make([]codec.Column, len(d.columns))
	for i, c := range d.columns {
		described, err := codec.Describe(c.bound.Type, collation)
		if err != nil {
			return err
		}
		stored, err := codec.New(described, scalar.ZoneOf(d.ctx))
		if err != nil {
			return err
		}
		b := c.bound
		b.Type = stored.Type()
		if err := d.boundDefault(c); err != nil {
			return err
		}
		d.table.Columns[i] = codec.Column{
			Name: c.name, Slot: c.slot, Type: described.Bounded(c.bounds), Nullable: b.Nullable, AutoIncrement: b.AutoIncrement,
			Default: stored.StoredDefault(expressionText(d.ctx, b.Default, d.columns)), OnUpdate: expressionText(d.ctx, b.OnUpdate, d.columns),
			Generated: expressionText(d.ctx, b.Generated, d.columns), Virtual: b.Virtual, Functional: b.HiddenSystem,
			Comment: codec.Text(b.Comment),
		}
		if d.old != nil && c.old != nil {
			d.table.Columns[i].Initial = c.old.Initial
		}
	}
	return nil
}

// boundDefault holds a literal default to what the library has not: its column's
// bounds, and the range of a TIMESTAMP.
func (d *draft) boundDefault(c *column) error {
	given, shape := c.bound.Default, scalar.Describe(c.bound.Type)
	if given == nil || !given.Literal || c.bounds == (scalar.Bounds{}) && shape.Type.Type() != sqltypes.Timestamp {
		return nil
	}
	value, err := given.Eval(d.ctx, nil)
	if value == nil || err != nil {
		return err
	}
	var loss scalar.Loss
	if t, isTime := value.(time.Time); !isTime {
		value, loss = c.bounds.Fit(value)
		given.Expr = expression.NewLiteral(value, c.bound.Type)
	} else if !scalar.IsZeroDate(t) {
		_, loss = shape.Fit(d.ctx, &shape, t)
	}
	if loss != scalar.NoLoss {
		return sqlerr.New(invalidDefault, "Invalid default value for '%s'", c.name)
	}
	return nil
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
			parts[i] = codec.Part{Slot: p.column.slot, Prefix: p.prefix}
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
	switch {
	case x.Kind == codec.FullText:
		return 4
	case !x.isUnique():
		return 3
	case slices.ContainsFunc(x.parts, func(p *part) bool { return p.column.bound.Nullable }):
		return 2
	case x.Kind == codec.Unique:
		return 1
	}
	return 0
}

func (x *index) isUnique() bool { return x.Kind == codec.Primary || x.Kind == codec.Unique }

// compareNames gives MySQL's order of constraints.
func compareNames(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
