package fastpath

import (
	"math"
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// selection is which rows of one table a statement reads, and through which index.
type selection struct {
	source     int
	reads      []int // the positions of the columns needed; nil is all
	comparands []comparand
	lists      []condition // the IN lists
	access
	merit    int
	optional bool // without a match it gives one row of NULLs
}

// access is a way to find rows: each leading part of an index is fixed, and the
// next may be bounded.
type access struct {
	index        int
	fixed        []condition // equal, isNull or, for one of them at most, in
	lower, upper *condition
	filter       condition // what is left of the WHERE clause

	unique  bool // all parts of a unique index are fixed
	sorted  bool // rows come in the order asked for
	reverse bool
}

// sortKey is one column of ORDER BY.
type sortKey struct {
	column     *column
	descending bool
}

func (c *compiler) limit(clause *ast.Limit) (offset, limit constant) {
	offset, limit = constant{literal: integerValue(0)}, constant{literal: integerValue(math.MaxInt64)}
	var ok bool
	if clause != nil {
		limit, ok = c.constant(clause.Rowcount)
		c.require(ok)
	}
	if clause != nil && clause.Offset != nil {
		offset, ok = c.constant(clause.Offset)
		c.require(ok)
	}
	return offset, limit
}

// selection chooses the index of a table that is read inside some loops.
func (c *compiler) selection(number int, outer []selection, order []sortKey, prefersSorted bool) selection {
	from := c.sources[number]
	s := selection{source: number, merit: -1, optional: from.leftJoin != nil}
	var conditions []condition
	for _, e := range from.conditions {
		conditions = c.conjuncts(&s, conditions, e)
	}
	for _, l := range c.links {
		for side, own := range l {
			if other := l[1-side]; own.source == number && slices.ContainsFunc(outer, func(o selection) bool { return o.source == other.source }) {
				conditions = append(conditions, condition{relation: equal, column: own, first: len(s.comparands)})
				s.comparands = append(s.comparands, comparand{outer: other, column: own})
			}
		}
	}
	for i, x := range from.table.Indexes {
		if i > 0 && !x.IsOrdered() || c.refused {
			continue
		}
		if a := from.accessBy(i, conditions, order); a.rank(prefersSorted) > s.merit {
			s.access, s.merit = a, a.rank(prefersSorted)
		}
	}
	return s
}

// missesIndex reports whether the general path might use an index in a way that
// the selection cannot, as for OR or for a prefix.
func (c *compiler) missesIndex(s *selection) bool {
	return slices.ContainsFunc(c.sources[s.source].table.Indexes, func(x *rowstore.Index) bool {
		return len(x.Parts) > 0 && s.filter.mentions(x.Parts[0].Position)
	})
}

func (a *access) narrows() bool { return len(a.fixed) > 0 || a.lower != nil || a.upper != nil }

// rank orders the ways to find rows by their shape. Among equals the first wins,
// which is the table's own order if that is among them.
func (a *access) rank(prefersSorted bool) int {
	merit := 8 * len(a.fixed)
	if a.unique {
		merit = 1 << 10
	}
	for _, bound := range [...]*condition{a.lower, a.upper} {
		if bound != nil {
			merit += 2
		}
	}
	if a.sorted && prefersSorted {
		merit++
	}
	return merit
}

func (s *source) accessBy(index int, conditions []condition, order []sortKey) access {
	x, rest := s.table.Indexes[index], slices.Clone(conditions)
	take := func(part rowstore.Part, relations ...relation) *condition {
		for i, t := range rest {
			if t.column != nil && t.column.position == part.Position && slices.Contains(relations, t.relation) {
				rest = slices.Delete(rest, i, i+1)
				return &t
			}
		}
		return nil
	}
	a, listed, nulls := access{index: index}, false, false
	for _, part := range x.Parts {
		if !x.IsOrdered() {
			break
		}
		t := take(part, equal, isNull)
		if t == nil && !listed {
			t = take(part, in)
			listed = t != nil
		}
		if t == nil {
			a.lower, a.upper = take(part, greater, greater|equal), take(part, less, less|equal)
			break
		}
		a.fixed, nulls = append(a.fixed, *t), nulls || t.relation == isNull
	}
	a.filter = condition{relation: all, parts: rest}
	a.unique = x.IsUnique() && len(a.fixed) == len(x.Parts) && len(x.Parts) > 0 && !nulls
	if a.sorted = a.unique && !listed || len(order) == 0; !a.sorted && x.IsOrdered() {
		a.sorted, a.reverse = s.ordering(x, a.fixed, order)
	}
	return a
}

// ordering reports whether an index gives an order, and whether it must be read backwards.
func (s *source) ordering(x *rowstore.Index, fixed []condition, order []sortKey) (sorted, reverse bool) {
	isFixed := func(position int) bool {
		return slices.ContainsFunc(fixed, func(t condition) bool { return t.relation != in && t.column.position == position })
	}
	parts := slices.Clone(x.Parts)
	if primary := s.table.Indexes[0]; x != primary && primary.IsOrdered() {
		parts = append(parts, primary.Parts...)
	}
	parts = slices.DeleteFunc(parts, func(p rowstore.Part) bool { return isFixed(p.Position) })
	order = slices.DeleteFunc(slices.Clone(order), func(k sortKey) bool { return isFixed(k.column.position) })
	for i, k := range order {
		if i >= len(parts) || s.columns[parts[i].Position] != k.column || k.descending != order[0].descending {
			return false, false
		}
	}
	return true, len(order) > 0 && order[0].descending
}

func (c *compiler) order(by ast.OrderBy) (keys []sortKey) {
	for _, item := range by {
		col := c.column(item.Expr)
		if c.require(col != nil && col.ordered()) {
			keys = append(keys, sortKey{col, item.Direction == ast.DescScr})
		}
	}
	return keys
}
