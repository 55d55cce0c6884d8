package keyrange

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// interval holds the key parts in [lo, hi). A point holds lo alone.
type interval struct {
	lo, hi []byte
	point  bool
}

var (
	afterNull = []byte{codec.Null, codec.Past}
	top       = []byte{codec.Past}
	nulls     = interval{afterNull[:1:1], afterNull, true}
	notNulls  = interval{lo: afterNull, hi: top}
)

// addIntervals appends those of a restriction, disjoint and in order.
func (s *Scratch) addIntervals(r *Restriction, part rowstore.Part) error {
	switch r.Op {
	case expr.OpIsNull:
		s.intervals = append(s.intervals, nulls)
		return nil
	case expr.OpIsNotNull:
		s.intervals = append(s.intervals, notNulls)
		return nil
	case expr.OpAnd, expr.OpOr:
		return s.combine(r, part)
	}
	v, err := r.Value.Eval(s.env)
	switch {
	case err != nil:
		return err
	case v.IsNull() && r.Op == expr.OpNullSafeEqual:
		s.intervals = append(s.intervals, nulls)
	case v.IsNull():
	case r.Op == expr.OpLike:
		return s.addLike(r, part, v)
	default:
		return s.addComparison(r, part, v)
	}
	return nil
}

func (s *Scratch) combine(r *Restriction, part rowstore.Part) error {
	mark := len(s.intervals)
	for i, arg := range r.Args {
		middle := len(s.intervals)
		if err := s.addIntervals(arg, part); err != nil {
			return err
		}
		if r.Op == expr.OpAnd && i > 0 {
			s.intersect(mark, middle)
		}
	}
	if r.Op == expr.OpOr {
		s.intervals = s.intervals[:mark+len(unite(s.intervals[mark:]))]
	}
	return nil
}

// intersect replaces the two lists that start at mark and at middle with their intersection.
func (s *Scratch) intersect(mark, middle int) {
	end := len(s.intervals)
	for i, j := mark, middle; i < middle && j < end; {
		a, b := s.intervals[i], s.intervals[j]
		both := interval{a.lo, a.hi, a.point || b.point}
		if bytes.Compare(b.lo, a.lo) > 0 {
			both.lo = b.lo
		}
		if bytes.Compare(b.hi, a.hi) < 0 {
			both.hi = b.hi
			j++
		} else {
			i++
		}
		s.add(both)
	}
	s.intervals = append(s.intervals[:mark], s.intervals[end:]...)
}

func unite(list []interval) []interval {
	slices.SortFunc(list, func(a, b interval) int { return bytes.Compare(a.lo, b.lo) })
	united := list[:0]
	for _, each := range list {
		last := len(united) - 1
		if last < 0 || bytes.Compare(each.lo, united[last].hi) >= 0 {
			united = append(united, each)
			continue
		}
		united[last].point = united[last].point && each.point
		if bytes.Compare(each.hi, united[last].hi) > 0 {
			united[last].hi = each.hi
		}
	}
	return united
}

func (s *Scratch) add(i interval) {
	if bytes.Compare(i.lo, i.hi) < 0 {
		s.intervals = append(s.intervals, i)
	}
}

func (s *Scratch) addComparison(r *Restriction, part rowstore.Part, v value.Value) error {
	grown, fit := part.Codec.Bound(s.room(), v, r.Domain)
	if fit == codec.Unordered || part.Prefix > 0 && r.Op == expr.OpNotEqual {
		s.intervals, s.exact = append(s.intervals, notNulls), false
		return nil
	}
	field := s.keep(grown)
	grown, err := part.Codec.AppendKey(s.bytes, field, part.Prefix)
	if err != nil {
		return err
	}
	after := s.keep(append(grown, codec.Past))
	at := after[: len(after)-1 : len(after)-1]
	// Keys below less are less than v, and those from greater on are greater.
	less, greater := at, after
	point := true
	switch {
	case part.Prefix > 0: // Values on both sides of v can share its prefix.
		s.exact = false
		ordered := r.Op != expr.OpEqual && r.Op != expr.OpNullSafeEqual
		if lo, hi, ok := part.Codec.StemRange(v, part.Prefix, ordered); ok {
			less, greater, point = lo, hi, false
		}
	case fit == codec.Below:
		less = after
	case fit == codec.Above:
		greater = at
	}
	op := r.Op
	if part.Prefix > 0 && op == expr.OpLess {
		op = expr.OpLessOrEqual
	} else if part.Prefix > 0 && op == expr.OpGreater {
		op = expr.OpGreaterOrEqual
	}
	switch op {
	case expr.OpEqual, expr.OpNullSafeEqual:
		s.add(interval{less, greater, point})
	case expr.OpLess:
		s.add(interval{lo: afterNull, hi: less})
	case expr.OpLessOrEqual:
		s.add(interval{lo: afterNull, hi: greater})
	case expr.OpGreater:
		s.add(interval{lo: greater, hi: top})
	case expr.OpGreaterOrEqual:
		s.add(interval{lo: less, hi: top})
	case expr.OpNotEqual:
		s.add(interval{lo: afterNull, hi: less})
		s.add(interval{lo: greater, hi: top})
	}
	return nil
}

// room returns the bytes, never nil: an empty field must differ from NULL.
func (s *Scratch) room() []byte {
	if s.bytes == nil {
		s.bytes = make([]byte, 0, 128)
	}
	return s.bytes
}

// addLike searches by the characters before a pattern's first wildcard.
func (s *Scratch) addLike(r *Restriction, part rowstore.Part, pattern value.Value) error {
	s.exact = false
	lo, hi, ok := part.Codec.PrefixRange(expr.LikePrefix(s.env, pattern, r.Escape), part.Prefix)
	if !ok {
		s.intervals = append(s.intervals, notNulls)
		return nil
	}
	s.add(interval{lo: lo, hi: hi})
	return nil
}
