package fulltext

import (
	"math"
	"slices"
	"strings"
)

// Query is a parsed search string. Scoring does not change it.
type Query struct {
	// Terms are what the index must be asked for, each once.
	Terms []Term

	root     clause
	fold     Fold
	words    map[string]int // the places in Terms of whole words, by their folded form
	prefixes []int          // the places of the other terms
	plain    map[int]bool   // the terms that a natural search has outside phrases
	phrases  bool           // whether scoring needs the order of words
}

// Term is a word, or with Prefix all the words that start with it.
type Term struct {
	// Key is its folded form.
	Key    string
	Prefix bool
}

// operator is the sign before a clause.
type operator byte

const (
	optional operator = 0
	required operator = '+'
	excluded operator = '-'
	raised   operator = '>'
	lowered  operator = '<'
	negated  operator = '~'
)

type clauseKind uint8

const (
	groupClause clauseKind = iota
	termClause
	phraseClause
)

// clause is a term, a phrase, or a group of clauses.
type clause struct {
	kind     clauseKind
	operator operator
	// terms are places in Query.Terms: a term's own, or those of a phrase's indexed words.
	terms []int
	// phrase has the folded words of a phrase, from its first indexed word on.
	phrase []string
	// within, if not zero, lets a phrase's terms lie in any order in a span of this many words.
	within  int
	members []clause
}

func newQuery(fold Fold) *Query {
	return &Query{fold: fold, words: map[string]int{}, plain: map[int]bool{}}
}

// term returns the place of a term, which it adds if it is new.
func (q *Query) term(word string, prefix bool) int {
	t := Term{Key: string(q.fold(nil, word, prefix)), Prefix: prefix}
	if prefix {
		for _, i := range q.prefixes {
			if q.Terms[i].Key == t.Key {
				return i
			}
		}
		q.prefixes = append(q.prefixes, len(q.Terms))
	} else if i, known := q.words[t.Key]; known {
		return i
	} else {
		q.words[t.Key] = len(q.Terms)
	}
	q.Terms = append(q.Terms, t)
	return len(q.Terms) - 1
}

func (q *Query) termClause(word string, prefix bool) clause {
	return clause{kind: termClause, terms: []int{q.term(word, prefix)}}
}

func (q *Query) phraseClause(text string) clause {
	q.phrases = true
	c := clause{kind: phraseClause}
	for word := range Words(text) {
		if Indexed(word) {
			c.terms = append(c.terms, q.term(word, false))
		}
		if len(c.terms) > 0 {
			c.phrase = append(c.phrase, string(q.fold(nil, word, false)))
		}
	}
	return c
}

// Natural parses a search in natural language: any of its words and quoted phrases.
func Natural(search string, fold Fold) *Query {
	q := newQuery(fold)
	for search != "" {
		plain, rest, _ := strings.Cut(search, `"`)
		q.Expand(plain)
		phrase, after, closed := strings.Cut(rest, `"`)
		if closed {
			q.root.members = append(q.root.members, q.phraseClause(phrase))
		} else {
			q.Expand(phrase)
		}
		search = after
	}
	return q
}

// Expand adds the words of some texts to a natural search, as WITH QUERY EXPANSION does
// with the rows that it first finds.
func (q *Query) Expand(texts ...string) {
	for _, text := range texts {
		for word := range Words(text) {
			if !Indexed(word) {
				continue
			}
			if c := q.termClause(word, false); !q.plain[c.terms[0]] {
				q.plain[c.terms[0]] = true
				q.root.members = append(q.root.members, c)
			}
		}
	}
}

// Weight returns what each occurrence of a term adds to a score, in a table of total
// rows of which found have it. A term that every row has still counts for a little.
func Weight(total, found int64) float64 {
	rarity := math.Log10(max(float64(total)/float64(max(found, 1)), 1.0001))
	return rarity * rarity
}

// Candidates returns the rows that may match, in order and each once. It is given the
// rows of each term, in the same form.
func (q *Query) Candidates(rows [][]string) []string { return q.root.candidates(rows) }

func (c *clause) candidates(rows [][]string) []string {
	var all, some [][]string
	for _, term := range c.terms {
		all = append(all, rows[term])
	}
	for i := range c.members {
		switch member := &c.members[i]; member.operator {
		case required:
			all = append(all, member.candidates(rows))
		case optional, raised, lowered:
			some = append(some, member.candidates(rows))
		}
	}
	if len(all) == 0 {
		union := slices.Concat(some...)
		slices.Sort(union)
		return slices.Compact(union)
	}
	fewest := slices.MinFunc(all, func(a, b []string) int { return len(a) - len(b) })
	return slices.DeleteFunc(slices.Clone(fewest), func(row string) bool {
		return slices.ContainsFunc(all, func(list []string) bool {
			_, found := slices.BinarySearch(list, row)
			return !found
		})
	})
}
