package plan

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// Split is a way to run a node on several parts of a scan at once. The node's rows are those of
// Inner, opened for each row of Outer if there is one. Each row of Inner comes from one row of
// Scan, in the scan's order, and all are read before the statement gives one.
type Split struct {
	Outer, Inner Node
	Scan         *Scan
	// Work is the cost of one opening of Inner.
	Work  float64
	Carry []expr.ColumnID
}

// mostOuterRows is how many rows a join may start with and yet be split at the scan that follows them.
const mostOuterRows = 8

// finishDrained is finishInput for an operator that reads its whole input when it is opened.
func (p *planner) finishDrained(input Node, needed logical.ColumnSet, loops float64, expressions ...*expr.Expr) flow {
	f := p.finishInput(input, needed, loops, expressions...)
	p.split(input, needed.Union(p.reads(expressions...)).Intersection(f.defines).List(), loops)
	return f
}

// split finds the Split at or below a drained node, of whose rows some columns are read.
func (p *planner) split(node Node, carry []expr.ColumnID, loops float64) {
	if loops > 1 || p.Plain {
		return
	}
	s := Split{Inner: node, Work: node.Estimated().Cost, Carry: carry}
	if join := narrowStart(node); join != nil {
		outer := join.Left.Estimated()
		s.Outer, s.Inner, s.Work = join.Left, withoutLeft(node, join), (s.Work-outer.Cost)/max(outer.Rows, 1)
	}
	switch n := source(s.Inner).(type) {
	case *Scan:
		if len(n.Searches) > 1 || len(n.Searches) == 1 && n.Searches[0].Probe != nil {
			return
		}
		if s.Scan = n; node.Estimated().IsPenalized() {
			s.Work = n.Examined
		}
		if p.result.Splits == nil {
			p.result.Splits = map[Node]*Split{}
		}
		p.result.Splits[node] = &s
	case *Aggregate:
		if n.Sorted {
			p.split(n.Input, n.Spill, loops)
		}
	case *Distinct:
		p.split(n.Input, p.reads(n.Keys...).Union(logical.SetOf(n.Carry...)).List(), loops)
	}
}

// streamedInput returns the input whose rows a node takes one by one, with no regard to the others, or nil.
func streamedInput(node Node) Node {
	switch node.(type) {
	case *Filter, *Project, *Derived, *Join:
		return Inputs(node)[0]
	}
	return nil
}

// source returns the node from which rows stream up to another.
func source(node Node) Node {
	if below := streamedInput(node); below != nil {
		return source(below)
	}
	return node
}

// narrowStart returns the last join on the way from the source that has a few cheap rows on its left, and
// scans more for each. It returns nil if there is none.
func narrowStart(node Node) *Join {
	for below := node; below != nil; below = streamedInput(below) {
		join, ok := below.(*Join)
		if !ok || join.Kind != logical.Inner {
			continue
		}
		left := join.Left.Estimated()
		scan, ok := source(join.Right).(*Scan)
		if ok && left.Rows <= mostOuterRows && scan.Examined > max(left.Rows, 1) && left.Cost < node.Estimated().Cost/2 {
			return join
		}
	}
	return nil
}

// withoutLeft returns a copy of a tree that has a join's right side in the place of that join.
func withoutLeft(node Node, join *Join) Node {
	if node == join {
		return join.Right
	}
	input := withoutLeft(streamedInput(node), join)
	switch n := node.(type) {
	case *Filter:
		return &Filter{Input: input, Conditions: n.Conditions}
	case *Project:
		return &Project{Input: input, Definitions: n.Definitions}
	case *Join:
		return &Join{Kind: n.Kind, Left: input, Right: n.Right, Missing: n.Missing}
	}
	return input
}
