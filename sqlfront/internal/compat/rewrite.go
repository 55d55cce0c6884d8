package compat

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Bind resolves the names of a parsed statement, with this package's operators in
// place of the library's. It leaves the tree as it was.
func Bind(ctx *sql.Context, b *planbuilder.Builder, tree ast.Statement, text string) (sql.Node, *sql.QueryFlags, error) {
	r := rewriter{ctx: ctx}
	defer r.restore()
	if r.walk(tree); r.err != nil {
		return nil, nil, r.err
	}
	bound, flags, err := b.BindOnly(tree, text, nil)
	if show, ok := tree.(*ast.Show); ok && show.ShowIndexFilterOpt != nil && err == nil {
		bound, err = bindIndexFilter(ctx, b, bound, show.ShowIndexFilterOpt)
	}
	if sql.ErrTableNotFound.Is(err) {
		r.restore()
		r.undo, err = nil, explainMissing(ctx, tree, err)
	}
	if err != nil && err.Error() == "incorrect arguments to: NAME_CONST" {
		err = sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to NAME_CONST")
	}
	return bound, flags, err
}

// explainMissing tells a column whose table is not in the query from a missing
// table, and gives that its database.
func explainMissing(ctx *sql.Context, tree ast.Statement, err error) error {
	missing := func(name ast.TableIdent) bool {
		return strings.EqualFold(err.Error(), sql.ErrTableNotFound.New(name.String()).Error())
	}
	var column *ast.ColName
	var table ast.TableName
	syntax.Visit(tree, func(node any) {
		switch n := node.(type) {
		case *ast.ColName:
			if column == nil && !n.Qualifier.IsEmpty() && missing(n.Qualifier.Name) {
				column = n
			}
		case *ast.AliasedTableExpr:
			if name, ok := n.Expr.(ast.TableName); ok && missing(name.Name) {
				table = name
			}
		case *ast.Insert:
			if missing(n.Table.Name) {
				table = n.Table
			}
		}
	})
	if !table.IsEmpty() {
		return sql.ErrTableNotFound.New(cmp.Or(table.DbQualifier.String(), ctx.GetCurrentDatabase()) + "." + table.Name.String())
	}
	if column == nil {
		return err
	}
	if ddl, ok := tree.(*ast.DDL); ok && ddl.TriggerSpec != nil {
		row, event := strings.ToUpper(column.Qualifier.Name.String()), strings.ToUpper(ddl.TriggerSpec.Event)
		if row == "OLD" && event == "INSERT" || row == "NEW" && event == "DELETE" {
			return sqlerr.New(1363, "There is no %s row in on %s trigger", row, event)
		}
	}
	return sql.ErrColumnNotFound.New(column.Qualifier.Name.String() + "." + column.Name.String())
}

// parser reads stored definitions for the library, as Bind would have them.
type parser struct{ syntax.Parser }

func rewritten(tree ast.Statement, err error) (ast.Statement, error) {
	if err != nil {
		return tree, err
	}
	// The library reads a column's default or a check as a SELECT of it alone.
	query, ok := tree.(*ast.Select)
	r := rewriter{inDefinition: ok && len(query.From) == 0}
	r.walk(tree)
	return tree, r.err
}

func (p parser) ParseSimple(query string) (ast.Statement, error) {
	return rewritten(p.Parser.ParseSimple(query))
}

func (p parser) Parse(ctx *sql.Context, query string, multi bool) (tree ast.Statement, parsed, rest string, err error) {
	return p.ParseWithOptions(ctx, query, ';', multi, sql.LoadSqlMode(ctx).ParserOptions())
}

func (p parser) ParseWithOptions(ctx context.Context, query string, end rune, multi bool, o ast.ParserOptions) (tree ast.Statement, parsed, rest string, err error) {
	tree, parsed, rest, err = p.Parser.ParseWithOptions(ctx, query, end, multi, o)
	tree, err = rewritten(tree, err)
	return tree, parsed, rest, err
}

func (p parser) ParseOneWithOptions(ctx context.Context, query string, o ast.ParserOptions) (ast.Statement, int, error) {
	tree, end, err := p.Parser.ParseOneWithOptions(ctx, query, o)
	tree, err = rewritten(tree, err)
	return tree, end, err
}

// rewriter changes a syntax tree in place, and can change it back.
type rewriter struct {
	ctx *sql.Context // nil for a stored definition
	// intercept, if set, is called for each expression in place of the corrections.
	// It returns any replacement, and whether to go on into the expression.
	intercept func(e ast.Expr) (ast.Expr, bool)
	undo      []func()
	// inDefinition is set within a column's definition.
	inDefinition bool
	// depth counts the query blocks around; inFilter is set in the outermost one's WHERE.
	depth    int
	inFilter bool
	err      error
}

func (r *rewriter) restore() {
	for i := len(r.undo) - 1; i >= 0; i-- {
		r.undo[i]()
	}
}

// change sets a field of the tree.
func change[T any](r *rewriter, field *T, value T) {
	old := *field
	r.undo = append(r.undo, func() { *field = old })
	*field = value
}

