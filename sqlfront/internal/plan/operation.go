package plan

import (
	"fmt"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// operation plans a node that is one table of a graph. It applies the conditions as early as it may.
func (p *planner) operation(node logical.Node, conditions []*expr.Expr, d demand) choice {
	switch n := node.(type) {
	case *logical.Join:
		return p.plan(n, conditions, d)
	case *logical.Filter:
		return p.plan(n, nil, d.all()).filter(conditions).withoutOrder()
	case *logical.Derived:
		return p.plan(n.Input, conditions, d).wrap(func(input Node) Node { return &Derived{input.Estimated(), input, n} })
	case *logical.Project:
		return p.project(n, conditions, d)
	case *logical.Aggregate:
		return p.aggregate(n, conditions, d)
	case *logical.Distinct:
		below, above := p.onWholeGroups(n, conditions, n.Keys)
		return p.plan(n.Input, below, d).wrap(func(input Node) Node { return p.distinct(input, n.Keys) }).filter(above)
	case *logical.Sort:
		return p.sort(n, conditions, d)
	case *logical.SetOperation:
		return choice{any: p.setOperation(n, conditions, d.unordered())}
	case *logical.Window:
		below, above := p.onWholeGroups(n, conditions, n.Partition)
		sorted := demand{loops: d.loops, order: append(logical.Ascending(n.Partition), n.Order...)}
		input := p.plan(n.Input, below, sorted).inOrder(sorted)
		return choice{any: &Window{Estimate: input.Estimated().perRow(buildCost).blocking(), Input: input, Source: n}}.filter(above)
	case *logical.Generator:
		return choice{any: p.generator(n, conditions)}.filter(conditions)
	}
	return choice{any: p.source(node, d)}.filter(conditions)
}

func (c choice) withoutOrder() choice { return choice{any: c.any} }

// source plans a node that takes no conditions and has no order.
func (p *planner) source(node logical.Node, d demand) Node {
	switch n := node.(type) {
	case logical.One:
		return one()
	case *logical.Values:
		return &Values{Estimate{Rows: float64(len(n.Rows))}.perRow(replayCost), n}
	case *logical.Previous:
		return &Previous{Estimate{Rows: recursiveRounds}.perRow(replayCost), n}
	case *logical.Limit:
		return p.limit(n, d)
	case *logical.Shared:
		return p.shared(n, d)
	case *logical.Recursive:
		anchor, step := p.query(n.Anchor, d.all()), p.query(n.Step, demand{loops: d.loops * recursiveRounds})
		a, s := anchor.Root.Estimated(), step.Root.Estimated()
		e := Estimate{Rows: a.Rows + recursiveRounds*s.Rows, Cost: a.Cost + recursiveRounds*s.Cost, Startup: a.Startup, Once: a.Once + s.Once}
		return &Recursive{Estimate: e, Source: n, Anchor: anchor, Step: step}
	}
	panic(fmt.Sprintf("no plan for %T", node))
}

func (p *planner) query(q logical.Query, d demand) Query {
	return Query{p.plan(q.Root, nil, d).any, q.Outputs}
}

func (p *planner) project(n *logical.Project, conditions []*expr.Expr, d demand) choice {
	definitions := slices.DeleteFunc(slices.Clone(n.Definitions), func(d logical.Definition) bool { return !p.isLive(d) })
	var defined logical.ColumnSet
	var values []*expr.Expr
	for _, each := range definitions {
		defined.Add(each.Column)
		values = append(values, each.Value)
	}
	// A volatile column is computed for every row, in the order that the input has of itself.
	volatile := slices.ContainsFunc(values, isVolatile)
	above, below := partition(conditions, func(e *expr.Expr) bool { return volatile || p.reads(e).Overlaps(defined) })
	if volatile || p.reads(logical.KeyValues(d.order)...).Overlaps(defined) {
		d = d.unordered()
	}
	if len(above) > 0 {
		d.limit = 0
	}
	c := p.plan(n.Input, below, d).wrap(func(input Node) Node {
		return &Project{input.Estimated().perRow(testsCost(values)), input, definitions}
	})
	if len(d.order) == 0 {
		c = c.withoutOrder()
	}
	return c.filter(above)
}

// onWholeGroups splits conditions into those that are alike for all rows with equal keys, and the others.
func (p *planner) onWholeGroups(node logical.Node, conditions, keys []*expr.Expr) (below, above []*expr.Expr) {
	var columns, variable logical.ColumnSet
	for _, key := range keys {
		if key.Op == expr.OpColumn {
			if columns.Add(key.Column); hasEqualVariants(key) {
				variable.Add(key.Column)
			}
		}
	}
	return partition(conditions, func(e *expr.Expr) bool {
		reads := p.reads(e).Intersection(p.summarize(node).Defines)
		if reads.Empty() || !reads.Within(columns) {
			return false
		}
		if !reads.Overlaps(variable) {
			return true
		}
		own, ok := p.sides(e, columns)
		return ok && e.Args[own].Op == expr.OpColumn && p.x.DomainOf(e, 1) == value.DomainOf(e.Args[own].Type)
	})
}

func (p *planner) distinct(input Node, keys []*expr.Expr) Node {
	e := input.Estimated().perRow(buildCost)
	e.Rows = p.groups(keys, e.Rows)
	return &Distinct{Estimate: e, Input: input, Keys: keys}
}

func (p *planner) sort(n *logical.Sort, conditions []*expr.Expr, d demand) choice {
	var above []*expr.Expr
	if slices.ContainsFunc(logical.KeyValues(n.Keys), isVolatile) {
		above, conditions = conditions, nil
	}
	own := d.unordered()
	own.order = n.Keys
	c := choice{any: p.withoutDistinct(p.plan(n.Input, conditions, own).inOrder(own))}
	if p.startsWith(n.Keys, d.order) {
		c.ordered = c.any
	}
	return c.filter(above)
}

// withoutDistinct lets a sort drop the duplicates, in place of a hash table under it with the same keys that would drop few.
func (p *planner) withoutDistinct(node Node) Node {
	sorted, ok := node.(*Sort)
	if !ok || p.Plain {
		return node
	}
	distinct, ok := sorted.Input.(*Distinct)
	if !ok || distinct.Input.Estimated().Rows > 2*distinct.Rows {
		return node
	}
	if !slices.EqualFunc(logical.KeyValues(sorted.Keys), distinct.Keys, p.x.Equal) {
		return node
	}
	unique := *sorted
	unique.Input, unique.Unique = distinct.Input, true
	return &unique
}

// startsWith reports whether rows in one order also have another, which is not empty.
func (p *planner) startsWith(order, wanted []logical.SortKey) bool {
	return len(wanted) > 0 && len(wanted) <= len(order) && slices.EqualFunc(order[:len(wanted)], wanted, func(a, b logical.SortKey) bool {
		return a.Descending == b.Descending && !isVolatile(a.Value) && p.x.Equal(a.Value, b.Value)
	})
}

func (p *planner) limit(n *logical.Limit, d demand) Node {
	reads, gives := p.limitOf(n)
	if n.CountsAll {
		reads = 0
	}
	input := p.plan(n.Input, nil, demand{loops: d.loops, limit: reads}).any
	if sorted, ok := input.(*Sort); ok && !sorted.Unique && !n.CountsAll && !p.Plain {
		top := *sorted
		top.Top, input = n, &top
	}
	e := input.Estimated()
	e.Cost, e.Rows = e.costOf(reads), min(e.Rows, gives)
	return &Limit{Estimate: e, Input: input, Source: n}
}

func (p *planner) shared(n *logical.Shared, d demand) Node {
	builds := 1.0
	if !n.Common.Outer.Empty() {
		builds = d.loops
	}
	common := p.commons[n.Common]
	if common == nil {
		common = &Common{Query: p.query(n.Common.Query, demand{loops: builds}), Name: n.Common.Name, DependsOn: n.Common.Outer.List()}
		common.Columns = n.Common.Columns
		p.commons[n.Common] = common
	}
	in := common.Root.Estimated()
	e := Estimate{Rows: in.Rows, Once: in.Once + builds*(in.Cost+in.Rows*replayCost)}.perRow(replayCost)
	return &Shared{Estimate: e, Common: common, Columns: n.Columns}
}

func (p *planner) generator(n *logical.Generator, conditions []*expr.Expr) Node {
	const rowCost = 20 // A generator makes all its rows at each opening.
	g := &Generator{Estimate: Estimate{Rows: generatedRows}.perRow(rowCost).blocking(), Generator: n}
	for _, e := range conditions {
		own, ok := p.sides(e, logical.SetOf(n.Columns...))
		if !ok || e.Args[own].Op != expr.OpColumn || !e.Args[own].Type.IsString() || !e.Args[1-own].Type.IsString() {
			continue
		}
		if p.x.DomainOf(e, 1) == value.DomainOf(e.Args[own].Type) {
			g.Wanted = append(g.Wanted, logical.Definition{Column: e.Args[own].Column, Value: e.Args[1-own]})
		}
	}
	return g
}

func (p *planner) setOperation(n *logical.SetOperation, conditions []*expr.Expr, d demand) Node {
	set := &SetOperation{Kind: n.Kind, All: n.All, Columns: n.Columns}
	if n.Kind != logical.Union {
		d = d.all()
	}
	var kept []*expr.Expr // the conditions that some branch could not take
	for i, branch := range n.Branches {
		var below []*expr.Expr
		for _, e := range conditions {
			if moved := p.intoBranch(e, n, branch); moved != nil {
				below = append(below, moved)
			} else if !slices.Contains(kept, e) {
				kept = append(kept, e)
			}
		}
		root := p.plan(branch.Root, below, d).any
		set.Branches = append(set.Branches, Query{root, branch.Outputs})
		e := root.Estimated()
		if i == 0 || n.Kind == logical.Union {
			set.Rows += e.Rows
		}
		set.Cost, set.Once = set.Cost+e.Cost, set.Once+e.Once
	}
	if set.Startup = set.Branches[0].Root.Estimated().Startup; n.Kind != logical.Union {
		set.Estimate = set.perRow(buildCost).blocking()
	}
	return filter(set, kept)
}

// intoBranch returns a condition on a union's columns as one on a branch's, or nil if it cannot.
func (p *planner) intoBranch(e *expr.Expr, n *logical.SetOperation, branch logical.Query) *expr.Expr {
	if n.Kind != logical.Union || hasSubquery(e) || slices.ContainsFunc(branch.Outputs, isVolatile) {
		return nil
	}
	reads, with := p.reads(e), map[expr.ColumnID]*expr.Expr{}
	for i, id := range n.Columns {
		if !reads.Has(id) {
			continue
		}
		output := branch.Outputs[i]
		if united := p.x.Column(id, p.statement.Columns[id].Type, true); !interchangeable(output, united) ||
			p.statement.Columns[output.Column].Scan == nil {
			return nil
		}
		with[id] = output
	}
	return p.substitute(e, with)
}
