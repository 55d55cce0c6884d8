package bind

import (
	"cmp"
	"context"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// RowColumn is a column that an expression over one row may name.
type RowColumn struct {
	Name  string
	Value *expr.Expr
}

// ErrNotOfRow is why [Row] refuses a subquery, a variable or an aggregate. Its caller knows MySQL's number for that.
var ErrNotOfRow = sqlerr.New(sqlerr.Syntax, "The expression must depend on its own row alone")

// Row binds a default, a generated column, a check or a part of a functional index over the columns of a table.
func Row(x *expr.Builder, table string, columns []RowColumn, tree ast.Expr) (*expr.Expr, error) {
	var foreign bool
	syntax.Visit(tree, func(node any) {
		switch n := node.(type) {
		case *ast.Subquery, *ast.GroupConcatExpr, *ast.MatchExpr, *ast.Default, *ast.ValuesFuncExpr:
			foreign = true
		case *ast.ColName:
			foreign = foreign || isVariable(n)
		case *ast.SQLVal:
			foreign = foreign || n.Type == ast.ValArg
		case *ast.FuncExpr:
			foreign = foreign || n.Over != nil || expr.IsAggregate(n.Name.Lowered()) || n.Name.EqualString(syntax.AssignFunction)
		}
	})
	if foreign {
		return nil, ErrNotOfRow
	}
	b := newBinder(Context{Ctx: context.Background(), Builder: x}, nil)
	defer b.enterBlock()()
	row := &source{alias: table}
	for _, c := range columns {
		row.columns = append(row.columns, column{name: c.Name, value: c.Value})
	}
	b.scope.from = relationOf(nil, row)
	if IsArrayCast(tree) {
		return scalar.Bind(b.x, unparenthesized(tree), b.expression)
	}
	return b.expression(tree)
}

// IsArrayCast reports whether an expression is CAST(... AS ... ARRAY), which only a part of an index may be.
func IsArrayCast(tree ast.Expr) bool {
	call, ok := unparenthesized(tree).(*ast.FuncExpr)
	return ok && call.Name.EqualString(syntax.ArrayFunction)
}

// ErrMisplacedArrayCast refuses such a cast anywhere else.
func ErrMisplacedArrayCast() error {
	return sqlerr.Unsupported("CAST(... AS ... ARRAY) anywhere but as a whole part of an index")
}

// ParseStored parses an expression that a table's definition holds.
func ParseStored(text codec.Text) (ast.Expr, error) {
	if text == "0x" { // how format version 1 spells an empty binary string
		text = "''"
	}
	s, _, err := syntax.Parse("SELECT "+string(text), syntax.Mode{})
	if err != nil {
		return nil, err
	}
	if query, ok := s.AST.(*ast.Select); ok && len(query.SelectExprs) == 1 {
		if item, ok := query.SelectExprs[0].(*ast.AliasedExpr); ok {
			return item.Expr, nil
		}
	}
	return nil, sqlerr.New(sqlerr.Damaged, "A stored expression is damaged: %s", text)
}

// columnFunction binds DEFAULT(column) or VALUES(column).
func (b *binder) columnFunction(tree ast.Expr) (*expr.Expr, error) {
	if b.special != nil {
		if e, err := b.special(tree); e != nil || err != nil {
			return e, err
		}
	}
	if inserted, ok := tree.(*ast.ValuesFuncExpr); ok {
		_, err := b.name(inserted.Name)
		return b.x.Null(), err // Outside an upsert it is NULL.
	}
	name := syntax.DefaultColumn(tree.(*ast.Default))
	if name.Name.IsEmpty() {
		return nil, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near 'DEFAULT'")
	}
	for s := b.scope; s != nil; s = s.outer {
		if c, err := s.from.find(name, b.scope.clause); err != nil {
			return nil, err
		} else if c != nil {
			return b.defaultOf(c)
		}
	}
	return nil, errUnknownColumn(spell(name), b.scope.clause)
}

func (b *binder) defaultOf(c *column) (*expr.Expr, error) {
	var stored codec.Column
	if c.origin.Layout != nil {
		stored = *c.origin.Layout.Columns[c.origin.Position].Column
	}
	switch {
	case stored.AutoIncrement:
		stored.Default = "0"
	case stored.Default == "" && !stored.Nullable:
		return nil, sqlerr.New(noDefault, "Field '%s' doesn't have a default value", c.name)
	}
	tree, err := ParseStored(cmp.Or(stored.Default, "NULL"))
	if err != nil {
		return nil, err
	}
	if _, computed := tree.(*ast.ParenExpr); computed {
		return nil, sqlerr.New(defaultOfExpression, "DEFAULT function cannot be used with default value expressions")
	}
	e, err := Row(b.x, "", nil, tree)
	if err != nil {
		return nil, err
	}
	return b.x.Convert(e, c.value.Type), nil
}
