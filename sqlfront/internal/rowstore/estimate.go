package rowstore

import (
	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// What is in this file reads the newest state, and takes no snapshot and no lock.

// estimator opens an index. It reports false if only a snapshot still has the table.
func (t *Txn) estimator(table Table, x *Index) (engine.Reader, bool, error) {
	reader, err := t.on(table).ReadLatest(table.source, x.tree, engine.Now)
	if kind := engine.KindOf(err); kind == engine.Replan || kind == engine.TableChanged {
		return reader, false, nil
	}
	return reader, err == nil, t.note(err)
}

// EstimateRows returns roughly how many rows a table has.
func (t *Txn) EstimateRows(table Table) (int64, error) {
	rows, ok, err := t.estimator(table, table.Indexes[0])
	if !ok {
		return 0, err
	}
	return rows.Estimate(), nil
}

// EstimateRanges returns roughly how many entries of an index lie in some ranges. Of many, it looks at a few.
func (t *Txn) EstimateRanges(table Table, x *Index, ranges []Range) (float64, error) {
	const mostProbes = 8
	index, ok, err := t.estimator(table, x)
	if !ok || len(ranges) == 0 {
		return 0, err
	}
	entries, probes := int64(0), min(len(ranges), mostProbes)
	for i := range probes {
		r := ranges[i*len(ranges)/probes]
		n, err := index.EstimateRange(r.Lo, r.Hi)
		if err != nil {
			return 0, t.note(err)
		}
		entries += n
	}
	return float64(entries) * float64(len(ranges)) / float64(probes), nil
}

// SampleRows visits some runs of neighbouring rows, spread over a table, or all of a table that has no more.
func (t *Txn) SampleRows(table Table, runs, length int, visit func(*codec.Row)) error {
	rows, ok, err := t.estimator(table, table.Indexes[0])
	if !ok {
		return err
	}
	starts := [][]byte{nil}
	if rows.Estimate() <= int64(runs*length) {
		length *= runs
	} else if starts, err = rows.Sample(runs); err != nil {
		return t.note(err)
	}
	var row codec.Row
	for _, start := range starts {
		cursor := rows.Cursor(start, nil, false)
		for n := 0; n < length && cursor.Next(); n++ {
			if err := row.Parse(cursor.Value(), table.initial); err != nil {
				return t.explain(table, err)
			}
			table.standIn(&row)
			visit(&row)
		}
		if err := cursor.Err(); err != nil {
			return t.note(err)
		}
	}
	return nil
}
