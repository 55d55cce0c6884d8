package ddl

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// createFromQuery is CREATE TABLE ... SELECT.
func (d *draft) createFromQuery(tree ast.SelectStatement) error {
	if !d.temporary {
		if err := d.require(d.name, sql.PrivilegeType_Insert); err != nil {
			return err
		}
	}
	query, err := d.Host.Plan(tree)
	if err != nil {
		return err
	}
	targets, err := d.addSelected(query.Results)
	if err != nil {
		return err
	}
	table, err := d.create()
	if err != nil {
		return err
	}
	fill := d.fill
	if d.statement.Table.OnDuplicate != "" {
		fill = d.fillInTurn
	}
	d.affected, err = fill(table, func(m *write.Maker, add func() error) error {
		rows, err := query.Open()
		if err != nil {
			return err
		}
		return result.Each(rows, func(row []value.Value) error {
			m.Start()
			for i, c := range targets {
				if err := m.Set(d.table.ColumnAt(c.slot), row[i], query.Results[i].Type); err != nil {
					return err
				}
			}
			return add()
		})
	})
	if err != nil {
		return err
	}
	return d.verifyRows(d.Txn.Current(table), true)
}

// fillInTurn is fill for IGNORE and REPLACE, under which each row must find those before it.
func (d *draft) fillInTurn(table rowstore.Table, feed func(m *write.Maker, add func() error) error) (affected int, _ error) {
	m, err := d.newMaker(table.Layout)
	if err != nil {
		return 0, err
	}
	ignores := d.statement.Table.OnDuplicate == "IGNORE"
	d.Env.Strict = d.Env.Strict && !ignores
	var old codec.Row
	err = feed(m, func() error {
		row, err := m.Finish()
		for err = cmp.Or(err, d.Env.Failure()); err == nil; {
			if err = d.Txn.Insert(d.ctx, table, row, rowstore.ForUpdate); err == nil {
				table.Source().AutoIncrement().Observe(m.Last)
				affected++
				return nil
			}
			duplicate, ok := errors.AsType[*rowstore.Duplicate](err)
			if !ok || ignores {
				break
			}
			if _, err = d.Txn.Reread(table, duplicate.Key, &old); err == nil {
				affected, err = affected+1, d.Txn.Delete(d.ctx, table, duplicate.Key, &old)
			}
		}
		if fault := sqlerr.From(err); ignores && write.Skippable(fault) {
			d.Env.Warn(sqlerr.Code(fault.Num), "%s", fault.Message)
			return nil
		}
		return err
	})
	return affected, err
}

// addSelected returns the column for each of a query's. They come last in the table, in the query's order.
func (d *draft) addSelected(results []bind.Result) (targets []*column, err error) {
	for _, selected := range results {
		c := d.columnNamed(selected.Name)
		switch {
		case c == nil:
			if c, err = d.columnLike(selected); err != nil {
				return nil, err
			}
		case slices.Contains(targets, c):
			return nil, errDuplicateColumn(selected.Name)
		case c.generated.exists():
			return nil, sqlerr.New(generatedGivenValue, "The value specified for generated column '%s' in table '%s' is not allowed.",
				c.name, d.name.Table)
		}
		d.columns = append(slices.DeleteFunc(d.columns, func(other *column) bool { return other == c }), c)
		targets = append(targets, c)
	}
	return targets, nil
}

// columnLike returns a column for a result, with the default and the comment of the column that it shows.
func (d *draft) columnLike(selected bind.Result) (_ *column, err error) {
	c := d.newColumn()
	c.name, c.Type, c.notNull = selected.Name, codec.Storable(selected.Type), !selected.Nullable
	zero := c.notNull && (c.Type.IsNumber() || c.Type.Base == value.Char || c.Type.Base == value.VarChar || c.Type.Base == value.Time)
	var given codec.Text
	if selected.Layout == nil {
		c.Type = computedType(selected.Type)
	} else {
		origin := &selected.Layout.Definition.Columns[selected.Position]
		c.comment, given, zero = origin.Comment, origin.Default, zero && origin.AutoIncrement
		if c.onUpdate, err = storedFormula(origin.OnUpdate); err != nil {
			return nil, err
		}
	}
	if zero {
		given = spellLiteral(c.Type.Zero(), c.Type)
	}
	if c.defaultValue, err = storedFormula(given); len(references(c.defaultValue.tree)) > 0 {
		c.defaultValue = formula{} // The columns that it needs may not have been selected.
	}
	return c, err
}

// computedType returns the type that MySQL gives a column for an expression.
func computedType(t value.Type) value.Type {
	const widestInt, longestVarchar = 9, 512
	switch {
	case t.Base == value.BigInt && t.Width() <= widestInt:
		return value.IntegerType(value.Integer, t.Unsigned)
	case t.Base == value.VarChar && t.Length > longestVarchar:
		return codec.Storable(value.Type{Base: value.Text, Length: uint32(t.MaxBytes()), Collation: t.Collation})
	}
	return codec.Storable(t)
}
