package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// cacheAbove is the cost of a correlated subquery from which its results are worth keeping.
const cacheAbove = 12

// subquery plans a subquery that is evaluated about so many times, unless it has a plan.
func (p *planner) subquery(index int, loops float64) {
	if p.result.Subqueries[index] != nil {
		return
	}
	source := p.statement.Subqueries[index]
	s := &Subquery{Source: source, Key: append(source.Outer.List(), source.Left...)}
	p.result.Subqueries[index] = s
	volatile := p.statement.Summarize(source.Query).Volatile
	if len(s.Key) == 0 && !volatile {
		loops = 1
	}
	first := demand{loops: loops, limit: 1}
	switch source.Kind {
	case logical.Scalar:
		s.Rows = p.plan(source.Root, nil, first.all()).any
	case logical.Exists:
		s.Rows = p.plan(p.existence(source.Root), nil, first).any
	case logical.Any:
		p.quantified(s, first, volatile)
	}
	s.Cached = !volatile && (len(s.Key) == 0 || !p.Plain && s.Rows.Estimated().costOf(1) > cacheAbove)
	var outputs []*expr.Expr
	if source.Kind == logical.Scalar {
		outputs = source.Outputs
	}
	for _, root := range []Node{s.Rows, s.Unknown, s.UnknownToNull} {
		if root != nil {
			p.finishQuery(Query{root, outputs}, loops)
		}
	}
}

// existence returns a tree that has the same values as another, in any order and number.
func (p *planner) existence(node logical.Node) logical.Node {
	if p.Plain {
		return node
	}
	return asSet(node)
}

// quantified plans the searches for a row that makes the test true, and for one that makes it NULL.
func (p *planner) quantified(s *Subquery, d demand, volatile bool) {
	source, root := s.Source, p.existence(s.Source.Root)
	under := func(conditions ...*expr.Expr) Node {
		if volatile { // No condition may move into it.
			return filter(p.plan(root, nil, d.all()).any, conditions)
		}
		searched := p.plan(root, conditions, d).any
		if _, single := root.(*logical.Scan); single || p.hurried() || d.loops == 1 {
			return searched
		}
		// The query's rows may also be kept as they are, and searched for each left side.
		whole := p.emptyGraph()
		whole.addConditions(conditions)
		whole.add(root, logical.Inner, nil)
		if kept := whole.complete().plan(d).any; d.cautiously(kept) < d.cautiously(searched) {
			return kept
		}
		return searched
	}
	s.Rows = under(source.Test)
	if !source.Test.Nullable {
		return
	}
	unknown := p.x.IsNull(source.Test)
	s.UnknownToNull = under(unknown)
	// A left side without a NULL can be unknown only to a row that has one.
	var missing []*expr.Expr
	for _, output := range slices.DeleteFunc(slices.Clone(source.Outputs), func(e *expr.Expr) bool { return !e.Nullable }) {
		missing = append(missing, p.x.IsNull(output))
	}
	if p.Plain {
		s.Unknown = under(unknown)
	} else if len(missing) > 0 {
		s.Unknown = under(p.x.Or(missing...), unknown)
	}
}
