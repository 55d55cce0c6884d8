package sqlgen

import "fmt"

// windowQuery has one named window whose order is total, for the functions that
// tell peers apart. Any other window treats all peers alike.
func (g *generator) windowQuery(s scope, kinds []kind, depth int) query {
	from, inside := g.from(s, depth)
	where, own := g.filterOn(inside, depth), scope{own: inside.own}
	name := g.alias("w")
	identity := names(filter(own.own, func(c column) bool { return c.identifies }))
	total := name + " AS (" + g.partition(own) + "ORDER BY " + g.sortKey(own) + ", " + commas(identity) + g.maybe(60, g.rowsFrame) + ")"
	q := g.selecting(g.oneOf(";;;;;;;DISTINCT "), kinds, func(c column, position int) string {
		switch {
		case position > 1 && g.chance(50):
			return g.reference(own, c.kind)
		case g.chance(50):
			return g.positionalCall(own, c.kind, "OVER "+name)
		}
		return g.peerCall(own, c.kind, "OVER ("+g.partition(own)+g.maybe(85, func() string { return g.peerOrder(own) })+")")
	})
	q.text += " FROM " + from + where + " WINDOW " + total
	return q
}

func (g *generator) partition(s scope) string {
	return g.maybe(50, func() string {
		return "PARTITION BY " + g.several(1, 2, func() string { return pick(g, s.own).name }) + " "
	})
}

func (g *generator) sortKey(s scope) string { return pick(g, s.own).name + g.oneOf("; DESC") }

func (g *generator) rowsFrame() string { return g.frame("ROWS", list("1;2;0")) }

// peerOrder returns an ORDER BY, with a frame of whole peer groups.
func (g *generator) peerOrder(s scope) string {
	c := pick(g, s.own)
	distances := map[kind][]string{integer: list("1;2;0"), decimal: list("1;0.5"), date: list("INTERVAL 1 DAY;INTERVAL 2 MONTH")}
	return "ORDER BY " + c.name + g.oneOf("; DESC") + g.maybe(55, func() string { return g.frame("RANGE", distances[c.kind]) })
}

func (g *generator) frame(unit string, distances []string) string {
	bounds := list("UNBOUNDED PRECEDING;CURRENT ROW;UNBOUNDED FOLLOWING")
	if len(distances) > 0 {
		bounds = list("UNBOUNDED PRECEDING;%s PRECEDING;CURRENT ROW;%s FOLLOWING;UNBOUNDED FOLLOWING")
	}
	bound := func(i int) string {
		if bounds[i][0] == '%' {
			return fmt.Sprintf(bounds[i], pick(g, distances))
		}
		return bounds[i]
	}
	start := g.below(len(bounds) - 1)
	if start <= len(bounds)/2 && !g.chance(80) {
		return " " + unit + " " + bound(start)
	}
	return " " + unit + " BETWEEN " + bound(start) + " AND " + bound(g.between(max(start, 1), len(bounds)-1))
}

// windowCalls hold the argument's place and the window's. Ranks are cast, since
// a difference of unsigned numbers can overflow.
var (
	peerCalls = [kinds][]string{
		integer: list("COUNT(%[1]s) %[2]s;COUNT(*) %[2]s;SUM(%s) %s;MIN(%s) %s;MAX(%s) %s;CAST(BIT_OR(%s) %s AS SIGNED);" +
			"CAST(RANK() %[2]s AS SIGNED);CAST(DENSE_RANK() %[2]s AS SIGNED);" +
			"CAST(1001 * PERCENT_RANK() %[2]s + 0.013 AS SIGNED);CAST(1001 * CUME_DIST() %[2]s + 0.013 AS SIGNED);" +
			"CAST(VAR_POP(%s) %s * 7 + 0.013 AS SIGNED)"),
		decimal: list("SUM(%s) %s;MIN(%s) %s;ROUND(AVG(%s) %s, 1)"),
		text:    list("MIN(%s) %s;MAX(%s) %s"),
		date:    list("MIN(%s) %s;MAX(%s) %s"),
	}
	positionalCalls = list("LAG(%s) %s;LEAD(%s) %s;LAG(%[1]s, 2, %[1]s) %[2]s;LEAD(%s, 0) %s;" +
		"FIRST_VALUE(%s) %s;LAST_VALUE(%s) %s;NTH_VALUE(%s, 2) %s")
	numberingCalls = list("CAST(ROW_NUMBER() %[2]s AS SIGNED);CAST(NTILE(3) %[2]s AS SIGNED)")
)

func (g *generator) peerCall(s scope, k kind, window string) string {
	return fmt.Sprintf(pick(g, peerCalls[k]), g.reference(s, k), window)
}

func (g *generator) positionalCall(s scope, k kind, window string) string {
	calls := positionalCalls
	switch n := g.below(10); {
	case n >= 7:
		calls = peerCalls[k]
	case n >= 5 && k == integer:
		calls = numberingCalls
	}
	return fmt.Sprintf(pick(g, calls), g.reference(s, k), window)
}
