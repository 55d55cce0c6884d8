package ddl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const primaryName = "PRIMARY"

// kindOfKeyOption goes by the parser's numbers, whose names it does not export.
// A bare KEY on a column is PRIMARY KEY.
var kindOfKeyOption = map[ast.ColumnKeyOption]codec.IndexKind{
	1: codec.Primary, 2: codec.Spatial, 3: codec.Unique, 4: codec.Unique, 5: codec.Primary, 6: codec.FullText,
}

var kindOfType = map[string]codec.IndexKind{
	"": codec.Plain, ast.PrimaryStr: codec.Primary, ast.UniqueStr: codec.Unique, ast.FulltextStr: codec.FullText, ast.SpatialStr: codec.Spatial,
}

var actionNames = map[ast.ReferenceAction]string{
	ast.Restrict: "RESTRICT", ast.Cascade: "CASCADE", ast.NoAction: "NO ACTION", ast.SetNull: setNull,
}

const setNull = "SET NULL"

// addElements adds all that CREATE TABLE lists.
func (d *draft) addElements(spec *ast.TableSpec) error {
	for _, definition := range spec.Columns {
		c := d.newColumn()
		d.columns = append(d.columns, c)
		if err := d.redefine(c, definition); err != nil {
			return err
		}
	}
	for _, x := range spec.Indexes {
		var kind string
		switch {
		case x.Info.Primary:
			kind = ast.PrimaryStr
		case x.Info.Unique:
			kind = ast.UniqueStr
		case x.Info.Fulltext:
			kind = ast.FulltextStr
		case x.Info.Spatial:
			kind = ast.SpatialStr
		case x.Info.Vector:
			kind = ast.VectorStr
		}
		if err := d.addIndex(&ast.IndexSpec{Type: kind, ToName: x.Info.Name, Fields: x.Fields, Options: x.Options}); err != nil {
			return err
		}
	}
	return d.addConstraints(spec.Constraints)
}

func (d *draft) newColumn() *column { return &column{slot: d.table.NewSlot()} }

// redefine gives a column a definition, and adds the keys that this declares.
func (d *draft) redefine(c *column, definition *ast.ColumnDefinition) error {
	given := &definition.Type
	c.name = definition.Name.String()
	c.declaration = declaration{
		declared: given, notNull: bool(given.NotNull || given.Autoincrement), saysNull: bool(given.Null), automatic: bool(given.Autoincrement),
		virtual: given.GeneratedExpr != nil && !bool(given.Stored), invisible: slices.Contains(d.statement.Table.Invisible, c.name),
		defaultValue: formula{tree: given.Default}, onUpdate: formula{tree: given.OnUpdate}, generated: formula{tree: given.GeneratedExpr},
	}
	if given.Comment != nil {
		c.comment = codec.Text(given.Comment.Val)
	}
	if kind, ok := kindOfKeyOption[given.KeyOpt]; ok {
		d.indexes = append(d.indexes, &index{Index: codec.Index{Kind: kind}, parts: []*part{{column: c}}})
	}
	if given.ForeignKeyDef == nil {
		return nil
	}
	key := *given.ForeignKeyDef
	key.Source = ast.Columns{definition.Name}
	return d.addForeignKey("", &key)
}

func (d *draft) addIndex(spec *ast.IndexSpec) error {
	kind, ok := kindOfType[strings.ToLower(spec.Type)]
	if !ok {
		return sqlerr.Unsupported(strings.ToUpper(spec.Type) + " indexes")
	}
	if using := spec.Using.Lowered(); using != "" && using != "btree" && using != "hash" {
		return sqlerr.Unsupported("indexes USING " + spec.Using.String())
	}
	x := &index{Index: codec.Index{Name: spec.ToName.String(), Kind: kind}}
	for _, option := range spec.Options {
		switch strings.ToLower(option.Name) {
		case "comment":
			x.Comment = codec.Text(option.Value.Val)
		case "visible", "invisible":
			x.Invisible = strings.EqualFold(option.Name, "invisible")
		}
	}
	if utf8.RuneCountInString(string(x.Comment)) > longestComment {
		return sqlerr.New(indexCommentTooLong, "Comment for index '%s' is too long (max = %d)", x.Name, longestComment)
	}
	for _, field := range spec.Fields {
		p := &part{name: field.Column.String(), expression: formula{tree: field.Expression}, descending: strings.EqualFold(field.Order, ast.DescScr)}
		if field.Length != nil {
			length, err := strconv.ParseUint(string(field.Length.Val), 10, 16)
			if err != nil {
				return errKeyTooLong()
			}
			if p.prefix = int(length); p.prefix == 0 {
				return sqlerr.New(emptyPrefix, "Key part '%s' length cannot be 0", p.name)
			}
		}
		x.parts = append(x.parts, p)
	}
	d.indexes = append(d.indexes, x)
	return nil
}

func (d *draft) addConstraints(constraints []*ast.ConstraintDefinition) error {
	for _, constraint := range constraints {
		switch details := constraint.Details.(type) {
		case *ast.CheckConstraintDefinition:
			d.checks = append(d.checks, &check{Check: codec.Check{Name: constraint.Name, Enforced: details.Enforced}, condition: formula{tree: details.Expr}})
		case *ast.ForeignKeyDefinition:
			if err := d.addForeignKey(constraint.Name, details); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) addForeignKey(name string, given *ast.ForeignKeyDefinition) error {
	if d.temporary {
		return errCannotAddForeignKey()
	}
	if given.OnDelete == ast.SetDefault || given.OnUpdate == ast.SetDefault {
		return sqlerr.Unsupported("SET DEFAULT in a foreign key")
	}
	key := &foreignKey{indexName: cmp.Or(name, given.Index), ForeignKey: codec.ForeignKey{
		Name: name, ParentDatabase: cmp.Or(given.ReferencedTable.DbQualifier.String(), d.name.Database),
		ParentTable: given.ReferencedTable.Name.String(), OnUpdate: actionNames[given.OnUpdate], OnDelete: actionNames[given.OnDelete],
	}}
	for _, source := range given.Source {
		key.parts = append(key.parts, &part{name: source.String()})
	}
	for _, target := range given.ReferencedColumns {
		key.ParentColumns = append(key.ParentColumns, target.String())
	}
	if len(key.parts) != len(key.ParentColumns) {
		return sqlerr.New(foreignKeyMismatch, "Incorrect foreign key definition for '%s': Key reference and table reference don't match",
			cmp.Or(name, "foreign key without name"))
	}
	d.foreignKeys = append(d.foreignKeys, key)
	return nil
}

func errCannotAddForeignKey() error {
	return sqlerr.New(cannotAddForeignKey, "Cannot add foreign key constraint")
}
