package syntax

import "strings"

// respellTokens mends each token that the library's lexer would misread, and
// passes words on to respellWord. It reports whether the parser will misname a
// result column even if nothing is respelled.
func (r *reading) respellTokens() (misnamed bool) {
	at := 0
	for i, t := range r.tokens {
		if gap := r.Text[at:t.start]; gap != "" && gap != " " {
			r.blankComments(i, at, gap)
		}
		at = int(t.end)
		switch text := r.text(i); t.kind {
		case Word:
			r.respellWord(i)
			if !isPlainName(text) {
				r.replace(i, 1, QuoteName(text))
			}
			misnamed = misnamed || r.is(i, "NOT") && r.isAny(i-1, "SELECT", "DISTINCT", ",")
		case String:
			r.respellString(i, text)
			misnamed = misnamed || r.kind(i-1) == String
		case Decimal, Float:
			if r.kind(i+1) == Word && r.tokens[i+1].start == t.end {
				r.insertAfter(i, " ")
			}
		case Bits:
			if text[0] == '0' {
				r.replace(i, 1, " b'"+text[2:]+"'")
			}
		case Variable:
			r.respellVariable(i, text)
		case Symbol:
			r.respellSymbol(i, text)
		}
	}
	r.blankComments(len(r.tokens), at, r.Text[at:])
	return misnamed
}

// blankComments hides the comments in the gap before token i. Only a hint that
// directly follows SELECT stays, for the planner.
func (r *reading) blankComments(i, at int, gap string) {
	switch trimmed := strings.Trim(gap, " \t\r\n"); {
	case trimmed == "":
	case r.is(i-1, "SELECT") && strings.HasPrefix(trimmed, "/*+") && strings.Index(trimmed, "*/") == len(trimmed)-2:
	default:
		r.edits = append(r.edits, edit{start: at, end: at + len(gap), with: " "})
	}
}

// isPlainName reports whether the library reads the word without quotes.
func isPlainName(word string) bool {
	for i := range len(word) {
		if word[i] == '$' || word[i] >= 0x80 {
			return false
		}
	}
	return !isDigit(word[0])
}

func (r *reading) respellString(i int, text string) {
	if strings.IndexByte(text, '\\') < 0 {
		return
	}
	// The library would drop the backslash of these two.
	if r.mode.NoBackslashEscapes || strings.Contains(text, `\%`) || strings.Contains(text, `\_`) {
		r.replace(i, 1, QuoteString(r.value(i)))
	}
}

func (r *reading) respellVariable(i int, text string) {
	name := text[1:]
	isHost := i > 0 && r.tokens[i-1].end == r.tokens[i].start && r.kind(i-1) != Symbol && !r.isReserved(i-1)
	switch {
	case name == "":
		r.unexpected(i)
	case name[0] == '@':
		// The library takes quotes as part of the name, whatever they enclose.
		if quote := strings.IndexAny(name, "'\"`"); quote >= 0 && !isPlainWord(name[quote+1:len(name)-1]) {
			r.unexpected(i)
		}
	case isHost:
		if !isQuote(name[0]) {
			r.replace(i, 1, "@"+QuoteName(name))
		}
	case isQuote(name[0]):
		r.replace(i, 1, " "+QuoteName("@"+Unquote(name, r.mode)))
	case !isPlainName("_"+name) || strings.ContainsAny(name, ".'\"`"):
		r.replace(i, 1, " "+QuoteName(text))
	}
}

func isPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c >= 0x80 || c == '$' || c != '.' && !isWordByte(byte(c)) })
}

func (r *reading) respellSymbol(i int, text string) {
	adjacent := i+1 < len(r.tokens) && r.tokens[i+1].start == r.tokens[i].end
	switch text {
	case "-":
		if adjacent && r.text(i + 1)[0] == '-' {
			r.insertAfter(i, " ") // Without a blank after them, two dashes are no comment.
		}
	case "/":
		if r.text(i+1) == "/" {
			r.unexpected(i + 1)
		}
	case ":":
		r.unexpected(i) // The library would read a named placeholder.
	case ":=":
		r.respellAssignment(i)
	case "{":
		r.respellBraces(i)
	case "(":
		r.respellParenthesis(i)
	}
}
