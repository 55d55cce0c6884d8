package bind

import (
	"context"
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Context is what a statement is bound in.
type Context struct {
	// Ctx ends the binding when it is cancelled.
	Ctx      context.Context
	Catalog  Catalog
	Builder  *expr.Builder // used for this statement alone
	Database string        // the current one, or ""
	// Variables is nil outside a stored program.
	Variables Variables
	// Function finds a stored function, or fails. If it is nil there are none.
	Function func(name engine.Name) (*Function, error)
	// Permanent, if set, finds the table that a temporary one hides. That is the one which a view means.
	Permanent func(name engine.Name) (table rowstore.Table, found bool, err error)
	// FullGroupBy is ONLY_FULL_GROUP_BY.
	FullGroupBy bool
	// SelectLimit, unless it is nil, is the LIMIT of a client's query that has none.
	SelectLimit *uint64
}

// Statement is a bound statement, with all that it rests on.
type Statement struct {
	*logical.Statement
	// Results describes a query's outputs.
	Results []Result
	// Change is nil for a query.
	Change *Change

	Dependencies  []Dependency
	Privileges    []Privilege
	UserVariables []UserVariable
	Functions     []*Function
	// Transient says that the statement also rests on something else, and serves one execution.
	Transient bool
}

// Result describes one column of a query's rows.
type Result struct {
	Name     string
	Type     value.Type
	Nullable bool
	// Unnamed says that the name is the text of an expression.
	Unnamed bool
	Origin
}

// Origin says where a column comes from. It is empty for a computed one.
type Origin struct {
	Database             string
	Table, OriginalTable string
	OriginalName         string
	// Layout is the stored table that has the column at Position, or nil.
	Layout   *rowstore.Layout
	Position int
}

// maxColumns bounds the column ids of a statement, which views of views can multiply.
const maxColumns = 1 << 20

// binder binds one statement.
type binder struct {
	Context
	*Statement
	x *expr.Builder

	scope  *scope
	tables *commonTable // the innermost WITH
	view   viewContext
	blocks int

	// definedBy has the columns that belong to another block than the one that was open when they were made.
	definedBy map[expr.ColumnID]*block
	// references is nil but for References.
	references map[*ast.ColName]Reference
	// meaning is nil but for Meaning.
	meaning *syntax.Meaning
	// anyValues are the results of ANY_VALUE.
	anyValues map[*expr.Expr]bool
	// assigns says that the statement may change a user variable while it runs.
	assigns bool
	// fields are the user variables that LOAD DATA reads from its file.
	fields []column
	// special, if set, binds DEFAULT(column) and VALUES(column) for a write. It returns nil for what it leaves.
	special func(ast.Expr) (*expr.Expr, error)
}

// viewContext says within which views the binder is.
type viewContext struct {
	open      []engine.Name // outermost first
	asDefiner bool
	definer   string
	// lock is for the innermost view's own block, which takes it.
	lock rowLock
}

func newBinder(c Context, tree ast.SQLNode) *binder {
	return &binder{
		Context: c, Statement: &Statement{Statement: &logical.Statement{Builder: c.Builder}}, x: c.Builder,
		definedBy: map[expr.ColumnID]*block{}, anyValues: map[*expr.Expr]bool{}, assigns: assignsVariable(tree),
	}
}

// Query binds a SELECT, a set operation or a VALUES statement. Its INTO clause is the caller's to carry out.
func Query(c Context, tree ast.SelectStatement) (*Statement, error) {
	b := newBinder(c, tree)
	q, err := b.query(tree)
	if err != nil {
		return nil, err
	}
	if _, limited := q.Root.(*logical.Limit); !limited && c.SelectLimit != nil && tree.GetInto() == nil {
		q.Root = &logical.Limit{Input: q.Root, Count: b.x.Literal(value.Uint(*c.SelectLimit), value.UnsignedType)}
	}
	if limit, ok := q.Root.(*logical.Limit); ok {
		limit.CountsAll, limit.Outermost = countsAllRows(tree), true
	}
	return b.finish(q), nil
}

// Expressions binds expressions that have no FROM, as the one row of a query.
func Expressions(c Context, trees ...ast.Expr) (*Statement, error) {
	b := newBinder(c, ast.Exprs(trees))
	defer b.enterBlock()()
	q := &query{Query: logical.Query{Root: logical.One{}}}
	for _, tree := range trees {
		e, err := b.expression(tree)
		if err != nil {
			return nil, err
		}
		q.add("", e, Origin{})
	}
	if len(b.scope.aggregates) > 0 || len(b.scope.windows) > 0 {
		return nil, errGroupFunction()
	}
	return b.finish(q), nil
}

func (b *binder) finish(q *query) *Statement {
	b.Query = q.Query
	for i, output := range q.Outputs {
		b.Results = append(b.Results, Result{Name: q.names[i], Type: output.Type, Nullable: output.Nullable, Origin: q.origins[i]})
		b.Results[i].Unnamed = q.first != nil && q.first.items[i].unnamed
	}
	return b.Statement
}

// countsAllRows reports whether the first query block says SQL_CALC_FOUND_ROWS.
func countsAllRows(tree ast.SelectStatement) bool {
	switch n := tree.(type) {
	case *ast.Select:
		return n.QueryOpts.SQLCalcFoundRows
	case *ast.SetOp:
		return countsAllRows(n.Left)
	case *ast.ParenSelect:
		return countsAllRows(n.Select)
	}
	return false
}

// proceed fails if the statement was killed, or has grown too large.
func (b *binder) proceed() error {
	if len(b.Columns) > maxColumns {
		return sqlerr.New(tooManyColumns, "Too many columns")
	}
	return b.Ctx.Err()
}

// require checks a privilege, and notes it for later executions.
func (b *binder) require(p Privilege) error {
	if len(b.view.open) > 0 {
		p.View, p.AsDefiner, p.Definer = b.view.open[0], b.view.asDefiner, b.view.definer
	}
	if slices.Contains(b.Privileges, p) {
		return nil
	}
	b.Privileges = append(b.Privileges, p)
	return b.Catalog.Authorize(p)
}

// newColumn returns a new computed column with a type.
func (b *binder) newColumn(name string, t value.Type, nullable bool) *expr.Expr {
	return b.x.Column(b.NewColumn(logical.Column{Name: name, Type: t}), t, nullable)
}

// columnLike returns a new column that can hold an expression.
func (b *binder) columnLike(name string, e *expr.Expr) *expr.Expr {
	return b.x.ColumnLike(b.NewColumn(logical.Column{Name: name, Type: e.Type}), e)
}

// nullable returns an expression as it is where its row may be missing.
func nullable(e *expr.Expr) *expr.Expr {
	if e.Nullable {
		return e
	}
	copied := *e
	copied.Nullable = true
	return &copied
}

func columnIDs(columns []*expr.Expr) []expr.ColumnID {
	ids := make([]expr.ColumnID, len(columns))
	for i, c := range columns {
		ids[i] = c.Column
	}
	return ids
}
