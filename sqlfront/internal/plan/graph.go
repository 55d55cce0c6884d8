package plan

import (
	"math/bits"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// tableSet is a set of a graph's tables.
type tableSet uint64

const maxTables = 64

func (s tableSet) within(other tableSet) bool { return s&^other == 0 }
func (s tableSet) count() int                 { return bits.OnesCount64(uint64(s)) }

// graph is some tables and the conditions between them. Any order in which each table
// follows those that it requires gives the same rows.
type graph struct {
	*planner
	tables []*table
	// conditions hold for the joined rows. Those of an outer, semi- or anti-join are with its table.
	conditions []*condition
	defines    logical.ColumnSet

	loops   float64              // how often it is opened
	joined  map[tableSet]float64 // estimated rows
	pending []*expr.Expr         // conditions, while the graph is built
	room    int                  // for how many more tables
}

// table is a scan, or any node that is planned as a whole.
type table struct {
	node logical.Node
	logical.Summary
	bit      tableSet
	kind     logical.JoinKind
	on       []*condition
	requires tableSet
	// lateral are the tables that the node itself reads, and neighbours those that share a condition with it.
	lateral, neighbours tableSet
	// keys, if any, let a semi-join go first: they are its sides of the equalities that join it.
	keys []*expr.Expr

	rows  float64 // under the conditions that read no other table; negative until it is known
	plans map[accessKey]choice
}

// condition is one term of an AND.
type condition struct {
	*expr.Expr
	tables tableSet
	// class is shared by equalities that follow from one another. It is 0 for none.
	class int
	// spare says that, between a table and those before it, any one equality of the class implies the others.
	spare bool
	// counted says that other conditions account for its selectivity.
	counted bool
}

func (p *planner) newGraph(node logical.Node, conditions []*expr.Expr) *graph {
	g := p.emptyGraph()
	g.addConditions(conditions)
	g.flatten(node)
	if !p.Plain {
		g.pending = slices.DeleteFunc(g.pending, g.addSemiJoin)
	}
	return g.complete()
}

func (p *planner) emptyGraph() *graph {
	return &graph{planner: p, room: maxTables - 1, joined: map[tableSet]float64{}}
}

// complete relates the conditions to the tables, once all have been added.
func (g *graph) complete() *graph {
	for _, t := range g.tables {
		g.defines.AddAll(t.Defines)
	}
	for _, e := range g.pending {
		g.conditions = append(g.conditions, &condition{Expr: e, tables: g.tablesOf(e)})
	}
	if !g.Plain && len(g.tables) > 1 {
		g.deriveFromEqualities()
		g.deriveFromDisjunctions()
	}
	for _, t := range g.tables {
		g.connect(t)
	}
	return g
}

func (g *graph) addConditions(conditions []*expr.Expr) {
	for _, e := range conditions {
		g.pending = g.appendTerms(g.pending, e)
	}
}

// flatten adds the tables of a node, and returns them.
func (g *graph) flatten(node logical.Node) tableSet {
	switch n := node.(type) {
	case *logical.Filter:
		if len(g.tables) == 0 && g.room == maxTables-1 || !slices.ContainsFunc(n.Conditions, isVolatile) {
			g.addConditions(n.Conditions)
			return g.flatten(n.Input)
		}
	case *logical.Project:
		if !slices.ContainsFunc(n.Definitions, g.isLive) {
			return g.flatten(n.Input)
		}
	case *logical.Derived:
		if !g.Plain && g.merges(n.Input) {
			return g.flatten(n.Input)
		}
	case *logical.Join:
		if g.room > 0 {
			return g.flattenJoin(n)
		}
	}
	return g.add(node, logical.Inner, nil).bit
}

// merges reports whether a derived table's query can join the graph of its parent.
func (g *graph) merges(node logical.Node) bool {
	switch n := node.(type) {
	case *logical.Project:
		return !slices.ContainsFunc(n.Definitions, g.isLive) && g.merges(n.Input)
	case *logical.Filter:
		return !slices.ContainsFunc(n.Conditions, isVolatile) && g.merges(n.Input)
	case *logical.Scan, *logical.Join, *logical.Derived:
		return true
	}
	return false
}

func (g *graph) flattenJoin(n *logical.Join) tableSet {
	g.room--
	kind := n.Kind
	if kind == logical.Left && !g.Plain {
		missing := g.summarize(n.Right).Defines
		if slices.ContainsFunc(g.pending, func(e *expr.Expr) bool { return expr.RejectsNull(e, missing.Has) }) {
			kind = logical.Inner
		}
	}
	if kind == logical.Inner {
		g.addConditions(n.On)
	}
	left := g.flatten(n.Left)
	var right tableSet
	if kind == logical.Inner {
		right = g.flatten(n.Right)
	} else {
		right = g.add(n.Right, kind, n.On).bit
	}
	for _, t := range g.tables {
		if t.bit&right != 0 && (n.Straight || g.Plain) {
			t.requires |= left
		}
	}
	return left | right
}

func (g *graph) add(node logical.Node, kind logical.JoinKind, on []*expr.Expr) *table {
	// The filter of a semi-join or of a view joins the other conditions, which may move it above a hash table.
	for kind != logical.Inner && !g.Plain {
		if derived, ok := node.(*logical.Derived); ok && g.merges(derived) && g.merges(derived.Input) {
			node = derived.Input
		} else if f, ok := node.(*logical.Filter); ok && !slices.ContainsFunc(f.Conditions, isVolatile) {
			node, on = f.Input, slices.Concat(f.Conditions, on)
		} else {
			break
		}
	}
	t := &table{node: node, Summary: g.summarize(node), bit: 1 << len(g.tables), kind: kind, rows: -1}
	var terms []*expr.Expr
	for _, e := range on {
		terms = g.appendTerms(terms, e)
	}
	for _, e := range terms {
		t.on = append(t.on, &condition{Expr: e})
	}
	g.tables = append(g.tables, t)
	return t
}

// tablesOf returns the tables after which a condition can be tested.
func (g *graph) tablesOf(e *expr.Expr) tableSet {
	if isVolatile(e) {
		return g.all()
	}
	return g.defining(g.reads(e))
}

func (g *graph) all() tableSet { return ^tableSet(0) >> (maxTables - len(g.tables)) }

func (g *graph) defining(columns logical.ColumnSet) (tables tableSet) {
	for _, t := range g.tables {
		if t.Defines.Overlaps(columns) {
			tables |= t.bit
		}
	}
	return tables
}

// connect finds what a table requires, once the graph is whole.
func (g *graph) connect(t *table) {
	t.lateral = g.defining(t.Outer)
	t.requires |= t.lateral
	for _, c := range t.on {
		c.tables = g.defining(g.reads(c.Expr))
		t.requires |= c.tables &^ t.bit
	}
	for _, other := range g.tables {
		for _, c := range other.on {
			if tables := g.defining(g.reads(c.Expr)); (tables|other.bit)&t.bit != 0 {
				t.neighbours |= tables | other.bit
			}
		}
	}
	for _, c := range g.conditions {
		if c.tables&t.bit != 0 {
			t.neighbours |= c.tables
		}
	}
	if t.kind == logical.Semi && t.lateral == 0 {
		t.keys = g.semiJoinKeys(t)
	}
}

// sides splits an equality into the side that reads only some columns, and the side that reads none of them.
func (p *planner) sides(e *expr.Expr, columns logical.ColumnSet) (own int, ok bool) {
	if e.Op != expr.OpEqual || isVolatile(e) {
		return 0, false
	}
	for i, side := range e.Args {
		if reads := p.reads(side); !reads.Empty() && reads.Within(columns) && !p.reads(e.Args[1-i]).Overlaps(columns) {
			return i, true
		}
	}
	return 0, false
}
