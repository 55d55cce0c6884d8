package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// maxDisjuncts bounds the ORs that are taken apart, and maxClass the columns whose equalities are all spelled out.
const (
	maxDisjuncts = 64
	maxClass     = 6
)

func conjuncts(e *expr.Expr) []*expr.Expr { return operands(nil, e, expr.OpAnd) }
func disjuncts(e *expr.Expr) []*expr.Expr { return operands(nil, e, expr.OpOr) }

func operands(found []*expr.Expr, e *expr.Expr, op expr.Op) []*expr.Expr {
	if e.Op != op {
		return append(found, e)
	}
	for _, arg := range e.Args {
		found = operands(found, arg, op)
	}
	return found
}

// appendTerms appends the terms of a condition's AND. What every branch of an OR has becomes a term of its own.
func (p *planner) appendTerms(terms []*expr.Expr, condition *expr.Expr) []*expr.Expr {
	for _, e := range conjuncts(condition) {
		branches := disjuncts(e)
		if p.Plain || len(branches) == 1 || len(branches) > maxDisjuncts || isVolatile(e) {
			terms = append(terms, e)
			continue
		}
		has := func(list []*expr.Expr, term *expr.Expr) bool {
			return slices.ContainsFunc(list, func(other *expr.Expr) bool { return p.x.Equal(term, other) })
		}
		common := slices.DeleteFunc(conjuncts(branches[0]), func(term *expr.Expr) bool {
			return p.reads(term).Empty() || slices.ContainsFunc(branches[1:], func(b *expr.Expr) bool { return !has(conjuncts(b), term) })
		})
		if len(common) == 0 {
			terms = append(terms, e)
			continue
		}
		terms = append(terms, common...)
		var rest []*expr.Expr
		for _, branch := range branches {
			if own := slices.DeleteFunc(conjuncts(branch), func(term *expr.Expr) bool { return has(common, term) }); len(own) > 0 {
				rest = append(rest, p.x.And(own...))
			}
		}
		if len(rest) == len(branches) { // Otherwise one branch is true wherever the common terms are.
			terms = append(terms, p.x.Or(rest...))
		}
	}
	return terms
}

// addSemiJoin turns a condition into a table if it is EXISTS or IN, or the negation of one.
func (g *graph) addSemiJoin(e *expr.Expr) bool {
	kind := logical.Semi
	if e.Op == expr.OpNot {
		kind, e = logical.Anti, e.Args[0]
	}
	if e.Op != expr.OpSubquery || isVolatile(e) || g.room == 0 || g.defining(g.reads(e)) == 0 {
		return false
	}
	s := g.statement.Subqueries[e.Index]
	// NOT IN is no anti-join if it can be NULL.
	if s.Kind != logical.Exists && !s.In || kind == logical.Anti && e.Nullable {
		return false
	}
	var on []*expr.Expr
	for i, left := range e.Args {
		equal, err := g.x.Compare(expr.OpEqual, left, s.Outputs[i])
		if err != nil {
			return false
		}
		on = append(on, equal)
	}
	g.room--
	g.add(asSet(s.Root), kind, on)
	return true
}

// asSet drops what only orders rows or removes duplicates from the top of a query.
func asSet(node logical.Node) logical.Node {
	switch n := node.(type) {
	case *logical.Sort:
		return asSet(n.Input)
	case *logical.Distinct:
		if !slices.ContainsFunc(n.Keys, hasEqualVariants) {
			return asSet(n.Input)
		}
	}
	return node
}

// hasEqualVariants reports whether equal values of an expression may differ, as 'a' and 'A' do.
func hasEqualVariants(e *expr.Expr) bool {
	return e.Type.IsString() || e.Type.Base == value.JSON
}

// semiJoinKeys returns a table's sides of its join conditions, or nil unless they are all equalities.
func (g *graph) semiJoinKeys(t *table) (keys []*expr.Expr) {
	for _, c := range t.on {
		if c.tables.within(t.bit) {
			continue
		}
		own, ok := g.sides(c.Expr, t.Defines)
		if !ok {
			return nil
		}
		// The rows must be distinct in the way in which they are then compared.
		key, _, domain, err := g.x.Comparable(c.Args[own], c.Args[1-own])
		if err != nil || domain != value.DomainOf(key.Type) {
			return nil
		}
		keys = append(keys, key)
	}
	return keys
}

// interchangeable reports whether two columns compare alike with any value, when they are equal.
func interchangeable(a, b *expr.Expr) bool {
	if a.Op != expr.OpColumn || b.Op != expr.OpColumn || a.Type.Members != nil || b.Type.Members != nil {
		return false
	}
	plain := func(t value.Type) bool { return t.Base >= value.TinyInt && t.Base <= value.BigInt }
	return plain(a.Type) && plain(b.Type) || a.Type.IsString() && b.Type.IsString() && value.DomainOf(a.Type) == value.DomainOf(b.Type)
}

