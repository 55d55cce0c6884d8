package ddl

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// retypesPartitions reports whether a column decides a row's partition, and gets other values.
func (d *draft) retypesPartitions(c *column) bool {
	return c.old != nil && !codec.TypeFor(c.Type).Holds(c.old.Type) && d.partitionsBy(c.name)
}

// followPartitionTypes holds the table's PARTITION BY to the new types of its columns.
func (d *draft) followPartitionTypes() (err error) {
	p := d.table.Partitioning
	if p.Expression != "" {
		tree, err := bind.ParseStored(p.Expression)
		if err != nil {
			return err
		}
		if name, ok := tree.(*ast.ColName); ok && !d.columnNamed(name.Name.String()).Type.IsInteger() {
			return errPartitionType(name.Name.String())
		}
		return d.partitionByExpression(tree)
	}
	for _, name := range p.Columns {
		c := d.columnNamed(name)
		if err := d.checkPartitionColumn(c); err != nil {
			return err
		}
		if p.ByColumns() && c.Type.IsNumber() != c.old.Codec.ValueType().IsNumber() {
			return errBoundType()
		}
	}
	for i := range p.Partitions {
		each := &p.Partitions[i]
		if each.Below, err = d.retypeBound(each.Name, each.Below); err != nil {
			return err
		}
		each.In = slices.Clone(each.In)
		for j, row := range each.In {
			if each.In[j], err = d.retypeBound(each.Name, row); err != nil {
				return err
			}
		}
	}
	return d.insertPartitions(0, nil)
}

func (d *draft) retypeBound(partition string, row []codec.Text) (_ []codec.Text, err error) {
	if row == nil {
		return nil, nil
	}
	trees := make([]ast.Expr, len(row))
	for i, text := range row {
		if text == codec.MaxValue {
			continue
		}
		if trees[i], err = bind.ParseStored(text); err != nil {
			return nil, err
		}
	}
	return d.boundRow(partition, trees)
}
