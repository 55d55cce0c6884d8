package differential

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/differential/internal/sqlgen"
)

// excuse is a difference from MySQL that docs/compatibility.md lists under the same name.
type excuse struct {
	name string
	// most caps its uses in 100,000 statements, so that it cannot hide a common fault.
	most    int
	applies func(p *pair, s sqlgen.Statement, d *difference) bool
}

// allowance leaves room for chance in a short run.
func (e excuse) allowance(statements int) int { return 3 + e.most*statements/100_000 }

var excuses = append([]excuse{
	{"Order of evaluation", 100, overflowInCondition},
	{"Trailing zeros", 200, trailingZerosOfBranches},
	{"Casts of large floats", 30, overflowOfCast},
	{"MySQL's plans", 200, rightWithPlainPlan},
	{"INTERSECT under IN", 30, rightWhenRespelled(withWholeSetOperations)},
	{"Empty rollups", 100, groupingOfNoRows},
	{"NULLIF", 100, typeOfNullIf},
	{"Warnings", 100, apartFromWarnings("AS DECIMAL", `"Warning" "1292"`, `"Warning" "1366"`)},
	{"Warnings", 100, apartFromWarnings(`^(INSERT|REPLACE|UPDATE).*'\d{4}-\d\d-\d\d \d`, `"Note" "1292"`, `"Note" "1265"`)},
	{"Warnings", 100, apartFromWarnings(`LAG\([^()]*, 2, `, `"Warning" "1292"`)},
	{"Warnings", 100, warningOfText},
	{"Fractions of a constant", 100, rightWhenRespelled(withoutIndexes)},
	{"ANY and ALL", 50, quantifiedOver("ENUM")},
	{"ANY and ALL", 50, quantifiedOver("BIGINT UNSIGNED")},
	{"NULL times", 100, nullTimes},
	{"Accepted here", 50, refusedByMySQL(1054, "in 'having clause'")},
	{"Accepted here", 50, refusedByMySQL(1393, ".u")},
	{"Accepted here", 50, refusedByMySQL(1054, "'a' in 'from clause'")},
	{"Accepted here", 50, refusedByMySQL(1052, "'a' in window ")},
	{"Negation", 50, typeOfNegation},
	{"Rare mixtures", 60, typeOfFloatAndInteger},
	{"Numbers", 20, signOfZero},
	{"IN lists", 30, rightWhenRespelled(withoutLists)},
}, slips...)

func TestExcusesAreDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/compatibility.md")
	require.NoError(t, err)
	for _, e := range excuses {
		require.True(t, strings.Contains(string(page), "**"+e.name), "the page must list %q", e.name)
	}
}

func (p *pair) excuseFor(s sqlgen.Statement, d *difference) (name string) {
	for _, e := range excuses {
		if e.applies(p, s, d) {
			return e.name
		}
	}
	return ""
}

const errOverflow = 1690

var conditional = regexp.MustCompile(` WHERE | ON | HAVING `)

func overflowsOnOneSide(s sqlgen.Statement, d *difference) bool {
	a, b := d.got.number, d.want.number
	return min(a, b) == 0 && max(a, b) == errOverflow && conditional.MatchString(s.Text)
}

func overflowInCondition(_ *pair, s sqlgen.Statement, d *difference) bool {
	return overflowsOnOneSide(s, d)
}

var (
	branching     = regexp.MustCompile(`IF\(|CASE |IFNULL|COALESCE|GREATEST|LEAST`)
	trailingZeros = regexp.MustCompile(`(?:(\d\.\d*[1-9])|(\d)\.)0+"`)
)

// trailingZerosOfBranches accepts other spellings of the same numbers.
func trailingZerosOfBranches(_ *pair, s sqlgen.Statement, d *difference) bool {
	unpadded := func(a answer) []string {
		return slices.Sorted(strings.Lines(trailingZeros.ReplaceAllString(strings.Join(a.rows, "\n")+"\n", `$1$2"`)))
	}
	return d.aspect == inRows && !s.Ordered && branching.MatchString(s.Text) && slices.Equal(unpadded(d.got), unpadded(d.want))
}

func overflowOfCast(_ *pair, s sqlgen.Statement, d *difference) bool {
	return d.got.number == 0 && d.want.number == errOverflow && strings.Contains(s.Text, " AS SIGNED)")
}

