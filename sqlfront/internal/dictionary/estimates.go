package dictionary

import (
	"encoding/binary"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// A sample is so many runs of so many rows. It takes no snapshot and no lock.
const sampleRuns, sampleLength = 10, 100

// sample visits some of a table's rows, and returns how many that was and about how many there are.
func (s *Source) sample(r *relation, runs, length int, visit func(*codec.Row)) (read, all int64, err error) {
	var table rowstore.Table
	if r.temporary {
		table, _, err = s.Txn.Open(r.name, rowstore.NoLock)
	} else {
		table, err = s.Txn.OpenSource(r.stored)
	}
	if err == nil {
		all, err = s.Txn.EstimateRows(table)
	}
	if all <= 0 || runs == 0 || err != nil {
		return 0, max(all, 0), err
	}
	err = s.Txn.SampleRows(table, runs, length, func(stored *codec.Row) {
		read++
		visit(stored)
	})
	if read < int64(runs*length) && all <= int64(runs*length) {
		all = read
	}
	return read, all, err
}

// sizesOf returns the values of sizes, for one of so many equal parts of a table.
func (s *Source) sizesOf(r *relation, parts int) (row, error) {
	var rowLength, entryLength int64
	read, all, err := s.sample(r, 1, sampleLength, func(stored *codec.Row) {
		for _, c := range r.Columns {
			rowLength += int64(len(stored.Field(c.Slot)))
		}
		for _, x := range r.Indexes[1:] {
			for _, p := range slices.Concat(x.Parts, r.Indexes[0].Parts) {
				entryLength += int64(len(stored.Field(p.Slot)))
			}
		}
	})
	all, rowLength, entryLength = all/int64(parts), rowLength/max(read, 1), entryLength/max(read, 1)
	return row{unsigned(all), unsigned(rowLength), unsigned(all * rowLength), unsigned(0), unsigned(all * entryLength), unsigned(0)}, err
}

// cardinalities estimates the distinct values of each run of an index's first parts. The
// values that the sample has only once stand for those that it lacks.
func (s *Source) cardinalities(r *relation, x *codec.Index) ([]int64, error) {
	sampled := x.Parts
	if x.IsUnique() && len(sampled) > 0 {
		sampled = sampled[:len(sampled)-1]
	}
	seen := make([]map[string]int, len(sampled))
	for i := range seen {
		seen[i] = map[string]int{}
	}
	var key []byte
	read, all, err := s.sample(r, sampleRuns*min(len(sampled), 1), sampleLength, func(stored *codec.Row) {
		key = key[:0]
		for i, p := range sampled {
			field := stored.Field(p.Slot)
			key = append(binary.AppendUvarint(key, uint64(len(field))), field...)
			seen[i][string(key)]++
		}
	})
	estimates := slices.Repeat([]int64{all}, len(x.Parts))
	for i, counts := range seen {
		var single int64
		for _, n := range counts {
			if n == 1 {
				single++
			}
		}
		estimates[i] = int64(len(counts)) + single*max(all-read, 0)/max(read, 1)
	}
	return estimates, err
}
