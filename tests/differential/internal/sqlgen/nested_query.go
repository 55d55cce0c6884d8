package sqlgen

import (
	"fmt"
	"slices"
	"strings"
)

// query is one to which ORDER BY and LIMIT can be added.
type query struct {
	text    string
	columns []column
	// sortable holds more columns that its ORDER BY may name.
	sortable []column
}

// as returns the query's result as a table.
func (q query) as(name string, size int) table {
	t := table{name: name, columns: slices.Clone(q.columns), size: size}
	for i := range t.columns {
		t.columns[i].identifies = true
	}
	return t
}

func (c column) isQualified() bool { return strings.Contains(c.name, ".") }
func (c column) bareName() string  { return c.name[strings.Index(c.name, ".")+1:] }

func (c column) isDerived() bool {
	return c.bareName() != "id" && !slices.Contains(names(tameColumns), c.bareName())
}

func (g *generator) nestedStatement() Statement {
	if g.chance(15) {
		return g.nestedWrite()
	}
	depth := g.between(1, 3)
	if g.chance(8) {
		from, inside := g.from(scope{}, depth)
		return Statement{Text: "SELECT * FROM " + from + g.filterOn(inside, depth), Warns: true}
	}
	q := g.query(scope{}, g.someKinds(), depth)
	order := g.maybe(45, func() string { return g.orderAndLimit(q) })
	return Statement{Text: q.text + order, Ordered: order != "", Warns: true}
}

// orderAndLimit ends with all the result's columns, so that only equal rows can tie.
func (g *generator) orderAndLimit(q query) string {
	var keys []string
	direction := g.oneOf("; DESC")
	for _, c := range sample(g, q.sortable, g.below(3)) {
		keys = append(keys, c.name+g.oneOf(direction+";"+direction+"; DESC"))
	}
	for i, c := range q.columns {
		keys = append(keys, g.oneOf(fmt.Sprint(i+1, ";", c.name))+direction)
	}
	return " ORDER BY " + commas(keys) + g.maybe(65, func() string {
		count := func() string { return parameter(g.literal(list("1;2;3;5;2;3;9;0"))) }
		return " LIMIT " + count() + g.maybe(30, func() string { return " OFFSET " + count() })
	})
}

// query returns one whose columns have these kinds.
func (g *generator) query(s scope, kinds []kind, depth int) query {
	defer g.branch()()
	switch n := g.below(100); {
	case n < 55:
		return g.plainQuery(s, kinds, depth)
	case n < 75:
		return g.groupedQuery(s, kinds, depth)
	case n < 85:
		return g.windowQuery(s, kinds, depth)
	case depth == 0 || !g.canRead():
		return g.plainQuery(s, kinds, depth)
	case n < 93:
		return g.combinedQuery(s, kinds, depth-1)
	}
	return g.withQuery(s, kinds, depth-1)
}

// selecting starts a query with an expression of each kind.
func (g *generator) selecting(modifier string, kinds []kind, item func(c column, position int) string) (q query) {
	var items []string
	for i, k := range kinds {
		end := g.branch()
		c := column{columnType: tameTypes[k], name: g.alias("x")}
		items, q.columns = append(items, item(c, i+1)+" AS "+c.name), append(q.columns, c)
		end()
	}
	q.text = "SELECT " + modifier + commas(items)
	return q
}

func (g *generator) plainQuery(s scope, kinds []kind, depth int) query {
	modifier := g.oneOf(";;;;DISTINCT ")
	from, inside := g.from(s, depth)
	where := g.filterOn(inside, depth)
	q := g.selecting(modifier, kinds, func(c column, _ int) string { return g.operand(inside, c.kind, depth) })
	q.text += " FROM " + from + where
	if modifier == "" {
		q.sortable = inside.own
	}
	return q
}

