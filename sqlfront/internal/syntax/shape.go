package syntax

import "strings"

// Shape is a query or a change of rows with a placeholder for each literal that can be
// lifted out, so that texts which differ only in those share a plan. Literals stay where
// they name or type a result column, or where the grammar takes no placeholder.
// A Shape can be filled again and again without allocating.
type Shape struct {
	Text     []byte
	Literals []Literal
	// Rows is how many rows of an INSERT the one in Text stands for, or 0. Each has nothing but literals,
	// of which Literals holds one row's at a time: see [Shape.ReadRow].
	Rows int

	source string
	copied int // the source before this is in Text
	levels []shapeLevel
	// These stand before the first row, and before the next that is to be read.
	firstRow, nextRow Scanner
}

// Literal is a lifted literal as it is written, with its sign. A Word is NULL.
type Literal struct {
	Kind Kind
	// Binary marks a string after _binary. Like a Hex, it stands only in a row of an INSERT.
	Binary bool
	Text   string
}

// shapeLevel is the statement, or an open parenthesis.
type shapeLevel struct {
	// lifts says that the present clause has its literals lifted, and frozen that no clause within it has.
	lifts, frozen bool
	// names says that the present clause's text names result columns.
	names bool
}

// maxShape is the length of the longest shape that is worth a place in a cache.
const maxShape = 32 << 10

// Lift fills the shape from a text. It reports false unless that is one statement of a kind that has a plan.
func (s *Shape) Lift(text string, mode Mode) bool {
	*s = Shape{Text: s.Text[:0], Literals: s.Literals[:0], source: text, levels: append(s.levels[:0], shapeLevel{})}
	scanner := NewScanner(text, mode)
	t := scanner.Next()
	inserts := s.is(t, "INSERT") || s.is(t, "REPLACE")
	if !inserts && !s.is(t, "SELECT") && !s.is(t, "UPDATE") && !s.is(t, "DELETE") && !s.is(t, "WITH") && s.text(t) != "(" {
		return false
	}
	s.copied = t.Start
	for previous := t; len(s.Text)+t.Start-s.copied < maxShape; previous, t = t, scanner.Next() {
		switch t.Kind {
		case End:
			s.copyTo(previous.End)
			return true
		case Param, Invalid:
			return false
		case Word:
			if s.enterClause(t, inserts) && s.liftRows(&scanner, t) {
				return true
			}
		case Integer, Decimal, String:
			s.lift(previous, t)
		case Symbol:
			if s.source[t.Start] == ';' {
				s.copyTo(previous.End)
				return scanner.Next().Kind == End
			}
			t = s.symbol(&scanner, previous, t)
		}
	}
	return false
}

// Release lets go of the text, and of the memory that a long one took.
func (s *Shape) Release() {
	const idle = 256
	clear(s.Literals)
	s.source, s.firstRow, s.nextRow = "", Scanner{}, Scanner{}
	if cap(s.Literals) > idle || cap(s.Text) > 16*idle {
		*s = Shape{}
	}
}

func (s *Shape) text(t Token) string { return s.source[t.Start:t.End] }

func (s *Shape) is(t Token, word string) bool {
	return t.Kind == Word && t.End-t.Start == len(word) && strings.EqualFold(s.text(t), word)
}

func (s *Shape) isAny(t Token, words ...string) bool {
	for _, word := range words {
		if s.is(t, word) {
			return true
		}
	}
	return false
}

func (s *Shape) copyTo(end int) {
	s.Text, s.copied = append(s.Text, s.source[s.copied:end]...), end
}

// enterClause follows the words that start a clause. It reports whether this one starts the rows of an INSERT.
func (s *Shape) enterClause(t Token, inserts bool) (rows bool) {
	level := &s.levels[len(s.levels)-1]
	if t.Start > 0 && s.source[t.Start-1] == '.' {
		return false
	}
	var buffer [9]byte
	word := s.text(t)
	if len(word) > len(buffer) {
		return false
	}
	for i := range len(word) {
		buffer[i] = word[i] &^ 0x20
	}
	switch string(buffer[:len(word)]) {
	case "SELECT", "RETURNING":
		level.lifts, level.names = false, true
	case "FROM", "GROUP", "HAVING", "ORDER", "WINDOW", "INTO", "JOIN":
		level.lifts, level.names = false, false
	case "WHERE", "ON", "LIMIT":
		level.lifts, level.names = !level.frozen, false
	case "SET":
		level.lifts = !level.frozen && !level.names
	case "VALUES":
		rows = inserts && len(s.levels) == 1 && !level.lifts && !level.names
		level.lifts = rows || inserts && len(s.levels) == 1 && level.lifts
	}
	return rows
}

