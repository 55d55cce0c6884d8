package catalog

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/ddl"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Define returns the finished plan of a statement that creates, changes or drops a
// table or a database. It reports false for any other.
func (p *Provider) Define(a *analyzer.Analyzer, statement *syntax.Statement) (sql.Node, bool) {
	return p.DefineWith(a, statement, nil)
}

// DefineWith is Define for a statement with placeholders, which supply gives
// their values in the binder of CREATE TABLE ... SELECT.
func (p *Provider) DefineWith(a *analyzer.Analyzer, statement *syntax.Statement, supply func(*planbuilder.Builder)) (sql.Node, bool) {
	if !ddl.Handles(statement.AST) {
		return nil, false
	}
	return &definition{p, a, statement, supply}, true
}

// definition is the plan of a statement of package ddl. All its work, the
// privilege checks too, happens when it runs.
type definition struct {
	provider  *Provider
	analyzer  *analyzer.Analyzer
	statement *syntax.Statement
	supply    func(*planbuilder.Builder)
}

var _ sql.ExecSourceRel = (*definition)(nil)

func (*definition) Resolved() bool                 { return true }
func (*definition) IsReadOnly() bool               { return false }
func (*definition) Children() []sql.Node           { return nil }
func (*definition) Schema(*sql.Context) sql.Schema { return types.OkResultSchema }
func (d *definition) String() string               { return d.statement.Text }

func (d *definition) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return plan.NillaryWithChildren(d, children...)
}

func (d *definition) RowIter(ctx *sql.Context, _ sql.Row) (sql.RowIter, error) {
	if err := useTables(ctx); err != nil {
		return nil, err
	}
	env := ddl.Environment{Txn: txnOf(ctx), Analyzer: d.analyzer, Links: &d.provider.links, Plan: d.planQuery}
	affected, err := ddl.Run(ctx, env, d.statement)
	if err != nil {
		return nil, err
	}
	return sql.RowsToRowIter(sql.Row{types.NewOkResult(affected)}), nil
}

func (d *definition) planQuery(ctx *sql.Context, query ast.SelectStatement) (sql.Node, error) {
	return planWith(ctx, d.analyzer, query, d.statement.Text, d.supply)
}

// planWith returns a statement's finished plan. Adjust, unless nil, sees the binder first.
func planWith(ctx *sql.Context, a *analyzer.Analyzer, statement ast.Statement, text string, adjust func(*planbuilder.Builder)) (sql.Node, error) {
	binder := planbuilder.New(ctx, a.Catalog, nil)
	if adjust != nil {
		adjust(binder)
	}
	bound, flags, err := compat.Bind(ctx, binder, statement, text)
	if err != nil {
		return nil, err
	}
	analyzed, err := compat.Analyze(ctx, a, bound, flags)
	if err != nil {
		return nil, err
	}
	return Prepare(ctx, analyzed)
}
