package stats

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// byIndex asks an index that starts with the columns how many rows share the values of some
// sampled rows. A value that n rows have is n times as likely to be drawn, and so counts as 1/n.
func (t *Table) byIndex(txn *rowstore.Txn, positions []int) (values float64, ok bool) {
	isListed := func(part rowstore.Part) bool { return slices.Contains(positions, part.Position) }
	listed := func(parts []rowstore.Part) bool {
		return !slices.ContainsFunc(parts, func(part rowstore.Part) bool { return !isListed(part) })
	}
	if slices.ContainsFunc(t.table.Indexes, func(x *rowstore.Index) bool { return x.IsUnique() && len(x.Parts) > 0 && listed(x.Parts) }) {
		return float64(t.size), true
	}
	at := slices.IndexFunc(t.table.Indexes, func(x *rowstore.Index) bool {
		return x.IsOrdered() && len(x.Parts) >= len(positions) && listed(x.Parts[:len(positions)])
	})
	if at < 0 || t.whole {
		return 0, false
	}
	index, probes, shares := t.table.Indexes[at], 0.0, 0.0
	for row := 0; row < len(t.rows); row += runLength {
		key, present := keyOf(&t.rows[row], index.Parts[:len(positions)])
		if !present {
			continue
		}
		rows, err := txn.EstimateRanges(t.table, index, []rowstore.Range{{Lo: key, Hi: append(slices.Clip(key), codec.Past)}})
		if err != nil {
			return 0, false
		}
		probes, shares = probes+1, shares+1/max(rows, 1)
	}
	return float64(t.size) * shares / max(probes, 1), probes > 0
}

// keyOf returns the key of some parts of a row, and false if one is NULL.
func keyOf(row *codec.Row, parts []rowstore.Part) (key []byte, present bool) {
	for _, part := range parts {
		field := row.Field(part.Slot)
		var err error
		if key, err = part.Codec.AppendKey(key, field, 0); field == nil || err != nil {
			return nil, false
		}
	}
	return key, true
}

// bySample uses the estimator of Haas and Stokes, which scales up by the values that were seen only once.
func (t *Table) bySample(positions []int) float64 {
	parts := make([]rowstore.Part, len(positions))
	for i, position := range positions {
		parts[i].Column = &t.table.Columns[position]
	}
	// Neighbours often share a value, so one that only a single run has counts as seen once.
	runs := map[string][2]int{}
	for row := range t.rows {
		key, _ := keyOf(&t.rows[row], parts)
		span, seen := runs[string(key)]
		if !seen {
			span[0] = row / runLength
		}
		runs[string(key)] = [2]int{span[0], row / runLength}
	}
	seen, once := float64(len(runs)), 0.0
	if t.whole {
		return seen
	}
	for _, span := range runs {
		if span[0] == span[1] {
			once++
		}
	}
	sampled := float64(len(t.rows)) / float64(t.size)
	return min(seen/(1-once/seen*(1-sampled)), float64(t.size))
}
