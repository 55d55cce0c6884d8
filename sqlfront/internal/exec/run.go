package exec

import (
	"fmt"

	"github.com/layersql/layersql/sqlfront/internal/budget"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// iterator gives the rows of one operator. It may be opened any number of times, finished or not.
type iterator interface {
	open() error
	// next writes a row to the registers. It is not called again after false or an error.
	next() (bool, error)
}

// Session is what an execution uses of its connection.
type Session struct {
	Txn    *rowstore.Txn
	Budget *budget.Budget
	View   rowstore.View
	Cores  Cores
	// These are sort_buffer_size, cte_max_recursion_depth and layer_parallel_rows.
	SortBuffer, MaxRounds, PartRows int64
}

// Cores is the node, as a long scan sees it.
type Cores interface {
	// Spare returns how many more cores the statement may use for now.
	Spare() int
	// CountPart records that a worker has run a part of a scan.
	CountPart()
}

// Run executes one plan, one execution after another. It is for one goroutine at a time.
type Run struct {
	// Env is where the plan's expressions are evaluated. The caller gives it its context and parameters before Start.
	Env expr.Env
	Session

	plan       *plan.Plan
	root       iterator
	subqueries []*subquery
	commons    map[*plan.Common]*keptRows
	recursions map[expr.ColumnID]*recursive
	lookups    []*lookup
	gathers    []*gather
	// borrowed is nil, except in a worker's Run.
	borrowed *loan
	// releases drop what the operators hold when an execution ends.
	releases []func()
	profile  Profile

	row     []value.Value
	skipped int64 // rows that the outermost LIMIT counted and did not give
	ticks   uint64
}

// New returns a Run of a plan.
func New(p *plan.Plan) *Run { return newRun(p, nil) }

func newRun(p *plan.Plan, profile Profile) *Run {
	r := &Run{plan: p, profile: profile, subqueries: make([]*subquery, len(p.Subqueries)), row: make([]value.Value, len(p.Outputs))}
	r.Env.Subqueries = r
	r.Env.Reset(len(p.Columns), p.Memos)
	r.root = r.build(p.Root)
	return r
}

// Start begins an execution, which Close must end.
func (r *Run) Start(s Session) error {
	r.Session, r.skipped = s, 0
	_ = r.Env.Failure() // It belongs to the planning.
	return r.root.open()
}

// Next moves to the next row. It must not be called again after false or an error.
func (r *Run) Next() (bool, error) { return r.root.next() }

// Row evaluates the plan's outputs. The slice is good until the next call.
func (r *Run) Row() (_ []value.Value, err error) {
	for i, output := range r.plan.Outputs {
		if r.row[i], err = output.Eval(&r.Env); err != nil {
			return nil, err
		}
	}
	return r.row, nil
}

// Skipped returns how many rows FOUND_ROWS() counts beside those that were given.
func (r *Run) Skipped() int64 { return r.skipped }

// Close ends an execution, and lets go of its rows and its session.
func (r *Run) Close() {
	for _, g := range r.gathers { // Their workers read what the other operators hold.
		g.close()
	}
	for _, release := range r.releases {
		release()
	}
	clear(r.row)
	r.Env.Reset(len(r.plan.Columns), r.plan.Memos)
	r.Session, r.Env.Context, r.Env.Ctx, r.Env.Params = Session{}, value.Context{}, nil, nil
}

// tick is called in every loop that may run long without reading a table. It fails once the statement is cancelled.
func (r *Run) tick() error {
	const interval = 1024
	if r.ticks++; r.ticks%interval != 0 {
		return nil
	}
	return r.Env.Ctx.Err()
}

// work counts the rows that have been read or passed on.
func (r *Run) work() int64 { return r.Txn.RowsRead() + int64(r.ticks) }

func (r *Run) onClose(release func()) { r.releases = append(r.releases, release) }

func (r *Run) build(node plan.Node) iterator {
	if r.profile != nil {
		return r.profile.measure(node, r.newIterator(node))
	}
	if split := r.plan.Splits[node]; split != nil && r.borrowed == nil {
		return r.newSplit(split)
	}
	return r.newIterator(node)
}

func (r *Run) newIterator(node plan.Node) iterator {
	switch n := node.(type) {
	case *plan.Scan:
		return r.newScan(n)
	case *plan.One:
		return &one{}
	case *plan.Values:
		return &values{env: &r.Env, node: n}
	case *plan.Generator:
		return r.newGenerator(n)
	case *plan.Filter:
		return &filter{&r.Env, r.build(n.Input), n.Conditions}
	case *plan.Project:
		return &project{&r.Env, r.build(n.Input), n.Definitions}
	case *plan.Derived:
		return r.build(n.Input)
	case *plan.Limit:
		return &limit{run: r, node: n, input: r.build(n.Input)}
	case *plan.Join:
		return &join{run: r, node: n, left: r.build(n.Left), right: r.build(n.Right)}
	case *plan.Lookup:
		return r.newLookup(n)
	case *plan.Aggregate:
		return r.newAggregate(n)
	case *plan.Distinct:
		return r.newDistinct(n)
	case *plan.Sort:
		return r.newSort(n)
	case *plan.Window:
		return r.newWindow(n)
	case *plan.SetOperation:
		return r.newSetOperation(n)
	case *plan.Recursive:
		return r.newRecursive(n)
	case *plan.Previous:
		return &previous{source: r.recursions[n.Round], replay: replay{run: r, columns: n.Columns}}
	case *plan.Shared:
		return r.newShared(n)
	}
	panic(fmt.Sprintf("no iterator for %T", node))
}

// drain opens an iterator and calls visit for each of its rows.
func (r *Run) drain(input iterator, visit func() error) error {
	if err := input.open(); err != nil {
		return err
	}
	for {
		found, err := input.next()
		if !found || err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
}
