package sqlgen

import (
	"fmt"
	"slices"
	"strings"
)

// enter adds a table's columns to the scope, and returns it for a FROM clause.
func (g *generator) enter(t table, alias string) string {
	g.scope = slices.Concat(g.scope, qualified(alias, t.columns))
	return t.name + " " + alias
}

func (g *generator) anyExpression(depth int) string { return g.expression(g.anyColumn().kind, depth) }

func (g *generator) where() string {
	return g.maybe(85, func() string { return " WHERE " + g.condition(g.below(3)) })
}

func (g *generator) typedStatement() Statement {
	t := pick(g, g.tables)
	from := " FROM " + g.enter(t, "a")
	if g.chance(12) {
		return g.write(t)
	}
	return pick(g, []func(string) Statement{
		g.filter, g.filter, g.filter, g.projection, g.projection, g.projection, g.sorted, g.grouped, g.grouped, g.distinct,
		g.joined, g.joined, g.subquery, g.subquery, g.setOperation, g.windowed,
	})(from)
}

func (g *generator) filter(from string) Statement {
	return Statement{Text: "SELECT a.id" + from + " WHERE " + g.condition(g.below(3))}
}

func (g *generator) projection(from string) Statement {
	return Statement{Text: "SELECT a.id, " + g.anyExpression(g.between(1, 2)) + from, Direct: true, Warns: true}
}

func (g *generator) sortKeys() string {
	direction := g.oneOf("; DESC")
	return g.several(1, 2, func() string { return g.anyColumn().name + g.oneOf(direction+";"+direction+"; DESC") }) + ", a.id" + direction
}

func (g *generator) sorted(from string) Statement {
	return Statement{Text: "SELECT *" + from + g.where() + " ORDER BY " + g.sortKeys() + g.oneOf("; LIMIT 1; LIMIT 3; LIMIT 2, 4"), Ordered: true, Direct: true}
}

func (g *generator) aggregate() string {
	c := g.anyColumn()
	switch n := g.below(10); {
	case n < 4 && c.kind < text:
		return g.oneOf("SUM(;SUM(;AVG(;SUM(DISTINCT ") + g.expression(c.kind, g.below(2)) + ")"
	case n < 7:
		return g.oneOf("MIN(;MAX(") + c.name + ")"
	case n < 8:
		return "GROUP_CONCAT(" + c.name + " ORDER BY a.id DESC SEPARATOR '/')"
	}
	return g.oneOf("COUNT(*);COUNT(" + c.name + ");COUNT(DISTINCT " + c.name + ")")
}

func (g *generator) grouped(from string) Statement {
	s := Statement{Text: "SELECT " + g.several(1, 2, g.aggregate), Folded: true}
	if g.chance(35) {
		s.Text += from + g.where()
		return s
	}
	keys := g.several(1, 2, func() string { return g.unclockedColumn().name })
	s.Text += ", " + keys + from + g.where() + " GROUP BY " + keys + g.oneOf(";;; HAVING COUNT(*) > 1; HAVING SUM(a.id) < 9")
	return s
}

func (g *generator) distinct(from string) Statement {
	return Statement{Text: "SELECT DISTINCT " + g.several(1, 2, func() string { return g.unclockedColumn().name }) + from + g.where(), Folded: true}
}

// match enters another table, and returns it with a column of it and a comparable
// one of the tables before.
func (g *generator) match(alias string) (source, outer, inner string) {
	before := slices.Clone(g.scope)
	g.scope = nil
	source = g.enter(pick(g, g.tables), alias)
	left := pick(g, before)
	right, ok := g.column(g.comparableWith(left.kind))
	if !ok {
		left, right = before[0], g.scope[0]
	}
	g.scope = append(before, g.scope...)
	return source, left.name, right.name
}

// typedJoin adds tables to a FROM clause, and returns it with the ids of all its tables.
func (g *generator) typedJoin(from string, more int) (joined, ids string) {
	ids = "a.id"
	for _, alias := range list("b;c")[:more] {
		source, outer, inner := g.match(alias)
		from += g.oneOf(" JOIN ; JOIN ; LEFT JOIN ; LEFT JOIN ; RIGHT JOIN ") + source
		from += " ON " + outer + g.oneOf(" = ; = ; = ;"+g.relation()) + inner
		from += g.maybe(30, func() string { return " AND " + g.condition(0) })
		ids += ", " + alias + ".id"
	}
	return from, ids
}

