package plan

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// Split says that a node may be run on one part of a scan after another, or on several at once.
// Each of its rows comes from one row of that scan, in the scan's order, and all are read before the
// statement gives one.
type Split struct {
	Scan  *Scan
	Carry []expr.ColumnID
}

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
	leaf := node
	for below := streamedInput(leaf); below != nil; below = streamedInput(leaf) {
		leaf = below
	}
	switch n := leaf.(type) {
	case *Scan:
		if len(n.Searches) == 0 || len(n.Searches) == 1 && n.Searches[0].Probe == nil {
			if p.result.Splits == nil {
				p.result.Splits = map[Node]Split{}
			}
			p.result.Splits[node] = Split{n, carry}
		}
	case *Aggregate:
		if n.Sorted {
			p.split(n.Input, n.Spill, loops)
		}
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