// groupingOfNoRows asks MySQL without the total of no rows, whose GROUPING it gets wrong.
func groupingOfNoRows(p *pair, s sqlgen.Statement, d *difference) bool {
	if d.aspect != inRows || !strings.Contains(s.Text, "GROUPING(") {
		return false
	}
	s.Text, s.Prepared = grouping.ReplaceAllStringFunc(s.Text, func(call string) string {
		all := 1<<(strings.Count(call, ",")+1) - 1
		return fmt.Sprintf("IF(COUNT(*) = 0, %d, %s)", all, call)
	}), false
	return p.agrees(s, d)
}

var grouping = regexp.MustCompile(`GROUPING\([^()]*\)`)

// typeOfNullIf accepts that MySQL makes a string of a date that passes through NULLIF.
func typeOfNullIf(_ *pair, s sqlgen.Statement, d *difference) bool {
	return d.aspect == inTypes && strings.Contains(s.Text, "NULLIF(")
}

// refusedByMySQL accepts that MySQL stops with this number and these words, where layersql goes on.
func refusedByMySQL(number uint16, words string) func(*pair, sqlgen.Statement, *difference) bool {
	return func(_ *pair, _ sqlgen.Statement, d *difference) bool {
		// What goes on may then meet a duplicate, a NULL, a check or a foreign key.
		wentOn := slices.Contains([]uint16{0, 1062, 1048, errCheckOption, 3819, 1451, 1452}, d.got.number)
		return wentOn && d.want.number == number && strings.Contains(d.want.message, words)
	}
}

// typeOfFloatAndInteger accepts that MySQL keeps a BIGINT in the FLOAT that it is united with.
func typeOfFloatAndInteger(_ *pair, _ sqlgen.Statement, d *difference) bool {
	return d.aspect == inTypes && slices.EqualFunc(d.got.columns, d.want.columns, func(got, want column) bool {
		return sameFamily(got, want) || got.typeName == "DOUBLE" && want.typeName == "FLOAT"
	}) && !slices.EqualFunc(d.got.columns, d.want.columns, sameFamily)
}

// signOfZero accepts that MySQL counts a change from 0 to -0.
func signOfZero(_ *pair, s sqlgen.Statement, d *difference) bool {
	return d.aspect == inRows && strings.HasPrefix(s.Text, "UPDATE") && strings.Contains(s.Text, " = (- ") &&
		slices.Equal(withoutCount(d.got.rows), withoutCount(d.want.rows))
}

func withoutCount(rows []string) []string {
	return slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return strings.HasSuffix(row, " affected") })
}

// typeOfNegation accepts that MySQL makes a DECIMAL of a negative constant that is negated.
func typeOfNegation(_ *pair, s sqlgen.Statement, d *difference) bool {
	return d.aspect == inTypes && strings.Contains(s.Text, "(- ") && slices.EqualFunc(d.got.columns, d.want.columns,
		func(got, want column) bool {
			return identical(got, want) || got.typeName == "BIGINT" && want.typeName == "DECIMAL"
		})
}

// apartFromWarnings accepts that only one server gives one of some warnings, in the statements that match.
func apartFromWarnings(pattern string, warnings ...string) func(*pair, sqlgen.Statement, *difference) bool {
	statements := regexp.MustCompile(pattern)
	return func(_ *pair, s sqlgen.Statement, d *difference) bool {
		rest := func(a answer) []string {
			return slices.DeleteFunc(slices.Clone(a.warnings), func(w string) bool { return slices.Contains(warnings, w) })
		}
		return d.aspect == inWarnings && statements.MatchString(s.Text) && slices.Equal(rest(d.got), rest(d.want))
	}
}

var typedColumn = regexp.MustCompile(`[ab]\.c\d`)

// hasAnyOfType reports whether some text names a column of the statement that has this type.
func (p *pair) hasAnyOfType(s sqlgen.Statement, text, typePrefix string) bool {
	return slices.ContainsFunc(typedColumn.FindAllString(text, -1), func(column string) bool {
		return p.hasType(s, column, typePrefix) && !p.hasType(s, column, typePrefix+"STAMP")
	})
}

// warningOfText accepts that MySQL reads a TEXT as a number without a warning.
func warningOfText(p *pair, s sqlgen.Statement, d *difference) bool {
	return len(d.want.warnings) == 0 && slices.Equal(d.got.warnings, []string{`"Warning" "1292"`}) && d.aspect == inWarnings &&
		p.hasAnyOfType(s, s.Text, "TEXT")
}

// agrees reports whether MySQL now gives our answer, in the respect in which it did not.
func (p *pair) agrees(s sqlgen.Statement, d *difference) bool {
	other := compare(d.got, p.theirs.ask(s), typeRule(s))
	return other == nil || d.aspect != inTypes && other.aspect == inTypes
}

