package plan

import (
	"math"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// Costs are in units of one row of a sequential scan.
const (
	scanCost     = 1.0
	entryCost    = 0.7 // an index entry that answers without its row
	seekCost     = 6.0 // a descent of a tree
	openScanCost = 20.0
	lockCost     = 8.0
	testCost     = 0.15
	subqueryCost = 15.0
	buildCost    = 2.5 // a row put in a hash table
	probeCost    = 1.0
	replayCost   = 0.3 // a kept row read again
	compareCost  = 0.15

	// prohibitive outweighs the cost of any plan that a hint or a lock does not rule out.
	prohibitive = 1e12
	// maxRows keeps products finite.
	maxRows = 1e30
)

// Guesses, for where there is nothing to measure.
const (
	equalSelectivity = 0.1
	otherSelectivity = 1.0 / 3
	generatedRows    = 100
	recursiveRounds  = 10
)

// Estimate is what the planner expects of an operator.
type Estimate struct {
	// Rows and Cost are those of one opening that is read to its end. Startup is the part of Cost before the first row.
	Rows, Cost, Startup float64
	// Once is spent once, however often it is opened.
	Once float64
}

// Estimated implements Node.
func (e Estimate) Estimated() Estimate { return e }

// IsPenalized reports whether the cost has a penalty, from a hint or a lock, and so measures no work.
func (e Estimate) IsPenalized() bool { return e.Cost+e.Once >= prohibitive/1000 }

// costOf returns the cost of one opening that stops after some rows, where 0 is no limit.
func (e Estimate) costOf(limit float64) float64 {
	if limit == 0 || limit >= e.Rows {
		return e.Cost
	}
	return e.Startup + (e.Cost-e.Startup)*limit/e.Rows
}

// perRow returns the estimate with more work for each row.
func (e Estimate) perRow(cost float64) Estimate {
	e.Cost += e.Rows * cost
	return e
}

// blocking returns the estimate of an operator that reads all before it gives a row.
func (e Estimate) blocking() Estimate {
	e.Startup = e.Cost
	return e
}

// demand is what the reader of a node wants.
type demand struct {
	loops float64 // how often it opens the node
	limit float64 // after how many rows it stops; 0 if it reads all
	// order is one that it would like. The limit counts only for a plan that has it.
	order []logical.SortKey
}

func (d demand) total(n Node) float64 {
	e := n.Estimated()
	return e.Once + d.loops*e.costOf(d.limit)
}

// cautiously is total, if some openings find nothing, and so read to the end whatever the limit.
func (d demand) cautiously(n Node) float64 {
	const misses = 0.2
	return (1-misses)*d.total(n) + misses*d.all().total(n)
}

// all returns the demand of a reader that takes every row, in any order.
func (d demand) all() demand { return demand{loops: d.loops} }

// unordered returns the demand on a plan that lacks the order.
func (d demand) unordered() demand {
	if len(d.order) > 0 {
		return d.all()
	}
	return d
}

// cheaper returns the better of two plans, either of which may be nil. The first wins a tie.
func (d demand) cheaper(a, b Node) Node {
	if a == nil || b != nil && d.total(b) < d.total(a) {
		return b
	}
	return a
}

// choice is the cheapest plan of a node, and the cheapest that has the order wanted. The second may be nil.
type choice struct{ any, ordered Node }

// wrap puts an operator that keeps the order on both plans.
func (c choice) wrap(operator func(Node) Node) choice {
	c.any = operator(c.any)
	if c.ordered != nil {
		c.ordered = operator(c.ordered)
	}
	return c
}

func testsCost(conditions []*expr.Expr) (cost float64) {
	for _, e := range conditions {
		if cost += testCost; hasSubquery(e) {
			cost += subqueryCost
		}
	}
	return cost
}

func guessSelectivity(conditions ...*expr.Expr) float64 {
	selectivity := 1.0
	for _, e := range conditions {
		switch e.Op {
		case expr.OpEqual, expr.OpNullSafeEqual, expr.OpIsNull:
			selectivity *= equalSelectivity
		case expr.OpNotEqual, expr.OpIsNotNull, expr.OpNot:
			selectivity *= 1 - equalSelectivity
		default:
			selectivity *= otherSelectivity
		}
	}
	return max(selectivity, 1e-9)
}

// filter returns a node under some conditions.
func filter(input Node, conditions []*expr.Expr) Node {
	if len(conditions) == 0 {
		return input
	}
	e := input.Estimated().perRow(testsCost(conditions))
	e.Rows *= guessSelectivity(conditions...)
	return &Filter{Estimate: e, Input: input, Conditions: cheapFirst(conditions)}
}

func (c choice) filter(conditions []*expr.Expr) choice {
	return c.wrap(func(n Node) Node { return filter(n, conditions) })
}

func one() Node { return &One{Estimate{Rows: 1}} }

// gate returns a node that is opened only if some conditions hold, which read none of its columns.
func gate(input Node, conditions []*expr.Expr) Node {
	if len(conditions) == 0 {
		return input
	}
	e := input.Estimated()
	e.Cost, e.Startup = e.Cost+testsCost(conditions), e.Startup+testsCost(conditions)
	return &Join{Estimate: e, Left: filter(one(), conditions), Right: input}
}

func sort(input Node, keys []logical.SortKey) Node {
	e := input.Estimated()
	return &Sort{Estimate: e.perRow(buildCost/2 + compareCost*math.Log2(e.Rows+2)).blocking(), Input: input, Keys: keys}
}

// inOrder returns the cheapest plan that has the order wanted, sorting if that is cheaper.
func (c choice) inOrder(d demand) Node {
	if len(d.order) == 0 {
		return c.any
	}
	return d.cheaper(c.ordered, sort(c.any, d.order))
}
