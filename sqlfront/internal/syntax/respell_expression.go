package syntax

import (
	"fmt"
	"strings"
)

// Operators that the parser lacks reach the planner as calls of these functions.
const (
	// AssignFunction takes a user variable's name and its new value.
	AssignFunction = "layer_assign"
	// AnyFunction and AllFunction wrap a subquery on the right of a comparison.
	AnyFunction = "layer_any"
	AllFunction = "layer_all"
	// MemberFunction wraps the array on the right of MEMBER OF, which becomes "=".
	MemberFunction = "layer_member"
)

// respellWord handles the constructs that a word starts anywhere in a statement.
func (r *reading) respellWord(i int) {
	var buffer wordBuffer
	switch string(r.keyword(i, &buffer)) {
	case "N":
		if r.kind(i+1) == String && r.tokens[i+1].start == r.tokens[i].end && r.text(i + 1)[0] == '\'' {
			r.replace(i, 1, "_utf8mb3")
		}
	case "DATE", "TIME", "TIMESTAMP":
		r.respellTemporalLiteral(i)
	case "SELECT":
		r.respellSelectOptions(i + 1)
	case "FOR":
		r.respellLock(i)
	case "LOCK":
		r.locking = r.locking || r.is(i+1, "IN", "SHARE", "MODE")
	case "USE", "FORCE", "IGNORE":
		r.respellIndexHints(i)
	case "ANY", "SOME", "ALL":
		r.respellQuantifier(i)
		if r.is(i-1, "(", "ALL") && r.kind(i-2) == Word && !r.isReserved(i-2) { // before an aggregate's argument
			r.remove(i, 1)
		}
	case "JOIN", "STRAIGHT_JOIN":
		r.respellJoin(i)
	case "VALUES":
		r.respellValues(i)
	case "PRECEDING", "FOLLOWING":
		r.respellFrameBound(i)
	case "DUAL":
		if r.is(i-1, "FROM") && r.text(i+1) != "." { // In quotes it would be a table's name.
			r.remove(i-1, 2)
		}
	case "OVER":
		r.respellOver(i)
	case "EXISTS":
		if r.text(i+1) == "(" && (r.isOperator(i-1) || r.isOperator(r.next(i+1)) || r.isPredicate(r.next(i+1))) {
			r.enclose(span{i, r.next(i + 1)})
		}
	case "JSON_TABLE":
		r.respellJSONTable(i)
	case "MEMBER":
		if r.is(i+1, "OF", "(") {
			r.replace(i, 2, "= "+MemberFunction)
		}
	case "NOT":
		if r.mode.HighNotPrecedence && !r.is(i-1, "IS") &&
			!r.isAny(i+1, "NULL", "EXISTS", "IN", "LIKE", "BETWEEN", "REGEXP", "RLIKE", "ENFORCED", "DETERMINISTIC", "FOUND", "PRESERVE") {
			r.replace(i, 1, " ! ")
		}
	case "REAL":
		if r.mode.RealAsFloat && r.text(i-1) != "." {
			r.replace(i, 1, "FLOAT")
		}
	case "UNKNOWN":
		if r.is(i-1, "IS") || r.is(i-2, "IS", "NOT") {
			r.replace(i, 1, "NULL")
		}
	case "ROW":
		r.respellRow(i)
	case "SIGNED", "UNSIGNED":
		if r.is(i+1, "INT", ")") || r.is(i+1, "INT", "ARRAY") {
			r.remove(i+1, 1)
		}
	case "SUBSTRING", "SUBSTR", "MID":
		r.respellSubstring(i)
	case "LEADING", "TRAILING", "BOTH":
		if r.is(i+1, "FROM") {
			r.insertAfter(i, " ' '")
		}
	case "TIMESTAMPADD", "TIMESTAMPDIFF":
		r.encloseArguments(i)
	case "YEAR_MONTH", "DAY_HOUR", "DAY_MINUTE", "DAY_SECOND", "DAY_MICROSECOND", "HOUR_MINUTE", "HOUR_SECOND",
		"HOUR_MICROSECOND", "MINUTE_SECOND", "MINUTE_MICROSECOND", "SECOND_MICROSECOND":
		if !r.is(i-2, "EXTRACT") && !r.isAny(i+1, "PRECEDING", "FOLLOWING") && r.body == 0 {
			r.replace(i, 1, QuoteName(r.text(i))) // After INTERVAL, the parser takes any name.
		}
	case "INTERVAL":
		if r.text(i+1) == "(" && len(r.items(r.inside(i+1))) > 1 {
			r.replace(i, 1, QuoteName("interval")) // the function
		}
	case "RESPECT":
		if r.is(i+1, "NULLS") {
			r.remove(i, 2)
		}
	case "WITH":
		if r.is(i+1, "ROLLUP") {
			r.replace(i, 2, ", "+QuoteName(rollupMark))
		}
	case "HISTOGRAM":
		if r.isAny(i-1, "UPDATE", "DROP") && r.is(i+1, "ON", "(") {
			r.unexpected(i + 2)
		} else if r.isAny(i-1, "UPDATE", "DROP") && r.is(i+1, "ON") && r.is(0, "ANALYZE") {
			r.refuse("histograms")
		}
	case "SOUNDS":
		if r.is(i+1, "LIKE") && r.endsOperand(i-1) {
			r.respellSoundsLike(i)
		}
	case "MATCH":
		r.respellMatch(i)
	case "JSON_VALUE":
		r.respellJSONValue(i)
	case "WEIGHT_STRING":
		r.respellWeightString(i)
	case "CAST", "CONVERT":
		r.respellCast(i)
	case "DEFAULT":
		r.respellDefault(i)
	case "TRIM", "EXTRACT", "GET_FORMAT":
		r.encloseArguments(i)
	case "CHAR":
		if r.is(i+1, "SET") {
			r.replace(i, 1, "CHARACTER")
		}
	case "SEPARATOR":
		r.respellAsString(i + 1)
	case "SQL_TSI_YEAR", "SQL_TSI_QUARTER", "SQL_TSI_MONTH", "SQL_TSI_WEEK", "SQL_TSI_DAY",
		"SQL_TSI_HOUR", "SQL_TSI_MINUTE", "SQL_TSI_SECOND":
		if r.is(i-2, "TIMESTAMPADD", "(") || r.is(i-2, "TIMESTAMPDIFF", "(") || r.is(i-2, "EXTRACT", "(") || r.is(i-2, "INTERVAL") {
			r.replace(i, 1, r.text(i)[len("SQL_TSI_"):])
		}
	}
}

