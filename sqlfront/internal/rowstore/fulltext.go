package rowstore

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// The words that a full-text index holds are InnoDB's defaults. They are part of
// the stored format.
const (
	shortestWord = 3
	longestWord  = 84
)

var stopWords = []string{
	"about", "are", "com", "for", "from", "how", "that", "the", "this", "und",
	"was", "what", "when", "where", "who", "will", "with", "www",
}

// countWords adds the words of a text to counts, under their key parts.
func (x *Index) countWords(counts map[string]int, text []byte) error {
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' }
	var key []byte
	for word := range bytes.FieldsFuncSeq(text, separates) {
		if length := utf8.RuneCount(word); length < shortestWord || length > longestWord {
			continue
		}
		if _, stop := slices.BinarySearch(stopWords, strings.ToLower(string(word))); stop {
			continue
		}
		var err error
		if key, err = x.Parts[0].Codec.AppendKey(key[:0], word, 0); err != nil {
			return err
		}
		counts[string(key)]++
	}
	return nil
}

func (b *batch) addWords(x *Index, row *codec.Row, rowKey []byte) error {
	words := make(map[string]int)
	for _, part := range x.Parts {
		if err := x.countWords(words, row.Field(part.Slot)); err != nil {
			return err
		}
	}
	for word := range words {
		b.entries = append(b.entries, entry{index: x, key: b.keep(append(append(b.arena, word...), rowKey...))})
	}
	return nil
}

// Search is a natural-language search of a full-text index. As in InnoDB, a row's
// relevance is the sum, over the words sought, of the word's count in the row
// times the square of log10(rows / rows that have the word).
type Search struct {
	index   *Index
	weights map[string]float64 // by the word's key part
	found   map[string]float64 // by row key: the sum of the weights of its words
}

// Search looks a text's words up in an index.
func (t *Txn) Search(ctx context.Context, table Table, read Read, text string) (*Search, error) {
	s := &Search{index: read.Index, weights: make(map[string]float64), found: make(map[string]float64)}
	words := make(map[string]int)
	if err := s.index.countWords(words, []byte(text)); err != nil {
		return nil, err
	}
	var c Cursor
	if err := t.Scan(ctx, &c, table, read); err != nil {
		return nil, err
	}
	if err := c.refreshIndex(); err != nil {
		return nil, t.note(err)
	}
	total, err := t.EstimateRows(table)
	if err != nil {
		return nil, err
	}
	for word := range words {
		var rows []string
		entries := c.index.Cursor([]byte(word), append([]byte(word), codec.Past), false)
		for entries.Next() {
			rows = append(rows, string(entries.Key()[len(word):]))
		}
		if err := entries.Err(); err != nil {
			return nil, t.note(err)
		}
		// A word that every row has still counts for a little.
		rarity := math.Log10(max(float64(total)/float64(max(len(rows), 1)), 1.0001))
		s.weights[word] = rarity * rarity
		for _, key := range rows {
			s.found[key] += s.weights[word]
		}
	}
	return s, nil
}

// Ranges returns the keys of the rows that have a word, rarest words first.
func (s *Search) Ranges() []Range {
	keys := slices.SortedFunc(maps.Keys(s.found), func(a, b string) int {
		return cmp.Or(cmp.Compare(float32(s.found[b]), float32(s.found[a])), strings.Compare(a, b))
	})
	ranges := make([]Range, len(keys))
	for i, key := range keys {
		ranges[i] = Range{Lo: []byte(key), Point: true}
	}
	return ranges
}

// Relevance scores the text of a row's indexed columns. It is 0 if no word is there.
func (s *Search) Relevance(text string) (float32, error) {
	counts := make(map[string]int)
	err := s.index.countWords(counts, []byte(text))
	var relevance float64
	for word, weight := range s.weights {
		relevance += float64(counts[word]) * weight
	}
	return float32(relevance), err
}