func (r *rewriter) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *rewriter) walk(node any) { r.walkValue(reflect.ValueOf(node)) }

func (r *rewriter) walkFields(node any) { r.walkValue(reflect.ValueOf(node).Elem()) }

var exprType = reflect.TypeFor[ast.Expr]()

// walkValue finds every field that holds an expression. The parser's own Walk
// leaves some out, and cannot replace them.
func (r *rewriter) walkValue(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		if v.Type() != exprType {
			r.walkValue(v.Elem())
		} else if !v.IsNil() && v.CanSet() {
			r.replace(v.Addr().Interface().(*ast.Expr))
		}
	case reflect.Pointer:
		if !v.IsNil() && v.CanInterface() && r.visit(v.Interface()) {
			r.walkValue(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			r.walkValue(v.Field(i))
		}
	case reflect.Slice:
		if element := v.Type().Elem().Kind(); element != reflect.Uint8 && element != reflect.String {
			for i := range v.Len() {
				r.walkValue(v.Index(i))
			}
		}
	}
}

func (r *rewriter) replace(field *ast.Expr) {
	var replacement ast.Expr
	descend := false
	if r.intercept == nil {
		replacement = r.expr(*field)
	} else {
		replacement, descend = r.intercept(*field)
	}
	if descend {
		r.walk(*field)
	} else if replacement != nil {
		change(r, field, replacement)
	}
}

// visit handles the nodes whose place matters, and reports whether to go on into it.
func (r *rewriter) visit(node any) bool {
	switch node.(type) {
	case *ast.ProcedureSpec, *ast.EventSpec:
		return false // Their statements are bound when they run.
	case *ast.Limit, *ast.ColName, *ast.SQLVal, *ast.Frame:
		return false
	}
	if r.intercept != nil {
		return true
	}
	switch n := node.(type) {
	case *ast.Show:
		return n.ShowIndexFilterOpt == nil
	case *ast.AsOf:
		if n.Time != nil { // The library takes only text for a point.
			text := &ast.FuncExpr{Name: ast.NewColIdent("concat"), Exprs: ast.SelectExprs{&ast.AliasedExpr{Expr: n.Time}}}
			change(r, &n.Time, ast.Expr(text))
		}
	case *ast.Select:
		r.rewriteSelect(n)
	case *ast.Where:
		if n.Type == ast.WhereStr {
			r.inFilter = r.depth == 1
			change(r, &n.Expr, r.filter(n.Expr))
			r.inFilter = false
		} else {
			change(r, &n.Expr, r.condition(n.Expr))
		}
	case *ast.JoinTableExpr:
		r.walk(n.LeftExpr)
		r.walk(n.RightExpr)
		if n.Condition.On != nil {
			change(r, &n.Condition.On, r.filter(n.Condition.On))
		}
	case *ast.AliasedExpr:
		if widened := widenedInteger(n.Expr, math.MaxInt8); widened != nil {
			change(r, &n.Expr, widened)
			return false
		}
		return true
	case *ast.ValuesStatement:
		for _, row := range n.Rows {
			for i := range row {
				if widened := widenedInteger(row[i], math.MinInt64); widened != nil {
					change(r, &row[i], widened)
				}
			}
		}
		return true
	case *ast.AliasedValues:
		for i, row := range n.Values {
			if len(row) != len(n.Values[0]) && len(row)*len(n.Values[0]) == 0 { // The library checks the other rows.
				r.fail(sqlerr.New(1136, "Column count doesn't match value count at row %d", i+1))
			}
		}
		return true
	case *ast.CheckConstraintDefinition:
		r.requireStable(n.Expr, 3814, "a check constraint")
		return true
	case *ast.ColumnDefinition:
		r.defineColumn(n)
	case *ast.DefaultSpec:
		r.defineDefault(&n.Value)
	default:
		return true
	}
	return false
}

// builder makes an expression from its bound arguments.
type builder func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error)

// injection is the library's hook for an expression that it does not build itself.
type injection struct {
	source ast.Expr
	build  builder
}

func (i injection) String() string { return ast.String(i.source) }

func (i injection) WithResolvedChildren(ctx context.Context, children []any) (any, error) {
	args := make([]sql.Expression, len(children))
	for n, child := range children {
		args[n] = child.(sql.Expression)
	}
	return i.build(ctx.(*sql.Context), args...)
}

// injected stands for source, with arguments that are rewritten already.
func injected(source ast.Expr, build builder, args ...ast.Expr) ast.Expr {
	return ast.InjectedExpr{
		Auth:       ast.AuthInformation{AuthType: ast.AuthType_IGNORE},
		Expression: injection{source, build},
		Children:   args,
	}
}

func (r *rewriter) inject(source ast.Expr, build builder, args ...ast.Expr) ast.Expr {
	rewritten := make([]ast.Expr, len(args))
	for i, arg := range args {
		if rewritten[i] = r.expr(arg); rewritten[i] == nil {
			rewritten[i] = arg
		}
	}
	return injected(source, build, rewritten...)
}
