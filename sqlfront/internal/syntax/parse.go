package syntax

import (
	"context"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/dolthub/vitess/go/vt/vterrors"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Parse parses the first statement of text. The rest is empty if only blanks
// and semicolons follow. Every error is a *sqlerr.Error.
func Parse(text string, mode Mode) (s *Statement, rest string, err error) {
	r, rest, err := read(text, mode)
	if err == nil && len(r.marks) > 0 {
		if opened := r.withoutMarks(); trimFront(opened) != "" {
			r, _, err = read(opened, mode)
		}
	}
	if err == nil && r.is(0, "ALTER") && r.is(r.objectWord(0), "VIEW") {
		// This changes the text itself, which is stored as the view's definition.
		r, _, err = read("CREATE OR REPLACE"+r.Text[r.tokens[0].end:], mode)
		if err == nil {
			r.AltersView = true
		}
	}
	switch {
	case err != nil:
		return nil, "", err
	case r.Text == "":
		return nil, "", sqlerr.New(sqlerr.EmptyQuery, "Query was empty")
	}
	if r.body > 0 {
		r.parseProgram()
	} else if r.Command = r.command(); r.Command == nil && r.err == nil {
		r.parse()
	}
	if r.err != nil {
		return nil, "", r.err
	}
	statement := r.Statement // A copy lets the tokens go.
	statement.Mode = mode
	return &statement, rest, nil
}

func (r *reading) parse() {
	whole := r.Text
	defer func() { r.Text = whole }() // See cutAt.
	r.respellStatement(span{0, len(r.tokens)})
	if r.is(0, "CREATE", "USER") {
		r.respellCreateUser(span{0, len(r.tokens)})
	}
	misnamed := r.respellTokens()
	if r.err != nil {
		return
	}
	if r.AST = r.parseRespelled(); r.err != nil {
		return
	}
	// A long list of values has no names to restore, and is costly to visit.
	if (misnamed || len(r.edits) > 0) && r.hasSelect() {
		r.restoreText(r.AST)
	}
	for _, repair := range r.repairs {
		repair(r.AST)
	}
	if r.locking {
		repairLocks(r.AST)
		r.Locks = LocksOf(r.AST)
	}
}

func (r *reading) hasSelect() bool {
	for i, t := range r.tokens {
		if t.kind == Word && r.isAny(i, "SELECT", "VIEW") {
			return true
		}
	}
	return false
}

// retryBudget bounds the bytes that are parsed again for one statement.
const retryBudget = 128 << 20

// parseRespelled runs the library's parser. Where that stops, the text is mended
// and it runs again, for as long as that gets it further.
func (r *reading) parseRespelled() ast.Statement {
	tree, stop, reason := r.attempt()
	for tries := min(256, retryBudget/len(r.Text)); tree == nil; tries-- {
		settled, furthest := r.edits, stop
		for _, mend := range r.mendsAt(stop) {
			if tries > 0 && tree == nil && furthest == stop {
				r.edits = append([]edit{}, settled...)
				mend()
				tree, furthest, _ = r.attempt()
				furthest = max(furthest, stop)
			}
		}
		if tree == nil && furthest == stop {
			if strings.HasPrefix(reason, "Every derived table") {
				r.fail(sqlerr.New(1248, "%s", reason))
			} else if strings.HasPrefix(reason, "frame ") {
				r.fail(errFrame(reason))
			} else if reason != "" {
				r.fail(sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: %s", reason))
			}
			r.unexpected(stop)
			return nil
		}
		stop = furthest
	}
	return tree
}

// errFrame gives MySQL's number to the parser's reason for refusing a window's frame.
func errFrame(reason string) *sqlerr.Error {
	const badStart, badEnd, badFrame = 3584, 3585, 3586
	code := sqlerr.Code(badFrame)
	if strings.HasPrefix(reason, "frame start cannot") {
		code = badStart
	} else if strings.HasPrefix(reason, "frame end cannot") {
		code = badEnd
	}
	return sqlerr.New(code, "Window '<unnamed window>': %s.", reason)
}

// attempt returns the tree, or else the token at which the parser stopped and
// any reason that it gave.
func (r *reading) attempt() (tree ast.Statement, stop int, reason string) {
	text := r.respelled()
	defer func() {
		// The parser's last steps slice the text at positions that it can get wrong.
		if recover() != nil {
			tree, stop, reason = nil, 0, ""
		}
	}()
	tree, err := ast.ParseWithOptions(context.Background(), text, r.mode.options())
	if err == nil {
		return tree, 0, ""
	}
	failure, ok := vterrors.AsSyntaxError(err)
	if !ok {
		return nil, 0, ""
	}
	if !strings.HasPrefix(failure.Message, "syntax error") {
		reason, _, _ = strings.Cut(failure.Message, " at position ")
	}
	// Its position is one past the byte after the token, counted from 1.
	stop = r.tokenAt(r.original(failure.Position - 2))
	if stop < len(r.tokens) && r.kind(stop-1) == String && int(r.tokens[stop].start) > r.original(failure.Position-2) {
		stop-- // It also takes the blanks after a string.
	}
	return nil, stop, reason
}

// mendsAt returns the edits of which one may get the parser past a token. It reserves some words, such
// as PLAN and SHARED, that MySQL allows as names, and it takes a comparison in fewer places.
func (r *reading) mendsAt(stop int) (mends []func()) {
	for _, i := range []int{stop, stop - 1} {
		if r.isMisreserved(i) {
			mends = append(mends, func() { r.replace(i, 1, QuoteName(r.text(i))) })
		}
	}
	for _, operand := range r.impliedParentheses(stop) {
		mends = append(mends, func() { r.enclose(operand) })
	}
	return mends
}

func (r *reading) isMisreserved(i int) bool {
	if r.kind(i) != Word || r.isReserved(i) {
		return false
	}
	class, _ := ast.NewStringTokenizer(r.text(i)).Scan()
	return class != ast.ID
}
