package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// maxBoxes bounds the branches of an OR that one search follows.
const maxBoxes = 2048

// storedColumn returns the finder of restrictions on a column of a scan, by values that read none of the unknown columns.
func (p *planner) storedColumn(id expr.ColumnID, unknown logical.ColumnSet) keyrange.Column {
	scan := p.statement.Columns[id].Scan
	c := keyrange.Column{
		Builder: p.x, Codec: scan.Table.Columns[scan.Position(id)].Codec,
		Is: func(e *expr.Expr) bool { return e.Op == expr.OpColumn && e.Column == id },
		Known: func(e *expr.Expr) bool {
			return e.Op == expr.OpParam || e.Op == expr.OpConstant || !isVolatile(e) && !p.reads(e).Overlaps(unknown)
		},
	}
	for _, computed := range scan.Computed {
		if computed.Column == id {
			c.Is = func(e *expr.Expr) bool { return p.x.Equal(e, computed.Value) }
		}
	}
	return c
}

// search returns the narrowest search of an index that some conditions allow, or nil, and those that it implies.
func (s scanner) search(index *rowstore.Index, conditions []*expr.Expr) (*keyrange.Search, []*expr.Expr) {
	if !index.Kind.IsByColumns() {
		return s.probe(index, conditions), nil
	}
	if len(index.Parts) == 0 || len(conditions) == 0 {
		return nil, nil
	}
	search := &keyrange.Search{Index: index, Parts: index.Parts}
	if index.Kind == codec.Plain {
		search.Parts = slices.Concat(index.Parts, s.source.Table.Indexes[0].Parts)
	}
	box, implied := s.box(search.Parts, conditions)
	if len(box) > 0 {
		search.Boxes = []keyrange.Box{box}
	}
	// An OR over several columns may reach further into the key, as (a, b) IN ((1, 2), (3, 4)) does.
	for i, e := range conditions {
		branches := disjuncts(e)
		if len(branches) == 1 || len(branches) > maxBoxes || len(box) == len(search.Parts) || slices.Contains(implied, e) {
			continue
		}
		others := slices.Delete(slices.Clone(conditions), i, i+1)
		var boxes []keyrange.Box
		for _, branch := range branches {
			if each, _ := s.box(search.Parts, append(conjuncts(branch), others...)); len(each) > 0 {
				boxes = append(boxes, each)
			}
		}
		if len(boxes) == len(branches) && slices.ContainsFunc(boxes, func(b keyrange.Box) bool { return len(b) > len(box) }) {
			search.Boxes = boxes
			return search, nil
		}
	}
	if len(box) == 0 {
		return nil, nil
	}
	return search, implied
}

func (s scanner) box(parts []rowstore.Part, conditions []*expr.Expr) (box keyrange.Box, implied []*expr.Expr) {
	for _, part := range parts {
		column := s.storedColumn(s.source.Column(part.Position), s.own)
		var all *keyrange.Restriction
		for _, e := range conditions {
			r, whole := column.Restrict(e)
			if all = keyrange.And(all, r); whole && !part.Functional {
				implied = append(implied, e)
			}
		}
		if all == nil {
			break
		}
		if box = append(box, all); all.Points() == 0 {
			break
		}
	}
	return box, implied
}

// unions returns, for each OR whose branches search different indexes, the scan that unites those searches.
func (s scanner) unions() (scans []*Scan) {
	const maxSearches = 8
	for _, e := range s.conditions {
		branches := disjuncts(e)
		if s.Plain || len(branches) == 1 || len(branches) > maxSearches {
			continue
		}
		var searches []*keyrange.Search
		for _, branch := range branches {
			if best := s.narrowest(conjuncts(branch)); best != nil {
				searches = append(searches, best)
			}
		}
		if len(searches) == len(branches) && slices.ContainsFunc(searches, func(o *keyrange.Search) bool { return o.Index != searches[0].Index }) {
			scans = append(scans, s.candidate(searches[0].Index, nil, searches...))
		}
	}
	return scans
}

func (s scanner) narrowest(conditions []*expr.Expr) (best *keyrange.Search) {
	least := 0.0
	for _, index := range s.source.Allowed {
		if search, _ := s.search(index, conditions); search != nil {
			if rows := s.searchRows(search, false); best == nil || rows < least {
				best, least = search, rows
			}
		}
	}
	return best
}

// boxRanges returns about how many ranges a box makes.
func boxRanges(box keyrange.Box) float64 {
	ranges := 1.0
	for _, r := range box {
		ranges *= float64(max(r.Points(), 1))
	}
	return ranges
}

func rangeCount(search *keyrange.Search) (ranges float64) {
	for _, box := range search.Boxes {
		ranges += boxRanges(box)
	}
	return ranges
}

// uniqueKeys returns how many whole keys of a unique index a search looks up, or 0 if it does anything else.
func uniqueKeys(search *keyrange.Search) float64 {
	for _, box := range search.Boxes {
		if !search.Index.IsUnique() || len(box) < len(search.Index.Parts) {
			return 0
		}
		for i, r := range box {
			if r.Points() == 0 || r.AdmitsNull() && search.Parts[i].Nullable {
				return 0
			}
		}
	}
	return rangeCount(search)
}
