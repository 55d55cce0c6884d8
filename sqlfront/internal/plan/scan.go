package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// smallTable is the size up to which a table is read in its own order, even if an index is narrower.
const smallTable = 100

// scanner chooses how to read one table under some conditions.
type scanner struct {
	*planner
	source     *logical.Scan
	own        logical.ColumnSet
	conditions []*expr.Expr
	size       float64
}

func (p *planner) scan(source *logical.Scan, conditions []*expr.Expr, d demand) choice {
	s := scanner{planner: p, source: source, own: p.summarize(source).Defines, conditions: cheapFirst(conditions)}
	var searched []*Scan
	for _, index := range source.Allowed {
		if search, implied := s.search(index, s.conditions); search != nil {
			searched = append(searched, s.candidate(index, implied, search))
		}
	}
	var candidates []*rowstore.Index
	for _, n := range searched {
		candidates = append(candidates, n.Index)
	}
	// Nothing beats one whole unique key, whatever the table holds.
	if i := slices.IndexFunc(searched, func(n *Scan) bool { return atMostOne(n) }); i >= 0 {
		n := searched[i]
		n.Candidates, n.Examined = candidates, 1
		s.size = 1
		if p.tables > 1 {
			s.size = p.tableSize(source)
		}
		s.cost(n)
		n.Rows = s.rowsUnder(n, s.sampled(n.Conditions))
		return choice{n, n}
	}
	s.size = p.tableSize(source)
	// Only its index gives the rows of a MATCH in the order of their relevance.
	if i := slices.IndexFunc(searched, func(n *Scan) bool { return n.Index.Kind == codec.FullText }); i >= 0 {
		n := searched[i]
		n.Candidates, n.Examined = candidates, s.searchRows(n.Searches[0], false)
		s.cost(n)
		n.Rows = n.Examined
		return choice{any: n}
	}
	searched = append(searched, s.unions()...)
	whole := s.wholeScans(len(searched) > 0, d.order != nil)
	hasRival := len(searched) > 1 || p.tables > 1 || len(searched) == 1 && s.rivalsForOrder(whole, searched[0], d.order)
	for _, n := range searched {
		for _, search := range n.Searches {
			n.Examined += s.searchRows(search, hasRival)
		}
		s.cost(n)
	}
	all := slices.Concat(searched, whole)
	rows := s.rows(searched, d)
	var c choice
	for _, n := range all {
		n.Candidates, n.Rows = candidates, rows
		if len(n.Searches) > 0 || n.Index.Kind == codec.Primary || s.size > smallTable {
			c.any = d.unordered().cheaper(c.any, n)
		}
		if reverse, ok := s.hasOrder(n, d.order); ok {
			ordered := *n
			ordered.Reverse = reverse
			c.ordered = d.cheaper(c.ordered, &ordered)
		}
	}
	if chosen := c.any.(*Scan); len(searched) == 1 && chosen != searched[0] {
		s.searchRows(searched[0].Searches[0], true) // Another value may deserve the index.
	}
	return c
}

// rivalsForOrder reports whether a scan of another index has an order that a search would need a sort for.
func (s scanner) rivalsForOrder(whole []*Scan, searched *Scan, order []logical.SortKey) bool {
	_, has := s.hasOrder(searched, order)
	return !has && slices.ContainsFunc(whole, func(n *Scan) bool {
		_, has := s.hasOrder(n, order)
		return has
	})
}

// candidate returns a scan, still without a cost.
func (s scanner) candidate(index *rowstore.Index, implied []*expr.Expr, searches ...*keyrange.Search) *Scan {
	n := &Scan{Source: s.source, Index: index, Searches: searches, Conditions: s.conditions}
	if !s.Plain && len(implied) > 0 {
		n.Implied, n.Conditions = partition(s.conditions, func(e *expr.Expr) bool { return slices.Contains(implied, e) })
	}
	return n
}

// wholeScans returns the scans that read every row: through the table, and through each index that may be worth it.
func (s scanner) wholeScans(searchable, ordered bool) (scans []*Scan) {
	for _, index := range s.source.Table.Indexes {
		n := s.candidate(index, nil)
		isTable := index.Kind == codec.Primary
		if !isTable && (s.Plain || !index.IsOrdered() || !slices.Contains(s.source.Allowed, index) || !ordered && !s.covers(n)) {
			continue
		}
		n.Examined = s.size
		s.cost(n)
		// A locking read must not lock rows that a search would spare.
		if s.source.Forced && !slices.Contains(s.source.Allowed, index) || searchable && s.source.Forced ||
			s.source.Lock != rowstore.NoLock && (searchable || !ordered && isTable && len(s.conditions) > 0) {
			n.Cost += prohibitive
			n.Startup += prohibitive
		}
		n.Cost += openScanCost
		n.Startup += openScanCost
		scans = append(scans, n)
	}
	return scans
}

