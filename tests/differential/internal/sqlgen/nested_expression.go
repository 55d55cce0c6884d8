package sqlgen

import (
	"fmt"
	"regexp"
	"slices"
)

// scope holds the columns of one query block, and those of all blocks around it.
type scope struct{ own, outer []column }

// inside returns the scope with which a subquery starts.
func (s scope) inside() scope {
	return scope{outer: slices.Concat(filter(s.own, func(c column) bool { return !c.local }), s.outer)}
}

func ofKind(columns []column, k kind) []column {
	return filter(columns, func(c column) bool { return c.kind == k })
}

func kindsOf(columns []column) (all []kind) {
	for _, c := range columns {
		all = append(all, c.kind)
	}
	return all
}

func (g *generator) someKinds() []kind { return sample(g, tameKinds, g.between(1, 3)) }

// kindIn returns the kind of one of the block's columns.
func (g *generator) kindIn(s scope) kind {
	if len(s.own) == 0 {
		return integer
	}
	return pick(g, s.own).kind
}

// constant has the kind as its type, where a plain string would do in a comparison.
func (g *generator) constant(k kind) string {
	if k == date {
		return "DATE " + g.literal(tameTypes[k].good)
	}
	return g.literal(tameTypes[k].good)
}

// reference returns a column of this kind, or a constant if there is none.
func (g *generator) reference(s scope, k kind) string {
	columns := ofKind(s.own, k)
	if outer := ofKind(s.outer, k); len(outer) > 0 && (g.chance(20) || len(columns) == 0) {
		columns = outer
	}
	if len(columns) == 0 {
		return g.constant(k)
	}
	return pick(g, columns).name
}

func (g *generator) operand(s scope, k kind, depth int) string {
	defer g.branch()()
	inner := func() string { return g.operand(s, k, depth-1) }
	switch n := g.below(100); {
	case n < 60 || depth <= 0:
		return g.reference(s, k)
	case n < 64:
		return g.constant(k)
	case n < 70:
		return "COALESCE(" + inner() + ", " + g.constant(k) + ")"
	case n < 76:
		return "CASE WHEN " + g.predicate(s, depth-1) + " THEN " + inner() + g.maybe(60, func() string { return " ELSE " + inner() }) + " END"
	case n < 86 && g.canRead():
		return g.scalar(s, k, depth-1)
	case k == text:
		return "CONCAT(" + inner() + ", 'b')"
	case k == date:
		return "(" + inner() + " + INTERVAL 1 DAY)"
	case k == integer && n >= 94:
		return g.predicate(s, depth-1)
	}
	return "(" + inner() + g.oneOf(" + ; - ") + inner() + ")"
}

// scalar returns a subquery of at most one row.
func (g *generator) scalar(s scope, k kind, depth int) string {
	defer g.branch()()
	if g.chance(40) {
		return "(" + g.query(s.inside(), []kind{k}, depth).text + " ORDER BY 1" + g.oneOf("; DESC") + " LIMIT 1)"
	}
	from, inside := g.from(s.inside(), depth)
	return "(SELECT " + g.aggregateOf(inside, k).name + " FROM " + from + g.filterOn(inside, depth) + ")"
}

// predicate returns a condition in parentheses.
func (g *generator) predicate(s scope, depth int) string {
	defer g.branch()()
	switch n := g.below(100); {
	case n < 38 || depth <= 0:
		return "(" + g.comparison(s, depth) + ")"
	case n < 62:
		return "(" + g.predicate(s, depth-1) + g.oneOf(" OR ; AND ") + g.predicate(s, depth-1) + ")"
	case n < 66:
		return "(NOT " + g.predicate(s, depth-1) + ")"
	case n < 70:
		return "(" + g.predicate(s, depth-1) + g.oneOf(" IS TRUE; IS NOT TRUE; IS FALSE; IS NOT FALSE; IS NULL") + ")"
	case !g.canRead():
		return "(" + g.comparison(s, 0) + ")"
	}
	return "(" + g.subqueryTest(s, depth-1) + ")"
}

