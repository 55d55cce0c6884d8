package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// The forms of a query that MySQL's grammar has and the parser's lacks.

func (r *reading) isSetOperator(i int) bool { return r.isAny(i, "UNION", "EXCEPT", "INTERSECT") }

// opensQuery reports whether the parenthesis at i holds a query.
func (r *reading) opensQuery(i int) bool {
	if r.text(i) != "(" {
		return false
	}
	if r.text(i+1) == "(" {
		after := r.next(i + 1)
		return r.opensQuery(i+1) && (r.isSetOperator(after) || r.isAny(after, ")", "ORDER", "LIMIT"))
	}
	return r.isAny(i+1, "SELECT", "WITH", "TABLE") || r.is(i+1, "VALUES", "ROW")
}

// respellParenthesized handles a whole query in parentheses that is no part of a UNION.
func (r *reading) respellParenthesized(s span) {
	for r.text(s.first) == "(" {
		after, inner := r.next(s.first), r.inside(s.first)
		ordered := r.isAny(after, "ORDER", "LIMIT")
		// The clauses of an inner query that has none may name what its tables have.
		if ordered && (r.find(inner, "ORDER", "LIMIT", "FOR", "LOCK", "INTO") < inner.end || r.text(inner.first) == "(") {
			r.selectFrom(span{s.first, after})
			return
		}
		if after != s.end && !ordered && !r.isAny(after, "FOR", "LOCK") || after == s.first+1 {
			return
		}
		r.remove(s.first, 1)
		r.remove(after-1, 1)
		s = inner
	}
}

// takeInto reads a query's INTO of variables where the parser would refuse it, and returns the query without one that ends it.
func (r *reading) takeInto(s span) span {
	into := span{r.find(s, "INTO"), s.end}
	if into.first == s.end || r.isAny(into.first+1, "OUTFILE", "DUMPFILE") || r.isAny(into.first-1, "INSERT", "IGNORE", "REPLACE") {
		return s
	}
	for into.end = into.first + 2; r.text(into.end) == ","; {
		into.end += 2
	}
	combined := r.find(span{s.first, into.first}, "UNION", "EXCEPT", "INTERSECT") < into.first
	if !combined && !r.isAny(s.first, "(", "VALUES") && !r.isAny(into.end, "FOR", "LOCK") {
		return s
	}
	if later := r.find(span{into.end, s.end}, "UNION", "EXCEPT", "INTERSECT", "INTO"); later < s.end {
		r.unexpected(later)
	}
	alone, _, err := Parse("SELECT 1 "+r.source(into), r.mode)
	if err != nil {
		r.fail(err)
		return s
	}
	r.remove(into.first, into.end-into.first)
	r.repairs = append(r.repairs, func(tree ast.Statement) {
		query, ok := tree.(ast.SelectStatement)
		if !ok || query.SetInto(alone.AST.(ast.SelectStatement).GetInto()) != nil {
			r.unexpected(into.first)
		}
	})
	if into.end == s.end {
		s.end = into.first
	}
	return s
}

// respellParenthesis handles the parenthesis at i if it holds a query where the parser takes none, or none in parentheses.
func (r *reading) respellParenthesis(i int) {
	if !r.isAny(i+1, "(", "SELECT", "WITH", "TABLE") || !r.opensQuery(i) {
		return
	}
	after := r.next(i)
	ordered := r.text(i-1) == "(" && (i > 1 || r.next(0) < len(r.tokens)) && r.isAny(after, "ORDER", "LIMIT") && !r.is(i-2, "GROUP_CONCAT")
	followsWith := r.text(i-1) == ")" && r.is(int(r.tokens[i-1].partner)-1, "AS") && !r.isSetOperator(after)
	aliased := r.isAny(i-1, ",", "(") && (r.is(after, "AS") || r.isName(after) && !r.isReserved(after))
	if ordered || followsWith {
		r.selectFrom(span{i, after})
	}
	if r.isAny(i-1, "FROM", "JOIN", "LATERAL", "EXISTS", "AS", "UNION", "ALL", "EXCEPT", "INTERSECT") ||
		ordered || followsWith || aliased {
		for ; r.text(i+1) == "(" && r.next(i+1) == r.next(i)-1; i++ {
			r.remove(i+1, 1)
			r.remove(r.next(i+1)-1, 1)
		}
	}
}

// selectFrom makes a query in parentheses a derived table.
func (r *reading) selectFrom(query span) {
	r.insertBefore(query.first, "SELECT * FROM ")
	r.insertAfter(query.end-1, " AS parenthesized ")
}

