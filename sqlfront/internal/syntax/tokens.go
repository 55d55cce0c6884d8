package syntax

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// token is a Token in half the space, since a large INSERT has millions.
type token struct {
	kind       Kind
	start, end int32
	partner    int32 // for a parenthesis, the index of its other half
}

// span is the tokens from first up to but not including end.
type span struct{ first, end int }

// reading is one statement on its way to the parser. Methods take token
// indexes, and treat one that is out of range as the end of the text.
type reading struct {
	Statement
	mode   Mode
	tokens []token
	// body is the first token of a stored program's body, or 0.
	body int
	// marks are the openings and closings of versioned comments.
	marks []Token

	edits []edit
	// repairs put into the tree what the respelled text could not say.
	repairs []func(ast.Statement)
	locking bool
	// setTargets holds the first token of each assignment of a SET statement.
	setTargets map[int]bool
	// lastValuesRow is the index after the last ROW(...) of a VALUES list so far.
	lastValuesRow int
	err           error // the first refusal
}

func (r *reading) kind(i int) Kind {
	if uint(i) >= uint(len(r.tokens)) {
		return End
	}
	return r.tokens[i].kind
}

func (r *reading) text(i int) string {
	if uint(i) >= uint(len(r.tokens)) {
		return ""
	}
	return r.Text[r.tokens[i].start:r.tokens[i].end]
}

// is reports whether the tokens from i on are these words or symbols.
func (r *reading) is(i int, words ...string) bool {
	for n, word := range words {
		if text := r.text(i + n); len(text) != len(word) || !strings.EqualFold(text, word) {
			return false
		}
	}
	return true
}

// isAny reports whether token i is one of these words or symbols.
func (r *reading) isAny(i int, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return r.is(i, word) })
}

// skip returns the index after the words if they stand at i, and otherwise i.
func (r *reading) skip(i int, words ...string) int {
	if r.is(i, words...) {
		return i + len(words)
	}
	return i
}

// wordBuffer holds the longest keyword that this package looks for.
type wordBuffer [24]byte

// keyword returns token i in upper case, or nothing if it cannot be a keyword:
// a word next to a qualifying dot is a name, however it is spelled.
func (r *reading) keyword(i int, buffer *wordBuffer) []byte {
	text := r.text(i)
	if r.kind(i) != Word || len(text) > len(buffer) || r.text(i-1) == "." || r.text(i+1) == "." {
		return nil
	}
	for n := range len(text) {
		c := text[n]
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		buffer[n] = c
	}
	return buffer[:len(text)]
}

func (r *reading) isName(i int) bool { return r.kind(i) == Word || r.kind(i) == QuotedName }

// value returns token i without its quotes.
func (r *reading) value(i int) string {
	if kind := r.kind(i); kind == QuotedName || kind == String {
		return Unquote(r.text(i), r.mode)
	}
	return r.text(i)
}

// variableName returns the name of the user variable at i.
func (r *reading) variableName(i int) string {
	name := r.text(i)[1:]
	if name != "" && isQuote(name[0]) {
		return Unquote(name, r.mode)
	}
	return name
}

// next returns the index after token i, or after the group that it opens.
func (r *reading) next(i int) int {
	if r.text(i) == "(" && r.tokens[i].partner > 0 {
		return int(r.tokens[i].partner) + 1
	}
	return i + 1
}

// find returns the first of the words in s outside parentheses, or s.end.
func (r *reading) find(s span, words ...string) int {
	for i := s.first; i < s.end; i = r.next(i) {
		if r.isAny(i, words...) && r.text(i-1) != "." {
			return i
		}
	}
	return s.end
}

// inside returns what the parenthesis at i encloses.
func (r *reading) inside(i int) span { return span{i + 1, max(i+1, r.next(i)-1)} }

// items splits s at its own commas.
func (r *reading) items(s span) []span {
	var items []span
	for s.first < s.end {
		comma := r.find(s, ",")
		items = append(items, span{s.first, comma})
		s.first = comma + 1
	}
	return items
}

// tableName reads a name that may be qualified, and returns the index after it.
func (r *reading) tableName(i int) (TableName, int) {
	if r.text(i+1) == "." && r.isName(i+2) {
		return TableName{r.value(i), r.value(i + 2)}, i + 3
	}
	return TableName{Name: r.value(i)}, i + 1
}

func (r *reading) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reading) refuse(feature string) { r.fail(sqlerr.Unsupported(feature)) }

// unexpected reports a syntax error at token i.
func (r *reading) unexpected(i int) {
	offset := len(r.Text)
	if i < len(r.tokens) {
		offset = int(r.tokens[i].start)
	}
	r.fail(syntaxError(r.Text, offset))
}

func syntaxError(text string, offset int) error {
	near := text[offset:]
	if quote := strings.IndexAny(near, `'"`); quote >= 0 && holdsPassword(text) {
		near = near[:quote] + "<secret>"
	}
	return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax; check the manual for the right syntax to use near '%.80s' at line %d",
		near, 1+strings.Count(text[:offset], "\n"))
}
