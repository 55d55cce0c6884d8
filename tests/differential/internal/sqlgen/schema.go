package sqlgen

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
)

// Schema is a set of tables with their rows, and of views and triggers.
type Schema struct {
	nested    bool
	collation string
	tables    []table
	views     []table  // those that queries read
	objects   []string // the statements that create all views and triggers
	cascades  bool     // whether a foreign key joins the tables that are written
}

type table struct {
	name        string
	columns     []column // the first is id, which no two rows share
	constraints []string // and keys
	rows        [][]string
	size        int // the number of rows, or for a view a bound on it
}

type column struct {
	columnType
	name     string
	nullable bool
	// identifies marks columns that together tell all different rows apart.
	identifies bool
	// local marks an aggregate that would mean something else inside a subquery.
	local bool
}

func names(columns []column) (all []string) {
	for _, c := range columns {
		all = append(all, c.name)
	}
	return all
}

// qualified returns the columns as they are named through an alias.
func qualified(alias string, columns []column) []column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].name = alias + "." + columns[i].name
	}
	return columns
}

// NewSchema draws a typed schema from an even seed, and a nested one from an odd seed.
func NewSchema(seed uint64) *Schema {
	g := &generator{dice: randomDice(rand.New(rand.NewPCG(seed, 0))), Schema: &Schema{nested: seed%2 == 1}, forMySQL: true}
	g.collation = pick(g, collations)
	if g.nested {
		g.nestedSchema()
	} else {
		g.typedSchema()
	}
	return g.Schema
}

// SQL returns the statements that make the schema.
func (s *Schema) SQL() (statements []string) {
	for _, t := range s.tables {
		statements = append(statements, t.sql(s.collation)...)
	}
	return append(statements, s.objects...)
}

func (t table) sql(collation string) []string {
	var definitions, rows []string
	for _, c := range t.columns {
		definition := c.name + " " + c.sql
		if !c.nullable {
			definition += " NOT NULL"
		}
		definitions = append(definitions, definition)
	}
	definitions = append(definitions, t.constraints...)
	statements := []string{fmt.Sprintf("CREATE TABLE %s (%s) COLLATE %s", t.name, commas(definitions), collation)}
	for _, row := range t.rows {
		rows = append(rows, "("+commas(row)+")")
	}
	if len(rows) > 0 {
		statements = append(statements, "INSERT INTO "+t.name+" VALUES "+commas(rows))
	}
	return statements
}

// HasColumn reports whether a table's column has a type that starts so.
func (s *Schema) HasColumn(tableName, columnName, typePrefix string) bool {
	return slices.ContainsFunc(s.tables, func(t table) bool {
		return t.name == tableName && slices.ContainsFunc(t.columns, func(c column) bool {
			return c.name == columnName && strings.HasPrefix(c.sql, typePrefix)
		})
	})
}

// Simpler yields the schema with one part left out. The rest may need that part.
func (s *Schema) Simpler() iter.Seq[*Schema] {
	var all []*Schema
	add := func(tables []table, objects []string) {
		all = append(all, &Schema{collation: s.collation, tables: tables, objects: objects})
	}
	for i := range slices.Backward(s.objects) {
		add(s.tables, without(s.objects, i, i+1))
	}
	for i := range slices.Backward(s.tables) {
		add(without(s.tables, i, i+1), s.objects)
	}
	for i, t := range s.tables {
		for _, smaller := range t.simpler() {
			add(replaced(s.tables, i, smaller), s.objects)
		}
	}
	return slices.Values(all)
}

func (t table) simpler() (all []table) {
	add := func(columns []column, constraints []string, rows [][]string) {
		all = append(all, table{name: t.name, columns: columns, constraints: constraints, rows: rows})
	}
	for n := len(t.rows); n > 0; n /= 2 {
		for i := 0; i+n <= len(t.rows); i += n {
			add(t.columns, t.constraints, without(t.rows, i, i+n))
		}
	}
	for i := range t.constraints {
		add(t.columns, without(t.constraints, i, i+1), t.rows)
	}
	for i := 1; i < len(t.columns); i++ {
		var rows [][]string
		for _, row := range t.rows {
			rows = append(rows, without(row, i, i+1))
		}
		add(without(t.columns, i, i+1), t.constraints, rows)
	}
	return all
}

func without[T any](all []T, from, to int) []T { return slices.Delete(slices.Clone(all), from, to) }

// fill gives a table rows with the ids 1 to n.
func (g *generator) fill(t *table, n int) {
	for id := 1; id <= n; id++ {
		t.rows = append(t.rows, g.row(*t, id, 0))
	}
	t.size = n
}

// row returns a new row, each of whose values is odd with this chance.
func (g *generator) row(t table, id, oddness int) []string {
	values := []string{fmt.Sprint(id)}
	for _, c := range t.columns[1:] {
		values = append(values, g.value(c, oddness))
	}
	return values
}

func (g *generator) value(c column, oddness int) string {
	defer g.branch()()
	switch {
	case g.chance(oddness):
		return g.literal(c.odd)
	case c.nullable && g.chance(15):
		return "NULL"
	}
	return g.literal(c.good)
}

func (g *generator) indexes(t table) []string {
	keys := []string{g.oneOf("PRIMARY KEY (id);PRIMARY KEY (id);UNIQUE KEY (id)")}
	for range g.between(2, 4) {
		keys = append(keys, "KEY "+g.keyParts(t))
	}
	return keys
}

func (g *generator) keyParts(t table) string {
	var parts []string
	for _, c := range sample(g, t.columns, g.between(1, 2)) {
		if c.sql == "TEXT" || c.kind == text && !c.isEnum() && g.chance(20) {
			c.name += "(2)"
		}
		parts = append(parts, c.name)
	}
	return "(" + commas(parts) + ")"
}
