package syntax

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// edit replaces the bytes of the user's text from start to end.
type edit struct {
	start, end int
	with       string
	// newEnd is where the replacement ends in the respelled text.
	newEnd int
}

// replace puts with in place of count tokens from i on.
func (r *reading) replace(i, count int, with string) {
	if last := min(i+count, len(r.tokens)) - 1; last >= i {
		r.edits = append(r.edits, edit{start: int(r.tokens[i].start), end: int(r.tokens[last].end), with: with})
	}
}

func (r *reading) remove(i, count int) { r.replace(i, count, " ") }

func (r *reading) insertBefore(i int, text string) {
	at := len(r.Text)
	if i < len(r.tokens) {
		at = int(r.tokens[i].start)
	}
	r.edits = append(r.edits, edit{start: at, end: at, with: text})
}

func (r *reading) insertAfter(i int, text string) {
	at := int(r.tokens[min(i, len(r.tokens)-1)].end)
	r.edits = append(r.edits, edit{start: at, end: at, with: text})
}

// respelled applies the edits. Of two that overlap, the one that starts first
// wins, and then the one that was made first.
func (r *reading) respelled() string {
	if len(r.edits) == 0 {
		return r.Text
	}
	slices.SortStableFunc(r.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)))
	})
	var text strings.Builder
	text.Grow(len(r.Text) + 8*len(r.edits))
	at, applied := 0, r.edits[:0]
	for _, e := range r.edits {
		if e.start < at {
			continue
		}
		text.WriteString(r.Text[at:e.start])
		text.WriteString(e.with)
		at, e.newEnd = e.end, text.Len()
		applied = append(applied, e)
	}
	r.edits = applied
	text.WriteString(r.Text[at:])
	return text.String()
}

// original maps an offset in the respelled text to the user's text. One inside
// a replacement maps to its start.
func (r *reading) original(offset int) int {
	n := sort.Search(len(r.edits), func(n int) bool { return r.edits[n].newEnd > offset })
	if n > 0 {
		offset += r.edits[n-1].end - r.edits[n-1].newEnd
	}
	if n < len(r.edits) {
		offset = min(offset, r.edits[n].start)
	}
	return min(max(offset, 0), len(r.Text))
}

// tokenAt returns the first token that ends after offset.
func (r *reading) tokenAt(offset int) int {
	return sort.Search(len(r.tokens), func(i int) bool { return int(r.tokens[i].end) > offset })
}

// restoreText points the tree at the user's text again: the names of result
// columns, and the bodies of stored definitions.
func (r *reading) restoreText(tree ast.Statement) {
	Visit(tree, func(node any) {
		switch n := node.(type) {
		case *ast.AliasedExpr:
			r.restoreName(n)
		case *ast.DDL:
			if n.SubStatementPositionEnd > 0 {
				n.SubStatementPositionStart = r.original(n.SubStatementPositionStart)
				n.SubStatementPositionEnd = max(n.SubStatementPositionStart, r.original(n.SubStatementPositionEnd))
			}
		}
	})
}

func (r *reading) restoreName(column *ast.AliasedExpr) {
	if _, named := column.Expr.(*ast.ColName); named && !r.isRespelledVariable(column) || column.EndParsePos <= column.StartParsePos {
		return
	}
	item := r.itemTokens(column)
	first, last := item.first, item.end-1
	literal := first
	if r.kind(first) == Word && (r.is(first, "N") || r.text(first)[0] == '_') {
		literal++
	}
	if _, plain := column.Expr.(*ast.SQLVal); r.kind(literal) == String && (literal == last || plain) {
		column.InputExpression = r.value(literal)
	} else if first <= last {
		column.InputExpression = r.Text[r.tokens[first].start:r.tokens[last].end]
	}
}

// itemTokens returns the tokens of an item of a select list that has been parsed.
func (r *reading) itemTokens(column *ast.AliasedExpr) span {
	// The parser's positions are a token late wherever it looked past NOT or FOR.
	first, last := r.tokenAt(r.original(column.StartParsePos)), r.tokenAt(r.original(column.EndParsePos))-1
	if r.text(first) == "," {
		first++
	}
	for r.is(first-1, "NOT") {
		first--
	}
	if r.is(last, "FOR") {
		last--
	}
	return span{first, last + 1}
}

func (r *reading) isRespelledVariable(column *ast.AliasedExpr) bool {
	return r.kind(r.tokenAt(r.original(column.StartParsePos))) == Variable
}

// cutAt keeps the tokens from i on, which have been read here, from the parser.
func (r *reading) cutAt(i int) {
	if i < len(r.tokens) {
		r.Text, r.tokens = r.Text[:r.tokens[i].start], r.tokens[:i]
	}
}

// enclose puts parentheses around some tokens.
func (r *reading) enclose(s span) {
	r.insertBefore(s.first, "(")
	r.insertAfter(s.end-1, ")")
}
