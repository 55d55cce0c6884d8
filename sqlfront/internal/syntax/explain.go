package syntax

import (
	"cmp"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	unknownExplainFormat sqlerr.Code = 1791
	intoImplicitFormat   sqlerr.Code = 6006
	intoWrongFormat      sqlerr.Code = 6007
)

// ExplainFormat is a form of EXPLAIN's answer, by its name in upper case.
type ExplainFormat string

// The formats.
const (
	Traditional ExplainFormat = "TRADITIONAL"
	Tree        ExplainFormat = "TREE"
	JSON        ExplainFormat = "JSON"
)

// Explain has the options of an EXPLAIN statement.
type Explain struct {
	// Format is empty if the statement leaves it to explain_format.
	Format  ExplainFormat
	Analyze bool
	// Into names the user variable that takes the answer, if there is one.
	Into string
}

// ExplainOf reads the options of a tree that [Parse] made. The parser takes few of
// them, and not together, so all three reach it as the name of a format, with commas between.
func ExplainOf(tree *ast.Explain) Explain {
	format, rest, _ := strings.Cut(tree.ExplainFormat, ",")
	analyze, into, _ := strings.Cut(rest, ",")
	return Explain{Format: ExplainFormat(format), Analyze: analyze != "", Into: into}
}

// respellExplain handles EXPLAIN, DESCRIBE and DESC.
func (r *reading) respellExplain(s span) {
	first := s.first + 1
	options, i := r.explainOptions(first)
	switch {
	case r.is(i, "FOR", "CONNECTION"), r.is(i, "FOR", "SCHEMA"), r.is(i, "FOR", "DATABASE"):
		r.refuse("EXPLAIN FOR " + strings.ToUpper(r.text(i+1)))
	case r.isAny(i, "SELECT", "TABLE", "VALUES", "WITH", "(", "INSERT", "REPLACE", "UPDATE", "DELETE"):
		analyze := ""
		if options.Analyze {
			analyze = "ANALYZE"
		}
		r.replace(s.first, i-s.first, "EXPLAIN FORMAT = "+QuoteName(string(options.Format)+","+analyze+","+options.Into)+" ")
		r.respellStatement(span{i, s.end})
	}
}

// explainOptions reads the options from i on, and returns the index after them.
func (r *reading) explainOptions(i int) (options Explain, _ int) {
	options.Analyze = r.is(i, "ANALYZE")
	i = r.skip(r.skip(i, "ANALYZE"), "EXTENDED")
	if r.is(i, "FORMAT", "=") {
		options.Format = ExplainFormat(strings.ToUpper(r.value(i + 2)))
		if f := options.Format; f != Traditional && f != Tree && f != JSON {
			r.fail(sqlerr.New(unknownExplainFormat, "Unknown EXPLAIN format name: '%.64s'", r.value(i+2)))
		}
		i += 3
	}
	if r.is(i, "PLAN") { // not MySQL's, but released
		options.Format = cmp.Or(options.Format, Tree)
		i++
	}
	if options.Analyze && options.Format == Traditional {
		r.refuse("EXPLAIN ANALYZE with TRADITIONAL format")
	}
	if !r.is(i, "INTO") {
		return options, i
	}
	if r.kind(i+1) == Variable {
		options.Into = r.variableName(i + 1)
	}
	switch {
	case options.Into == "" || strings.HasPrefix(r.text(i+1), "@@"):
		r.unexpected(i + 1)
	case options.Format == "":
		r.fail(sqlerr.New(intoImplicitFormat, "EXPLAIN INTO does not support implicit FORMAT."))
	case options.Format != JSON:
		r.fail(sqlerr.New(intoWrongFormat, "EXPLAIN INTO does not support FORMAT=%s.", options.Format))
	}
	return options, i + 2
}