const plainSwitches = "semijoin=off,materialization=off,derived_condition_pushdown=off," +
	"index_condition_pushdown=off,index_merge=off,skip_scan=off,hash_set_operations=off"

// rightWithPlainPlan asks MySQL again, without some of its rewrites.
func rightWithPlainPlan(p *pair, s sqlgen.Statement, d *difference) bool {
	p.theirs.must("SET @switches = @@optimizer_switch")
	defer p.theirs.must("SET optimizer_switch = @switches")
	return slices.ContainsFunc([]string{plainSwitches, "derived_merge=off"}, func(switches string) bool {
		p.theirs.must("SET optimizer_switch = '" + switches + "'")
		s.Template += " " // so that it is prepared anew
		return p.agrees(s, d)
	})
}

// rightWhenRespelled asks MySQL a statement that means the same.
func rightWhenRespelled(respell func(string) string) func(*pair, sqlgen.Statement, *difference) bool {
	return func(p *pair, s sqlgen.Statement, d *difference) bool {
		original := s.Text
		s.Text, s.Prepared = respell(s.Text), false
		return s.Text != original && p.agrees(s, d)
	}
}

var (
	typedTable = regexp.MustCompile(` (t\d) ([abc])\b`)
	quantified = regexp.MustCompile(`[<>]=? (ANY|ALL) \(SELECT (b\.c\d) `)
	buffered   = regexp.MustCompile(`(?:(?:IN|ANY|ALL) \(SELECT|(?:INTERSECT|EXCEPT|UNION) SELECT|(?:LAG|LEAD|_VALUE)\() ?([ab]\.c\d)`)
)

func withoutIndexes(text string) string { return typedTable.ReplaceAllString(text, "$0 USE INDEX ()") }

// hasType reports whether a column of a typed statement, such as b.c1, has a type that starts so.
func (p *pair) hasType(s sqlgen.Statement, column, typePrefix string) bool {
	alias, name, _ := strings.Cut(column, ".")
	return slices.ContainsFunc(typedTable.FindAllStringSubmatch(s.Text, -1), func(m []string) bool {
		return m[2] == alias && p.schema.HasColumn(m[1], name, typePrefix)
	})
}

// quantifiedOver accepts other rows from an inequality with ANY or ALL of a column of this type.
func quantifiedOver(typePrefix string) func(*pair, sqlgen.Statement, *difference) bool {
	return func(p *pair, s sqlgen.Statement, d *difference) bool {
		m := quantified.FindStringSubmatch(s.Text)
		return d.aspect == inRows && m != nil && p.hasType(s, m[2], typePrefix)
	}
}

// nullTimes accepts other rows where MySQL stores a TIME column on the way, or orders a window by one.
func nullTimes(p *pair, s sqlgen.Statement, d *difference) bool {
	_, window, _ := strings.Cut(s.Text, " OVER (")
	window, _, _ = strings.Cut(window, ")")
	return d.aspect == inRows && p.hasAnyOfType(s, buffered.FindString(s.Text)+" "+window, "TIME")
}

// withWholeSetOperations puts an INTERSECT under IN into a derived table, so that MySQL does not test each side apart.
func withWholeSetOperations(text string) string {
	before, after, found := strings.Cut(text, " IN ((")
	if !found {
		return text
	}
	end := 0
	for depth := 2; depth > 0 && end < len(after); end++ {
		depth += strings.Count(after[end:end+1], "(") - strings.Count(after[end:end+1], ")")
	}
	query := "(" + after[:end]
	if strings.Contains(query, " INTERSECT ") {
		query = "SELECT * FROM (" + query + " whole)"
	}
	return before + " IN (" + query + withWholeSetOperations(after[end:])
}

var inList = regexp.MustCompile(`( NOT)? IN \(([^()]*)\)\)`)

// withoutLists spells each "(a IN (b, c))" as "((a = b OR a = c))".
func withoutLists(text string) string {
	for _, m := range slices.Backward(inList.FindAllStringSubmatchIndex(text, -1)) {
		start, members := m[0], text[m[4]:m[5]]
		for depth := 0; start > 0 && (depth > 0 || text[start-1] != '('); start-- {
			depth += strings.Count(text[start-1:start], ")") - strings.Count(text[start-1:start], "(")
		}
		if subject := text[start:m[0]] + " = "; !strings.HasPrefix(members, "SELECT") && !strings.Contains(subject, " IN (") {
			not := strings.Repeat("NOT ", min(m[3]-m[2], 1))
			text = text[:start] + not + "(" + subject + strings.ReplaceAll(members, ", ", " OR "+subject) + "))" + text[m[1]:]
		}
	}
	return text
}