func (g *generator) comparison(s scope, depth int) string {
	k := g.kindIn(s)
	subject, not := g.operand(s, k, depth), g.oneOf(";; NOT")
	constant := func() string { return parameter(g.literal(tameTypes[k].good)) }
	switch n := g.below(100); {
	case n < 30:
		return subject + g.relation() + constant()
	case n < 65:
		return subject + g.relation() + g.operand(s, k, depth)
	case n < 77:
		return subject + " IS" + not + " NULL"
	case n < 88:
		return subject + not + " IN (" + g.several(1, 3, constant) + g.oneOf(";;;, NULL") + ")"
	case n < 95 && k == text:
		return subject + not + " LIKE " + parameter(g.literal(list("'a%';'%b';'_';'ab%';'%'")))
	}
	return subject + not + " BETWEEN " + constant() + " AND " + constant()
}

// refusedUnderIn finds what MySQL takes there only in a derived table: windows, limits and computed keys.
var refusedUnderIn = regexp.MustCompile(` OVER | LIMIT |GROUP BY [\w., ]*, x?\d`)

func (g *generator) subqueryTest(s scope, depth int) string {
	k, not := g.kindIn(s), g.oneOf(";NOT ")
	rows := func(kinds ...kind) string {
		text := "(" + g.query(s.inside(), kinds, depth).text + ")"
		if refusedUnderIn.MatchString(text) {
			return "(SELECT * FROM " + text + " " + g.alias("t") + ")"
		}
		return text
	}
	switch n := g.below(100); {
	case n < 40:
		return not + "EXISTS " + rows(integer)
	case n < 72:
		return g.operand(s, k, depth) + " " + not + "IN " + rows(k)
	case n < 82:
		other := g.kindIn(s)
		return fmt.Sprintf("(%s, %s) %sIN %s", g.reference(s, k), g.reference(s, other), not, rows(k, other))
	case n < 92:
		return g.reference(s, k) + g.oneOf(" = ; <> ; < ; <= ; > ; >= ") + g.oneOf("ANY ;ALL ") + rows(k)
	}
	return g.reference(s, k) + g.relation() + g.scalar(s, k, depth)
}

// link returns a comparison between two sets of columns, mostly an equality.
func (g *generator) link(left, right []column) string {
	defer g.branch()()
	left = filter(left, func(c column) bool { return len(ofKind(right, c.kind)) > 0 })
	if len(left) == 0 {
		return "TRUE"
	}
	c, relation := pick(g, left), " = "
	if g.chance(20) {
		relation = g.relation()
	}
	return c.name + relation + pick(g, ofKind(right, c.kind)).name
}

// linked returns a link, with more conditions at times.
func (g *generator) linked(left, right []column, s scope, depth int) string {
	return g.link(left, right) +
		g.maybe(15, func() string { return g.oneOf(" OR ; AND ") + g.link(left, right) }) +
		g.maybe(30, func() string { return g.oneOf(" AND ; AND ; OR ") + g.predicate(s, depth) })
}

// filterOn returns a WHERE clause or nothing. In a subquery it is mostly correlated.
func (g *generator) filterOn(s scope, depth int) string {
	return g.maybe(70, func() string {
		if len(s.outer) > 0 && g.chance(70) {
			return " WHERE " + g.linked(s.own, s.outer, s, depth)
		}
		return " WHERE " + g.predicate(s, depth)
	})
}

// aggregateOf returns an aggregate over the block's own columns, as a column.
func (g *generator) aggregateOf(s scope, k kind) column {
	defer g.branch()()
	result, own := column{columnType: tameTypes[k], local: true}, pick(g, s.own).name
	argument := "CASE WHEN " + own + " IS NOT NULL THEN " + g.operand(scope{own: s.own}, k, 0) + " END"
	if fitting := ofKind(s.own, k); len(fitting) > 0 && !g.chance(20) {
		argument, result.local = pick(g, fitting).name, !g.chance(15)
	}
	forms := list("MIN(%s);MAX(%s)")
	switch {
	case k == integer && !g.chance(55):
		result.name, result.local = g.oneOf("COUNT(*);COUNT("+own+");COUNT(DISTINCT "+own+")"), true
		return result
	case k == integer:
		forms = append(forms, "SUM(%s)", "SUM(DISTINCT %s)")
	case k == decimal:
		forms = append(forms, "SUM(%s)", "ROUND(AVG(%s), 1)")
	case k == text:
		forms = append(forms, "CONCAT(MAX(%s), 'b')")
	}
	result.name = fmt.Sprintf(pick(g, forms), argument)
	return result
}
