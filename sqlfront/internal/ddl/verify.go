package ddl

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// verifyRows holds a staged table's rows to its new constraints. Rows that have just been made met its checks then.
func (d *draft) verifyRows(table rowstore.Table, justMade bool) error {
	var tests []func(*codec.Row) error
	if !justMade && d.hasUnverifiedChecks() {
		m, err := d.newMaker(table.Layout)
		if err != nil {
			return err
		}
		tests = append(tests, m.Check)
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
	return d.eachRow(table, func(row *codec.Row) error {
		for _, test := range tests {
			if err := test(row); err != nil {
				return err
			}
		}
		return nil
	})
}

// hasUnverifiedChecks reports whether the old rows may break a check, or lack a partition.
func (d *draft) hasUnverifiedChecks() bool {
	clauses := &d.statement.Table
	return clauses.Partitioning != nil || clauses.PartitionChange != nil ||
		slices.ContainsFunc(d.checks, func(c *check) bool { return c.Enforced && !c.verified })
}

// rowTest returns the function that tells whether a condition is true of a row. No row meets an empty one.
func (d *draft) rowTest(layout *rowstore.Layout, condition codec.Text) (func(*codec.Row) (bool, error), error) {
	if condition == "" {
		return func(*codec.Row) (bool, error) { return false, nil }, nil
	}
	test, err := bind.Stored(layout, condition)
	env := &expr.Env{Context: d.Env.Context, Ctx: d.ctx}
	env.Reset(len(layout.Columns), 0)
	return func(row *codec.Row) (_ bool, err error) {
		for i, c := range layout.Columns {
			if env.Columns[i], err = c.Codec.Read(row.Field(c.Slot)); err != nil {
				return false, err
			}
		}
		holds, err := test.Eval(env)
		return holds.IsTrue(), err
	}, err
}

func (d *draft) parentTest(key *foreignKey) (func(*codec.Row) error, error) {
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
	return func(row *codec.Row) error {
		if row.HasNull(key.Slots) {
			return nil
		}
		if found, err := d.Txn.Finds(d.ctx, parents, parent, x, row, key.Slots, rowstore.ForShare); found || err != nil {
			return err
		}
		return write.ErrNoParent(d.reference(key))
	}, nil
}

func (d *draft) reference(key *foreignKey) objects.Reference {
	reference := objects.Reference{Child: d.name, Key: key.ForeignKey}
	for _, p := range key.parts {
		reference.Columns = append(reference.Columns, p.column.name)
	}
	return reference
}
