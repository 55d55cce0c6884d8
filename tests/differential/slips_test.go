package differential

import (
	"regexp"
	"strings"

	"github.com/layersql/layersql/tests/differential/internal/sqlgen"
)

// slips are the shapes of statement in which MySQL 9.6 is known to contradict its own answers.
var slips = []excuse{
	{"Set operations", 60, otherRowsIn(`SELECT CASE WHEN .* (INTERSECT|EXCEPT) `)},
	{"Windows of one row", 20, otherRowsIn(`BETWEEN \d+ (FOLLOWING AND \d+ FOLLOWING|PRECEDING AND \d+ PRECEDING)`, oneRowSource)},
	{"Outer aggregates", 20, otherRowsIn(`\(SELECT .* = (MIN|MAX|SUM|COUNT)\(`, `\.id = 0\)`)},
	{"Lateral tables", 20, otherRowsIn(`LATERAL \(SELECT (DISTINCT .* HAVING|[^()]*\([^()]*\) OVER) `)},
	{"Renamed rollups", 400, renamedRollup}, // One such view fails every statement that reads it.
	{"Outer joins of checked views", 20, checkOfMissingRow},
	{"No answer", 20, refusedByMySQL(errTimeLimit, "maximum statement execution time")},
}

const (
	errUnknownColumn = 1054
	errCheckOption   = 1369
	errTimeLimit     = 3024

	oneRowSource = `\.id = \d+\)|FROM \(SELECT COUNT\(\*\)`
)

// withViews returns a statement's text, and after it the definitions of the views that it names.
func (p *pair) withViews(s sqlgen.Statement) string {
	text := s.Text
	for _, definition := range p.schema.SQL() {
		if m := viewName.FindStringSubmatch(definition); m != nil && strings.Contains(s.Text, m[1]+" t") {
			text += " " + definition
		}
	}
	return text
}

var viewName = regexp.MustCompile(`^CREATE .*?VIEW (\w+)`)

// otherRowsIn accepts other rows from a statement that matches all the patterns, if our other planner gives ours too.
func otherRowsIn(patterns ...string) func(*pair, sqlgen.Statement, *difference) bool {
	var shapes []*regexp.Regexp
	for _, pattern := range patterns {
		shapes = append(shapes, regexp.MustCompile(pattern))
	}
	return func(p *pair, s sqlgen.Statement, d *difference) bool {
		text := p.withViews(s)
		for _, shape := range shapes {
			if !shape.MatchString(text) {
				return false
			}
		}
		return d.aspect == inRows && p.bothPlannersGive(s, d.got)
	}
}

func (p *pair) bothPlannersGive(s sqlgen.Statement, got answer) bool {
	const toggle = "SET layer_fast_path = NOT @@layer_fast_path"
	p.ours.must(toggle)
	defer p.ours.must(toggle)
	return compare(p.ours.ask(s), got, anyType) == nil
}

var rollupInNaturalJoin = regexp.MustCompile(`NATURAL [A-Z ]*JOIN \(.* WITH ROLLUP.*\) t\d+ \(a`)

// renamedRollup accepts that MySQL loses the name that a view or a derived table gives to a rollup's column.
func renamedRollup(p *pair, s sqlgen.Statement, d *difference) bool {
	text := p.withViews(s)
	return strings.Contains(text, " WITH ROLLUP") && d.want.number == errUnknownColumn ||
		rollupInNaturalJoin.MatchString(text) && p.bothPlannersGive(s, d.got)
}

var updateOfOuterJoin = regexp.MustCompile(`^UPDATE (IGNORE )?u\d t\d+ RIGHT JOIN `)

// checkOfMissingRow accepts that MySQL applies CHECK OPTION to the NULLs that stand for no row.
func checkOfMissingRow(p *pair, s sqlgen.Statement, d *difference) bool {
	return updateOfOuterJoin.MatchString(s.Text) && d.want.number == errCheckOption && p.bothPlannersGive(s, d.got)
}
