package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func (p *planner) aggregate(n *logical.Aggregate, conditions []*expr.Expr, d demand) choice {
	if len(n.Keys) == 0 {
		whole := p.newAggregate(n, p.plan(n.Input, nil, d.all()).any, true)
		whole = d.all().cheaper(whole, p.extremes(n, d.all()))
		return choice{whole, whole}.filter(conditions)
	}
	below, above := []*expr.Expr(nil), conditions
	if n.Rollup == nil {
		below, above = p.onWholeGroups(n, conditions, n.Keys)
	}
	order, serves := p.groupOrder(n, d.order)
	sorted := demand{loops: d.loops, order: order}
	if serves && len(above) == 0 && d.limit > 0 {
		sorted.limit = d.limit / equalSelectivity
	}
	input := p.plan(n.Input, below, sorted)
	// Subtotals need sorted groups. Calls that keep their rows get them too, so that one group at a time is in memory.
	mustSort := n.Rollup != nil || slices.ContainsFunc(n.Calls, func(call logical.Call) bool { return call.Distinct || keepsRows[call.Name] })
	var c choice
	var streamed Node
	if mustSort {
		streamed = p.newAggregate(n, input.inOrder(sorted), true)
	} else if input.ordered != nil {
		streamed = p.newAggregate(n, input.ordered, true)
	}
	if c.any = streamed; !mustSort {
		c.any = d.unordered().cheaper(streamed, p.newAggregate(n, input.any, false))
	}
	if serves {
		c.ordered = streamed
	}
	return c.filter(above)
}

var keepsRows = map[string]bool{"group_concat": true, "json_arrayagg": true, "json_objectagg": true}

// groupOrder returns an order that brings each group's rows together, and whether it starts with the one wanted.
func (p *planner) groupOrder(n *logical.Aggregate, wanted []logical.SortKey) (order []logical.SortKey, serves bool) {
	rest := slices.Clone(n.Keys)
	for _, key := range wanted {
		i := slices.IndexFunc(rest, func(e *expr.Expr) bool { return !isVolatile(e) && p.x.Equal(e, key.Value) })
		if i < 0 || n.Rollup != nil {
			return logical.Ascending(n.Keys), false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return append(slices.Clone(wanted), logical.Ascending(rest)...), len(wanted) > 0
}

func (p *planner) newAggregate(n *logical.Aggregate, input Node, sorted bool) Node {
	e := input.Estimated().perRow(testCost * float64(len(n.Calls)+len(n.Keys)))
	groups := p.groups(n.Keys, e.Rows)
	if !sorted {
		e = e.perRow(probeCost)
		e.Cost += groups * buildCost
	}
	if e.Rows = groups; !sorted || len(n.Keys) == 0 {
		e = e.blocking()
	}
	return &Aggregate{Estimate: e, Input: input, Keys: n.Keys, Calls: n.Calls, Rollup: n.Rollup, Sorted: sorted}
}

// extremes returns the plan that finds each MIN and MAX as the first row in an order, or nil if there is none.
func (p *planner) extremes(n *logical.Aggregate, d demand) (all Node) {
	summary := p.summarize(n.Input)
	if p.hurried() || summary.Volatile || p.readsRows(n) {
		return nil
	}
	for _, call := range n.Calls {
		if call.Name != "min" && call.Name != "max" {
			return nil
		}
		// An ENUM sorts by its number, while MIN goes by its text.
		arg := call.Args[0]
		if arg.Op != expr.OpColumn || arg.Type.Members != nil || arg.Type.Base == value.JSON {
			return nil
		}
		var present []*expr.Expr
		if arg.Nullable {
			present = append(present, p.x.IsNotNull(arg))
		}
		first := demand{loops: d.loops, limit: 1, order: []logical.SortKey{{Value: arg, Descending: call.Name == "max"}}}
		input := p.plan(n.Input, present, first).ordered
		if input == nil {
			return nil
		}
		e := input.Estimated()
		e.Cost, e.Rows = e.costOf(1), 1
		limit := &Limit{Estimate: e, Input: input, Source: &logical.Limit{Count: p.x.Literal(value.Int(1), value.BigIntType)}}
		each := p.newAggregate(&logical.Aggregate{Calls: []logical.Call{call}}, limit, true)
		if all == nil {
			all = each
		} else {
			all = newJoin(logical.Inner, all, each, 1)
		}
	}
	return all
}

// readsRows reports whether anything above an aggregate reads a column of its input.
func (p *planner) readsRows(n *logical.Aggregate) bool {
	inside := make(map[expr.ColumnID]int)
	var visit func(logical.Node)
	visit = func(node logical.Node) {
		parts := node.Parts()
		for _, e := range parts.Uses {
			for id := range p.reads(e).All() {
				inside[id]++
			}
		}
		for _, input := range parts.Inputs {
			visit(input)
		}
	}
	visit(n)
	for id := range p.summarize(n.Input).Defines.All() {
		if p.readers[id] > inside[id] {
			return true
		}
	}
	return false
}
