package syntax

// These functions stand for syntax that the parser lacks.
const (
	// JSONValueFunction takes a document, a path, a NULL of the type to return, and then for
	// ON EMPTY and for ON ERROR the word 'null', 'error' or 'default', and the default.
	JSONValueFunction = "layer_json_value"
	// ArrayFunction is CAST(... AS type ARRAY). It takes a document and a NULL of the type.
	ArrayFunction = "layer_array"
	// SoundsFunction wraps the right side of SOUNDS LIKE, which becomes "=".
	SoundsFunction = "layer_sounds"
)

// respellJSONValue turns the clauses of JSON_VALUE into arguments.
func (r *reading) respellJSONValue(i int) {
	if r.text(i+1) != "(" {
		return
	}
	items := r.items(r.inside(i + 1))
	if len(items) > 2 {
		r.unexpected(items[1].end)
	}
	if len(items) != 2 {
		return
	}
	clauses := span{items[1].first + 1, items[1].end}
	at := r.find(clauses, "RETURNING", "NULL", "ERROR", "DEFAULT")
	if at >= clauses.end {
		return
	}
	r.replace(i, 1, JSONValueFunction)
	if r.is(at, "RETURNING") {
		r.replace(at, 1, ", CAST(NULL AS")
		at = r.find(span{at, clauses.end}, "NULL", "ERROR", "DEFAULT")
		r.insertAfter(at-1, ")")
	} else {
		r.insertAfter(at-1, ", NULL")
	}
	for _, event := range []string{"EMPTY", "ERROR"} {
		on := r.find(span{at, clauses.end}, "ON")
		switch {
		case on == clauses.end || !r.is(on+1, event):
			r.insertAfter(at-1, ", 'null', NULL")
			continue
		case r.is(at, "DEFAULT"):
			r.replace(at, 1, ", 'default',")
		case r.is(at, "ERROR"):
			r.replace(at, 1, ", 'error', NULL")
		case r.is(at, "NULL"):
			r.replace(at, 1, ", 'null', NULL")
		}
		r.remove(on, 2)
		at = on + 2
	}
}

func (r *reading) respellArrayCast(i int) {
	if r.text(i+1) != "(" {
		return
	}
	arguments := r.inside(i + 1)
	if last := arguments.end - 1; r.is(last, "ARRAY") {
		r.replace(i, 1, ArrayFunction)
		r.replace(r.find(arguments, "AS"), 1, ", CAST(NULL AS")
		r.replace(last, 1, ")")
	}
}

// respellMatch puts parentheses around a list of columns that lacks them.
func (r *reading) respellMatch(i int) {
	end := i + 1
	for (r.isName(end) || r.isAny(end, ",", ".")) && !r.is(end, "AGAINST", "(") {
		end++
	}
	if end > i+1 && r.is(end, "AGAINST", "(") {
		r.insertBefore(i+1, "(")
		r.insertAfter(end-1, ")")
	}
}

// respellWeightString makes arguments of AS CHAR(n) and AS BINARY(n).
func (r *reading) respellWeightString(i int) {
	if r.text(i+1) != "(" {
		return
	}
	arguments := r.inside(i + 1)
	switch as := r.find(arguments, "AS"); {
	case r.is(as, "AS", "CHAR", "("):
		r.replace(as, 2, ", 'char', ")
	case r.is(as, "AS", "BINARY", "("):
		r.replace(as, 2, ", 'binary', ")
	}
}

// respellSoundsLike handles the operator whose first word is at i.
func (r *reading) respellSoundsLike(i int) {
	end := i + 2
	for last := r.expressionEnd(end); end < last; end = r.next(end) {
		if r.isAny(end, "AND", "OR", "XOR", "IS", "&&", "=", "<>", "!=", "<", "<=", ">", ">=", "<=>") {
			break
		}
	}
	r.replace(i, 2, "= "+SoundsFunction+"(")
	r.insertAfter(end-1, ")")
}
