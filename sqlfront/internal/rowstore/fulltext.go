package rowstore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/fulltext"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Fold is the [fulltext.Fold] of a full-text index: a word's key part, or how those begin that have a prefix.
func (x *Index) Fold(dst []byte, word string, prefix bool) []byte {
	if prefix {
		if start, _, ok := x.Parts[0].Codec.PrefixRange(word, 0); ok {
			return append(dst, start...)
		}
	}
	dst, _ = x.Parts[0].Codec.AppendKey(dst, value.String(word).Bytes(), 0) // Any string has a key.
	return dst
}

func (b *batch) addWords(x *Index, row *codec.Row, rowKey []byte) {
	seen := make(map[string]bool)
	var key []byte
	for _, text := range x.texts(row) {
		for word := range fulltext.Words(text) {
			if !fulltext.Indexed(word) {
				continue
			}
			if key = x.Fold(key[:0], word, false); !seen[string(key)] {
				seen[string(key)] = true
				b.entries = append(b.entries, entry{index: x, key: b.keep(append(append(b.arena, key...), rowKey...))})
			}
		}
	}
}

// texts borrows the indexed columns of a row.
func (x *Index) texts(row *codec.Row) []string {
	texts := make([]string, len(x.Parts))
	for i, part := range x.Parts {
		texts[i] = value.Bytes(row.Field(part.Slot)).Str()
	}
	return texts
}

// TextSearch is a query with what a full-text index has of its terms.
type TextSearch struct {
	query   *fulltext.Query
	weights []float64
	rows    [][]string // the keys of each term's rows
}

// SearchText looks a query's terms up in the index of a read, which needs no ranges.
func (t *Txn) SearchText(ctx context.Context, table Table, read Read, query *fulltext.Query) (*TextSearch, error) {
	total, err := t.EstimateRows(table)
	if err != nil {
		return nil, err
	}
	s := &TextSearch{query: query}
	for _, term := range query.Terms {
		rows, err := t.RowsUnder(ctx, table, read, []byte(term.Key))
		if err != nil {
			return nil, err
		}
		s.weights = append(s.weights, fulltext.Weight(total, int64(len(rows))))
		s.rows = append(s.rows, rows)
	}
	return s, nil
}

// Relevance scores the text of a row's indexed columns. It is 0 if the row does not match.
func (s *TextSearch) Relevance(texts []string) float32 { return s.query.Score(texts, s.weights) }

// Candidates returns the keys of the rows that may match, in order.
func (s *TextSearch) Candidates() []string { return s.query.Candidates(s.rows) }

// Hit is a row that matches a search.
type Hit struct {
	Key       string
	Texts     []string // its indexed columns, which keep their page alive
	Relevance float32
}

// VisitHits reads the rows that match a search, as a read of its index sees them.
func (t *Txn) VisitHits(ctx context.Context, table Table, read Read, s *TextSearch, visit func(Hit)) error {
	index := read.Index
	read.Index, read.Ranges = nil, RowRanges(s.Candidates())
	read.Lazy, read.Columns = false, nil
	for _, part := range index.Parts {
		read.Columns = append(read.Columns, part.Position)
	}
	var c Cursor
	if err := t.Scan(ctx, &c, table, read); err != nil {
		return err
	}
	for ctx.Err() == nil && c.Next() {
		texts := index.texts(c.Row())
		if relevance := s.Relevance(texts); relevance != 0 {
			visit(Hit{string(c.Key()), texts, relevance})
		}
	}
	return cmp.Or(c.Err(), ctx.Err())
}

// Ranked returns the keys of the rows that match a search, the most relevant first.
func (t *Txn) Ranked(ctx context.Context, table Table, read Read, s *TextSearch) ([]string, error) {
	var hits []Hit
	err := t.VisitHits(ctx, table, read, s, func(h Hit) { hits = append(hits, Hit{Key: h.Key, Relevance: h.Relevance}) })
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Relevance, a.Relevance), strings.Compare(a.Key, b.Key))
	})
	keys := make([]string, len(hits))
	for i, hit := range hits {
		keys[i] = hit.Key
	}
	return keys, err
}
