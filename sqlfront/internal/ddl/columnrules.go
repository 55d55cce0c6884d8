package ddl

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/proto/query"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// MySQL's limits, kept so that a dump restores there.
const (
	maxColumns = 1017
	maxRowSize = 65535
)

func (d *draft) checkColumnNames() error {
	switch {
	case len(d.columns) == 0:
		return sqlerr.New(noColumns, "A table must have at least 1 column")
	case len(d.columns) > maxColumns:
		return sqlerr.New(tooManyColumns, "Too many columns")
	}
	seen := make(map[string]bool, len(d.columns))
	for _, c := range d.columns {
		if err := checkName(c.name, wrongColumnName, "column"); err != nil {
			return err
		}
		if sql.IsHiddenSystemColumn(c.name) {
			return sqlerr.New(wrongColumnName, "Incorrect column name '%s'", c.name)
		}
		if seen[strings.ToLower(c.name)] {
			return errDuplicateColumn(c.name)
		}
		seen[strings.ToLower(c.name)] = true
	}
	return nil
}

func errDuplicateColumn(name string) error {
	return sqlerr.New(duplicateColumn, "Duplicate column name '%s'", name)
}

// checkDependencies makes sure that a row's computed columns can be filled from left to right.
func (d *draft) checkDependencies() error {
	for i, c := range d.columns {
		for _, name := range slices.Concat(references(c.given.GeneratedExpr), references(c.given.Default)) {
			used := d.columnNamed(name.Name.String())
			if used == nil {
				continue // The binder reports it.
			}
			_, computedDefault := used.given.Default.(*ast.ParenExpr)
			later, generated := slices.Index(d.columns, used) >= i, c.given.GeneratedExpr != nil
			switch {
			case generated && bool(used.given.Autoincrement):
				return sqlerr.New(generatedOnAutoKey, "Generated column '%s' cannot refer to auto-increment column.", c.name)
			case generated && later && used.given.GeneratedExpr != nil:
				return sqlerr.New(generatedLooksAhead, "Generated column can refer only to generated columns defined prior to it.")
			case !generated && later && (computedDefault || used.given.GeneratedExpr != nil):
				return sqlerr.New(defaultLooksAhead, "Default value expression of column '%s' cannot refer to a column defined after it "+
					"if that column is a generated column or has an expression as default value.", c.name)
			}
		}
	}
	return nil
}

func (d *draft) checkAutoIncrement() error {
	seen := false
	for _, c := range d.columns {
		if !c.bound.AutoIncrement {
			continue
		}
		switch {
		case !types.IsInteger(c.bound.Type) || c.bound.Generated != nil:
			return sqlerr.New(wrongColumnSpecifier, "Incorrect column specifier for column '%s'", c.name)
		case c.bound.Default != nil:
			return sqlerr.New(invalidDefault, "Invalid default value for '%s'", c.name)
		case seen || !slices.ContainsFunc(d.indexes, func(x *index) bool { return x.parts[0].column == c }):
			return sqlerr.New(wrongAutoKey, "Incorrect table definition; there can be only one auto column and it must be defined as a key")
		}
		seen = true
	}
	return nil
}

func (d *draft) checkRowSize() error {
	var size, nullable int64
	for _, c := range d.columns {
		t := c.bound.Type
		if c.bound.HiddenSystem {
			continue
		}
		if c.bound.Nullable {
			nullable++
		}
		if size += sizeInMySQL(t); t.Type() == sqltypes.VarChar || t.Type() == sqltypes.VarBinary {
			size += 1 + min(sizeInMySQL(t)/256, 1)
		}
	}
	if size+(nullable+7)/8 > maxRowSize {
		return sqlerr.New(rowTooLarge, "Row size too large. The maximum row size for the used table type, not counting BLOBs, is %d. "+
			"You have to change some columns to TEXT or BLOBs", maxRowSize)
	}
	return nil
}

var fixedSizes = map[query.Type]int64{
	sqltypes.Int8: 1, sqltypes.Uint8: 1, sqltypes.Year: 1, sqltypes.Enum: 1, sqltypes.Set: 1, sqltypes.Bit: 1,
	sqltypes.Int16: 2, sqltypes.Uint16: 2, sqltypes.Int24: 3, sqltypes.Uint24: 3, sqltypes.Date: 3, sqltypes.Time: 3,
	sqltypes.Int32: 4, sqltypes.Uint32: 4, sqltypes.Float32: 4, sqltypes.Timestamp: 4, sqltypes.Datetime: 5,
	sqltypes.Int64: 8, sqltypes.Uint64: 8, sqltypes.Float64: 8,
}

// sizeInMySQL returns what MySQL counts for a value, or a little less.
func sizeInMySQL(t sql.Type) int64 {
	const outOfRow = 9
	if size, ok := fixedSizes[t.Type()]; ok {
		return size
	}
	if decimal, ok := t.(sql.DecimalType); ok {
		return (int64(decimal.Precision())*4 + 8) / 9
	}
	if text, ok := t.(sql.StringType); ok && !types.IsTextBlob(t) {
		return text.MaxByteLength()
	}
	return outOfRow
}

func isSpatial(t sql.Type) bool { return t.Type() == sqltypes.Geometry }
