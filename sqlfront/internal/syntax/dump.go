package syntax

import (
	"encoding/hex"
	"strings"
)

// Dumped is one of the statements with which mysqldump writes a table of the current database.
// One that drops or locks the table, or turns its keys off or on, has only the name.
type Dumped struct {
	Table string
	// Columns are those that a CREATE TABLE defines, or that an INSERT lists.
	Columns []string
	// Rows are an INSERT's. NULL is the empty string.
	Rows [][]string
}

// ReadDumped reads the first statement of text, if that is such a statement. It passes over types and table options.
func ReadDumped(text string, mode Mode) (d Dumped, rest string, ok bool) {
	r, rest, err := read(text, mode)
	if err != nil {
		return d, "", false
	}
	name := 2
	switch {
	case r.is(0, "DROP", "TABLE", "IF", "EXISTS"):
		name, ok = 4, len(r.tokens) == 5
	case r.is(0, "LOCK", "TABLES"):
		ok = r.is(3, "WRITE") && len(r.tokens) == 4
	case r.is(0, "ALTER", "TABLE"):
		ok = r.is(4, "KEYS") && len(r.tokens) == 5
	case r.is(0, "CREATE", "TABLE"):
		name = r.skip(name, "IF", "NOT", "EXISTS")
		d.Columns, ok = r.quotedNames(name+1), r.is(name+1, "(")
	case r.isAny(0, "INSERT", "REPLACE"):
		name = r.skip(r.skip(1, "IGNORE"), "INTO")
		values := name + 1
		if r.is(values, "(") {
			d.Columns, values = r.quotedNames(values), r.next(values)
		}
		d.Rows, ok = r.dumpedRows(values)
	}
	if !ok || !r.isName(name) {
		return d, "", false
	}
	d.Table = r.value(name)
	return d, rest, true
}

// quotedNames returns those that start the items in a parenthesis.
func (r *reading) quotedNames(open int) (names []string) {
	for _, item := range r.items(r.inside(open)) {
		if r.kind(item.first) == QuotedName {
			names = append(names, r.value(item.first))
		}
	}
	return names
}

func (r *reading) dumpedRows(values int) (rows [][]string, ok bool) {
	if !r.is(values, "VALUES", "(") {
		return nil, false
	}
	for _, list := range r.items(span{values + 1, len(r.tokens)}) {
		if !r.is(list.first, "(") || r.next(list.first) != list.end {
			return nil, false
		}
		var row []string
		for _, cell := range r.items(r.inside(list.first)) {
			sign, i := "", r.skip(cell.first, "_binary")
			if r.is(i, "-") {
				sign, i = "-", i+1
			}
			literal, ok := r.literal(i)
			if !ok || i+1 != cell.end {
				return nil, false
			}
			row = append(row, sign+literal)
		}
		rows = append(rows, row)
	}
	return rows, true
}

// literal returns the text of a number, or the bytes of a string. NULL has none.
func (r *reading) literal(i int) (string, bool) {
	switch r.kind(i) {
	case String, Integer, Decimal:
		return r.value(i), true
	case Hex:
		bytes, err := hex.DecodeString(strings.TrimSuffix(r.text(i)[2:], "'"))
		return string(bytes), err == nil
	}
	return "", r.is(i, "NULL")
}
