package fulltext

import (
	"slices"
	"strings"
)

// document is what one row has of a query's terms.
type document struct {
	query  *Query
	counts []int // by term
	// columns has the folded words of each column, if the query has phrases.
	columns [][]string
	// counted marks the terms that add to the score.
	counted []bool
}

// Score returns the relevance of a row, given the text of its indexed columns and the
// weight of each term. It is zero exactly when the row does not match.
func (q *Query) Score(columns []string, weights []float64) float32 {
	d := document{query: q, counts: make([]int, len(q.Terms)), counted: make([]bool, len(q.Terms))}
	for _, text := range columns {
		d.read(text)
	}
	if !d.matches(&q.root) {
		return 0
	}
	score := float32(min(max(d.count(&q.root), -1), 1))
	for term, counted := range d.counted {
		if counted {
			score += float32(float64(d.counts[term]) * weights[term])
		}
	}
	return score
}

func (d *document) read(text string) {
	var folded []byte
	var words []string
	for word := range Words(text) {
		folded = d.query.fold(folded[:0], word, false)
		if d.query.phrases {
			words = append(words, string(folded))
		}
		if term, sought := d.query.words[string(folded)]; sought && Indexed(word) {
			d.counts[term]++
		}
		for _, term := range d.query.prefixes {
			if strings.HasPrefix(string(folded), d.query.Terms[term].Key) && Indexed(word) {
				d.counts[term]++
			}
		}
	}
	d.columns = append(d.columns, words)
}

func (d *document) matches(c *clause) bool {
	if c.kind != groupClause {
		if len(c.terms) == 0 || slices.ContainsFunc(c.terms, func(term int) bool { return d.counts[term] == 0 }) {
			return false
		}
		return c.kind == termClause || d.hasPhrase(c)
	}
	found := false
	for i := range c.members {
		member := &c.members[i]
		switch matches := d.matches(member); member.operator {
		case excluded:
			if matches {
				return false
			}
		case required:
			if !matches {
				return false
			}
			found = true
		case optional, raised, lowered:
			found = found || matches
		}
	}
	return found
}

// count marks the terms of a clause that matches, and returns what its operators add to the score.
func (d *document) count(c *clause) (adjustment int) {
	for _, term := range c.terms {
		d.counted[term] = true
	}
	for i := range c.members {
		member := &c.members[i]
		if member.operator == negated || !d.matches(member) {
			continue
		}
		adjustment += d.count(member)
		switch member.operator {
		case raised:
			adjustment++
		case lowered:
			adjustment--
		}
	}
	return adjustment
}

func (d *document) hasPhrase(c *clause) bool {
	if c.within > 0 {
		return d.hasWithin(c.terms, c.within)
	}
	for _, words := range d.columns {
		for start := 0; start+len(c.phrase) <= len(words); start++ {
			if slices.Equal(words[start:start+len(c.phrase)], c.phrase) {
				return true
			}
		}
	}
	return false
}

// hasWithin reports whether some span of this many words has all the terms.
func (d *document) hasWithin(terms []int, span int) bool {
	latest := make(map[int]int) // where each term was last seen
	for at, word := range slices.Concat(d.columns...) {
		term, sought := d.query.words[word]
		if !sought {
			continue
		}
		latest[term] = at
		tooFar := func(term int) bool {
			seen, ok := latest[term]
			return !ok || at-seen >= span
		}
		if !slices.ContainsFunc(terms, tooFar) {
			return true
		}
	}
	return false
}