func (r *reading) isOperator(i int) bool {
	return r.kind(i) == Symbol && !r.isAny(i, "(", ")", ",", ";", ".")
}

// respellTemporalLiteral keeps the type of DATE '...', which the parser drops.
func (r *reading) respellTemporalLiteral(i int) {
	if r.kind(i+1) != String || r.is(i-1, "DEFAULT") {
		return
	}
	r.replace(i, 1, "CAST(")
	r.insertAfter(i+1, " AS "+literalType(strings.ToUpper(r.text(i)), r.value(i+1))+")")
}

// literalType returns the type of a DATE, TIME or TIMESTAMP literal, as CAST spells it.
func literalType(target, value string) string {
	if target == "TIMESTAMP" {
		target = "DATETIME"
	}
	if dot := strings.LastIndexByte(value, '.'); dot >= 0 && target != "DATE" {
		target = fmt.Sprintf("%s(%d)", target, min(len(value)-dot-1, 6))
	}
	return target
}

func (r *reading) respellSelectOptions(i int) {
	for ; ; i++ {
		switch {
		case r.is(i, "DISTINCTROW"):
			r.replace(i, 1, "DISTINCT")
		case r.isAny(i, "HIGH_PRIORITY", "SQL_SMALL_RESULT", "SQL_BIG_RESULT", "SQL_BUFFER_RESULT"):
			r.remove(i, 1)
		case !r.isAny(i, "ALL", "DISTINCT", "STRAIGHT_JOIN", "SQL_NO_CACHE", "SQL_CALC_FOUND_ROWS"):
			return
		}
	}
}

