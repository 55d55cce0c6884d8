package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// Plan is how a statement finds its rows.
type Plan struct {
	Query
	// Subqueries is by the index of their expressions. One that is never evaluated is nil.
	Subqueries []*Subquery
	Columns    []logical.Column
	Memos      int
	// Splits is empty if an expression is volatile.
	Splits map[Node]*Split
	// Operators counts the nodes, as a measure of the plan's size.
	Operators int

	assumptions []assumption
}

// Context is what a statement is planned in.
type Context struct {
	// Env has the statement's parameters, from which the planner estimates, and the context that cancels it.
	Env *expr.Env
	Txn *rowstore.Txn
	// Plain asks for the plainest plan: no rewrite, no hash table, and the joins as they are written.
	Plain bool
}

// maxEffort is after how many join graphs the planner stops trying alternatives for nested ones.
const maxEffort = 2000

// planner plans one statement.
type planner struct {
	Context
	statement *logical.Statement
	x         *expr.Builder
	result    *Plan

	live      logical.ColumnSet // the columns that anything reads
	readers   []int             // by column: how many expressions read it
	tables    int               // the scans of the statement
	summaries map[logical.Node]logical.Summary
	commons   map[*logical.Common]*Common
	finished  map[*Common]bool
	assumed   map[assumptionKey]bool
	scratch   keyrange.Scratch
	trial     *expr.Env
	effort    int
	volatile  bool // the finished plan evaluates a volatile expression
	// err is the first failure. Planning goes on after it, by the shortest way.
	err error
}

// Build plans a statement.
func Build(c Context, statement *logical.Statement) (*Plan, error) {
	p := &planner{
		Context: c, statement: statement, x: statement.Builder, result: &Plan{Subqueries: make([]*Subquery, len(statement.Subqueries))},
		summaries: map[logical.Node]logical.Summary{}, commons: map[*logical.Common]*Common{}, assumed: map[assumptionKey]bool{},
		finished: map[*Common]bool{},
	}
	p.markLive()
	p.result.Query = Query{p.plan(statement.Root, nil, demand{loops: 1}).any, statement.Outputs}
	p.finishQuery(p.result.Query, 1)
	if p.volatile {
		p.result.Splits = nil
	}
	p.result.Columns, p.result.Memos = statement.Columns, p.x.Memos()
	if p.err != nil {
		return nil, p.err
	}
	return p.result, nil
}

// note keeps the first error.
func (p *planner) note(err error) {
	if p.err == nil {
		p.err = err
	}
}

// hurried reports whether the planner should take the first plan that it finds.
func (p *planner) hurried() bool { return p.Plain || p.err != nil || p.effort > maxEffort }

// plan returns the plans of a node under some conditions.
func (p *planner) plan(node logical.Node, conditions []*expr.Expr, d demand) choice {
	p.effort++
	p.note(p.Env.Ctx.Err())
	return p.newGraph(node, conditions).plan(d)
}

func (p *planner) summarize(node logical.Node) logical.Summary {
	summary, known := p.summaries[node]
	if !known {
		summary = p.statement.Summarize(logical.Query{Root: node})
		p.summaries[node] = summary
	}
	return summary
}

func (p *planner) reads(expressions ...*expr.Expr) logical.ColumnSet {
	return p.statement.Reads(expressions...)
}

// markLive finds the columns that matter to the result. It goes from readers to what they read.
func (p *planner) markLive() {
	visited, commons := make([]bool, len(p.statement.Subqueries)), map[*logical.Common]bool{}
	p.readers = make([]int, len(p.statement.Columns))
	var visit func(logical.Node)
	var use func(...*expr.Expr)
	use = func(expressions ...*expr.Expr) {
		for _, e := range expressions {
			for id := range p.reads(e).All() {
				p.live.Add(id)
				p.readers[id]++
			}
		}
		for _, index := range appendSubqueries(nil, expressions...) {
			if s := p.statement.Subqueries[index]; !visited[index] {
				visited[index] = true
				use(s.Outputs...)
				visit(s.Root)
			}
		}
	}
	visit = func(node logical.Node) {
		parts := node.Parts()
		switch n := node.(type) {
		case *logical.Scan:
			p.tables++
		case *logical.Project:
			for _, d := range slices.Backward(n.Definitions) {
				if p.isLive(d) {
					use(d.Value)
				}
			}
			parts.Uses = nil
		case *logical.Shared:
			if !commons[n.Common] {
				commons[n.Common] = true
				use(n.Common.Outputs...)
				visit(n.Common.Root)
			}
		}
		use(parts.Uses...)
		for _, input := range slices.Backward(parts.Inputs) {
			visit(input)
		}
	}
	use(p.statement.Outputs...)
	visit(p.statement.Root)
}

func (p *planner) isLive(d logical.Definition) bool {
	return p.live.Has(d.Column) || d.Value.Volatility == expr.Volatile
}

// appendSubqueries appends the indexes of the subqueries that some expressions hold.
func appendSubqueries(indexes []int, expressions ...*expr.Expr) []int {
	for _, e := range expressions {
		if e.Op == expr.OpSubquery {
			indexes = append(indexes, e.Index)
		}
		indexes = appendSubqueries(indexes, e.Args...)
	}
	return indexes
}

func hasSubquery(e *expr.Expr) bool {
	return e.Op == expr.OpSubquery || slices.ContainsFunc(e.Args, hasSubquery)
}

func isVolatile(e *expr.Expr) bool { return e.Volatility == expr.Volatile }

// cheapFirst returns conditions with those that run a subquery last.
func cheapFirst(conditions []*expr.Expr) []*expr.Expr {
	costly, cheap := partition(conditions, hasSubquery)
	return append(cheap, costly...)
}

// partition returns the conditions that pass a test, and the others.
func partition(conditions []*expr.Expr, test func(*expr.Expr) bool) (passed, others []*expr.Expr) {
	for _, e := range conditions {
		if test(e) {
			passed = append(passed, e)
		} else {
			others = append(others, e)
		}
	}
	return passed, others
}