func (g *generator) groupedQuery(s scope, kinds []kind, depth int) query {
	from, inside := g.from(s, depth)
	where := g.filterOn(inside, depth)
	columns := sample(g, filter(inside.own, column.isQualified), g.below(3))
	// MySQL 9.6 cannot find a column of HAVING if another key has its name.
	columns = slices.CompactFunc(columns, func(a, b column) bool { return a.bareName() == b.bareName() })
	keys, rollup := names(columns), len(columns) > 0 && g.chance(20)
	// MySQL 9.6 gives stale values in a rollup that is correlated, or whose keys are a derived table's.
	if g.forMySQL && (len(s.outer) > 0 || slices.ContainsFunc(columns, column.isDerived)) {
		rollup = false
	}
	groups := scope{slices.Clone(columns), s.outer}
	for _, k := range append(g.someKinds(), integer) {
		groups.own = append(groups.own, g.aggregateOf(inside, k))
	}
	if rollup {
		groups.own = append(groups.own, column{columnType: tameTypes[integer], name: "GROUPING(" + commas(keys) + ")"})
		for i := range groups.own {
			groups.own[i].local = true
		}
	}
	if g.forMySQL && rollup { // It does so too in an expression of a key and an aggregate.
		depth = 0
	}
	q := g.selecting(g.oneOf(";;;;;;;DISTINCT "), kinds, func(c column, position int) string {
		switch {
		case len(keys) == 0 && position == 1:
			return g.aggregateOf(inside, c.kind).name
		case !rollup && len(columns) > 0 && g.chance(20):
			keys = append(keys, g.oneOf(fmt.Sprint(position, ";", c.name)))
			return g.operand(inside, c.kind, depth)
		case c.kind == integer && g.chance(8):
			return "CAST(RANK() OVER (ORDER BY " + pick(g, groups.own).name + ") AS SIGNED)"
		}
		return g.operand(groups, c.kind, depth)
	})
	q.text += " FROM " + from + where
	if len(keys) > 0 {
		q.text += " GROUP BY " + commas(keys)
	}
	if rollup {
		q.text += " WITH ROLLUP"
	}
	if !strings.Contains(q.text, " OVER ") && g.chance(30) {
		alias := q.columns[0]
		alias.local = true
		groups.own = append(groups.own, alias)
	}
	if g.forMySQL {
		// In HAVING, MySQL 9.6 loses a key beside a computed one, and may crash on a subquery that reads a key.
		if len(keys) > len(columns) {
			groups.own = groups.own[len(columns):]
		}
		for i := range groups.own {
			groups.own[i].local = true
		}
	}
	q.text += g.maybe(40, func() string { return " HAVING " + g.predicate(groups, depth) })
	return q
}

func (g *generator) combinedQuery(s scope, kinds []kind, depth int) query {
	before, after := g.work, g.work
	branch := func() query {
		defer g.branch()()
		g.work = before
		q := g.query(s, kinds, depth)
		after += g.work
		q.text = "(" + q.text + g.maybe(20, func() string { return g.orderAndLimit(q) }) + ")"
		return q
	}
	branches, operators := []query{branch()}, []string{""}
	for n := pick(g, []int{1, 1, 2}); n > 0; n-- {
		operators = append(operators, g.oneOf(" UNION ALL ; UNION ; UNION ; INTERSECT ; EXCEPT ; INTERSECT ALL ; EXCEPT ALL "))
		branches = append(branches, branch())
	}
	g.work = after
	all := query{columns: branches[0].columns}
	for i, q := range branches {
		if strings.Contains(operators[i], "INTERSECT") || i+1 < len(operators) && !strings.Contains(operators[i+1], "UNION") {
			q = g.nullable(q)
		}
		all.text += operators[i] + q.text
	}
	return all
}

// nullable wraps a side of INTERSECT, or the left of EXCEPT. If it cannot be NULL,
// MySQL 9.6 takes a NULL on the other side for a value.
func (g *generator) nullable(q query) query {
	var items []string
	for _, c := range q.columns {
		items = append(items, fmt.Sprintf("CASE WHEN TRUE THEN %s END AS %[1]s", c.name))
	}
	q.text = "(SELECT " + commas(items) + " FROM " + q.text + " " + g.alias("t") + ")"
	return q
}

func (g *generator) withQuery(s scope, kinds []kind, depth int) query {
	outside := g.common
	defer func() { g.common = outside }()
	with := "WITH "
	if g.chance(40) {
		with += "RECURSIVE " + g.recursiveTable(s)
	} else {
		with += g.several(1, 2, func() string { return g.commonTable(s, depth) })
	}
	body := pick(g, []func(scope, []kind, int) query{g.plainQuery, g.plainQuery, g.groupedQuery})(s, kinds, depth+1)
	body.text = with + " " + body.text
	return body
}

func (g *generator) commonTable(s scope, depth int) string {
	before := g.work
	q := g.query(s, g.someKinds(), depth)
	q.text += g.maybe(20, func() string { return g.orderAndLimit(q) })
	t := q.as(g.alias("c"), g.work/before)
	g.work, g.common = before, append(slices.Clip(g.common), t)
	return t.name + " AS (" + q.text + ")"
}

// recursiveTable follows a column from row to row. It counts its steps, or, as a
// UNION, ends when it finds nothing new.
func (g *generator) recursiveTable(s scope) string {
	integers := []column{{columnType: tameTypes[integer], name: "n"}, {columnType: tameTypes[integer], name: "steps"}}
	t := query{columns: integers}.as(g.alias("c"), 20)
	small := g.tables[:readTables-1]
	start, next := g.aliased(pick(g, small)), g.aliased(pick(g, small))
	seed := "SELECT " + start.columns[1].name + ", 0 FROM " + start.text + g.filterOn(scope{start.columns, s.outer}, 0)
	step := " FROM " + t.name + " JOIN " + next.text + " ON " + next.columns[0].name + " = n"
	if g.chance(50) {
		step = " UNION SELECT " + next.columns[1].name + ", steps" + step
	} else {
		step = g.oneOf(" UNION ALL; UNION") + " SELECT " + next.columns[1].name + ", steps + 1" + step + " WHERE steps < 2"
	}
	g.common = append(slices.Clip(g.common), t)
	return t.name + " (n, steps) AS (" + seed + step + ")"
}
