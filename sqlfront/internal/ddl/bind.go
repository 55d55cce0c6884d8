package ddl

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// bind has the library give the draft's columns their types, and bind and check its
// expressions. Each part of an index that is an expression then gets a hidden column.
func (d *draft) bind() error {
	create, err := d.planWithoutKeys()
	if err != nil {
		return err
	}
	schema, checks := create.PkSchema().Schema, create.Checks()
	for i, c := range d.columns {
		c.bound = schema[i].Copy()
		c.bound.AutoIncrement, c.bound.Extra = bool(c.given.Autoincrement), c.bounds.String()
		if precision, ok := timestampPrecision(&c.given); ok {
			c.bound.Type = scalar.TimestampType(precision, scalar.Zone{})
		}
	}
	for _, c := range d.checks {
		c.bound, checks = checks[0].Expr, checks[1:]
	}
	for _, x := range d.indexes {
		for i, p := range x.parts {
			if p.expression == nil {
				continue
			}
			if err := d.addHiddenColumn(p, sql.HiddenSystemColumnName(x.Name, i), checks[0].Expr); err != nil {
				return err
			}
			checks = checks[1:]
		}
	}
	return nil
}

// planWithoutKeys plans a CREATE TABLE in which the expressions of indexes follow
// the checks, as if they were checks too: both must depend on the row alone.
func (d *draft) planWithoutKeys() (*plan.CreateTable, error) {
	spec := &ast.TableSpec{TableOpts: []*ast.TableOption{{Name: "collate", Value: d.table.Collation}}}
	for _, c := range d.columns {
		given := c.given
		given.NotNull = given.NotNull || given.Autoincrement
		given.KeyOpt, given.ForeignKeyDef, given.Constraint, given.Autoincrement = 0, nil, nil, false
		if precision, ok := timestampPrecision(&given); ok {
			// The library would hold the default to the range of UTC's clock.
			given.ResolvedType = scalar.DatetimeType(precision)
		}
		spec.Columns = append(spec.Columns, &ast.ColumnDefinition{Name: ast.NewColIdent(c.name), Type: given})
	}
	addCheck := func(name string, e ast.Expr) {
		spec.AddConstraint(&ast.ConstraintDefinition{Name: name, Details: &ast.CheckConstraintDefinition{Expr: e}})
	}
	for _, c := range d.checks {
		addCheck(c.Name, c.parsed)
	}
	for _, x := range d.indexes {
		for _, p := range x.parts {
			if p.expression != nil {
				addCheck(x.Name, p.expression)
			}
		}
	}
	statement := &ast.DDL{
		Action: ast.CreateStr, TableSpec: spec, Temporary: d.temporary, Auth: ast.AuthInformation{AuthType: ast.AuthType_IGNORE},
		Table: ast.TableName{DbQualifier: ast.NewTableIdent(d.name.Database), Name: ast.NewTableIdent(d.name.Table)},
	}
	binder := planbuilder.New(d.ctx, d.Analyzer.Catalog, nil)
	binder.DisableAuth()
	bound, flags, err := compat.Bind(d.ctx, binder, statement, d.statement.Text)
	if err != nil {
		return nil, err
	}
	planned, err := compat.Analyze(d.ctx, d.Analyzer, bound, flags)
	if err != nil {
		return nil, err
	}
	create, ok := planned.(*plan.CreateTable)
	if !ok {
		return nil, fmt.Errorf("CREATE TABLE was planned as %T", planned)
	}
	return create, nil
}

// timestampPrecision returns the digits of fraction of a TIMESTAMP, and false for any other type.
func timestampPrecision(given *ast.ColumnType) (precision int, ok bool) {
	if t, resolved := given.ResolvedType.(sql.DatetimeType); resolved {
		return t.Precision(), t.Type() == sqltypes.Timestamp
	}
	if given.Length != nil {
		precision, _ = strconv.Atoi(string(given.Length.Val)) // Binding refuses too many digits.
	}
	return precision, strings.EqualFold(given.Type, "timestamp")
}

func (d *draft) addHiddenColumn(p *part, name string, e sql.Expression) error {
	t := e.Type(d.ctx)
	if _, ok := e.(*expression.GetField); ok {
		return sqlerr.New(functionalOnColumn, "Functional index on a column is not allowed. Consider using a regular index instead.")
	}
	if types.IsJSON(t) || isSpatial(t) {
		return sqlerr.New(functionalOnJSON, "Cannot create a functional index on a function that returns a JSON or GEOMETRY value.")
	}
	if p.column == nil {
		p.column = d.newColumn()
	}
	p.column.name = name
	p.column.bound = &sql.Column{
		Name: name, Type: t, Nullable: true, Virtual: true, HiddenSystem: true,
		Generated: &sql.ColumnDefaultValue{Expr: e, OutType: t, ReturnNil: true, Parenthesized: true},
	}
	d.columns = append(d.columns, p.column)
	return nil
}

// onColumns makes an expression read a row of these columns, and name them as they
// are to be stored: quoted, and without their table.
func onColumns(ctx *sql.Context, e sql.Expression, columns []*column) sql.Expression {
	placed, _, _ := transform.Expr(ctx, e, func(_ *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
		field, ok := e.(*expression.GetField)
		if !ok {
			return e, transform.SameTree, nil
		}
		for i, c := range columns {
			if ast.NewColIdent(c.name).EqualString(field.Name()) {
				field = expression.NewGetField(i, c.bound.Type, field.Name(), c.bound.Nullable)
			}
		}
		return field.WithQuotedNames(sql.DefaultMySQLSchemaFormatter, true), transform.NewTree, nil
	})
	return placed
}

// expressionText returns the stored form of a column's expression, which may be nil.
func expressionText(ctx *sql.Context, value *sql.ColumnDefaultValue, columns []*column) codec.Text {
	if value == nil {
		return ""
	}
	return codec.Text(onColumns(ctx, value, columns).String())
}