func (s *Shape) lift(previous, t Token) {
	if !s.levels[len(s.levels)-1].lifts {
		return
	}
	if t.Kind == String {
		introduced := previous.Kind == Word && (s.source[previous.Start] == '_' || previous.End == t.Start)
		if introduced || s.text(previous) == "->" || s.text(previous) == "->>" || s.isAny(previous, "DATE", "TIME", "TIMESTAMP", "ESCAPE", "COLLATE") {
			return
		}
	}
	s.copyTo(t.Start)
	s.Text, s.copied, s.Literals = append(s.Text, '?'), t.End, append(s.Literals, Literal{Kind: t.Kind, Text: s.text(t)})
}

// symbol follows parentheses and signs, and returns the last token that it has dealt with.
func (s *Shape) symbol(scanner *Scanner, previous, t Token) Token {
	switch s.text(t) {
	case "(":
		outer := s.levels[len(s.levels)-1]
		frozen := outer.frozen || outer.names ||
			s.isAny(previous, "CHAR", "NCHAR", "BINARY", "DECIMAL", "DATETIME", "TIME", "FLOAT", "JSON_TABLE", "JSON_VALUE")
		s.levels = append(s.levels, shapeLevel{lifts: outer.lifts && !frozen, frozen: frozen})
	case ")":
		s.levels = s.levels[:max(len(s.levels)-1, 1)]
	case "-":
		if previous.Kind == Symbol && strings.IndexByte("(,=<>", s.source[previous.End-1]) >= 0 || s.isAny(previous, "BETWEEN", "AND") {
			if number, ok := signed(scanner, t); ok {
				s.lift(previous, number)
				return number
			}
		}
	}
	return t
}

// signed takes the number that directly follows a minus, and returns the two as one token.
func signed(scanner *Scanner, minus Token) (Token, bool) {
	ahead := *scanner
	number := ahead.Next()
	if number.Start != minus.End || number.Kind != Integer && number.Kind != Decimal {
		return minus, false
	}
	*scanner, number.Start = ahead, minus.Start
	return number, true
}

// liftRows reads the rest of an INSERT if its rows are only literals, and all of one length. Otherwise it changes nothing.
func (s *Shape) liftRows(scanner *Scanner, values Token) bool {
	ahead, rows, width := *scanner, 0, 0
	for s.liftRow(&ahead) && (rows == 0 || len(s.Literals) == width) {
		rows, width = rows+1, len(s.Literals)
		t := ahead.Next()
		if s.text(t) == "," {
			continue
		}
		// The literals after one row are worth lifting. Those after many stay in the shape.
		if tail, last := s.rest(&ahead, t); last && (tail == "" || rows > 1) && len(tail) < maxShape {
			s.firstRow = *scanner
			s.copyTo(values.End)
			s.Text, s.Rows = append(s.Text, " (?"...), rows
			for range width - 1 {
				s.Text = append(s.Text, ",?"...)
			}
			s.Text = append(append(s.Text, ')'), tail...)
			return true
		}
		break
	}
	s.Literals = s.Literals[:0] // None stands before VALUES.
	return false
}

// rest returns the statement's text from a token on, and whether that has no placeholder and no statement after it.
func (s *Shape) rest(scanner *Scanner, t Token) (text string, last bool) {
	for start := t.Start; ; t = scanner.Next() {
		switch {
		case t.Kind == Param, t.Kind == Invalid, t.Kind == VersionOpen, t.Kind == VersionClose:
			return "", false
		case t.Kind == End:
			return text, true
		case s.text(t) == ";":
			return text, scanner.Next().Kind == End
		}
		text = s.source[start:t.End]
	}
}

// liftRow puts the literals of the next row in the place of any others.
func (s *Shape) liftRow(scanner *Scanner) bool {
	s.Literals = s.Literals[:0]
	if s.text(scanner.Next()) != "(" {
		return false
	}
	for {
		t := scanner.Next()
		binary := s.is(t, "_binary")
		if binary {
			t = scanner.Next()
		} else if s.text(t) == "-" {
			t, _ = signed(scanner, t)
		}
		plain := t.Kind == Integer || t.Kind == Decimal || t.Kind == Hex || s.is(t, "NULL")
		if t.Kind != String && (binary || !plain) {
			return false
		}
		s.Literals = append(s.Literals, Literal{Kind: t.Kind, Binary: binary, Text: s.text(t)})
		if after := s.text(scanner.Next()); after != "," {
			return after == ")"
		}
	}
}

// ReadRow puts in Literals those of a row, counted from 0. It must be the first, or follow the last that was read.
// Rows are scanned again, since a long list of them would take many times the memory of its text.
func (s *Shape) ReadRow(row int) {
	if s.Rows == 1 {
		return
	}
	if row == 0 {
		s.nextRow = s.firstRow
	}
	s.liftRow(&s.nextRow)
	s.nextRow.Next()
}
