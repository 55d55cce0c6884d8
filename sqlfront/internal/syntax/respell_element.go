package syntax

import (
	"math/big"
	"strconv"
	"strings"
)

// respellElement handles one column, key or constraint of a table. A second
// element that it splits off starts with add.
func (r *reading) respellElement(s span, add string) {
	i := s.first
	if r.is(i, "CONSTRAINT") {
		if i++; r.is(i, "PRIMARY") {
			r.remove(s.first, 1)
		} else if !r.isAny(i, "UNIQUE", "FOREIGN", "CHECK") {
			i++
		}
	}
	switch {
	case r.is(i, "CHECK"):
	case r.is(i, "FOREIGN"):
		r.respellReference(s)
	case r.isAny(i, "PRIMARY", "UNIQUE", "KEY", "INDEX", "FULLTEXT", "SPATIAL"):
		columns := r.find(s, "(")
		if r.is(columns-2, "USING") || r.is(columns-2, "TYPE") && r.isAny(columns-1, "BTREE", "HASH", "RTREE") {
			r.remove(columns-2, 2) // Every index is a B-tree, as in InnoDB.
		}
		r.respellIndexOptions(span{columns, s.end})
	default:
		r.respellColumn(s, add)
	}
}

// respellReference drops MATCH SIMPLE, the only way that InnoDB matches foreign keys.
func (r *reading) respellReference(s span) {
	if _, after := r.tableName(r.find(s, "REFERENCES") + 1); after <= s.end && r.text(after) != "(" {
		r.refuse("REFERENCES without a list of columns")
	}
	if match := r.find(s, "MATCH"); match < s.end {
		if !r.is(match+1, "SIMPLE") {
			r.refuse("MATCH FULL and MATCH PARTIAL")
		}
		r.remove(match, 2)
	}
}

func (r *reading) respellIndexOptions(s span) {
	for i := s.first; i < s.end; i = r.next(i) {
		switch {
		case r.text(i) == "(":
			for _, part := range r.items(r.inside(i)) {
				if r.text(part.first) == "(" {
					r.encloseCondition(r.inside(part.first))
				}
			}
		case r.is(i, "TYPE") && r.isAny(i+1, "BTREE", "HASH", "RTREE"):
			r.replace(i, 1, "USING")
		case r.is(i, "WITH", "PARSER"):
			r.refuse("full-text parsers")
		case r.isAny(i, "ALGORITHM", "LOCK") && r.isAny(r.skip(i+1, "="), "DEFAULT", "INPLACE", "COPY", "NONE", "SHARED", "EXCLUSIVE"):
			r.readLockClause(i)
			r.remove(i, r.skip(i+1, "=")+1-i)
		}
	}
}

func (r *reading) readLockClause(i int) {
	switch level := r.skip(i+1, "="); {
	case !r.is(i, "LOCK"):
	case r.is(level, "NONE"):
		r.Writers = WritersGoOn
	case r.isAny(level, "SHARED", "EXCLUSIVE"):
		r.Writers = WritersWait
	}
}

func (r *reading) respellColumn(s span, add string) {
	dataType := s.first + 1
	switch {
	case r.is(dataType, "YEAR", "(", "4", ")"):
		r.remove(dataType+1, 3)
	case r.is(dataType, "VARCHARACTER"):
		r.replace(dataType, 1, "VARCHAR")
	case r.is(dataType, "LONG") && r.is(dataType+2, "VARYING"):
		r.remove(dataType+1, 2)
	case r.is(dataType, "GEOMCOLLECTION"):
		r.replace(dataType, 1, "GEOMETRYCOLLECTION")
	case r.is(dataType, "BLOB", "(") && r.kind(dataType+2) == Integer:
		r.replace(dataType, 4, blobHolding(r.text(dataType+2)))
	case r.isAny(dataType, "ENUM", "SET") && r.text(dataType+1) == "(":
		for i := dataType + 2; i < r.next(dataType+1); i++ {
			r.respellAsString(i)
		}
	}
	r.dropRepeats(span{dataType + 1, s.end})
	checks := 0
	for i := dataType + 1; i < s.end; i = r.next(i) {
		switch {
		case r.isNameInColumn(i):
		case r.is(i, "INVISIBLE") && r.lastVisibility(span{i, s.end}) == i:
			r.Table.Invisible = append(r.Table.Invisible, r.value(s.first))
		case r.isAny(i, "VISIBLE", "INVISIBLE"):
			r.remove(i, 1)
		case r.isAny(i, "COLUMN_FORMAT", "STORAGE"):
			r.remove(i, 2)
		case r.is(i, "DEFAULT", "+"):
			r.remove(i+1, 1)
		case r.is(i, "SERIAL", "DEFAULT", "VALUE"):
			r.replace(i, 3, "NOT NULL AUTO_INCREMENT UNIQUE")
		case r.isAny(i, "AS", "DEFAULT") && r.text(i+1) == "(":
			r.encloseCondition(r.inside(i + 1))
		case r.is(i, "DEFAULT") && r.continuesLiteral(i+2) && r.kind(i+2) != String:
			r.respellAsString(i + 2)
		case r.isAny(i, "ASCII", "UNICODE", "BYTE"):
			r.respellCharsetWord(i)
		case r.isSign(i) && !r.isSign(i-1):
			r.respellSigns(i, r.is(dataType, "YEAR"))
		case r.is(i, "NOT", "SECONDARY"):
			r.remove(i, 2)
		case r.is(i, "CHECK"):
			if checks++; checks > 1 && !r.is(i-2, "CONSTRAINT") {
				r.insertBefore(i, ", "+add) // The parser takes one to a column.
			}
		case r.is(i, "REFERENCES"):
			if r.find(span{i, s.end}, "ON", "MATCH") < s.end {
				r.insertBefore(i, ", "+add+"FOREIGN KEY ("+QuoteName(r.value(s.first))+") ")
			}
			r.respellReference(span{i, s.end})
		}
	}
}

