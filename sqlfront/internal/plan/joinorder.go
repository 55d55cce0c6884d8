package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// prefix is a plan for some of a graph's tables.
type prefix struct {
	tables tableSet
	node   Node // nil before the first table
	rows   float64
	cost   float64
	// ordered says that the rows have the order wanted, and single that there is at most one.
	ordered, single bool
}

// beamWidth returns how many prefixes of each length are pursued. Up to eight tables that is
// all of them, so the search is dynamic programming. Past that it grows greedier.
func (g *graph) beamWidth() int {
	const exhaustive, budget = 8, 4000
	if g.hurried() {
		return 1
	}
	if len(g.tables) <= exhaustive {
		return 70 // the subsets of four in eight
	}
	return max(budget/(len(g.tables)*len(g.tables)), 2)
}

// plan orders the tables, one more at each step.
func (g *graph) plan(d demand) choice {
	g.loops = d.loops
	var gates []*expr.Expr
	for _, c := range g.conditions {
		if c.tables == 0 {
			gates = append(gates, c.Expr)
		}
	}
	if g.Plain {
		d.order = nil
	} else if len(d.order) > 0 {
		if d.order = g.varying(d.order); len(d.order) == 0 {
			c := g.plan(d)
			return choice{c.any, c.any}
		}
	}
	search := joinSearch{graph: g, demand: d, share: 1}
	if d.limit > 0 && len(g.tables) > 1 {
		const caution = 2 // The first rows may be the wrong ones.
		search.share = min(1, caution*d.limit/g.rowsOf(g.all()))
	}
	level := []prefix{{rows: 1, single: true}}
	for range g.tables {
		level = search.extend(level)
	}
	var c choice
	for _, whole := range level {
		c.any = d.unordered().cheaper(c.any, whole.node)
		if whole.ordered || whole.single {
			c.ordered = d.cheaper(c.ordered, whole.node)
		}
	}
	return c.wrap(func(n Node) Node { return gate(n, gates) })
}

// varying drops the keys that have one value in all of the graph's rows.
func (g *graph) varying(order []logical.SortKey) []logical.SortKey {
	return slices.DeleteFunc(slices.Clone(order), func(key logical.SortKey) bool {
		if !isVolatile(key.Value) && !g.reads(key.Value).Overlaps(g.defines) {
			return true
		}
		if key.Value.Op != expr.OpColumn || g.statement.Columns[key.Value.Column].Scan == nil {
			return false
		}
		column := g.storedColumn(key.Value.Column, g.defines)
		return slices.ContainsFunc(g.conditions, func(c *condition) bool {
			r, _ := column.Restrict(c.Expr)
			return r != nil && r.Points() == 1
		})
	})
}

// joinSearch is one search for a graph's order.
type joinSearch struct {
	*graph
	demand
	// share is the part of the rows that is read before the limit is reached.
	share float64
}

func (s joinSearch) shareOf(p prefix) float64 {
	if len(s.order) == 0 || p.ordered {
		return s.share
	}
	return 1
}

// extend returns the best prefixes that are one table longer.
func (s joinSearch) extend(level []prefix) []prefix {
	type key struct {
		tables          tableSet
		ordered, single bool
	}
	var longer []prefix
	known := map[key]int{}
	consider := func(p prefix) {
		e := p.node.Estimated()
		p.cost = e.Once + s.demand.loops*(e.Startup+(e.Cost-e.Startup)*s.shareOf(p))
		k := key{p.tables, p.ordered, p.single}
		if i, ok := known[k]; !ok {
			known[k], longer = len(longer), append(longer, p)
		} else if p.cost < longer[i].cost*0.999 { // The written order wins a tie.
			longer[i] = p
		}
	}
	for _, p := range level {
		for _, t := range s.tables {
			if p.tables&t.bit == 0 && (t.requires.within(p.tables) || t.keys != nil && !s.hurried()) {
				s.join(p, t, consider)
			}
		}
	}
	if width := s.beamWidth(); len(longer) > width {
		slices.SortStableFunc(longer, func(a, b prefix) int {
			return cmp.Compare(a.cost+a.rows*s.demand.loops*s.shareOf(a), b.cost+b.rows*s.demand.loops*s.shareOf(b))
		})
		kept := map[bool]int{}
		longer = slices.DeleteFunc(longer, func(p prefix) bool {
			kept[p.ordered]++
			return kept[p.ordered] > width
		})
	}
	return longer
}

// step is how one table joins those before it.
type step struct {
	kind logical.JoinKind
	// on decides which of its rows match, and after is tested on the result of the join.
	on, after []*condition
	// distinct says that it is a semi-join that goes first, as the distinct values of its keys.
	distinct bool
}

func (g *graph) stepFor(before tableSet, t *table) step {
	s, all := step{kind: t.kind}, before|t.bit
	if s.distinct = !t.requires.within(before); s.distinct {
		s.kind = logical.Inner
	}
	for _, c := range t.on {
		if c.tables.within(all) {
			s.on = append(s.on, c)
		}
	}
	add := func(c *condition) {
		switch {
		case c.tables&t.bit == 0 || !c.tables.within(all):
		case c.spare && slices.ContainsFunc(s.on, func(other *condition) bool { return other.class == c.class }):
		case t.kind == logical.Inner && !isVolatile(c.Expr):
			s.on = append(s.on, c)
		default:
			s.after = append(s.after, c)
		}
	}
	for _, c := range g.conditions {
		add(c)
	}
	for _, other := range g.tables {
		if other.keys != nil && other.bit&before != 0 { // If it went first, its conditions are still due.
			for _, c := range other.on {
				add(c)
			}
		}
	}
	return s
}

