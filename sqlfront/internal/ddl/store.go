package ddl

import (
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// store stages a finished draft in place of its table's definition.
func (d *draft) store(table rowstore.Table) (err error) {
	rewrites := d.table.Indexes[0].Tree != d.old.Definition.Indexes[0].Tree || d.discards != ""
	for i, c := range d.columns {
		rewrites = rewrites || !c.keepsRows(&d.table.Columns[i])
	}
	if err := d.checkOnline(rewrites); err != nil {
		return err
	}
	if rewrites {
		err = d.rewrite(table)
	} else if err = d.setInitialFields(); err == nil {
		err = d.alterIfChanged(table, d.table)
	}
	if err != nil {
		return err
	}
	if err := d.storeAutoIncrement(table); err != nil {
		return err
	}
	if err := d.verifyRows(d.Txn.Current(table), rewrites); err != nil {
		return err
	}
	if slices.ContainsFunc(d.foreignKeys, func(key *foreignKey) bool { return !key.existed }) {
		return d.touchParents(d.table.ForeignKeys)
	}
	return nil
}

func (d *draft) storeAutoIncrement(table rowstore.Table) error {
	if d.nextAutoIncrement == nil || d.Txn.Current(table).AutoIncrement == nil {
		return nil
	}
	return d.Txn.SetAutoIncrement(d.ctx, table, *d.nextAutoIncrement)
}

// converts reports whether a finished draft's column may have other values than before.
func (d *draft) converts(c *column) bool {
	return c.old != nil && !d.table.Columns[d.table.ColumnAt(c.slot)].Type.Holds(c.old.Type)
}

// keepsRows reports whether the stored rows are right for a column as it is to be.
func (c *column) keepsRows(now *codec.Column) bool {
	if c.old == nil {
		_, same := c.initialValue()
		return same
	}
	return now.Type.Holds(c.old.Type) && (now.Nullable || !c.old.Nullable) && (!now.AutoIncrement || c.old.AutoIncrement) &&
		(now.Generated == "" || now.Generated == c.old.Generated)
}

// setInitialFields gives each new column the one value that it has in all old rows.
func (d *draft) setInitialFields() error {
	for i, c := range d.columns {
		v, _ := c.initialValue()
		if c.old != nil || v.IsNull() {
			continue
		}
		stored, err := codec.New(d.table.Columns[i].Type)
		if err != nil {
			return err
		}
		d.table.Columns[i].Initial = new(stored.Write([]byte{}, v))
	}
	return nil
}

// rewrite streams the old rows into new trees.
func (d *draft) rewrite(table rowstore.Table) error {
	discarded, err := d.rowTest(table.Layout, d.discards)
	if err != nil {
		return err
	}
	converts := make([]bool, len(d.columns))
	for i, c := range d.columns {
		converts[i] = d.converts(c)
	}
	_, err = d.fill(table, func(m *write.Maker, add func() error) error {
		m.FillsZero = true
		m.KeepsZero = m.KeepsZero || slices.ContainsFunc(d.columns, func(c *column) bool { return c.automatic && c.old != nil && c.old.AutoIncrement })
		return d.eachRow(table, func(old *codec.Row) error {
			if skip, err := discarded(old); skip || err != nil {
				return err
			}
			m.Start()
			for i, c := range d.columns {
				if err := d.carry(m, i, c, old, converts[i]); err != nil {
					return err
				}
			}
			return add()
		})
	})
	return err
}

// carry gives a column of a new row what it had in the old.
func (d *draft) carry(m *write.Maker, position int, c *column, old *codec.Row, converts bool) error {
	switch {
	case c.generated.exists():
		return nil
	case c.old == nil && c.notNull && !c.automatic && !c.defaultValue.exists():
		return d.carryNothing(m, position, c)
	case c.old == nil:
		return nil
	}
	field := old.Field(c.slot)
	if field == nil && c.notNull && !c.automatic && d.Env.Strict {
		return errInvalidNull()
	}
	if field == nil || !converts {
		return m.Keep(position, field)
	}
	v, err := c.old.Codec.Read(field)
	from := c.old.Codec.ValueType()
	switch {
	case err != nil:
		return err
	case from.Base == value.Enum && c.Type.Base == value.Enum && v.Uint() == 0: // what an ENUM holds in place of an invalid value
		return m.Keep(position, field)
	}
	if d.Env.Strict && cutsVarchar(v, from, c.Type) {
		return sqlerr.New(sqlerr.DataTruncated, "Data truncated for column '%s' at row %d", c.name, m.Count())
	}
	v, from = asCopied(&d.Env.Context, v, from, c.Type)
	return m.Set(position, v, from)
}

// carryNothing serves a new column that is NOT NULL and has no default. It gets its type's zero, if that is allowed.
func (d *draft) carryNothing(m *write.Maker, position int, c *column) error {
	switch {
	case c.Type.Base == value.Geometry:
		return errInvalidNull()
	case mayForbidZero(c.Type):
		zero := value.String(d.Env.ToText(c.Type.Zero(), c.Type))
		return m.Set(position, zero, value.TypeOfValue(zero, value.DefaultCollation))
	}
	return nil
}

func errInvalidNull() error { return sqlerr.New(invalidNull, "Invalid use of NULL value") }

// fill replaces a table's rows with those that feed makes and adds, and counts them.
func (d *draft) fill(table rowstore.Table, feed func(m *write.Maker, add func() error) error) (int, error) {
	build, err := d.Txn.Rebuild(d.ctx, table, d.table)
	if err != nil {
		return 0, err
	}
	m, err := d.newMaker(build.Layout())
	if err != nil {
		return 0, err
	}
	err = feed(m, func() error {
		row, err := m.Finish()
		if err = cmp.Or(err, d.Env.Failure()); err != nil {
			return err
		}
		return build.Add(row)
	})
	if err != nil {
		return 0, err
	}
	return m.Count(), build.Finish()
}

func (d *draft) newMaker(layout *rowstore.Layout) (*write.Maker, error) {
	bound, err := bind.Table(layout)
	if err != nil {
		return nil, err
	}
	m := write.NewMaker(bound, d.Env)
	m.KeepsZero = d.hasMode(sql.NoAutoValueOnZero)
	if d.nextAutoIncrement != nil {
		m.Last = max(*d.nextAutoIncrement, 1) - 1
	}
	return m, nil
}

// eachRow reads a locked table. A row is good during its call.
func (d *draft) eachRow(table rowstore.Table, f func(*codec.Row) error) error {
	var rows rowstore.Cursor
	err := d.Txn.Scan(d.ctx, &rows, table, rowstore.Read{Ranges: rowstore.Everything, Lock: rowstore.ForShare, View: rowstore.BeforeScan})
	for err == nil && rows.Next() {
		err = f(rows.Row())
	}
	if err != nil {
		return err
	}
	return rows.Err()
}