// isNameInColumn reports whether a word of a column's definition is a name, whatever it spells.
func (r *reading) isNameInColumn(i int) bool {
	return r.isAny(i-1, "AFTER", "REFERENCES", "CONSTRAINT", ".")
}

// lastVisibility returns the VISIBLE or INVISIBLE that counts among a column's attributes.
func (r *reading) lastVisibility(s span) (last int) {
	for i := s.first; i < s.end; i = r.next(i) {
		if r.isAny(i, "VISIBLE", "INVISIBLE") && !r.isNameInColumn(i) {
			last = i
		}
	}
	return last
}

// dropRepeats leaves the last of each attribute that the parser takes only once.
func (r *reading) dropRepeats(s span) {
	earlier := map[string]span{}
	for i := s.first; i < s.end && !r.is(i, "REFERENCES"); i = r.next(i) {
		attribute := span{i, i + 1}
		switch {
		case r.isNameInColumn(i) || r.isAny(i-1, "SERIAL", "COLUMN_FORMAT", "STORAGE"):
			continue
		case r.isAny(i, "DEFAULT", "COMMENT"):
			attribute.end = r.afterAttributeValue(i + 1)
		case r.is(i, "ON", "UPDATE"):
			attribute.end = r.afterAttributeValue(i + 2)
		case !r.is(i, "AUTO_INCREMENT"):
			continue
		}
		word := strings.ToUpper(r.text(i))
		if dropped, ok := earlier[word]; ok && dropped.end <= i {
			r.remove(dropped.first, dropped.end-dropped.first)
		}
		earlier[word] = attribute
	}
}

// afterAttributeValue returns the token after the literal, the call or the parentheses that start at i.
func (r *reading) afterAttributeValue(i int) int {
	if r.isAny(i, "+", "-") {
		i++
	}
	end := r.next(i)
	if r.kind(i) == Word && r.text(end) == "(" {
		return r.next(end)
	}
	for r.kind(end) == String || r.continuesLiteral(end) {
		end++
	}
	return end
}

var charsetWords = map[string]string{"ASCII": "latin1", "UNICODE": "ucs2", "BYTE": "binary"}

// respellCharsetWord handles the word at i if it is short for a character set.
func (r *reading) respellCharsetWord(i int) {
	if set, ok := charsetWords[strings.ToUpper(r.text(i))]; ok && !r.isAny(i-1, "SET", "CHARSET") {
		r.replace(i, 1, "CHARACTER SET "+set)
	}
}

func (r *reading) isSign(i int) bool { return r.isAny(i, "SIGNED", "UNSIGNED", "ZEROFILL") }

// respellSigns puts a run of these words in the one order that the parser takes. They mean nothing to a YEAR.
func (r *reading) respellSigns(first int, isYear bool) {
	s := span{first, first}
	for r.isSign(s.end) {
		s.end++
	}
	spelled := " "
	for _, word := range []string{"UNSIGNED", "ZEROFILL"} {
		if r.find(s, word) < s.end && !isYear {
			spelled += word + " "
		}
	}
	r.replace(first, s.end-first, spelled)
}

// respellAsString writes token i as a string if it is a number in base 16 or 2.
func (r *reading) respellAsString(i int) {
	bitsPerDigit := map[Kind]int{Hex: 4, Bits: 1}[r.kind(i)]
	if bitsPerDigit == 0 {
		return
	}
	digits := strings.TrimSuffix(r.text(i)[len("0x"):], "'")
	if number, ok := new(big.Int).SetString("0"+digits, 1<<bitsPerDigit); ok {
		bytes := number.FillBytes(make([]byte, (len(digits)*bitsPerDigit+7)/8))
		r.replace(i, 1, QuoteString(string(bytes)))
	}
}

// blobHolding returns the smallest BLOB type for a length in decimal digits.
func blobHolding(digits string) string {
	switch length, _ := strconv.ParseUint(digits, 10, 64); { // Too many digits give the largest value.
	case length < 1<<8:
		return "TINYBLOB"
	case length < 1<<16:
		return "BLOB"
	case length < 1<<24:
		return "MEDIUMBLOB"
	}
	return "LONGBLOB"
}