func (r *reading) respellQuantifier(i int) {
	if r.text(i+1) != "(" || !r.isAny(i-1, "=", "<>", "!=", "<", "<=", ">", ">=") {
		return
	}
	function := AnyFunction
	if r.is(i, "ALL") {
		function = AllFunction
	}
	switch {
	case function == AnyFunction && r.text(i-1) == "=":
		r.replace(i-1, 2, " IN ")
	case function == AllFunction && r.isAny(i-1, "<>", "!="):
		r.replace(i-1, 2, " NOT IN ")
	default:
		r.replace(i, 1, function+"(")
		r.insertAfter(r.next(i+1)-1, ")")
	}
}

// respellRow drops ROW from a row constructor, except in a VALUES list.
func (r *reading) respellRow(i int) {
	if r.text(i+1) != "(" {
		return
	}
	if !r.isAny(i-1, "VALUES", "VALUE") && (r.text(i-1) != "," || r.lastValuesRow != i-1) {
		r.remove(i, 1)
		return
	}
	r.lastValuesRow = r.next(i + 1)
}

func (r *reading) respellSubstring(i int) {
	if r.text(i+1) != "(" {
		return
	}
	arguments := r.inside(i + 1)
	for _, word := range []string{"FROM", "FOR"} {
		if at := r.find(arguments, word); at < arguments.end {
			r.replace(at, 1, ",")
		}
	}
}

// respellAssignment handles the ":=" at i. After SET it is a plain "=".
func (r *reading) respellAssignment(i int) {
	if r.kind(i-1) != Variable || r.setTargets[i-1] {
		r.replace(i, 1, "=")
		return
	}
	// This edit has to win over any respelling of the variable's own token.
	if last := len(r.edits) - 1; last >= 0 && r.edits[last].start == int(r.tokens[i-1].start) && r.edits[last].end > r.edits[last].start {
		r.edits = r.edits[:last]
	}
	r.replace(i-1, 2, " "+AssignFunction+"("+QuoteString(r.variableName(i-1))+",")
	r.insertAfter(r.expressionEnd(i+1)-1, ")")
}

// expressionEnd returns the index after the expression that starts at i.
func (r *reading) expressionEnd(i int) int {
	first := i
	for cases := 0; i < len(r.tokens); i = r.next(i) {
		switch {
		case r.isAny(i, ",", ")", ";"):
			return i
		case r.is(i, "CASE"):
			cases++
		case r.is(i, "END") && cases > 0:
			cases--
		case cases > 0 || r.kind(i) == Symbol || !r.endsOperand(i-1) || r.is(i-1, "ESCAPE"):
		case r.continuesLiteral(i):
		case r.is(i, "MEMBER", "OF"), r.is(i-1, "MEMBER", "OF"), r.is(i, "SOUNDS", "LIKE"), r.is(i-1, ")", "AGAINST"):
		case r.isTimeUnit(i) && r.find(span{first, i}, "INTERVAL") < i:
		case !r.isPredicate(i) && !r.isAny(i, "AND", "OR", "XOR", "NOT", "IS", "ESCAPE", "DIV", "MOD", "COLLATE", "OVER"):
			return i
		}
	}
	return i
}

// continuesLiteral reports whether token i is one literal with the token before it, as in _latin1'a' and DATE '2024-01-01'.
func (r *reading) continuesLiteral(i int) bool {
	introduced := r.kind(i-1) == Word && r.text(i - 1)[0] == '_'
	switch r.kind(i) {
	case String:
		return introduced || r.kind(i-1) == String || r.isAny(i-1, "N", "DATE", "TIME", "TIMESTAMP")
	case Hex, Bits:
		return introduced
	}
	return false
}
