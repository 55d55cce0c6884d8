package ddl

import (
	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
)

// shareCollationRules gives a column at one end of a foreign key the collation rules of the other
// end, which may be from format version 1. Otherwise the two would disagree on which values are equal.
func (d *draft) shareCollationRules() error {
	if d.temporary {
		return nil
	}
	links, err := d.links()
	if err != nil {
		return err
	}
	for _, reference := range links.Children(d.name) {
		for i, name := range reference.Key.ParentColumns {
			c := d.columnNamed(name)
			if d.old != nil {
				c = d.oldColumn(name)
			}
			if err := d.takeRules(c, reference.Child, reference.Columns[i]); err != nil {
				return err
			}
		}
	}
	for _, key := range d.foreignKeys {
		parent := objects.Parent(&key.ForeignKey)
		for i, p := range key.parts {
			if !sameTable(parent, d.name) {
				if err := d.takeRules(p.column, parent, key.ParentColumns[i]); err != nil {
					return err
				}
			} else if other := d.columnNamed(key.ParentColumns[i]); other != nil && other.Type.Collation == p.column.Type.Collation {
				p.column.Type.SingleWeights = other.Type.SingleWeights
			}
		}
	}
	return nil
}

// takeRules does nothing where a table or a column is missing, or the collations differ: [matchParent] reports those.
func (d *draft) takeRules(c *column, table engine.Name, name string) error {
	if c == nil || !c.Type.IsText() {
		return nil
	}
	stored, found := d.catalog().Table(table)
	if !found {
		return nil
	}
	definition, err := codec.Unmarshal[codec.Table](stored.Definition())
	if err != nil {
		return err
	}
	if position := definition.ColumnNamed(name); position >= 0 {
		other, err := codec.New(definition.Columns[position].Type)
		if err != nil {
			return err
		}
		if t := other.ValueType(); t.Collation == c.Type.Collation {
			c.Type.SingleWeights = t.SingleWeights
		}
	}
	return nil
}
