package rowstore

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// Range selects entries of an index. The zero value selects all. For an ordered
// index a caller may fill it in from [codec.Codec.AppendKey]; [Index.Range] serves
// every case.
type Range struct {
	Lo, Hi []byte // keys in [Lo, Hi); nil is open
	Point  bool   // Lo alone: all parts of a unique index, none of them NULL

	checks []check
	window *box // of a spatial index
}

// check narrows a range by one part's whole value: lo <= its key part < hi.
type check struct {
	part   int
	lo, hi []byte
}

func (c check) admits(part []byte) bool {
	return bytes.Compare(c.lo, part) <= 0 && bytes.Compare(part, c.hi) < 0
}

func (c check) equal(o check) bool {
	return c.part == o.part && bytes.Equal(c.lo, o.lo) && bytes.Equal(c.hi, o.hi)
}

// Cut is a place between a column's values. The zero value lies below them all.
type Cut struct {
	Field []byte // nil is NULL, the lowest value
	Above bool   // just above the field's value, not just below
	Top   bool   // above every value
}

// Interval holds the values between two cuts.
type Interval struct{ Lo, Hi Cut }

func (i Interval) isAll() bool { return i.Hi.Top && i.Lo.Field == nil && !i.Lo.Above && !i.Lo.Top }

func (c Cut) key(part Part, prefix int) ([]byte, error) {
	if c.Top {
		return []byte{codec.Past}, nil
	}
	key, err := part.Codec.AppendKey(make([]byte, 0, 2*len(c.Field)+4), c.Field, prefix)
	if c.Above {
		key = append(key, codec.Past)
	}
	return key, err
}

func (i Interval) keys(part Part, prefix int) (lo, hi []byte, err error) {
	if prefix > 0 { // Values on both sides of a cut can share its prefix.
		i.Lo.Above = i.Lo.Above && i.Lo.Field == nil
		i.Hi.Above = i.Hi.Above || i.Hi.Field != nil
	}
	if lo, err = i.Lo.key(part, prefix); err != nil {
		return nil, nil, err
	}
	hi, err = i.Hi.key(part, prefix)
	return lo, hi, err
}

// Range selects exactly the rows whose leading parts each lie in their interval.
// It reports false if none can.
func (x *Index) Range(intervals []Interval) (r Range, possible bool, err error) {
	var fixed []byte // the leading parts that have one value
	fixedParts, hasNull := 0, false
	for i, interval := range intervals {
		if interval.isAll() {
			continue
		}
		part := x.Parts[i]
		lo, hi, err := interval.keys(part, 0)
		if err != nil || bytes.Compare(lo, hi) >= 0 {
			return Range{}, false, err
		}
		if i > fixedParts || part.Prefix > 0 {
			r.checks = append(r.checks, check{i, lo, hi})
		}
		if i > fixedParts {
			continue
		}
		if part.Prefix > 0 {
			if lo, hi, err = interval.keys(part, part.Prefix); err != nil {
				return Range{}, false, err
			}
		}
		r.Lo, r.Hi = slices.Concat(fixed, lo), slices.Concat(fixed, hi)
		if !interval.Lo.Above && interval.Hi.Above && bytes.Equal(lo, hi[:len(hi)-1]) {
			fixed, fixedParts, hasNull = r.Lo, i+1, hasNull || interval.Lo.Field == nil
		}
	}
	r.Point = x.IsUnique() && fixedParts == len(x.Parts) && fixedParts > 0 && !hasNull
	return r, true, nil
}

// Disjoint puts ranges in the order of a scan, and joins those that overlap.
// Values that differ for their caller, in trailing spaces for one, can have the same key.
func Disjoint(ranges []Range, reverse bool) []Range {
	if len(ranges) < 2 {
		return ranges
	}
	slices.SortStableFunc(ranges, func(a, b Range) int { return bytes.Compare(a.Lo, b.Lo) })
	joined := ranges[:1]
	for _, r := range ranges[1:] {
		last := &joined[len(joined)-1]
		if last.Hi != nil && bytes.Compare(r.Lo, last.Hi) >= 0 || !slices.EqualFunc(last.checks, r.checks, check.equal) {
			joined = append(joined, r)
			continue
		}
		last.Point = last.Point && r.Point
		if last.Hi != nil && (r.Hi == nil || bytes.Compare(r.Hi, last.Hi) > 0) {
			last.Hi = r.Hi
		}
	}
	if reverse {
		slices.Reverse(joined)
	}
	return joined
}

// admitsEntry applies the checks that need no row.
func (r *Range) admitsEntry(x *Index, key, value []byte) (bool, error) {
	if r.window != nil {
		return r.window.meets(value)
	}
	next := 0
	for _, c := range r.checks {
		var part []byte
		for ; next <= c.part; next++ {
			var err error
			if part, key, err = x.Parts[next].Codec.CutKey(key); err != nil {
				return false, err
			}
		}
		if x.Parts[c.part].Prefix == 0 && !c.admits(part) {
			return false, nil
		}
	}
	return true, nil
}

// admitsRow applies the checks on parts of which an entry has only a prefix.
func (r *Range) admitsRow(x *Index, row *codec.Row) (bool, error) {
	for _, c := range r.checks {
		if part := x.Parts[c.part]; part.Prefix > 0 {
			field, err := row.Load(part.Slot)
			if err != nil {
				return false, err
			}
			whole, err := part.Codec.AppendKey(nil, field, 0)
			if err != nil || !c.admits(whole) {
				return false, err
			}
		}
	}
	return true, nil
}
