package fastpath

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// query is a SELECT. Its rows stream from the cursor unless they must be sorted,
// grouped or made distinct; then they are held first.
type query struct {
	route
	outputs []output

	order  []sortKey // empty if the index gives the order
	groups []*column // of GROUP BY or DISTINCT
	totals []total
	// adjacent means that the sort brings equal rows together, which makes them distinct.
	adjacent bool
	// firstDecides means that the index gives the one MIN or MAX as its first value.
	firstDecides bool

	kept   []*column // the columns of a held row
	memory int       // the most bytes that held rows may take
}

// output is one column of the result: a stored column, a total or a fixed number.
type output struct {
	column *column
	total  int // from 1
	fixed  any
}

// maxHeld bounds the work that is lost when a statement needs the general path's spilling sort.
const maxHeld = 16 << 20

func (c *compiler) query(n *ast.Select) *query {
	o := n.QueryOpts
	if !c.require(n.Into == nil && n.With == nil && n.Having == nil && len(n.Window) == 0 && len(o.DistinctOn) == 0 &&
		!o.SQLCalcFoundRows && c.isDefault("sql_select_limit", math.MaxInt32)) || !c.from(n.From...) {
		return nil
	}
	q := &query{memory: int(min(maxHeld, c.session.Values.SortBuffer, c.session.Budget.Limit()))}
	for _, e := range n.SelectExprs {
		c.output(q, e)
	}
	for _, e := range n.GroupBy {
		q.groups = append(q.groups, c.column(e))
	}
	q.order = c.order(n.OrderBy)
	if c.refuseShadows(n); o.Distinct {
		c.require(len(q.groups) == 0 && len(q.totals) == 0)
		for _, out := range q.outputs {
			q.groups = append(q.groups, out.column)
		}
	}
	if c.require(!slices.ContainsFunc(q.groups, func(g *column) bool { return g == nil || !g.ordered() })) {
		c.arrange(q, n)
	}
	for i := range q.loops {
		q.loops[i].reads = c.sources[q.loops[i].source].used
	}
	return q
}

func (c *compiler) output(q *query, e ast.SelectExpr) {
	switch e := e.(type) {
	case *ast.StarExpr:
		for _, s := range c.sources {
			for _, col := range s.columns {
				if s.answersTo(e.TableName) && !col.Functional {
					q.outputs = append(q.outputs, output{column: c.use(col)})
				}
			}
		}
	case *ast.AliasedExpr:
		out := output{column: c.column(e.Expr)}
		if call, ok := e.Expr.(*ast.FuncExpr); ok {
			q.totals = append(q.totals, c.total(call))
			out.total = len(q.totals)
		} else if k, ok := c.constant(e.Expr); ok && k.literal.kind == integerKind {
			out.fixed = k.literal.integer
		}
		c.require(out != output{})
		q.outputs = append(q.outputs, out)
	default:
		c.require(false)
	}
}

// refuseShadows refuses an alias that GROUP BY or ORDER BY might mean in place of a column.
func (c *compiler) refuseShadows(n *ast.Select) {
	for _, e := range n.SelectExprs {
		if named, ok := e.(*ast.AliasedExpr); ok && len(n.GroupBy)+len(n.OrderBy) > 0 &&
			slices.ContainsFunc(c.sources, func(s *source) bool { return s.table.Definition.ColumnNamed(named.As.String()) >= 0 }) {
			col := c.column(named.Expr)
			c.require(col != nil && strings.EqualFold(col.Name, named.As.String()))
		}
	}
}

// arrange chooses the index, and with it what is left to do after the scan.
func (c *compiler) arrange(q *query, n *ast.Select) {
	for _, out := range q.outputs {
		if out.column != nil {
			q.kept = append(q.kept, out.column)
		}
	}
	for _, k := range q.order {
		q.kept = append(q.kept, k.column)
	}
	if len(q.groups)+len(q.totals) > 0 {
		c.require(!slices.ContainsFunc(q.kept, func(col *column) bool { return !slices.Contains(q.groups, col) }))
	}
	if len(q.groups) == 0 && len(q.totals) == 1 && q.totals[0].isExtreme() {
		t := q.totals[0]
		q.route = c.route(n.Where, []sortKey{{t.column, t.function == maximum}}, n.Limit, true)
		q.firstDecides = q.sorted
		return
	}
	if q.route = c.route(n.Where, q.order, n.Limit, n.Limit != nil); q.sorted {
		q.order = nil
	}
	q.adjacent = n.QueryOpts.Distinct && len(q.order) > 0 && !slices.ContainsFunc(q.groups, func(g *column) bool {
		return !slices.ContainsFunc(q.order, func(k sortKey) bool { return k.column == g })
	})
}

// describe reports whether the columns that the general path gives are those that
// the plan makes, and adds what it knows of them.
func (q *query) describe(ctx *sql.Context, columns []result.Column) bool {
	if len(columns) != len(q.outputs) {
		return false
	}
	for i := range q.outputs {
		var ok bool
		switch out, t := &q.outputs[i], columns[i].Type; {
		case out.column != nil:
			ok = t.Equals(out.column.described.Type)
			columns[i].PrimaryKey, columns[i].AutoIncrement = out.column.described.PrimaryKey, out.column.AutoIncrement
		case out.total > 0:
			ok = q.totals[out.total-1].gives(t)
		default:
			fixed, inRange, err := t.Convert(ctx, out.fixed)
			out.fixed, ok = fixed, err == nil && inRange == sql.InRange
		}
		if !ok {
			return false
		}
	}
	return true
}

func (q *query) holdsRows() bool { return len(q.order)+len(q.groups)+len(q.totals) > 0 }

func (q *query) run(r *run) (result.Set, error) {
	statement := r.txn.Statement()
	read := rowstore.Read{Lock: statement.Lock, Wait: statement.Wait}
	if read.Lock == rowstore.NoLock {
		read.Lock = r.txn.ImplicitLock()
	}
	if read.Lock != rowstore.NoLock && len(q.loops) > 1 {
		return result.Set{}, ErrDeclined
	}
	err := r.scan.start(r, &q.route, read)
	if err == nil && q.holdsRows() {
		err = r.rows.held.fill(q, &r.scan)
	}
	if err != nil {
		return result.Set{}, err
	}
	r.rows.run, r.rows.query = r, q
	r.rows.row = slices.Grow(r.rows.row[:0], len(q.outputs))[:len(q.outputs)]
	r.rows.texts = slices.Grow(r.rows.texts[:0], len(q.outputs))[:len(q.outputs)]
	return result.Set{Rows: &r.rows}, nil
}

// rows is the result of a query.
type rows struct {
	run   *run
	query *query
	held  held
	row   sql.Row
	texts []result.Borrowed // for each column of row
}

// Next implements result.Rows.
func (r *rows) Next() (sql.Row, error) {
	if r.query.holdsRows() {
		return r.row, r.held.next(r.row, r.texts)
	}
	found, err := r.run.scan.nextWithin()
	if err == nil && !found {
		err = io.EOF
	}
	for i := 0; i < len(r.row) && err == nil; i++ {
		if out := &r.query.outputs[i]; out.column != nil {
			r.row[i], err = out.column.lend(r.run.scan.rows.field(out.column), &r.texts[i])
		} else {
			r.row[i] = out.fixed
		}
	}
	return r.row, err
}

// Close implements result.Rows.
func (r *rows) Close() error {
	r.run.release()
	return nil
}
