package plan

import (
	"math"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// accessKey tells apart the ways in which a table is asked for.
type accessKey struct {
	before   tableSet // those of its neighbours that have been read
	outer    bool     // it is tested against outer columns
	ordered  bool
	limited  bool
	loops    int // in powers of 16; a scan's plans do not depend on it
	required int // the number of conditions
}

// direct returns the plans that read a table anew at each opening.
func (g *graph) direct(t *table, conditions []*condition, d demand) choice {
	key := accessKey{ordered: d.order != nil, limited: d.limit > 0, required: len(conditions)}
	for _, c := range conditions {
		key.before |= c.tables
		key.outer = key.outer || !g.reads(c.Expr).Within(g.defines)
	}
	scan, stored := t.node.(*logical.Scan)
	if !stored && !g.hurried() {
		key.loops = int(math.Log2(d.loops) / 4)
	}
	if c, known := t.plans[key]; known {
		return c
	}
	own, gates := partition(expressionsOf(conditions), func(e *expr.Expr) bool { return isVolatile(e) || g.reads(e).Overlaps(t.Defines) })
	late, early := partition(own, isVolatile)
	var c choice
	switch {
	case stored:
		c = g.scan(scan, early, d)
	case g.Plain:
		c = g.operation(t.node, nil, d.all()).filter(early)
	default:
		c = g.operation(t.node, early, d)
	}
	c = c.filter(late).wrap(func(n Node) Node { return gate(n, gates) })
	if t.plans == nil {
		t.plans = map[accessKey]choice{}
	}
	t.plans[key] = c
	return c
}

// access returns the plans for a table's rows that match those of the tables before it.
func (g *graph) access(t *table, before tableSet, s step, d demand) choice {
	if s.distinct {
		own, joining := splitConditions(s.on, func(c *condition) bool { return c.tables.within(t.bit) })
		rows := g.distinct(g.direct(t, own, demand{loops: 1}).any, t.keys)
		if before == 0 {
			return choice{any: rows}
		}
		return choice{any: g.lookup(t, rows, joining, 1)}
	}
	// A derived table has the same rows for each row that it joins, even if it is volatile.
	mustKeep := t.Volatile && before != 0 && t.lateral == 0
	mayKeep := mustKeep || !g.Plain && t.lateral == 0 && !t.Volatile && (d.loops > 1 || before != 0)
	var c choice
	if scan, stored := t.node.(*logical.Scan); !mustKeep && (stored || !mayKeep || !g.hurried()) {
		c = g.direct(t, s.on, d)
		if stored && (scan.Lock != rowstore.NoLock || scan.Forced) && c.any.Estimated().Cost < prohibitive {
			return c // A hash table would read, and lock, rows that no search asks for.
		}
	}
	if !mayKeep {
		return c
	}
	// The table is kept for the whole statement, or under conditions on outer columns for one opening of the graph.
	kept := -1
	for _, whole := range []bool{true, false} {
		own, joining := splitConditions(s.on, func(c *condition) bool {
			return c.tables == t.bit && !isVolatile(c.Expr) && (!whole || g.reads(c.Expr).Within(t.Defines))
		})
		builds := 1.0
		if !whole || !t.Outer.Empty() {
			builds = max(1, g.loops)
		}
		if len(own) == kept || c.any != nil && builds >= d.loops {
			continue
		}
		kept = len(own)
		hashed := g.lookup(t, g.direct(t, own, demand{loops: builds}).any, joining, builds)
		if c.any == nil || d.unordered().cautiously(hashed) < d.unordered().cautiously(c.any) {
			c.any = hashed
		}
	}
	return c
}

func splitConditions(conditions []*condition, test func(*condition) bool) (passed, others []*condition) {
	others = slices.DeleteFunc(slices.Clone(conditions), test)
	return slices.DeleteFunc(slices.Clone(conditions), func(c *condition) bool { return !test(c) }), others
}

// lookup keeps a table's rows, in a hash table if some of the conditions are equalities.
func (g *graph) lookup(t *table, input Node, conditions []*condition, builds float64) Node {
	n := &Lookup{Input: input}
	var rest, gates []*expr.Expr
	for _, c := range conditions {
		if own, ok := g.sides(c.Expr, t.Defines); ok {
			if build, probe, domain, err := g.x.Comparable(c.Args[own], c.Args[1-own]); err == nil {
				n.Build, n.Probe, n.Domains = append(n.Build, build), append(n.Probe, probe), append(n.Domains, domain)
				continue
			}
		}
		if isVolatile(c.Expr) || g.reads(c.Expr).Overlaps(t.Defines) {
			rest = append(rest, c.Expr)
		} else {
			gates = append(gates, c.Expr)
		}
	}
	in := input.Estimated()
	n.Rows = in.Rows
	if len(n.Build) > 0 {
		values := g.distinctValues(n.Build)
		if values == 0 {
			values = in.Rows
		}
		n.Rows /= max(values, 1)
	}
	n.Once, n.Startup = in.Once+builds*(in.Cost+in.Rows*buildCost+seekCost), probeCost
	n.Cost = probeCost + n.Rows*replayCost
	return gate(filter(n, rest), gates)
}
