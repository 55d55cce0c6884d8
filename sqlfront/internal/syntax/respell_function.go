package syntax

import (
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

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

// respellCast handles the type in the CAST or CONVERT at i.
func (r *reading) respellCast(i int) {
	if r.text(i+1) != "(" {
		return
	}
	arguments := r.inside(i + 1)
	as, last := r.find(arguments, "AS", ","), arguments.end-1
	switch target := as + 1; {
	case as == arguments.end:
	case r.is(as-4, "AT", "TIME", "ZONE") || r.is(as-5, "AT", "TIME", "ZONE"):
		r.refuse("AT TIME ZONE; use CONVERT_TZ")
	case r.is(last, "ARRAY"):
		r.replace(i, 1, ArrayFunction)
		r.replace(as, 1, ", CAST(NULL AS")
		r.replace(last, 1, ")")
	case r.is(target, "DEC"):
		r.replace(target, 1, "DECIMAL")
	case r.is(target, "NATIONAL"):
		r.replace(target, 2, "NCHAR")
	case r.is(target, "FLOAT", "(") && r.kind(target+2) == Integer && r.is(target+3, ")"):
		const singleBits, doubleBits = 24, 53
		if bits, err := strconv.Atoi(r.text(target + 2)); err == nil && bits <= singleBits {
			r.remove(target+1, 3)
		} else if err == nil && bits <= doubleBits {
			r.replace(target, 4, "DOUBLE")
		}
	case r.isAny(target, "CHAR", "CHARACTER") && last > target:
		r.respellCharsetWord(last)
		if r.is(last, "BINARY") && !r.isAny(last-1, "SET", "CHARSET") {
			r.refuse("BINARY after CHAR in a cast; use COLLATE")
		}
	case r.isAny(target, "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON",
		"GEOMETRYCOLLECTION", "GEOMCOLLECTION"):
		r.refuse("casts to geometry types")
	}
}

// respellMatch puts parentheses around a list of columns that lacks them.
func (r *reading) respellMatch(i int) {
	end := i + 1
	for (r.isName(end) || r.isAny(end, ",", ".")) && !r.is(end, "AGAINST", "(") {
		end++
	}
	if end > i+1 && r.is(end, "AGAINST", "(") {
		r.enclose(span{i + 1, end})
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
	end := r.operandEnd(i + 2)
	r.replace(i, 2, "= "+SoundsFunction+"(")
	r.insertAfter(end-1, ")")
}

// qualifierMark joins the parts of a column's name in DEFAULT(), where the parser takes one. No name has it.
const qualifierMark = "\x00"

func (r *reading) respellDefault(i int) {
	if r.text(i+1) != "(" || !r.is(i+3, ".") || r.isAny(0, "CREATE", "ALTER") && r.is(r.objectWord(0), "TABLE") {
		return
	}
	name := r.inside(i + 1)
	var parts []string
	for at := name.first; at < name.end; at += 2 {
		if !r.isName(at) || at+1 < name.end && r.text(at+1) != "." {
			return
		}
		parts = append(parts, r.value(at))
	}
	r.replace(name.first, name.end-name.first, QuoteName(strings.Join(parts, qualifierMark)))
}

// DefaultColumn returns the column in a DEFAULT() of a tree that [Parse] made.
func DefaultColumn(call *ast.Default) *ast.ColName {
	parts := append([]string{"", ""}, strings.Split(call.ColName, qualifierMark)...)
	parts = parts[len(parts)-3:]
	table := ast.TableName{DbQualifier: ast.NewTableIdent(parts[0]), Name: ast.NewTableIdent(parts[1])}
	return &ast.ColName{Qualifier: table, Name: ast.NewColIdent(parts[2])}
}
