package ddl

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// store stages a finished draft in place of its table's definition.
func (d *draft) store(table rowstore.Table) (err error) {
	rewrites := d.table.Indexes[0].Tree != d.old.Definition.Indexes[0].Tree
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
		_, hasZero := zeroOf(c.bound.Type)
		return !now.AutoIncrement && now.Generated == "" && c.bound.Default.IsLiteral() && (now.Nullable || hasZero)
	}
	return now.Type.Holds(c.old.Type) && (now.Nullable || !c.old.Nullable) && (!now.AutoIncrement || c.old.AutoIncrement) &&
		(now.Generated == "" || now.Generated == c.old.Generated)
}

// setInitialFields gives each new column the one value that it has in all old rows.
func (d *draft) setInitialFields() error {
	for i, c := range d.columns {
		if c.old != nil {
			continue
		}
		value, err := d.defaultOf(c.bound, nil, 1)
		if err != nil {
			return err
		}
		if value == nil {
			continue
		}
		stored, err := codec.New(d.table.Columns[i].Type, scalar.ZoneOf(d.ctx))
		if err != nil {
			return err
		}
		field, err := stored.AppendField(d.ctx, []byte{}, value)
		if err != nil {
			return err
		}
		d.table.Columns[i].Initial = &field
	}
	return nil
}

// rewrite streams the old rows into new trees.
func (d *draft) rewrite(table rowstore.Table) error {
	sources := make(map[*column]source)
	for _, c := range d.columns {
		if c.old != nil {
			sources[c] = source{
				position: d.old.Definition.ColumnAt(c.slot), from: c.old.Codec.Type(),
				converts: d.converts(c), keepsZero: c.old.AutoIncrement,
			}
		}
	}
	_, err := d.fill(table, sources, func(add func(sql.Row) error) error {
		return d.eachRow(table, func(old sql.Row, _ *codec.Row) error { return add(old) })
	})
	return err
}

// fill replaces a table's rows with those made from what feed adds, and counts them.
func (d *draft) fill(table rowstore.Table, sources map[*column]source, feed func(add func(sql.Row) error) error) (int, error) {
	build, err := d.Txn.Rebuild(d.ctx, table, d.table)
	if err != nil {
		return 0, err
	}
	maker, row := d.newRowMaker(sources), new(codec.Row)
	err = feed(func(input sql.Row) error {
		values, err := maker.make(input)
		if err == nil {
			err = build.Layout().Encode(d.ctx, row, values)
		}
		if err != nil {
			return err
		}
		return build.Add(row)
	})
	if err != nil {
		return 0, err
	}
	return maker.count, build.Finish()
}

// eachRow reads a locked table. Its arguments to f are good during the call.
func (d *draft) eachRow(table rowstore.Table, f func(sql.Row, *codec.Row) error) error {
	var (
		rows   rowstore.Cursor
		values sql.Row
	)
	err := d.Txn.Scan(d.ctx, &rows, table, rowstore.Read{Ranges: rowstore.Everything, Lock: rowstore.ForShare, View: rowstore.BeforeScan})
	for err == nil && rows.Next() {
		if values, err = table.Decode(values[:0], rows.Row(), nil); err == nil {
			err = f(values, rows.Row())
		}
	}
	if err != nil {
		return err
	}
	return rows.Err()
}
