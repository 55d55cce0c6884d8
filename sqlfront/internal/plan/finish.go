package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// flow is what a finished subtree reads and defines.
type flow struct{ reads, defines logical.ColumnSet }

func (f *flow) merge(other flow) {
	f.reads.AddAll(other.reads)
	f.defines.AddAll(other.defines)
}

func (f *flow) define(columns ...expr.ColumnID) { f.defines.AddAll(logical.SetOf(columns...)) }

// finishQuery completes a chosen tree that is opened so many times: it decides which columns
// each operator decodes and keeps, and plans the subqueries that it evaluates.
func (p *planner) finishQuery(q Query, loops float64) flow {
	needed := p.evaluate(loops*q.Root.Estimated().Rows, q.Outputs...)
	f := p.finish(q.Root, needed, loops)
	f.reads.AddAll(needed)
	return f
}

// evaluate returns the columns that some expressions read, and plans their subqueries.
func (p *planner) evaluate(times float64, expressions ...*expr.Expr) logical.ColumnSet {
	p.volatile = p.volatile || slices.ContainsFunc(expressions, isVolatile)
	for _, index := range appendSubqueries(nil, expressions...) {
		p.subquery(index, min(max(times, 1), maxRows))
	}
	return p.reads(expressions...)
}

// finishInput finishes the input of an operator that evaluates some expressions for each of its rows.
func (p *planner) finishInput(input Node, needed logical.ColumnSet, loops float64, expressions ...*expr.Expr) flow {
	own := p.evaluate(loops*input.Estimated().Rows, expressions...)
	f := p.finish(input, needed.Union(own), loops)
	f.reads.AddAll(own)
	return f
}

// finish completes a node, of whose rows the needed columns are read.
func (p *planner) finish(node Node, needed logical.ColumnSet, loops float64) (f flow) {
	p.result.Operators++
	switch n := node.(type) {
	case *Scan:
		return p.finishScan(n, needed, loops)
	case *Filter:
		return p.finishInput(n.Input, needed, loops, n.Conditions...)
	case *Derived:
		return p.finish(n.Input, needed, loops)
	case *Limit:
		return p.finish(n.Input, needed, loops)
	case *Project:
		parts := (&logical.Project{Definitions: n.Definitions}).Parts()
		f = p.finishInput(n.Input, needed, loops, parts.Uses...)
		f.define(parts.Defines...)
	case *Join:
		f = p.finish(n.Right, needed, min(loops*max(n.Left.Estimated().Rows, 1), maxRows))
		n.Missing = needed.Intersection(f.defines).List()
		f.merge(p.finish(n.Left, needed.Union(f.reads.Without(f.defines)), loops))
	case *Lookup:
		f = p.finishDrained(n.Input, needed, 1, n.Build...)
		n.Carry, n.DependsOn = needed.Intersection(f.defines).List(), f.reads.Without(f.defines).List()
		f.reads.AddAll(p.evaluate(loops, n.Probe...))
	case *Sort:
		f = p.finishDrained(n.Input, needed, loops, logical.KeyValues(n.Keys)...)
		n.Carry = needed.Intersection(f.defines).List()
	case *Distinct:
		f = p.finishInput(n.Input, needed, loops, n.Keys...)
		n.Carry = needed.Intersection(f.defines).List()
	case *Aggregate:
		return p.finishAggregate(n, needed, loops)
	case *Window:
		parts := n.Source.Parts()
		f = p.finishInput(n.Input, needed, loops, parts.Uses...)
		n.Carry = needed.Union(p.reads(parts.Uses...)).Intersection(f.defines).List()
		f.define(parts.Defines...)
	default:
		return p.finishSource(node, loops)
	}
	return f
}

// finishSource completes a node that defines all the columns that it gives.
func (p *planner) finishSource(node Node, loops float64) (f flow) {
	switch n := node.(type) {
	case *Values:
		f.reads = p.evaluate(loops, n.Parts().Uses...)
		f.define(n.Columns...)
	case *Generator:
		f.reads = p.evaluate(loops, n.Args...)
		for _, wanted := range n.Wanted {
			f.reads.AddAll(p.evaluate(loops, wanted.Value))
		}
		f.define(n.Columns...)
	case *SetOperation:
		for _, branch := range n.Branches {
			f.merge(p.finishQuery(branch, loops))
		}
		f.define(n.Columns...)
	case *Recursive:
		f = p.finishQuery(n.Anchor, loops)
		f.merge(p.finishQuery(n.Step, loops*recursiveRounds))
		f.define(n.Source.Parts().Defines...)
	case *Previous:
		f.reads.Add(n.Round)
		f.define(n.Columns...)
	case *Shared:
		if !p.finished[n.Common] {
			p.finished[n.Common] = true
			p.finishQuery(n.Common.Query, 1)
		}
		f.reads = logical.SetOf(n.Common.DependsOn...)
		f.define(n.Columns...)
	}
	return f
}

func (p *planner) finishAggregate(n *Aggregate, needed logical.ColumnSet, loops float64) flow {
	parts := (&logical.Aggregate{Keys: n.Keys, Calls: n.Calls, Rollup: n.Rollup}).Parts()
	f := p.finishInput(n.Input, needed, loops, parts.Uses...)
	if n.Rollup != nil {
		needed = needed.Union(p.reads(n.Keys...))
	}
	n.Carry = needed.Intersection(f.defines).List()
	n.Spill = needed.Union(p.reads(parts.Uses...)).Intersection(f.defines).List()
	if !n.Sorted || len(n.Keys) == 0 {
		p.split(n.Input, n.Spill, loops)
	}
	f.define(parts.Defines...)
	return f
}

func (p *planner) finishScan(n *Scan, needed logical.ColumnSet, loops float64) flow {
	f := flow{defines: slices.Clone(p.summarize(n.Source).Defines)}
	f.reads = p.evaluate(loops*n.Examined, n.Conditions...)
	f.reads.AddAll(p.evaluate(loops, n.Implied...))
	n.Exact = p.reading(n.Source, n.Conditions, needed)
	n.Inexact = p.reading(n.Source, slices.Concat(n.Implied, n.Conditions), needed)
	return f
}

func (p *planner) reading(source *logical.Scan, tests []*expr.Expr, needed logical.ColumnSet) Reading {
	r := Reading{Repeatable: !slices.ContainsFunc(tests, hasSubquery), Positions: []int{}}
	undecoded := p.summarize(source).Defines
	add := func(columns logical.ColumnSet, test *expr.Expr) {
		step := Step{Columns: columns.Intersection(undecoded).List(), Test: test}
		undecoded = undecoded.Without(columns)
		for _, id := range step.Columns {
			if id < source.Key() {
				r.Positions = append(r.Positions, source.Position(id))
			}
		}
		r.Steps = append(r.Steps, step)
	}
	for _, test := range tests {
		add(p.reads(test), test)
	}
	if add(needed, nil); needed.Has(source.Record()) {
		r.Positions = nil
	}
	return r
}
