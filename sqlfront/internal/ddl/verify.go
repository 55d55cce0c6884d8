package ddl

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// rowTest fails for a row that breaks a constraint.
type rowTest func(sql.Row, *codec.Row) error

// verifyRows holds a staged table's rows to its new constraints, and to all its
// checks if the rows are new too.
func (d *draft) verifyRows(table rowstore.Table, newRows bool) error {
	var tests []rowTest
	for _, c := range d.checks {
		if c.Enforced && (newRows || !c.existed) {
			tests = append(tests, d.checkTest(c))
		}
	}
	for _, key := range d.foreignKeys {
		if key.existed || !d.checksForeignKeys() {
			continue
		}
		test, err := d.parentTest(key)
		if err != nil {
			return err
		}
		tests = append(tests, test)
	}
	if len(tests) == 0 {
		return nil
	}
	return d.eachRow(table, func(values sql.Row, row *codec.Row) error {
		for _, test := range tests {
			if err := test(values, row); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *draft) checkTest(c *check) rowTest {
	return func(values sql.Row, _ *codec.Row) error {
		result, err := sql.EvaluateCondition(d.ctx, c.bound, values)
		if err == nil && sql.IsFalse(result) {
			err = sqlerr.New(checkViolated, "Check constraint '%s' is violated.", c.Name)
		}
		return err
	}
}

func (d *draft) parentTest(key *foreignKey) (rowTest, error) {
	parent, _, err := d.lockPermanent(objects.Parent(&key.ForeignKey))
	if err != nil {
		return nil, err
	}
	slots, err := parentSlots(&key.ForeignKey, parent.Definition)
	if err != nil {
		return nil, err
	}
	x := parent.Indexes[parent.Definition.IndexLeadingWith(slots)]
	parents := new(rowstore.Cursor)
	return func(_ sql.Row, row *codec.Row) error {
		if row.HasNull(key.Slots) {
			return nil
		}
		if found, err := d.Txn.Finds(d.ctx, parents, parent, x, row, key.Slots, rowstore.ForShare); found || err != nil {
			return err
		}
		return d.errNoParentRow(key)
	}, nil
}

func (d *draft) errNoParentRow(key *foreignKey) error {
	columns := make([]string, len(key.parts))
	for i, p := range key.parts {
		columns[i] = p.column.name
	}
	return sqlerr.New(noParentRow, "Cannot add or update a child row: a foreign key constraint fails "+
		"(`%s`.`%s`, CONSTRAINT `%s` FOREIGN KEY (`%s`) REFERENCES `%s` (`%s`))",
		d.name.Database, d.name.Table, key.Name, strings.Join(columns, "`, `"), key.ParentTable, strings.Join(key.ParentColumns, "`, `"))
}
