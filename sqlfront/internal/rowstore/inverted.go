package rowstore

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// ListedPart returns the part whose words or elements an index lists.
func (x *Index) ListedPart() Part {
	return x.Parts[max(slices.IndexFunc(x.Definition.Parts, func(p codec.Part) bool { return p.Array }), 0)]
}

// AppendElement appends the bytes with which the entries of an array's element begin.
func (x *Index) AppendElement(dst []byte, element string) []byte {
	dst, _ = x.ListedPart().Codec.AppendKey(dst, value.String(element).Bytes(), 0) // Any string has a key.
	return dst
}

// addElements leaves out the index's other parts: no search goes by them.
func (b *batch) addElements(x *Index, row *codec.Row, rowKey []byte) {
	for line := range strings.Lines(value.Bytes(row.Field(x.ListedPart().Slot)).Str()) {
		key := append(x.AppendElement(b.arena, strings.TrimSuffix(line, "\n")), rowKey...)
		b.entries = append(b.entries, entry{index: x, key: b.keep(key)})
	}
}

// RowsUnder returns, in order and each once, the keys of the rows that have an entry which
// begins with start. It serves indexes in which a row has many entries. It locks no row,
// and may name rows that the transaction has changed since.
func (t *Txn) RowsUnder(ctx context.Context, table Table, read Read, start []byte) ([]string, error) {
	var c Cursor
	if err := t.Scan(ctx, &c, table, read); err != nil {
		return nil, err
	}
	if err := c.refreshIndex(); err != nil {
		return nil, t.note(err)
	}
	var rows []string
	entries := c.index.Cursor(start, nil, false)
	for entries.Next() && bytes.HasPrefix(entries.Key(), start) {
		if len(rows)%cancelInterval == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		_, key, err := read.Index.ListedPart().Codec.CutKey(entries.Key())
		if err != nil {
			return nil, t.explain(table, err)
		}
		rows = append(rows, string(key))
	}
	slices.Sort(rows)
	return slices.Compact(rows), t.explain(table, entries.Err())
}

// RowRanges returns the ranges of the table's own index that hold the rows with these keys.
func RowRanges(keys []string) []Range {
	ranges := make([]Range, len(keys))
	for i, key := range keys {
		ranges[i] = Range{Lo: []byte(key), Point: true}
	}
	return ranges
}
