package load

import (
	"bufio"
	"errors"
	"io"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// reader takes a file apart into lines and fields. After a failure it acts as at
// the end of the file, and err says why.
type reader struct {
	Format
	marks  [256]bool // by byte: a mark starts with it
	source *bufio.Reader
	window int    // the bytes that source has buffered
	ahead  []byte // those of them that have not been passed
	limit  int    // on the size of a field
	err    error

	value     []byte
	lineEnded bool
}

func newReader(source io.Reader, f Format, limit int) *reader {
	if f.LineEnd == f.FieldEnd {
		f.LineEnd = "" // a row then ends with its last column
	}
	size := 64<<10 + len(f.FieldEnd) + len(f.LineStart) + len(f.LineEnd)
	r := &reader{Format: f, source: bufio.NewReaderSize(source, size), limit: limit}
	for _, mark := range []string{f.FieldEnd, f.LineEnd, f.Quote, f.Escape} {
		if mark != "" {
			r.marks[mark[0]] = true
		}
	}
	return r
}

// peek returns the next n bytes, or as many as the file has.
func (r *reader) peek(n int) []byte {
	if r.err != nil {
		return nil
	}
	if len(r.ahead) < n {
		r.fill(n)
	}
	return r.ahead[:min(n, len(r.ahead))]
}

func (r *reader) fill(n int) {
	_, _ = r.source.Discard(r.window - len(r.ahead)) // they are buffered
	if _, err := r.source.Peek(n); !errors.Is(err, io.EOF) {
		r.err = err
	}
	r.window = r.source.Buffered()
	r.ahead, _ = r.source.Peek(r.window)
}

func (r *reader) atEnd() bool { return len(r.peek(1)) == 0 }

// take passes over a mark if it comes next.
func (r *reader) take(mark string) bool {
	if mark == "" || string(r.peek(len(mark))) != mark {
		return false
	}
	r.ahead = r.ahead[len(mark):]
	return true
}

// next returns one byte. The caller has seen that the file has not ended.
func (r *reader) next() byte {
	b := r.ahead[0]
	r.ahead = r.ahead[1:]
	return b
}

// startLine moves to the first field of the next line, if there is one.
func (r *reader) startLine() bool {
	for r.LineStart != "" && !r.take(r.LineStart) && !r.atEnd() {
		r.next()
	}
	r.lineEnded = r.atEnd()
	return !r.lineEnded
}

// skipLine passes over the rest of a line, and reports whether it held anything.
func (r *reader) skipLine() (skipped bool) {
	for !r.lineEnded && r.LineEnd != "" && !r.atEnd() && !r.take(r.LineEnd) {
		if skipped = true; !r.take(r.Escape) || !r.atEnd() {
			r.next()
		}
	}
	return skipped
}

// field returns the next field of the line, valid until the next call.
func (r *reader) field() (value []byte, null, found bool) {
	if r.lineEnded {
		return nil, false, false
	}
	if plain, ok := r.plainField(); ok {
		return plain, r.Quote != "" && string(plain) == "NULL", true
	}
	if r.atEnd() {
		return nil, false, false
	}
	r.value = r.value[:0]
	quoted, escapedNull := r.take(r.Quote), false
	for {
		r.copyPlain()
		switch {
		case len(r.value) > r.limit:
			r.err = sqlerr.New(sqlerr.PacketTooLarge, "A field of the file is longer than max_allowed_packet; is a quote unclosed?")
			return nil, false, false
		case r.atEnd():
			if quoted { // The quote was never closed, so it is data.
				return append([]byte(r.Quote), r.value...), false, true
			}
			return r.value, r.isNull(escapedNull), true
		case r.Escape != r.Quote && r.take(r.Escape):
			escapedNull = r.unescape() == 'N'
		case quoted && r.take(r.Quote):
			if !r.take(r.Quote) && (r.atEnd() && r.Escape != r.Quote || r.takeEnd()) {
				return r.value, escapedNull && len(r.value) == 1, true
			}
			r.value = append(r.value, r.Quote...)
		case !quoted && r.takeEnd():
			return r.value, r.isNull(escapedNull), true
		case r.Escape == r.Quote && r.take(r.Escape):
			r.take(r.Escape)
			r.value = append(r.value, r.Escape...)
		default:
			r.value = append(r.value, r.next())
		}
	}
}

// plainField takes the commonest field without copying it: one that is buffered whole, and holds no mark.
func (r *reader) plainField() (value []byte, ok bool) {
	ahead := r.peek(len(r.ahead))
	n := r.plainLength(ahead)
	if n > r.limit || len(ahead)-n < max(len(r.LineEnd), len(r.FieldEnd), 1) || starts(r.Quote, ahead[n]) || starts(r.Escape, ahead[n]) {
		return nil, false
	}
	for i, end := range [...]string{r.LineEnd, r.FieldEnd} {
		if starts(end, ahead[n]) && (len(end) == 1 || string(ahead[n:n+len(end)]) == end) {
			r.lineEnded = i == 0
			r.ahead = ahead[n+len(end):]
			return ahead[:n], true
		}
	}
	return nil, false
}

func (r *reader) plainLength(text []byte) (n int) {
	for n < len(text) && !r.marks[text[n]] {
		n++
	}
	return n
}

// copyPlain takes the buffered bytes with which no mark starts.
func (r *reader) copyPlain() {
	ahead := r.peek(len(r.ahead))
	n := r.plainLength(ahead)
	r.value = append(r.value, ahead[:n]...)
	r.ahead = r.ahead[n:]
}

func (r *reader) takeEnd() bool {
	r.lineEnded = r.take(r.LineEnd)
	return r.lineEnded || r.take(r.FieldEnd)
}

// isNull judges a field without quotes. The word counts only where text could have had them.
func (r *reader) isNull(escapedNull bool) bool {
	return escapedNull && len(r.value) == 1 || r.Quote != "" && string(r.value) == "NULL"
}

var escapes = map[byte]byte{'0': 0, 'b': '\b', 'n': '\n', 'r': '\r', 't': '\t', 'Z': 0x1a}

// unescape appends what the byte after an escape stands for, and returns that byte.
func (r *reader) unescape() byte {
	b := r.Escape[0]
	if !r.atEnd() {
		b = r.next()
	}
	meant, special := escapes[b]
	if !special {
		meant = b
	}
	r.value = append(r.value, meant)
	return b
}
