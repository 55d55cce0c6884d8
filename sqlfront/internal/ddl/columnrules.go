package ddl

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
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
	if !slices.ContainsFunc(d.columns, func(c *column) bool { return !c.invisible }) {
		return sqlerr.New(noVisibleColumn, "A table must have at least one visible column.")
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
		for _, name := range slices.Concat(references(c.generated.tree), references(c.defaultValue.tree)) {
			used := d.columnNamed(name.Name.String())
			if used == nil {
				continue // The binder reports it.
			}
			_, computedDefault := used.defaultValue.tree.(*ast.ParenExpr)
			later, generated := slices.Index(d.columns, used) >= i, c.generated.exists()
			switch {
			case generated && used.automatic:
				return sqlerr.New(generatedOnAutoKey, "Generated column '%s' cannot refer to auto-increment column.", c.name)
			case generated && later && used.generated.exists():
				return sqlerr.New(generatedLooksAhead, "Generated column can refer only to generated columns defined prior to it.")
			case !generated && later && (computedDefault || used.generated.exists()):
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
		if !c.automatic {
			continue
		}
		switch {
		case !c.Type.IsInteger() || c.Type.Base == value.Year || c.Type.Base == value.Bit || c.generated.exists():
			return sqlerr.New(wrongColumnSpecifier, "Incorrect column specifier for column '%s'", c.name)
		case c.defaultValue.text != "":
			return errInvalidDefault(c)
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
		t := c.Type
		if c.functional {
			continue
		}
		if !c.notNull {
			nullable++
		}
		size += sizeInMySQL(t)
		if t.Base == value.VarChar {
			size += 1 + min(sizeInMySQL(t)/256, 1)
		}
	}
	if size+(nullable+7)/8 > maxRowSize {
		return sqlerr.New(rowTooLarge, "Row size too large. The maximum row size for the used table type, not counting BLOBs, is %d. "+
			"You have to change some columns to TEXT or BLOBs", maxRowSize)
	}
	return nil
}
