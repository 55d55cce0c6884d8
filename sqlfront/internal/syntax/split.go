package syntax

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// read takes the tokens of the first statement of text, within the limits.
func read(text string, mode Mode) (r *reading, rest string, err error) {
	if len(text) > math.MaxInt32 {
		return nil, "", sqlerr.New(sqlerr.PacketTooLarge, "Got a packet bigger than 'max_allowed_packet' bytes")
	}
	// Clients written in C may send the NUL that ends their string.
	if statement, ok := strings.CutSuffix(strings.TrimRight(text, blanks+";"), "\x00"); ok {
		text = statement
	}
	text = trimFront(text)
	r = &reading{mode: mode, tokens: make([]token, 0, min(len(text)/3+1, 256))}
	r.Text = text
	scanner := NewScanner(text, mode)
	piece, stop := r.readPiece(&scanner)
	if r.body = r.programBody(piece); r.body > 0 {
		piece.first = r.body
		for depth := r.enterBlocks(piece, 0); depth > 0 && stop.Kind != End && r.err == nil; {
			r.tokens = append(r.tokens, token{kind: Symbol, start: int32(stop.Start), end: int32(stop.End)})
			piece, stop = r.readPiece(&scanner)
			depth = r.enterBlocks(piece, depth)
		}
	}
	r.Text = strings.TrimRight(text[:stop.Start], blanks)
	return r, trimFront(text[stop.End:]), r.err
}

const blanks = " \t\n\v\f\r"

func trimFront(text string) string {
	for text != "" && (isBlank(text[0]) || text[0] == ';') {
		text = text[1:]
	}
	return text
}

// readPiece takes tokens up to the next semicolon or the end, which it returns.
func (r *reading) readPiece(scanner *Scanner) (span, Token) {
	first := len(r.tokens)
	var levels [8]level
	gauge := gauge{open: levels[:1]}
	for {
		t := scanner.Next()
		switch t.Kind {
		case VersionOpen, VersionClose:
			r.marks = append(r.marks, t)
			continue
		case Hint:
			r.readHint(r.Text[t.Start:t.End])
			continue
		case Invalid:
			r.fail(syntaxError(r.Text, t.Start))
		case Param:
			r.Params++
		}
		// A versioned comment may hold a terminator, and still has to be closed.
		if t.Kind == Symbol && r.Text[t.Start] == ';' && scanner.versioned {
			ahead := *scanner
			if closing := ahead.Next(); closing.Kind == VersionClose {
				t.End, *scanner = closing.End, ahead
			}
		}
		if t.Kind == End || t.Kind == Symbol && r.Text[t.Start] == ';' || r.err != nil {
			return span{first, len(r.tokens)}, t
		}
		r.tokens = append(r.tokens, token{kind: t.Kind, start: int32(t.Start), end: int32(t.End)})
		gauge = gauge.add(r, len(r.tokens)-1)
	}
}

var timeHint = regexp.MustCompile(`(?i)\bMAX_EXECUTION_TIME\s*\(\s*(\d{1,10})\s*\)`)

func (r *reading) readHint(hint string) {
	if m := timeHint.FindStringSubmatch(hint); m != nil && len(r.tokens) == 1 && r.is(0, "SELECT") {
		milliseconds, _ := strconv.ParseInt(m[1], 10, 64) // The pattern admits digits only.
		r.MaxExecutionTime = time.Duration(milliseconds) * time.Millisecond
	}
}

// withoutMarks returns the text with its versioned comments opened up.
func (r *reading) withoutMarks() string {
	var text strings.Builder
	at := 0
	for _, mark := range r.marks {
		text.WriteString(r.Text[at:mark.Start])
		at = mark.End
		if mark.Start > 0 && at < len(r.Text) && !isBlank(r.Text[mark.Start-1]) && !isBlank(r.Text[at]) {
			text.WriteByte(' ')
		}
	}
	return text.String() + r.Text[at:]
}
