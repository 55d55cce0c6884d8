package sqlgen

import (
	"fmt"
	"slices"
)

func (g *generator) nestedWrite() Statement {
	defer g.branch()()
	target := g.tables[readTables+g.below(2)]
	if target.name == "w0" {
		target.name = g.oneOf("w0;w0;w0;u0;u1")
	}
	g.work *= target.size
	write := pick(g, []func(table) string{g.delete, g.update, g.insert, g.insert, g.joinedUpdate, g.joinedDelete})
	return Statement{Text: write(target), Written: list("w0;w1;log"), Warns: true}
}

func (g *generator) ignore() string { return g.oneOf(";;;;IGNORE ") }

// assignment reads only the given scope. Its value fits the column's type.
func (g *generator) assignment(c column, s scope, depth int) string {
	defer g.branch()()
	if !g.chance(70) {
		return c.name + " = " + parameter(g.value(c, 15))
	}
	if c.kind == text {
		return c.name + " = LEFT(" + g.operand(s, text, depth) + ", 8)"
	}
	return c.name + " = " + g.operand(s, c.kind, depth)
}

// inKeyOrder fixes the order of a write, on which constraints and LIMIT depend.
func (g *generator) inKeyOrder() string {
	return " ORDER BY " + g.oneOf("id;id DESC;b, id") + g.oneOf(";; LIMIT 1; LIMIT 3")
}

func (g *generator) delete(t table) string {
	target := g.aliased(t)
	return "DELETE " + g.ignore() + "FROM " + target.text + g.filterOn(scope{own: target.columns}, 2) + g.inKeyOrder()
}

func (g *generator) update(t table) string {
	target := g.aliased(t)
	s, assignable := scope{own: target.columns}, target.columns[1:]
	if len(t.constraints) > 0 && g.chance(20) {
		assignable = target.columns
	}
	var assignments []string
	for _, c := range sample(g, assignable, g.between(1, 2)) {
		assignments = append(assignments, g.assignment(c, s, 2))
	}
	return "UPDATE " + g.ignore() + target.text + " SET " + commas(assignments) + g.filterOn(s, 2) + g.inKeyOrder()
}

func (g *generator) insert(t table) string {
	verb := g.oneOf("INSERT;INSERT;INSERT;INSERT IGNORE;REPLACE")
	upsert := verb != "REPLACE" && g.chance(50)
	existing := qualified(t.name, t.columns)
	var proposed []column
	for _, c := range t.columns {
		c.name = "VALUES(" + c.name + ")"
		proposed = append(proposed, c)
	}
	var rows string
	if g.chance(40) {
		derived := g.derivedAs(g.query(scope{}, kindsOf(t.columns), 1), t.columns)
		rows = "SELECT * FROM " + derived.text + " WHERE " + derived.columns[0].name + " IS NOT NULL ORDER BY 1, 2, 3, 4 LIMIT 5"
		proposed = derived.columns
	} else {
		rows = "VALUES " + g.several(1, 3, func() string { return parameters(g.row(t, g.between(1, 9), 5)) })
		if upsert && t.name[0] == 'w' && g.chance(60) {
			rows, proposed = rows+" AS fresh", qualified("fresh", t.columns)
		}
	}
	if upsert {
		rows += " ON DUPLICATE KEY UPDATE " + g.several(1, 2, func() string {
			return g.assignment(pick(g, t.columns[1:]), scope{own: slices.Concat(proposed, existing)}, 0)
		})
	}
	return fmt.Sprintf("%s INTO %s (%s) %s", verb, t.name, commas(names(t.columns)), rows)
}

// joinedTargets joins the table with others, and at times with the other table that is written.
func (g *generator) joinedTargets(t table) (all source, targets []source) {
	all = g.aliased(t)
	targets = append(targets, all)
	if !g.cascades && t.name == "w0" && g.chance(40) {
		second := g.aliased(g.tables[readTables+1])
		g.work *= g.tables[readTables+1].size
		targets = append(targets, second)
		all.text += g.oneOf(" JOIN ; LEFT JOIN ") + second.text + " ON " + g.link(all.columns, second.columns)
		all.columns = slices.Concat(all.columns, second.columns)
	}
	for n := g.between(2-len(targets), 2); n > 0; n-- {
		all = g.joinTo(all, scope{}, 1)
	}
	return all, targets
}

// joinedUpdate sets one column of each target, and no unique one, to a value that is
// the same for all the rows that it joins.
func (g *generator) joinedUpdate(t table) string {
	all, targets := g.joinedTargets(t)
	var assignments []string
	for _, target := range targets {
		c := target.columns[pick(g, []int{3, 1})]
		c.nullable, c.odd = false, c.good
		own := filter(target.columns, func(read column) bool { return read.name == c.name || read.identifies })
		value := "COALESCE(" + g.operand(scope{own: own}, c.kind, 1) + ", " + c.good[1] + ")"
		if c.kind == integer {
			value = "1 + ABS(" + value + ") % 5" // It meets every constraint.
		}
		assignments = append(assignments, c.name+" = "+value)
	}
	return "UPDATE " + all.text + " SET " + commas(assignments) + g.filterOn(scope{own: all.columns}, 2)
}

func (g *generator) joinedDelete(t table) string {
	all, targets := g.joinedTargets(t)
	var aliases []string
	for _, target := range targets {
		id := target.columns[0].name
		aliases = append(aliases, id[:len(id)-len(".id")])
	}
	where := g.filterOn(scope{own: all.columns}, 2)
	if g.chance(30) {
		return "DELETE FROM " + commas(aliases) + " USING " + all.text + where
	}
	return "DELETE " + commas(aliases) + " FROM " + all.text + where
}