// covers reports whether a scan's index has every column that the statement reads.
func (s scanner) covers(n *Scan) bool {
	if s.source.Lock != rowstore.NoLock || len(n.Searches) > 1 || s.live.Has(s.source.Record()) {
		return false
	}
	positions := []int{}
	for position := range s.source.Table.Columns {
		id := s.source.Column(position)
		if s.live.Has(id) && (s.readers[id] > 1 || !s.reads(n.Implied...).Has(id)) {
			positions = append(positions, position)
		}
	}
	return n.Index.Covers(positions)
}

func (s scanner) cost(n *Scan) {
	perRow := scanCost
	switch {
	case n.Index.Kind == codec.Primary && len(n.Searches) < 2:
	case s.covers(n):
		perRow = entryCost
	default:
		perRow = entryCost + seekCost
	}
	if s.source.Lock != rowstore.NoLock {
		perRow += lockCost
	}
	seeks := 0.0
	for _, search := range n.Searches {
		seeks += rangeCount(search)
	}
	n.Startup = seekCost
	n.Cost = max(seeks, 1)*seekCost + n.Examined*(perRow+testsCost(n.Conditions))
}

// rows estimates how many rows meet the conditions.
func (s scanner) rows(searched []*Scan, d demand) float64 {
	measure := s.tables > 1 || d.limit > 0 && d.order != nil
	selectivity := func(conditions []*expr.Expr) float64 {
		if measure {
			return s.sampled(conditions)
		}
		return guessSelectivity(conditions...)
	}
	if len(searched) == 0 {
		return max(s.size*selectivity(s.conditions), min(s.size, 1))
	}
	// The narrowest search has the best measure of its own conditions.
	narrowest := slices.MinFunc(searched, func(a, b *Scan) int { return int(a.Examined - b.Examined) })
	rest := selectivity(narrowest.Conditions)
	if len(narrowest.Implied) == 0 && measure {
		return max(min(narrowest.Examined, s.size*rest), min(narrowest.Examined, 1))
	}
	return s.rowsUnder(narrowest, rest)
}

func (s scanner) rowsUnder(n *Scan, selectivity float64) float64 {
	const least = 0.01
	return max(n.Examined*selectivity, least)
}

// hasOrder reports whether a scan gives its rows in an order, and in which direction it must run for that.
func (s scanner) hasOrder(n *Scan, order []logical.SortKey) (reverse, ok bool) {
	if len(order) == 0 || len(n.Searches) > 1 || !n.Index.IsOrdered() || !slices.Contains(s.source.Allowed, n.Index) {
		return false, false
	}
	primary := s.source.Table.Indexes[0]
	parts := n.Index.Parts
	if n.Index != primary && primary.IsOrdered() {
		parts = slices.Concat(parts, primary.Parts)
	}
	var settled logical.ColumnSet // the columns that cannot differ between rows that tie so far
	for _, part := range parts {
		if r, _ := s.storedColumn(s.source.Column(part.Position), s.own).RestrictAll(s.conditions); r != nil && r.Points() == 1 {
			settled.Add(s.source.Column(part.Position))
		}
	}
	directed := false
	for _, key := range order {
		if len(primary.Parts) > 0 && !slices.ContainsFunc(primary.Parts, func(p rowstore.Part) bool { return !settled.Has(s.source.Column(p.Position)) }) {
			return reverse, !isVolatile(key.Value) // No two rows tie.
		}
		if key.Value.Op != expr.OpColumn {
			return false, false
		}
		if settled.Has(key.Value.Column) {
			continue
		}
		next := slices.IndexFunc(parts, func(p rowstore.Part) bool { return !settled.Has(s.source.Column(p.Position)) })
		if next < 0 || s.source.Column(parts[next].Position) != key.Value.Column || directed && key.Descending != reverse {
			return false, false
		}
		settled.Add(key.Value.Column)
		reverse, directed = key.Descending, true
	}
	return reverse, true
}
