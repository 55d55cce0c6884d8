package syntax

// The parser's comparisons take only operands that are no comparisons, and some of its
// clauses take none at all. Parentheses say what MySQL reads without them.

func (r *reading) isComparison(i int) bool {
	return r.isAny(i, "=", "<>", "!=", "<", "<=", ">", ">=", "<=>")
}

// isPredicate reports whether an operator starts at i that binds more tightly than a comparison.
func (r *reading) isPredicate(i int) bool {
	return r.isAny(r.skip(i, "NOT"), "IN", "LIKE", "REGEXP", "RLIKE", "BETWEEN")
}

// previous is the reverse of next.
func (r *reading) previous(i int) int {
	if r.text(i-1) == ")" {
		return int(r.tokens[i-1].partner)
	}
	return i - 1
}

// impliedParentheses returns the ways to group the operator at i, at which the parser has stopped. The likeliest is first.
func (r *reading) impliedParentheses(i int) (spans []span) {
	if r.is(i-1, "NOT") {
		i--
	}
	if !r.isComparison(i) && !r.isPredicate(i) && !r.is(i, "IS") {
		return nil
	}
	first, lastComparison := r.comparisonsBefore(i)
	switch {
	case first == i:
		return nil
	case r.is(first-1, "INTERVAL"):
		unit := i + 1
		for unit < len(r.tokens) && r.text(unit) != ")" && !r.isTimeUnit(unit) {
			unit = r.next(unit)
		}
		return []span{{first, unit}}
	case r.isComparison(i): // In an assignment, the first "=" is no comparison.
		spans = append(spans, span{first, i})
		if assigns := r.find(span{first, i}, "=", ":="); assigns < i {
			spans = append(spans, span{assigns + 1, i})
		}
	case r.isPredicate(i):
		if start := max(lastComparison, r.lastBetweenAnd(span{first, i})); start > 0 {
			spans = append(spans, span{start + 1, r.predicateEnd(i)})
		}
	}
	return spans
}

// lastBetweenAnd returns the last AND in a chain of comparisons, or 0. The upper bound after it may itself be a predicate.
func (r *reading) lastBetweenAnd(chain span) (last int) {
	for i := chain.first; i < chain.end; i = r.next(i) {
		if r.is(i, "AND") && r.closesBetween(i) {
			last = i
		}
	}
	return last
}

// comparisonsBefore returns where the chain of comparisons starts that goes on at end, and its last operator or 0.
func (r *reading) comparisonsBefore(end int) (first, last int) {
	cases := 0
	for first = end; first > 0; first = r.previous(first) {
		switch i := r.previous(first); {
		case r.text(i) == "(" && r.next(i) > end:
			return first, last
		case r.is(i, "END") && r.endsOperand(i-1):
			cases++
		case cases > 0:
			if r.is(i, "CASE") {
				cases--
			}
		case r.isComparison(i):
			last = max(last, i)
		case r.is(i, "AND") && r.closesBetween(i), r.is(i, "NOT") && (r.is(i-1, "IS") || r.isPredicate(i)):
		case r.is(i, "INTERVAL") && r.hasTimeUnit(span{i, end}):
		case r.isAny(i, ",", "&&") || r.text(i) == "||" && !r.mode.PipesAsConcat || r.text(i) == ":=" && r.kind(i-1) == Variable:
			return first, last
		case r.isReserved(i) && !r.isInOperand(i), r.isAny(i, "DO", "UNTIL") && i == 0:
			return first, last
		}
	}
	return first, last
}

// isInOperand reports whether the reserved word at i belongs to an operand of a comparison.
func (r *reading) isInOperand(i int) bool {
	isCall := r.text(i+1) == "(" && r.isAny(i, "IF", "LEFT", "RIGHT", "CHAR", "CONVERT", "INSERT", "REPEAT", "REPLACE", "DATABASE",
		"SCHEMA", "VALUES", "ROW", "MATCH", "GROUPING", "EXISTS", "OF", "RANK", "DENSE_RANK", "ROW_NUMBER", "LAG", "LEAD", "NTILE",
		"FIRST_VALUE", "LAST_VALUE", "NTH_VALUE", "CUME_DIST", "PERCENT_RANK")
	return isCall || r.endsOperand(i) || r.isPredicate(i) || r.isAny(i, "IS", "DIV", "MOD", "BINARY", "COLLATE", "OVER") ||
		r.is(i, "ALL") && r.isComparison(i-1)
}

// closesBetween reports whether the AND at i is that of a BETWEEN.
func (r *reading) closesBetween(i int) bool {
	for i = r.previous(i); i > 0 && !r.isAny(i, "AND", "OR", ",", "WHERE", "SELECT", "WHEN"); i = r.previous(i) {
		if r.is(i, "BETWEEN") {
			return true
		}
		if r.text(i-1) == "(" {
			break
		}
	}
	return false
}

// predicateEnd returns the index after the predicate whose operator starts at i.
func (r *reading) predicateEnd(i int) int {
	i = r.skip(i, "NOT")
	if r.is(i, "BETWEEN") {
		i = r.find(span{i, len(r.tokens)}, "AND")
	}
	return r.operandEnd(i + 1)
}

// operandEnd returns the index after the operand of a comparison that starts at i.
func (r *reading) operandEnd(i int) int {
	end := r.expressionEnd(i)
	for cases := 0; i < end; i = r.next(i) {
		switch {
		case r.is(i, "CASE"):
			cases++
		case r.is(i, "END") && cases > 0:
			cases--
		case cases > 0, r.is(i, "AND") && r.closesBetween(i):
		case r.isComparison(i) || r.isAny(i, "AND", "OR", "XOR", "IS", "&&") || r.text(i) == "||" && !r.mode.PipesAsConcat:
			return i
		}
	}
	return end
}

func (r *reading) isTimeUnit(i int) bool {
	var buffer wordBuffer
	return timeUnits[string(r.keyword(i, &buffer))] && r.text(i+1) != "("
}

func (r *reading) hasTimeUnit(s span) bool {
	for i := s.first; i < s.end; i = r.next(i) {
		if r.isTimeUnit(i) {
			return true
		}
	}
	return false
}

var timeUnits = wordSet(`
	YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MICROSECOND YEAR_MONTH DAY_HOUR DAY_MINUTE DAY_SECOND DAY_MICROSECOND
	HOUR_MINUTE HOUR_SECOND HOUR_MICROSECOND MINUTE_SECOND MINUTE_MICROSECOND SECOND_MICROSECOND`)

// encloseCondition puts parentheses around an expression if it is a condition.
func (r *reading) encloseCondition(s span) {
	for i := s.first; i < s.end; i = r.next(i) {
		if r.isComparison(i) || r.isPredicate(i) ||
			r.isAny(i, "IS", "NOT", "AND", "OR", "XOR", "&&", "||", "EXISTS", "MEMBER", "SOUNDS") {
			r.enclose(s)
			return
		}
	}
}

// encloseArguments does so for each argument of the call at i. FROM parts them as a comma does.
func (r *reading) encloseArguments(i int) {
	if r.text(i+1) != "(" {
		return
	}
	for s := r.inside(i + 1); s.first < s.end; {
		end := r.find(s, ",", "FROM")
		if r.isAny(s.first, "LEADING", "TRAILING", "BOTH") {
			s.first++
		}
		r.encloseCondition(span{s.first, end})
		s.first = end + 1
	}
}
