package sqlgen

import (
	"iter"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// Statement is SQL, with what is and is not determined about its answer.
type Statement struct {
	Text string
	// Template is Text with a question mark for each of Parameters.
	Template   string
	Parameters []any
	// Prepared asks for Template to be sent, in the binary protocol.
	Prepared bool

	Ordered bool
	// Folded says that any of the strings that are equal may stand for a group.
	Folded bool
	// Direct says that no plan has to store the result's rows, which in MySQL changes their types.
	Direct bool
	// Warns says that every plan raises the same kinds of warning.
	Warns bool
	// Written names the tables that a write may change.
	Written []string

	// Parts are queries whose rows together are this one's.
	Parts []string
	// Change alters the schema or the grants under the statement.
	Change []string

	origin origin
}

// origin is all that it takes to draw a statement again.
type origin struct {
	schema  *Schema
	recipe  func(*generator) Statement
	choices *choices
	shift   int
}

// generator draws one schema, or one statement.
type generator struct {
	dice
	*Schema
	shift    int  // moves every literal on in its list
	forMySQL bool // steers around what MySQL gets wrong

	// scope holds the columns that a typed expression may use.
	scope []column

	aliases int     // made so far
	work    int     // bounds the combinations of rows that the plainest plan visits
	common  []table // the common table expressions in scope
}

// Statement draws a query or a write.
func (s *Schema) Statement(random *rand.Rand) Statement {
	return origin{schema: s, recipe: (*generator).statement}.draw(randomDice(random))
}

// StatementForMySQL is Statement without some shapes that MySQL 9.6 gets wrong.
func (s *Schema) StatementForMySQL(random *rand.Rand) Statement {
	recipe := func(g *generator) Statement {
		g.forMySQL = true
		return g.statement()
	}
	return origin{schema: s, recipe: recipe}.draw(randomDice(random))
}

// Partitioned draws a query with its Parts: those of its rows for which a
// predicate is true, false and NULL.
func (s *Schema) Partitioned(random *rand.Rand) Statement {
	return origin{schema: s, recipe: (*generator).partitioned}.draw(randomDice(random))
}

// Changing draws a statement with a Change, whose grants are those of Account.
func (s *Schema) Changing(random *rand.Rand) Statement {
	return origin{schema: s, recipe: (*generator).changing}.draw(randomDice(random))
}

func (g *generator) statement() Statement {
	defer g.branch()()
	prepared, recipe := g.chance(20), g.typedStatement
	if g.nested {
		recipe = g.nestedStatement
	}
	s := recipe()
	s.Prepared = prepared
	return s
}

func (g *generator) partitioned() Statement {
	var s Statement
	var predicate string
	if g.nested {
		from, inside := g.from(scope{}, 2)
		s.Text, predicate = "SELECT "+commas(names(inside.own))+" FROM "+from, g.predicate(inside, 3)
	} else {
		from, ids := g.typedJoin(" FROM "+g.enter(pick(g, g.tables), "a"), g.below(3))
		s.Text, predicate = "SELECT "+ids+from, g.condition(2)
	}
	predicate = inlined(predicate)
	for _, part := range []string{predicate, "NOT " + predicate, predicate + " IS NULL"} {
		s.Parts = append(s.Parts, inlined(s.Text)+" WHERE "+part)
	}
	return s
}

func (o origin) draw(d dice) Statement {
	g := &generator{dice: d, Schema: o.schema, shift: o.shift, work: 1}
	s := o.recipe(g)
	s.Template = marked.ReplaceAllStringFunc(s.Text, func(literal string) string {
		s.Parameters = append(s.Parameters, argument(inlined(literal)))
		return "?"
	})
	o.choices = g.drawn
	s.Text, s.origin = inlined(s.Text), o
	return s
}

func (o origin) replay(script *choices) Statement { return o.draw(dice{nil, script, &choices{}}) }

// WithOtherLiterals returns a statement of the same shape, a different one for each n.
func (s Statement) WithOtherLiterals(n int) Statement {
	o := s.origin
	o.shift += n
	return o.replay(o.choices)
}

// Simpler yields statements like this one, most of them shorter.
func (s Statement) Simpler() iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		for script := range s.origin.choices.simpler() {
			if !yield(s.origin.replay(script)) {
				return
			}
		}
	}
}

func (g *generator) literal(from []string) string {
	return from[(g.below(len(from))+g.shift)%len(from)]
}

// While a statement is drawn, angle quotes mark the literals that may become parameters.
var (
	marked  = regexp.MustCompile(`«[^»]*»`)
	inlined = strings.NewReplacer("«", "", "»", "").Replace
)

func parameter(literal string) string {
	if argument(literal) == nil && literal != "NULL" {
		return literal
	}
	return "«" + literal + "»"
}

// argument returns what a Go program would bind in a literal's place, or nil if it has no such type.
func argument(literal string) any {
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(literal, 64); err == nil && strings.Contains(literal, "e") {
		return f
	}
	if strings.HasPrefix(literal, "'") {
		return strings.Trim(literal, "'")
	}
	return nil
}

func parameters(literals []string) string {
	var all []string
	for _, literal := range literals {
		all = append(all, parameter(literal))
	}
	return "(" + commas(all) + ")"
}
