package ddl

import (
	"errors"
	"io"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
)

// createFromQuery is CREATE TABLE ... SELECT.
func (d *draft) createFromQuery(query ast.SelectStatement) error {
	if !d.temporary {
		if err := d.authorizeOn(ast.AuthType_INSERT, d.name); err != nil {
			return err
		}
	}
	plan, err := d.Plan(d.ctx, query)
	if err != nil {
		return err
	}
	sources := make(map[*column]source)
	for i, selected := range plan.Schema(d.ctx) {
		c := d.columnNamed(selected.Name)
		if _, twice := sources[c]; twice {
			return errDuplicateColumn(selected.Name)
		}
		if c == nil {
			if c, err = d.columnLike(selected, selectedColumn(d.ctx, plan, i)); err != nil {
				return err
			}
		}
		// The query's columns come last, in its order.
		d.columns = append(slices.DeleteFunc(d.columns, func(other *column) bool { return other == c }), c)
		sources[c] = source{position: i, from: selected.Type, converts: true}
	}
	table, err := d.create()
	if err != nil {
		return err
	}
	if d.affected, err = d.fill(table, sources, func(add func(sql.Row) error) error { return d.eachResult(plan, add) }); err != nil {
		return err
	}
	return d.verifyRows(d.Txn.Current(table), true)
}

func (d *draft) eachResult(plan sql.Node, f func(sql.Row) error) error {
	rows, err := d.Analyzer.ExecBuilder.Build(d.ctx, plan, nil)
	if err != nil {
		return err
	}
	for err == nil {
		var row sql.Row
		if row, err = rows.Next(d.ctx); err == nil {
			err = f(row)
		}
	}
	if closing := rows.Close(d.ctx); errors.Is(err, io.EOF) {
		return closing
	}
	return err
}

func (d *draft) columnLike(selected, origin *sql.Column) (_ *column, err error) {
	c, t := d.newColumn(), selected.Type
	if variable, ok := t.(sql.SystemVariableType); ok {
		t = variable.UnderlyingType()
	}
	c.name, c.given = selected.Name, ast.ColumnType{ResolvedType: t, NotNull: ast.BoolVal(!selected.Nullable)}
	if origin == nil {
		return c, nil
	}
	value := origin.Default
	if c.bounds = scalar.BoundsOf(origin); value == nil {
		return c, nil
	}
	text := expressionText(d.ctx, value, nil)
	if stored, ok := value.Expr.(*sql.UnresolvedColumnDefault); ok {
		text = codec.Text(stored.ExprString)
	}
	if c.given.Default, err = parseExpression(text); len(references(c.given.Default)) > 0 {
		c.given.Default = nil // The columns that it needs may not have been selected.
	}
	return c, err
}

// selectedColumn returns the table's column that a query gives unchanged as its
// column i, if there is one.
func selectedColumn(ctx *sql.Context, node sql.Node, i int) *sql.Column {
	schema, children := node.Schema(ctx), node.Children()
	if len(children) != 1 {
		return schema[i]
	}
	below := children[0].Schema(ctx)
	projector, ok := node.(sql.Projector)
	if !ok {
		if len(below) != len(schema) {
			return nil
		}
		return selectedColumn(ctx, children[0], i)
	}
	e := projector.ProjectedExprs()[i]
	if alias, ok := e.(*expression.Alias); ok {
		e = alias.Child
	}
	if field, ok := e.(*expression.GetField); ok && uint(field.Index()) < uint(len(below)) {
		return selectedColumn(ctx, children[0], field.Index())
	}
	return nil
}
