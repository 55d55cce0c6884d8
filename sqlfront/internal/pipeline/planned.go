package pipeline

import (
	"cmp"
	"errors"
	"io"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/go-mysql-server/sql/rowexec"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/catalog"
	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// maxPlans bounds how often DDL by others can send one statement back to the planner.
const maxPlans = 100

// runPlanned starts a statement on the general path.
func (c *Conn) runPlanned(e *execution, s *syntax.Statement, values bindings) error {
	effects, err := effectsOf(s)
	if err == nil && effects.Alone {
		err = c.state.CommitImplicitly()
	}
	if err == nil && (effects.defines || (effects.Kind == rowstore.DDL && c.state.ReadOnly())) {
		err = c.mayWrite()
	}
	if err == nil && effects.defines {
		s, err = c.db.accounts.Sign(c.ctx, s)
	}
	if err != nil {
		return c.finish(e, err)
	}
	for plans := 1; ; plans++ {
		*e = execution{scope: c.state.Enter(effects.Statement)}
		if e.Set, err = c.planAndOpen(s, effects, values); err == nil {
			err = c.peek(e)
		}
		if !c.state.Stale(err) || plans == maxPlans {
			break
		}
		c.undo(e)
	}
	if err != nil || e.Rows == nil {
		return c.excuse(s, c.finish(e, c.blameView(s, err)))
	}
	if effects.Kind != rowstore.Query || effects.Alone {
		// It must commit before a row is sent, and whether or not they are read.
		return c.answer(e)(c.collect(e))
	}
	return nil
}

// undo leaves no trace of an attempt that will be made again.
func (c *Conn) undo(e *execution) {
	_ = c.closeRows(e, nil) // Its work is rolled back in any case.
	c.state.Retry(e.scope)
	c.session.ForgetWarnings()
	*e = execution{}
}

// excuse applies the IF NOT EXISTS that the library's grammar lacks.
func (c *Conn) excuse(s *syntax.Statement, err error) error {
	if s.IfNotExists && (sqlerr.Is(err, routineExists) || sqlerr.Is(err, triggerExists)) {
		refusal := sqlerr.From(err)
		c.session.Warn(&sql.Warning{Level: "Note", Code: refusal.Num, Message: refusal.Message})
		return nil
	}
	return err
}

func (c *Conn) planAndOpen(s *syntax.Statement, effects effects, values bindings) (_ result.Set, err error) {
	defer c.survive(&err)
	if effects.Kind != rowstore.Query {
		if err := c.state.UseTables(); err != nil {
			return result.Set{}, err
		}
	}
	ctx := c.ctx.WithQuery(s.Text)
	// The library's caches stay in their manager until each is disposed of, and
	// a failed statement does not always get that far.
	ctx.Memory = sql.NewMemoryManager(sql.ProcessMemory)
	supply := func(binder *planbuilder.Builder) { binder.SetBindingsWithExpr(values) }
	if node, ok := c.db.provider.DefineWith(c.db.analyzer, s, supply); ok {
		return c.open(ctx, node)
	}
	node, flags, err := c.bind(ctx, s, values)
	if err != nil {
		return result.Set{}, err
	}
	c.localize(node, s)
	if node, err = c.analyze(ctx, node, flags, effects); err != nil {
		return result.Set{}, err
	}
	if err := cmp.Or(ctx.Err(), c.checkTables(node, s, effects)); err != nil {
		return result.Set{}, err
	}
	c.supervise(node)
	set, err := c.open(ctx, node)
	if err == nil && set.Rows != nil {
		result.Trace(ctx, set.Columns, s.AST)
	}
	return set, err
}

func (c *Conn) analyze(ctx *sql.Context, bound sql.Node, flags *sql.QueryFlags, effects effects) (sql.Node, error) {
	if effects.Kind == rowstore.Write {
		defer c.db.accounts.Reveal(ctx)()
	}
	node, err := compat.Analyze(ctx, c.db.analyzer, bound, flags)
	if err != nil {
		return nil, err
	}
	return catalog.Prepare(ctx, node)
}

// bind resolves a statement's names and checks its privileges.
func (c *Conn) bind(ctx *sql.Context, s *syntax.Statement, values bindings) (sql.Node, *sql.QueryFlags, error) {
	if err := c.db.accounts.CheckWrites(ctx, s.AST); err != nil {
		return nil, nil, err
	}
	node, flags, err := c.bindNames(ctx, s, values)
	if c.Database() == "" && sqlerr.Is(err, sqlerr.NoDatabase) && namesQualifiedTable(s.AST) {
		// The library cannot open a view without a current database, though it uses none.
		c.session.SetCurrentDatabase(sql.InformationSchemaDatabaseName)
		defer c.session.SetCurrentDatabase("")
		if node, flags, again := c.bindNames(ctx, s, values); !sqlerr.Is(again, sqlerr.NoSuchTable) {
			return node, flags, again
		}
	}
	return node, flags, err
}

func (c *Conn) bindNames(ctx *sql.Context, s *syntax.Statement, values bindings) (sql.Node, *sql.QueryFlags, error) {
	binder := planbuilder.New(ctx, c.db.analyzer.Catalog, nil)
	if values != nil {
		binder.SetBindingsWithExpr(values)
	}
	return compat.Bind(ctx, binder, s.AST, s.Text)
}

// open starts a plan. One that returns no rows is run to its end.
func (c *Conn) open(ctx *sql.Context, node sql.Node) (result.Set, error) {
	iter, err := c.db.analyzer.ExecBuilder.Build(ctx, node, nil)
	if err != nil {
		return result.Set{}, err
	}
	iter, schema := rowexec.AddAccumulatorIter(ctx, iter)
	iter = rowexec.AddExpressionCloser(ctx, node, plan.AddTrackedRowIter(ctx, node, iter))
	if schema == nil {
		schema = node.Schema(ctx)
	}
	rows := &planRows{ctx: ctx, iter: iter, zone: c.Settings().TimeZone}
	if len(schema) > 0 && !types.IsOkResultSchema(schema) {
		rows.columns = result.Columns(schema)
		return result.Set{Columns: rows.columns, Rows: rows}, nil
	}
	counts, err := rows.drain()
	return counts, cmp.Or(err, rows.Close())
}

// planRows are the rows of one of the library's plans.
type planRows struct {
	ctx     *sql.Context
	iter    sql.RowIter
	columns []Column
	zone    value.Zone
}

func (p *planRows) Next() ([]value.Value, error) {
	row, err := p.iter.Next(p.ctx)
	if err != nil {
		return nil, err
	}
	return result.FromLibrary(row, p.columns, p.zone)
}

func (p *planRows) Close() error { return p.iter.Close(p.ctx) }

func (p *planRows) drain() (counts result.Set, _ error) {
	for {
		row, err := p.iter.Next(p.ctx)
		if errors.Is(err, io.EOF) {
			return counts, nil
		} else if err != nil {
			return result.Set{}, err
		}
		if types.IsOkResult(row) {
			ok := types.GetOkResult(row)
			counts = result.Set{Affected: ok.RowsAffected, InsertID: ok.InsertID}
			if ok.Info != nil {
				counts.Info = ok.Info.String()
			}
		}
	}
}