// join offers the prefixes that add a table to p.
func (s joinSearch) join(p prefix, t *table, consider func(prefix)) {
	st := s.stepFor(p.tables, t)
	d := demand{loops: s.demand.loops * max(1, p.rows*s.shareOf(p))}
	switch {
	case st.kind == logical.Semi || st.kind == logical.Anti:
		d.limit = 1
	case len(s.tables) == 1:
		d.limit, d.order = s.limit, s.order
	case p.single && st.kind == logical.Inner && len(s.order) > 0:
		d.order = s.order
	}
	if d.order != nil && !s.reads(logical.KeyValues(d.order)...).Intersection(s.defines).Within(t.Defines) {
		d.order = nil
	}
	c := s.access(t, p.tables, st, d)
	for i, right := range []Node{c.any, c.ordered} {
		if right == nil || i == 1 && d.order == nil {
			continue
		}
		next := prefix{tables: p.tables | t.bit, node: right, rows: right.Estimated().Rows, ordered: p.ordered || i == 1}
		next.single = p.single && (st.kind == logical.Semi || st.kind == logical.Anti || atMostOne(right))
		if len(s.tables) > 1 {
			next.rows = s.rowsOf(next.tables)
		}
		if p.node != nil || st.kind != logical.Inner {
			next.node = newJoin(st.kind, cmp.Or(p.node, one()), right, next.rows)
		}
		if len(st.after) > 0 {
			after := filter(next.node, expressionsOf(st.after)).(*Filter)
			after.Rows, next.node = next.rows, after
		}
		consider(next)
	}
}

func newJoin(kind logical.JoinKind, left, right Node, rows float64) Node {
	l, r := left.Estimated(), right.Estimated()
	each := r.Cost
	if kind == logical.Semi || kind == logical.Anti {
		each = r.costOf(1)
	}
	e := Estimate{Rows: rows, Cost: l.Cost + max(l.Rows, 1)*each, Startup: l.Startup + r.Startup, Once: l.Once + r.Once}
	return &Join{Estimate: e, Kind: kind, Left: left, Right: right}
}

// atMostOne reports whether a plan is sure to give no more than one row.
func atMostOne(node Node) bool {
	switch n := node.(type) {
	case *Scan:
		return len(n.Searches) == 1 && uniqueKeys(n.Searches[0]) == 1
	case *Aggregate:
		return len(n.Keys) == 0
	case *One:
		return true
	case *Filter, *Project, *Derived:
		return atMostOne(Inputs(n)[0])
	}
	return false
}

func expressionsOf(conditions []*condition) []*expr.Expr {
	expressions := make([]*expr.Expr, len(conditions))
	for i, c := range conditions {
		expressions[i] = c.Expr
	}
	return expressions
}

// rowsOf estimates the rows of the join of some tables. It does not depend on their order.
func (g *graph) rowsOf(tables tableSet) float64 {
	if rows, known := g.joined[tables]; known {
		return rows
	}
	rows := 1.0
	for before := tableSet(0); before != tables; {
		next := slices.IndexFunc(g.tables, func(t *table) bool { return t.bit&tables&^before != 0 && t.requires.within(before) })
		if next < 0 {
			next = slices.IndexFunc(g.tables, func(t *table) bool { return t.bit&tables&^before != 0 && t.keys != nil })
		}
		t := g.tables[next]
		rows = min(rows*g.fanout(t, g.stepFor(before, t)), maxRows)
		before |= t.bit
	}
	const least = 0.1 // An estimate of no rows would make every later choice look free.
	g.joined[tables] = max(rows, least)
	return g.joined[tables]
}

// fanout estimates how many rows a step makes of each row before it.
func (g *graph) fanout(t *table, s step) float64 {
	rows := g.ownRows(t)
	if s.distinct {
		rows = g.groups(t.keys, rows)
	}
	matches := rows * g.joinSelectivity(t, s.on)
	switch s.kind {
	case logical.Left:
		matches = max(matches, 1)
	case logical.Semi:
		matches = 1 - math.Exp(-matches)
	case logical.Anti:
		matches = max(math.Exp(-matches), equalSelectivity)
	}
	return matches * max(guessSelectivity(expressionsOf(s.after)...), otherSelectivity)
}

// ownRows estimates a table's rows under the conditions that read no other.
func (g *graph) ownRows(t *table) float64 {
	if t.rows < 0 {
		own := slices.DeleteFunc(g.stepFor(t.requires, t).on, func(c *condition) bool { return c.tables != t.bit })
		t.rows = g.direct(t, own, demand{loops: 1}).any.Estimated().Rows
	}
	return t.rows
}

// joinSelectivity estimates which share of a table's rows matches one row of the others.
func (g *graph) joinSelectivity(t *table, on []*condition) float64 {
	selectivity := 1.0
	// Equalities with one other table form a key, whose parts need not be independent.
	type pair struct {
		other      tableSet
		own, their []*expr.Expr
	}
	var pairs []pair
	var classes []int
	for _, c := range on {
		if c.tables.within(t.bit) || c.counted || c.class != 0 && slices.Contains(classes, c.class) {
			continue
		}
		own, ok := g.sides(c.Expr, t.Defines)
		if !ok {
			selectivity *= guessSelectivity(c.Expr)
			continue
		}
		classes = append(classes, c.class)
		i := slices.IndexFunc(pairs, func(p pair) bool { return p.other == c.tables })
		if i < 0 {
			i, pairs = len(pairs), append(pairs, pair{other: c.tables})
		}
		pairs[i].own, pairs[i].their = append(pairs[i].own, c.Args[own]), append(pairs[i].their, c.Args[1-own])
	}
	for _, p := range pairs {
		values := max(g.distinctValues(p.own), g.distinctValues(p.their))
		if values == 0 {
			values = g.ownRows(t)
		}
		selectivity /= max(values, 1)
	}
	return selectivity
}