// respellValues handles the VALUES ROW at i, which the parser takes only as a statement or a table.
func (r *reading) respellValues(i int) {
	end := i
	for r.is(end+1, "ROW", "(") && (end == i || r.text(end) == ",") {
		end = r.next(end + 2)
	}
	operand := r.isSetOperator(i-1) || r.isSetOperator(i-2) || r.isSetOperator(end)
	nested := r.text(i-1) == "(" && (r.isAny(i-2, "IN", "EXISTS", "AS", "ANY", "ALL", "SELECT") || r.isOperator(i-2) || r.isSetOperator(end+1))
	ordered := r.text(i-1) == "(" && r.isAny(end, "ORDER", "LIMIT")
	if end > i && (operand || nested || ordered || r.is(i-1, "AS")) {
		r.insertBefore(i, "SELECT * FROM (")
		r.insertAfter(end-1, ") AS parenthesized ")
	}
}

// isJoin reports whether the word at i joins two tables, and may be followed by a condition.
func (r *reading) isJoin(i int) bool {
	natural := r.is(i-1, "NATURAL") || r.is(i-2, "NATURAL") || r.is(i-3, "NATURAL") && r.is(i-1, "OUTER")
	return r.isAny(i, "JOIN", "STRAIGHT_JOIN") && !r.is(i-1, "FOR") && !natural
}

// respellJoin puts the right side of the join at i in parentheses if that is a join too, as in a JOIN b JOIN c ON x ON y.
func (r *reading) respellJoin(i int) {
	if r.is(i-2, "NATURAL", "INNER") {
		r.remove(i-1, 1)
	}
	if !r.isJoin(i) || r.isAny(i-1, "SELECT", "DISTINCT") {
		return
	}
	open, nested := 0, false
	for at := i + 1; at < len(r.tokens); at = r.next(at) {
		switch {
		case r.isJoin(at):
			open, nested = open+1, true
		case r.is(at, "NATURAL") && r.text(at-1) != ".":
			nested = true
		case r.isAny(at, ",", ")", ";", "WHERE", "HAVING", "LIMIT", "SET", "SELECT") || r.is(at, "ON", "DUPLICATE"):
			return
		case !r.isAny(at, "ON", "USING"):
		case open > 0:
			open--
		default:
			if nested {
				r.enclose(span{i + 1, at})
			}
			if r.is(at, "USING") { // The parser has no USING after this hint.
				r.respellIf(i, "STRAIGHT_JOIN", "JOIN")
			}
			return
		}
	}
}

// distanceMark, as the unit of an interval, stands for a frame's distance that is no integer literal.
const distanceMark = "mIcRoSeCoNd"

// respellFrameBound handles the PRECEDING or FOLLOWING at i.
func (r *reading) respellFrameBound(i int) {
	if kind := r.kind(i - 1); (kind == Decimal || kind == Float || kind == Param) && r.isAny(i-2, "ROWS", "RANGE", "BETWEEN", "AND") {
		r.insertBefore(i-1, " INTERVAL ")
		r.insertAfter(i-1, " "+distanceMark+" ")
	}
}

// FrameDistance returns what stands before PRECEDING or FOLLOWING in a tree that [Parse] made.
func FrameDistance(bound *ast.FrameBound) ast.Expr {
	if interval, ok := bound.Expr.(*ast.IntervalExpr); ok && interval.Unit == distanceMark {
		return interval.Expr
	}
	return bound.Expr
}

// respellOver handles what may stand between a window function and the OVER at i.
func (r *reading) respellOver(i int) {
	if r.is(i-2, "IGNORE", "NULLS") {
		r.refuse("IGNORE NULLS")
	}
	if r.is(i-1, "NULLS") {
		i -= 2
	}
	switch {
	case r.is(i-3, ")", "FROM", "FIRST"):
		r.remove(i-2, 2)
	case r.is(i-3, ")", "FROM", "LAST"):
		r.refuse("FROM LAST")
	case r.text(i-1) == ")" && r.is(int(r.tokens[i-1].partner)-1, "GROUP_CONCAT"):
		r.refuse("group_concat as window function")
	}
}

var escapedTypes = map[string]string{"d": "DATE", "t": "TIME", "ts": "TIMESTAMP"}

// respellBraces handles the ODBC escape that starts at i: a word, and what it says the kind of.
func (r *reading) respellBraces(i int) {
	end := i + 1
	for depth := 0; end < len(r.tokens) && (depth > 0 || r.text(end) != "}"); end++ {
		if r.text(end) == "{" {
			depth++
		} else if r.text(end) == "}" {
			depth--
		}
	}
	typeName, typed := escapedTypes[strings.ToLower(r.text(i+1))]
	switch {
	case r.kind(i+1) != Word || end == len(r.tokens):
		r.unexpected(i)
	case typed && r.kind(i+2) == String && end == i+3:
		r.replace(i, 2, " CAST(")
		r.replace(end, 1, " AS "+literalType(typeName, r.value(i+2))+")")
	default:
		r.replace(i, 2, " (")
		r.replace(end, 1, ")")
	}
}
