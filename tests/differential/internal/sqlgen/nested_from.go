package sqlgen

import (
	"fmt"
	"slices"
)

// mostWork stops a statement from taking in more tables.
const mostWork = 30_000

func (g *generator) canRead() bool { return g.work < mostWork/4 }

func (g *generator) alias(prefix string) string {
	g.aliases++
	return fmt.Sprint(prefix, g.aliases)
}

// source is a table, or a join, in a FROM clause.
type source struct {
	text    string
	columns []column
	bare    []column // of a single table: the columns without its alias
}

// from returns the text after FROM, and the scope of the block.
func (g *generator) from(s scope, depth int) (string, scope) {
	defer g.branch()()
	var all source
	if g.chance(10) && g.canRead() {
		all = g.namedJoin(s, depth)
	} else {
		sizes := []int{1, 1, 1, 2, 2, 3, 4, 6}
		if len(s.outer) > 0 {
			sizes = sizes[:6]
		}
		all = g.join(s, pick(g, sizes), depth)
	}
	if g.chance(10) && g.canRead() {
		more := g.tableIn(s, depth)
		all = source{text: all.text + ", " + more.text, columns: slices.Concat(filter(all.columns, column.isQualified), more.columns)}
	}
	return all.text, scope{all.columns, s.outer}
}

func (g *generator) join(s scope, tables, depth int) source {
	defer g.branch()()
	left := g.tableIn(s, depth)
	for ; tables > 1 && g.canRead(); tables-- {
		left = g.joinTo(left, s, depth)
	}
	return left
}

func (g *generator) joinTo(left source, s scope, depth int) source {
	defer g.branch()()
	operator := g.oneOf(" JOIN ; JOIN ; JOIN ; LEFT JOIN ; LEFT JOIN ; LEFT JOIN ; RIGHT JOIN ; STRAIGHT_JOIN ")
	var right source
	switch n := g.below(100); {
	case n >= 88 && operator != " RIGHT JOIN " && depth > 0:
		right = g.derived(scope{left.columns, s.outer}.inside(), depth-1)
		right.text = "LATERAL " + right.text
		if !g.chance(40) {
			return source{text: left.text + operator + right.text + " ON TRUE", columns: slices.Concat(left.columns, right.columns)}
		}
	case n >= 76:
		right = g.joinTo(g.tableIn(s, depth), s, depth)
		right.text = "(" + right.text + ")"
	default:
		right = g.tableIn(s, depth)
	}
	columns := slices.Concat(left.columns, right.columns)
	on := g.linked(left.columns, right.columns, scope{columns, s.outer}, min(depth, 1))
	return source{text: left.text + operator + right.text + " ON " + on, columns: columns}
}

// namedJoin joins by NATURAL or USING, and so gives a column that has no table's name.
func (g *generator) namedJoin(s scope, depth int) source {
	all := g.aliased(g.affordable(g.tables[:readTables]))
	shared := all.bare[1] // Every table has it.
	operator := g.oneOf("JOIN ;LEFT JOIN ;RIGHT JOIN ")
	natural := g.chance(50)
	for n := g.between(1, 2); n > 0; n-- {
		right := g.aliased(g.affordable(g.tables[:readTables]))
		if depth > 0 && g.chance(30) {
			right = g.derivedAs(g.query(s, []kind{integer}, depth-1), []column{shared})
		}
		if natural {
			all.text += " NATURAL " + operator + right.text
		} else {
			all.text += " " + operator + right.text + " USING (" + shared.name + ")"
		}
		all.columns = append(all.columns, right.columns...)
	}
	shared.local = true // A subquery's tables would hide it.
	all.columns = append(all.columns, shared)
	return all
}

// tableIn returns a table, a view, a common table expression or a derived table.
func (g *generator) tableIn(s scope, depth int) source {
	defer g.branch()()
	switch n := g.below(100); {
	case n >= 45 && len(g.common) > 0:
		return g.aliased(g.affordable(g.common))
	case n >= 90 && len(g.views) > 0:
		return g.aliased(g.affordable(g.views))
	case n >= 72 && depth > 0 && g.canRead():
		return g.derived(s, depth-1)
	}
	return g.aliased(g.affordable(g.tables[:readTables]))
}

// affordable picks a table, or the schema's first if that one would be too much work.
func (g *generator) affordable(tables []table) table {
	t := pick(g, tables)
	if g.work*t.size > mostWork {
		t = g.tables[0]
	}
	g.work *= max(t.size, 2)
	return t
}

func (g *generator) aliased(t table) source {
	alias := g.alias("t")
	return source{t.name + " " + alias, qualified(alias, t.columns), t.columns}
}

func (g *generator) derived(s scope, depth int) source {
	defer g.branch()()
	q := g.query(s, g.someKinds(), depth)
	q.text += g.maybe(25, func() string { return g.orderAndLimit(q) })
	return g.aliased(q.as("("+q.text+")", 0))
}

// derivedAs gives the query's columns other names.
func (g *generator) derivedAs(q query, columns []column) source {
	q.columns = columns
	derived := g.aliased(q.as("("+q.text+")", 0))
	derived.text += " (" + commas(names(columns)) + ")"
	return derived
}
