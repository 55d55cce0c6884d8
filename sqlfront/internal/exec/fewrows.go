package exec

import (
	"cmp"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A sort starts to make keys of bytes past this many rows, or bytes of values.
const (
	mostFewRows  = 256
	mostFewBytes = 128 << 10
)

// fewRows sorts a handful of rows by comparing their values. That copies no string, and reads
// each only as far as it differs from another.
type fewRows struct {
	keys    *keyMaker
	columns []expr.ColumnID

	values []value.Value // each row's keys, and then its columns
	order  []int32       // where each row starts in values
	size   int64
	at     int
}

func (f *fewRows) full() bool { return len(f.order) >= mostFewRows || f.size > mostFewBytes }

// add keeps the current row.
func (f *fewRows) add() error {
	env, start := f.keys.env, len(f.values)
	for i := range f.keys.parts {
		v, err := f.keys.parts[i].eval(env)
		if err != nil {
			return err
		}
		f.values = append(f.values, v)
	}
	for _, id := range f.columns {
		f.values = append(f.values, env.Columns[id])
	}
	for _, v := range f.values[start:] {
		f.size += v.Size()
	}
	f.order = append(f.order, int32(start))
	return nil
}

func (f *fewRows) compare(a, b int32) int {
	for i := range f.keys.parts {
		part := &f.keys.parts[i]
		if order := part.domain.Compare(f.values[int(a)+i], f.values[int(b)+i]); order != 0 {
			if part.descending {
				return -order
			}
			return order
		}
	}
	return 0
}

// sort orders the rows. With unique, it keeps only the first of equal ones.
func (f *fewRows) sort(unique bool) {
	slices.SortFunc(f.order, func(a, b int32) int { return cmp.Or(f.compare(a, b), int(a-b)) })
	if unique {
		f.order = slices.CompactFunc(f.order, func(a, b int32) bool { return f.compare(a, b) == 0 })
	}
}

// next restores the next row, and returns the values of its keys.
func (f *fewRows) next() (keys []value.Value, found bool) {
	if f.at == len(f.order) {
		return nil, false
	}
	row := f.values[f.order[f.at]:]
	f.at++
	saved{f.columns, row[len(f.keys.parts):]}.restore(f.keys.env)
	return row[:len(f.keys.parts)], true
}

func (f *fewRows) release() {
	clear(f.values)
	f.values, f.order, f.size, f.at = f.values[:0], f.order[:0], 0, 0
	if cap(f.values) > 4*mostFewRows {
		f.values = nil
	}
}
