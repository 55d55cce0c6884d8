package ddl

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// applyColumns changes, adds and moves columns, after the drops.
func (d *draft) applyColumns(clauses []*ast.DDL) error {
	changed := make(map[*ast.DDL]*column)
	redefined := make(map[*column]bool)
	for _, clause := range clauses {
		if action := clause.ColumnAction; action != ast.ChangeStr && action != ast.ModifyStr && action != ast.RenameStr {
			continue
		}
		c := d.oldColumn(clause.Column.String())
		if _, twice := redefined[c]; c == nil || twice {
			return d.errUnknownColumn(clause.Column.String())
		}
		changed[clause], redefined[c] = c, clause.ColumnAction != ast.RenameStr
		if clause.ColumnAction == ast.RenameStr {
			c.name = clause.ToColumn.String()
		} else if err := d.redefine(c, clause.TableSpec.Columns[0]); err != nil {
			return err
		}
	}
	if err := d.followColumns(redefined, clauses); err != nil {
		return err
	}
	for _, clause := range clauses {
		c := changed[clause]
		if clause.ColumnAction == ast.AddStr {
			c = d.newColumn()
			d.columns = append(d.columns, c)
			if err := d.redefine(c, clause.TableSpec.Columns[0]); err != nil {
				return err
			}
		}
		if err := d.move(c, clause.ColumnOrder); err != nil {
			return err
		}
		if err := d.setDefault(clause.DefaultSpec); err != nil {
			return err
		}
	}
	if len(d.columns) == 0 {
		return sqlerr.New(lastColumn, "You can't delete all columns with ALTER TABLE; use DROP TABLE instead")
	}
	return nil
}

func (d *draft) errUnknownColumn(name string) error {
	return sqlerr.New(sqlerr.UnknownColumn, "Unknown column '%s' in '%s'", name, d.name.Table)
}

func (d *draft) move(c *column, order *ast.ColumnOrder) error {
	if order == nil {
		return nil
	}
	remove(&d.columns, func(other *column) bool { return other == c })
	position := 0
	if !order.First {
		if position = slices.Index(d.columns, d.columnNamed(order.AfterColumn.String())) + 1; position == 0 {
			return d.errUnknownColumn(order.AfterColumn.String())
		}
	}
	d.columns = slices.Insert(d.columns, position, c)
	return nil
}

func (d *draft) setDefault(spec *ast.DefaultSpec) error {
	if spec == nil {
		return nil
	}
	c := d.columnNamed(spec.Column.String())
	if c == nil {
		return d.errUnknownColumn(spec.Column.String())
	}
	c.defaultValue = formula{tree: spec.Value}
	return nil
}

// followColumns brings the rest of the old definition into line with the columns
// that were dropped or renamed. No expression may be left with such a name.
func (d *draft) followColumns(redefined map[*column]bool, clauses []*ast.DDL) error {
	for _, old := range d.old.Columns {
		c := d.oldColumn(old.Name)
		if old.Functional || c != nil && ast.NewColIdent(c.name).EqualString(old.Name) {
			continue
		}
		if c == nil {
			addsIt := func(c *ast.DDL) bool {
				return c.ColumnAction == ast.AddStr && c.TableSpec.Columns[0].Name.EqualString(old.Name)
			}
			if err := d.dropFromKeys(old.Name, slices.ContainsFunc(clauses, addsIt)); err != nil {
				return err
			}
		}
		if err := d.checkUnused(old.Name, redefined); err != nil {
			return err
		}
	}
	return nil
}

// dropFromKeys takes a column out of indexes. If the statement adds another of its name, that takes its place.
func (d *draft) dropFromKeys(name string, replaced bool) error {
	isDropped := func(p *part) bool { return p.column != nil && p.column.old != nil && p.column.old.Name == name }
	if key := first(d.foreignKeys, func(key *foreignKey) bool { return slices.ContainsFunc(key.parts, isDropped) }); key != nil {
		return sqlerr.New(childColumnNeeded, "Cannot drop column '%s': needed in a foreign key constraint '%s'", name, key.Name)
	}
	for _, x := range d.indexes {
		if p := first(x.parts, isDropped); p != nil && replaced {
			p.column, p.name = nil, name
		}
	}
	remove(&d.indexes, func(x *index) bool { return remove(&x.parts, isDropped) && len(x.parts) == 0 })
	// A check on that column alone goes with it.
	remove(&d.checks, func(c *check) bool {
		names := references(c.condition.tree)
		return len(names) > 0 && !slices.ContainsFunc(names, func(n *ast.ColName) bool { return !n.Name.EqualString(name) })
	})
	return nil
}

func (d *draft) checkUnused(name string, redefined map[*column]bool) error {
	for _, c := range d.columns {
		switch {
		case redefined[c]:
		case refersTo(c.generated.tree, name):
			return sqlerr.New(generatedNeedsColumn, "Column '%s' has a generated column dependency.", name)
		case refersTo(c.defaultValue.tree, name):
			return sqlerr.New(defaultNeedsColumn,
				"Column '%s' of table '%s' has a default value expression dependency and cannot be dropped or renamed.", name, d.name.Table)
		}
	}
	if c := first(d.checks, func(c *check) bool { return refersTo(c.condition.tree, name) }); c != nil {
		return sqlerr.New(checkNeedsColumn, "Check constraint '%s' uses column '%s', hence column cannot be dropped or renamed.", c.Name, name)
	}
	if d.statement.Table.Partitioning == nil && d.partitionsBy(name) && !d.removesPartitioning() {
		return sqlerr.New(partitionNeedsColumn, "Column '%s' has a partitioning function dependency and cannot be dropped or renamed.", name)
	}
	for _, x := range d.indexes {
		if slices.ContainsFunc(x.parts, func(p *part) bool { return refersTo(p.expression.tree, name) }) {
			return sqlerr.New(functionalNeedsColumn, "Column '%s' has a functional index dependency and cannot be dropped or renamed.", name)
		}
	}
	return nil
}
