package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// JSONSyntaxError says what is wrong with the text of a document, in MySQL's words.
type JSONSyntaxError struct {
	Reason string
	// Position is in bytes, from 0.
	Position int
}

func (e *JSONSyntaxError) Error() string {
	return fmt.Sprintf(`"%s" at position %d`, e.Reason, e.Position)
}

// ParseJSON reads a document. It keeps integers and floats apart, and fails with a
// [*JSONSyntaxError] or with [ErrJSONTooDeep].
func ParseJSON(text string) (Value, error) {
	// The document's strings are parts of one copy, so that they keep no page alive.
	p := jsonParser{text: strings.Clone(text)}
	if p.atEnd() {
		p.fail("The document is empty.")
	}
	tree := p.value(0)
	if !p.atEnd() {
		p.fail("The document root must not be followed by other values.")
	}
	if p.err != nil {
		return Value{}, p.err
	}
	return Document(tree), nil
}

// jsonParser stands at the end of its text once it has failed.
type jsonParser struct {
	text string
	at   int
	err  error
}

func (p *jsonParser) stop(err error) {
	if p.err == nil {
		p.err = err
	}
	p.at = len(p.text)
}

func (p *jsonParser) fail(reason string) { p.stop(&JSONSyntaxError{reason, p.at}) }

// atEnd skips blanks.
func (p *jsonParser) atEnd() bool {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return false
		}
	}
	return true
}

func (p *jsonParser) accept(c byte) bool {
	if p.at == len(p.text) || p.text[p.at] != c {
		return false
	}
	p.at++
	return true
}

func (p *jsonParser) punctuation(c byte) bool { return !p.atEnd() && p.accept(c) }

func (p *jsonParser) value(depth int) any {
	if p.atEnd() {
		return p.number()
	}
	switch c := p.text[p.at]; {
	case c == '"':
		p.at++
		return p.string()
	case c == 'n':
		return p.word("null", nil)
	case c == 't':
		return p.word("true", true)
	case c == 'f':
		return p.word("false", false)
	case c != '[' && c != '{':
		return p.number()
	case depth == MaxJSONDepth:
		p.stop(ErrJSONTooDeep())
		return nil
	case c == '[':
		p.at++
		return p.array(depth + 1)
	}
	p.at++
	return p.object(depth + 1)
}

func (p *jsonParser) word(spelling string, meaning any) any {
	for i := range len(spelling) {
		if !p.accept(spelling[i]) {
			p.fail("Invalid value.")
		}
	}
	return meaning
}

func (p *jsonParser) array(depth int) []any {
	array := []any{}
	for p.err == nil && !p.punctuation(']') {
		if len(array) > 0 && !p.punctuation(',') {
			p.fail("Missing a comma or ']' after an array element.")
		}
		array = append(array, p.value(depth))
	}
	return array
}

func (p *jsonParser) object(depth int) map[string]any {
	object := make(map[string]any)
	for p.err == nil && !p.punctuation('}') {
		if len(object) > 0 && !p.punctuation(',') {
			p.fail("Missing a comma or '}' after an object member.")
		}
		if !p.punctuation('"') {
			p.fail("Missing a name for object member.")
		}
		key := p.string()
		if !p.punctuation(':') {
			p.fail("Missing a colon after a name of object member.")
		}
		object[key] = p.value(depth)
	}
	return object
}

// digits skips at least one, or fails for this reason.
func (p *jsonParser) digits(reason string) {
	start := p.at
	for p.at < len(p.text) && p.text[p.at] >= '0' && p.text[p.at] <= '9' {
		p.at++
	}
	if p.at == start {
		p.fail(reason)
	}
}

func (p *jsonParser) number() any {
	start := p.at
	p.accept('-')
	if !p.accept('0') {
		p.digits("Invalid value.")
	}
	whole := p.at
	if p.accept('.') {
		p.digits("Miss fraction part in number.")
	}
	if p.accept('e') || p.accept('E') {
		if !p.accept('+') {
			p.accept('-')
		}
		p.digits("Miss exponent in number.")
	}
	spelled := p.text[start:p.at]
	if p.at == whole {
		// To MySQL a number that 32 bits do not hold is unsigned, unless it is negative.
		if n, err := strconv.ParseInt(spelled, 10, 64); err == nil && n <= math.MaxUint32 {
			return n
		}
		if n, err := strconv.ParseUint(spelled, 10, 64); err == nil {
			return n
		}
	}
	f, err := strconv.ParseFloat(spelled, 64)
	if err != nil {
		p.stop(&JSONSyntaxError{"Number too big to be stored in double.", start})
	}
	return f
}

// string reads from after the opening quote.
func (p *jsonParser) string() string {
	var unescaped []byte
	for start := p.at; p.at < len(p.text); {
		switch c := p.text[p.at]; {
		case c == '"':
			last := p.text[start:p.at]
			p.at++
			if unescaped == nil {
				return last
			}
			return string(unescaped) + last
		case c == '\\':
			unescaped = append(unescaped, p.text[start:p.at]...)
			unescaped = utf8.AppendRune(unescaped, p.escape())
			start = p.at
		case c >= ' ' && c < utf8.RuneSelf:
			p.at++
		default:
			_, size := utf8.DecodeRuneInString(p.text[p.at:])
			if size == 1 {
				p.fail("Invalid encoding in string.")
				return ""
			}
			p.at += size
		}
	}
	p.fail("Missing a closing quotation mark in string.")
	return ""
}

func (p *jsonParser) escape() rune {
	rest := p.text[p.at:]
	if len(rest) > 1 {
		if i := strings.IndexByte(`"\/bfnrt`, rest[1]); i >= 0 {
			p.at += 2
			return rune("\"\\/\b\f\n\r\t"[i])
		}
	}
	const size = len(`\u0000`)
	r, ok := codeUnit(rest)
	switch {
	case !strings.HasPrefix(rest, `\u`):
		p.fail("Invalid escape character in string.")
	case !ok:
		p.fail(`Incorrect hex digit after \u escape in string.`)
	case utf16.IsSurrogate(r):
		low, _ := codeUnit(rest[size:])
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			p.fail("The surrogate pair in string is invalid.")
		} else {
			p.at += 2 * size
		}
	default:
		p.at += size
	}
	return r
}

// codeUnit reads an escape such as \u00e9.
func codeUnit(text string) (rune, bool) {
	digits, ok := strings.CutPrefix(text, `\u`)
	if !ok || len(digits) < 4 {
		return 0, false
	}
	unit, err := strconv.ParseUint(digits[:4], 16, 16)
	return rune(unit), err == nil
}
