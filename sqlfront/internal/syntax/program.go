package syntax

// objectWord returns the word that says what a CREATE or ALTER makes, past the
// clauses that may precede it.
func (r *reading) objectWord(first int) int {
	i := r.skip(first+1, "OR", "REPLACE")
	for {
		switch {
		case r.is(i, "ALGORITHM", "="), r.is(i, "SQL", "SECURITY"):
			i += 3
		case r.is(i, "DEFINER", "="):
			i = r.skip(i+3, "(", ")")
			if r.kind(i) == Variable {
				i++
			}
		case r.isAny(i, "TEMPORARY", "UNIQUE", "FULLTEXT", "SPATIAL", "AGGREGATE"):
			i++
		default:
			return i
		}
	}
}

// WithDefiner returns a CREATE statement with a DEFINER clause in place of any that it has. The account is quoted.
func WithDefiner(statement string, mode Mode, account string) (string, error) {
	r, _, err := read(statement, mode)
	if err != nil {
		return "", err
	}
	object := r.objectWord(0)
	clause := r.find(span{0, object}, "DEFINER")
	r.replace(clause, object-clause, "")
	r.insertAfter(clause-1, " DEFINER="+account+" ")
	return r.respelled(), nil
}

// programBody returns where the body starts if s defines a stored program, or 0.
func (r *reading) programBody(s span) int {
	if !r.isAny(s.first, "CREATE", "ALTER") {
		return 0
	}
	s.first = r.objectWord(s.first)
	body := s.end
	switch {
	case r.is(0, "ALTER") && !r.is(s.first, "EVENT"):
	case r.is(s.first, "PROCEDURE"):
		body = r.skipCharacteristics(r.next(r.find(s, "(")))
	case r.is(s.first, "FUNCTION"):
		body = r.skipCharacteristics(r.typeEnd(r.next(r.find(s, "(")) + 1))
	case r.is(s.first, "TRIGGER"):
		body = r.find(s, "ROW") + 1
		if r.isAny(body, "FOLLOWS", "PRECEDES") {
			body += 2
		}
	case r.is(s.first, "EVENT"):
		body = r.find(s, "DO") + 1
	}
	if body >= s.end {
		return 0
	}
	return body
}

// typeEnd returns the index after the data type that starts at i.
func (r *reading) typeEnd(i int) int {
	for i++; ; {
		switch {
		case r.is(i, "CHARACTER", "SET"), r.is(i, "CHAR", "SET"):
			i += 3
		case r.isAny(i, "CHARSET", "COLLATE"):
			i += 2
		case r.isAny(i, "(", "PRECISION", "VARYING", "CHAR", "CHARACTER", "VARCHAR", "VARBINARY",
			"SIGNED", "UNSIGNED", "ZEROFILL", "BINARY", "ASCII", "UNICODE", "BYTE"):
			i = r.next(i)
		default:
			return i
		}
	}
}

func (r *reading) skipCharacteristics(i int) int {
	for r.kind(i) == String || r.text(i+1) != ":" && r.isAny(i,
		"COMMENT", "LANGUAGE", "SQL", "NOT", "DETERMINISTIC", "CONTAINS", "NO", "READS", "MODIFIES", "DATA", "SECURITY", "DEFINER", "INVOKER") {
		i++
	}
	return i
}

// enterBlocks reads one piece of a program's body: the headers of any blocks
// that open there, and then a simple statement or the END of a block. It
// returns how many blocks are open after it. BEGIN and END are not reserved, so
// they count only where a statement can start.
func (r *reading) enterBlocks(s span, depth int) int {
	for i := s.first; i < s.end; {
		switch {
		case depth > maxDepth:
			r.fail(errTooDeep())
			return 0
		case r.text(i+1) == ":":
			i += 2
		case r.isAny(i, "BEGIN", "LOOP", "REPEAT"):
			i, depth = i+1, depth+1
		case r.isAny(i, "IF", "CASE", "WHILE"):
			i, depth = r.afterCondition(span{i + 1, s.end}), depth+1
		case r.isAny(i, "ELSEIF", "WHEN"):
			i = r.afterCondition(span{i + 1, s.end})
		case r.is(i, "ELSE"):
			i++
		case r.isAny(i, "END", "UNTIL"):
			return depth - 1
		case r.is(i, "DECLARE") && r.is(i+2, "HANDLER", "FOR"):
			i = r.afterHandlerConditions(i + 4)
		default:
			return depth
		}
	}
	return depth
}

// afterCondition returns the index after the THEN or DO that ends a condition.
func (r *reading) afterCondition(s span) int { return min(r.endOfExpression(s, "THEN", "DO")+1, s.end) }

// endOfExpression returns the first semicolon in s, or the first of some words that no CASE encloses.
func (r *reading) endOfExpression(s span, words ...string) int {
	for i, cases := s.first, 0; i < s.end; i = r.next(i) {
		switch {
		case r.text(i-1) == ".":
		case r.text(i) == ";", cases == 0 && r.isAny(i, words...):
			return i
		case r.is(i, "CASE"):
			cases++
		case r.is(i, "END"):
			cases = max(cases-1, 0)
		}
	}
	return s.end
}

func (r *reading) afterHandlerConditions(i int) int {
	for {
		i = r.skip(r.skip(r.skip(i, "NOT"), "SQLSTATE"), "VALUE") + 1
		if r.text(i) != "," {
			return i
		}
		i++
	}
}
