package value

import (
	"strings"
	"unicode/utf8"
)

// Pattern is a compiled pattern of LIKE. No padding applies.
type Pattern struct {
	collator *Collator
	// runs are what the percent signs separate: the weight of each character, or anyCharacter.
	runs [][]int32
}

// anyCharacter stands for an underscore.
const anyCharacter = -1 << 31

// Pattern compiles a pattern. The escape is one character, or none.
func (c *Collator) Pattern(pattern, escape string) *Pattern {
	p := &Pattern{collator: c}
	weights := make([]int32, 0, len(pattern))
	for pattern != "" {
		escaped := escape != "" && len(pattern) > len(escape) && strings.HasPrefix(pattern, escape)
		if escaped {
			pattern = pattern[len(escape):]
		}
		weight, size := c.Next(pattern)
		switch {
		case !escaped && pattern[0] == '%':
			p.runs, weights = append(p.runs, weights), weights[len(weights):]
		case !escaped && pattern[0] == '_':
			weights = append(weights, anyCharacter)
		default:
			weights = append(weights, weight)
		}
		pattern = pattern[size:]
	}
	p.runs = append(p.runs, weights)
	return p
}

// Matches reports whether the whole of text matches.
func (p *Pattern) Matches(text string) bool {
	text, ok := p.cut(text, p.runs[0])
	if !ok || len(p.runs) == 1 {
		return ok && text == ""
	}
	last := len(p.runs) - 1
	for _, run := range p.runs[1:last] {
		if text, ok = p.find(text, run); !ok {
			return false
		}
	}
	_, ok = p.cut(p.tail(text, len(p.runs[last])), p.runs[last])
	return ok
}

// cut returns what follows the run, if text starts with it.
func (p *Pattern) cut(text string, run []int32) (rest string, ok bool) {
	for _, wanted := range run {
		if text == "" {
			return "", false
		}
		weight, size := p.collator.ascii[text[0]%utf8.RuneSelf], 1
		if text[0] >= utf8.RuneSelf {
			weight, size = p.collator.Next(text)
		}
		if weight != wanted && wanted != anyCharacter {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}

// find returns what follows the first match of the run in text.
func (p *Pattern) find(text string, run []int32) (rest string, ok bool) {
	if len(run) == 0 {
		return text, true
	}
	first, ascii := run[0], &p.collator.ascii
	for at := 0; at <= len(text)-len(run); {
		if b := text[at]; b < utf8.RuneSelf && ascii[b] != first && first != anyCharacter {
			at++
			continue
		}
		if rest, ok = p.cut(text[at:], run); ok {
			return rest, true
		}
		_, size := p.collator.Next(text[at:])
		at += size
	}
	return "", false
}

// tail returns up to the last n characters of text.
func (p *Pattern) tail(text string, n int) string {
	if p.collator.bytes {
		return text[max(len(text)-n, 0):]
	}
	at := len(text)
	for ; n > 0 && at > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return text[at:]
}

// Like reports whether text matches a pattern that is used once.
func (c *Collator) Like(text, pattern, escape string) bool {
	return c.Pattern(pattern, escape).Matches(text)
}