// deriveFromEqualities adds a = c for a = b and b = c, and a = 1 for a = b and b = 1.
func (g *graph) deriveFromEqualities() {
	var classes [][]*expr.Expr
	classOf := func(column *expr.Expr) int {
		return slices.IndexFunc(classes, func(class []*expr.Expr) bool {
			return slices.ContainsFunc(class, func(member *expr.Expr) bool { return member.Column == column.Column })
		})
	}
	joins := slices.DeleteFunc(slices.Clone(g.conditions), func(c *condition) bool {
		return c.Op != expr.OpEqual || c.tables.count() != 2 || !interchangeable(c.Args[0], c.Args[1]) ||
			g.statement.Columns[c.Args[0].Column].Scan == nil || g.statement.Columns[c.Args[1].Column].Scan == nil
	})
	for _, c := range joins {
		for _, column := range c.Args {
			if classOf(column) < 0 {
				classes = append(classes, []*expr.Expr{column})
			}
		}
		if a, b := classOf(c.Args[0]), classOf(c.Args[1]); a != b {
			classes[a], classes[b] = append(classes[a], classes[b]...), nil
		}
	}
	for _, c := range joins {
		c.class = classOf(c.Args[0]) + 1
	}
	for i, class := range classes {
		if len(class) <= maxClass {
			g.completeClass(i+1, class)
		}
		g.spreadValues(i+1, class)
	}
}

func (g *graph) completeClass(number int, class []*expr.Expr) {
	for i, a := range class {
		for _, b := range class[:i] {
			tables := g.tablesOf(a) | g.tablesOf(b)
			if tables.count() == 1 || slices.ContainsFunc(g.conditions, func(c *condition) bool { return c.class == number && c.tables == tables }) {
				continue
			}
			if equal, err := g.x.Compare(expr.OpEqual, a, b); err == nil {
				g.conditions = append(g.conditions, &condition{Expr: equal, tables: tables, class: number})
			}
		}
	}
	var members tableSet
	for _, column := range class {
		members |= g.tablesOf(column)
	}
	for _, c := range g.conditions {
		c.spare = c.spare || c.class == number && members.count() == len(class)
	}
}

// spreadValues gives every column of a class the first list of values that one of them has.
func (g *graph) spreadValues(number int, class []*expr.Expr) {
	for _, c := range g.conditions {
		if c.tables.count() != 1 || c.Op != expr.OpEqual && c.Op != expr.OpIn || hasSubquery(c.Expr) {
			continue
		}
		from := slices.IndexFunc(class, func(member *expr.Expr) bool {
			_, whole := g.storedColumn(member.Column, g.defines).Restrict(c.Expr)
			return whole
		})
		if from < 0 {
			continue
		}
		for _, member := range slices.Delete(slices.Clone(class), from, from+1) {
			spread := g.substitute(c.Expr, map[expr.ColumnID]*expr.Expr{class[from].Column: member})
			g.conditions = append(g.conditions, &condition{Expr: spread, tables: g.tablesOf(member)})
		}
		for _, join := range g.conditions {
			join.counted = join.counted || join.class == number && c.Op == expr.OpEqual
		}
		return
	}
}

func (p *planner) substitute(e *expr.Expr, with map[expr.ColumnID]*expr.Expr) *expr.Expr {
	return p.x.Rewrite(e, func(part *expr.Expr) *expr.Expr {
		if part.Op == expr.OpColumn {
			return with[part.Column]
		}
		return nil
	})
}

// deriveFromDisjunctions adds, for an OR over several tables, what all its branches say about each table alone.
func (g *graph) deriveFromDisjunctions() {
	for _, c := range g.conditions {
		branches := disjuncts(c.Expr)
		if len(branches) == 1 || len(branches) > maxDisjuncts || c.tables.count() < 2 || isVolatile(c.Expr) {
			continue
		}
		for _, t := range g.tables {
			var own []*expr.Expr
			for _, branch := range branches {
				terms := slices.DeleteFunc(conjuncts(branch), func(e *expr.Expr) bool { return g.tablesOf(e) != t.bit || hasSubquery(e) })
				if len(terms) == 0 {
					break
				}
				own = append(own, g.x.And(terms...))
			}
			if len(own) == len(branches) && t.kind == logical.Inner {
				g.conditions = append(g.conditions, &condition{Expr: g.x.Or(own...), tables: t.bit})
			}
		}
	}
}
