package fulltext

import (
	"slices"
	"strconv"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	blanks = " \t\r\n"
	// notInTerm has the characters that end a term.
	notInTerm = blanks + `"*()+-<>~@%`
	// deepestGroup is InnoDB's limit on nested parentheses.
	deepestGroup = 32

	tooDeep sqlerr.Code = 1030
)

// Boolean parses a search IN BOOLEAN MODE.
func Boolean(search string, fold Fold) (*Query, error) {
	p := parser{query: newQuery(fold), rest: search}
	root, err := p.group(0)
	if err != nil {
		return nil, err
	}
	if p.rest != "" {
		return nil, p.unexpected()
	}
	p.query.root = root
	return p.query, nil
}

type parser struct {
	query *Query
	rest  string
}

// peek skips blanks and returns the next character, or 0 at the end.
func (p *parser) peek() byte {
	p.rest = strings.TrimLeft(p.rest, blanks+"%\x00")
	if strings.HasPrefix(p.rest, `"`) && !strings.Contains(p.rest[1:], `"`) {
		p.rest = p.rest[1:] // A quote that is never closed counts as a blank.
		return p.peek()
	}
	if p.rest == "" {
		return 0
	}
	return p.rest[0]
}

func (p *parser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *parser) unexpected() error {
	if p.peek() == 0 {
		return sqlerr.New(sqlerr.Syntax, "syntax error, unexpected $end")
	}
	return sqlerr.New(sqlerr.Syntax, "syntax error, unexpected '%c'", p.rest[0])
}

// group reads clauses up to a closing parenthesis or the end.
func (p *parser) group(depth int) (clause, error) {
	var group clause
	if depth > deepestGroup {
		return group, sqlerr.New(tooDeep, "Too many nested sub-expressions in a full-text search")
	}
	for next := p.peek(); next != 0 && next != ')'; next = p.peek() {
		sign := optional
		if slices.Contains([]operator{required, excluded, raised, lowered, negated}, operator(next)) {
			sign, p.rest = operator(next), p.rest[1:]
		}
		member, err := p.clause(sign, depth)
		if err != nil {
			return group, err
		}
		if empty := len(member.members) == 0 && member.kind == groupClause; !empty {
			member.operator = sign
			group.members = append(group.members, member)
		}
	}
	return group, nil
}

// clause returns an empty group for what has no words.
func (p *parser) clause(sign operator, depth int) (clause, error) {
	switch {
	case p.accept('('):
		group, err := p.group(depth + 1)
		if err == nil && !p.accept(')') {
			err = p.unexpected()
		}
		return group, err
	case p.accept('"'):
		return p.phrase()
	}
	p.accept('*') // A star before a term means nothing.
	text := p.term()
	if text == "" {
		return clause{}, p.unexpected()
	}
	prefix := p.accept('*')
	// Punctuation may cut a term into words. After a plus sign it takes all of them, and otherwise any.
	var group clause
	words := slices.Collect(Words(text))
	for i, word := range words {
		isPrefix := prefix && i == len(words)-1
		if i == 0 || isPrefix || Indexed(word) {
			member := p.query.termClause(word, isPrefix)
			if sign == required {
				member.operator = required
			}
			group.members = append(group.members, member)
		}
	}
	return group, nil
}

func (p *parser) term() string {
	p.peek()
	end := strings.IndexAny(p.rest, notInTerm)
	if end < 0 {
		end = len(p.rest)
	}
	text := p.rest[:end]
	p.rest = p.rest[end:]
	return text
}

func (p *parser) phrase() (clause, error) {
	var text string
	text, p.rest, _ = strings.Cut(p.rest, `"`)
	var phrase clause
	if text != "" {
		phrase = p.query.phraseClause(text)
	}
	if p.accept('@') {
		distance, err := strconv.ParseUint(p.term(), 10, 31)
		if err != nil {
			return phrase, p.unexpected()
		}
		phrase.within = int(distance)
	}
	return phrase, nil
}