func (g *generator) joined(from string) Statement {
	from, ids := g.typedJoin(from, pick(g, []int{1, 1, 1, 2}))
	return Statement{Text: "SELECT " + ids + from + g.maybe(50, g.where)}
}

func (g *generator) subquery(from string) Statement {
	own := len(g.scope)
	source, outer, inner := g.match("b")
	if g.chance(70) {
		g.scope = g.scope[own:]
	}
	rows, linked := " FROM "+source+g.where(), " FROM "+source+" WHERE "+outer+" = "+inner+g.oneOf("; AND "+g.condition(0))
	test := pick(g, []string{
		outer + g.oneOf(" IN ; NOT IN ") + "(SELECT " + inner + rows + ")",
		outer + g.oneOf(" = ; <> ; < ; >= ") + g.oneOf("ANY;ALL") + " (SELECT " + inner + rows + ")",
		outer + g.relation() + "(SELECT MAX(" + inner + ")" + rows + ")",
		g.oneOf(";NOT ") + "EXISTS (SELECT 1" + linked + ")",
		"(SELECT COUNT(*)" + linked + ") > 1",
	})
	if g.chance(25) {
		return Statement{Text: "SELECT a.id, " + test + from}
	}
	return Statement{Text: "SELECT a.id" + from + " WHERE " + test}
}

func (g *generator) setOperation(from string) Statement {
	left := g.where()
	own := len(g.scope)
	source, outer, inner := g.match("b")
	g.scope = g.scope[own:]
	operator := g.oneOf(" UNION ; UNION ; UNION ALL ; INTERSECT ; EXCEPT ")
	if !strings.Contains(operator, "UNION") {
		// MySQL 9.6 takes a NULL on the right for a value if the left cannot be NULL.
		outer = "CASE WHEN a.id > 0 THEN " + outer + " END"
	}
	query := "SELECT " + outer + " AS v" + from + left + operator + "SELECT " + inner + " FROM " + source + g.where()
	if g.chance(30) {
		query = "SELECT v, COUNT(*) FROM (" + query + ") u GROUP BY v"
	}
	return Statement{Text: query, Folded: true}
}

func (g *generator) windowed(from string) Statement {
	window := g.oneOf(";PARTITION BY "+g.unclockedColumn().name+" ") + "ORDER BY "
	call := g.oneOf("RANK();DENSE_RANK();COUNT(*);SUM(a.id);AVG(a.id);MAX(a.id)")
	if g.chance(50) {
		window += g.unclockedColumn().name + g.oneOf("; DESC")
	} else {
		value := g.anyColumn().name
		call = g.oneOf(call + ";ROW_NUMBER();NTILE(3);LAG(" + value + ");LEAD(" + value + ", 2);FIRST_VALUE(" + value + ");LAST_VALUE(" + value + ")")
		window += g.sortKeys() + g.oneOf(";; ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING; ROWS UNBOUNDED PRECEDING")
	}
	return Statement{Text: "SELECT a.id, " + call + " OVER (" + window + ")" + from + g.where()}
}

func (g *generator) write(t table) Statement {
	s := Statement{Written: []string{t.name}, Warns: true}
	c, key := pick(g, t.columns[1:]), pick(g, t.columns)
	// MySQL fails a write whose condition warns, on whichever rows its plan reads.
	where := " WHERE a." + key.name + g.relation() + parameter(g.literal(key.good))
	update := "UPDATE " + g.ignore() + t.name + " a SET " + c.name + " = "
	switch n := g.below(10); {
	case n < 4:
		row := parameters(g.row(t, t.size+1, 20))
		s.Text = g.oneOf("INSERT;INSERT;INSERT IGNORE;REPLACE") + " INTO " + t.name + " VALUES " + row
	case n < 5:
		s.Text = fmt.Sprintf("INSERT INTO %s SELECT id + %d, %s FROM %[1]s WHERE id = 1", t.name, t.size, commas(names(t.columns[1:])))
	case n < 7:
		s.Text = update + parameter(g.value(c, 50)) + where
	case n < 9:
		s.Text = update + g.expression(c.kind, 1) + where + " ORDER BY id"
	default:
		s.Text = "DELETE FROM " + t.name + " a" + where + " ORDER BY id LIMIT 2"
	}
	return s
}
