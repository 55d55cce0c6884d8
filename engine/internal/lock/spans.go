package lock

import "github.com/tidwall/btree"

// spanBytes is what a span or a new key costs beside its text.
const spanBytes = 48

// span is the keys in [lo, hi). An empty hi is open.
type span struct{ lo, hi string }

func (s span) contains(key string) bool { return s.lo <= key && (s.hi == "" || key < s.hi) }

// reaches reports whether no key lies between the end of s and the given one.
func (s span) reaches(key string) bool { return s.hi == "" || key <= s.hi }

func (s span) touches(other span) bool { return s.reaches(other.lo) && other.reaches(s.lo) }

func (s span) join(other span) span {
	if s.hi == "" || other.hi == "" {
		return span{lo: min(s.lo, other.lo)}
	}
	return span{min(s.lo, other.lo), max(s.hi, other.hi)}
}

// through returns the part of s that a search has covered once it stands on key.
func (s span) through(key string, reverse bool) span {
	if reverse {
		return span{key, s.hi}
	}
	return span{s.lo, key + "\x00"}
}

func (s span) size() int64 { return spanBytes + int64(len(s.lo)+len(s.hi)) }

// spanSet is a union of spans. The one that is growing stays out of the tree, so
// that a search's step costs two comparisons.
type spanSet struct {
	growing    span
	hasGrowing bool
	settled    btree.Map[string, string] // hi by lo; no two touch
	bytes      int64                     // of settled
}

func (set *spanSet) add(s span) {
	if set.hasGrowing && set.growing.touches(s) {
		set.growing = set.growing.join(s)
		return
	}
	if set.hasGrowing {
		set.settle(set.growing)
	}
	set.growing, set.hasGrowing = s, true
}

func (set *spanSet) settle(s span) {
	first := s.lo
	if before, ok := set.lastFrom(s.lo); ok && before.touches(s) {
		first = before.lo
	}
	var absorbed []span
	set.settled.Ascend(first, func(lo, hi string) bool {
		if s.reaches(lo) {
			absorbed = append(absorbed, span{lo, hi})
		}
		return s.reaches(lo)
	})
	for _, other := range absorbed {
		set.settled.Delete(other.lo)
		set.bytes -= other.size()
		s = s.join(other)
	}
	set.settled.Set(s.lo, s.hi)
	set.bytes += s.size()
}

// lastFrom returns the last settled span that starts at or before key.
func (set *spanSet) lastFrom(key string) (last span, found bool) {
	set.settled.Descend(key, func(lo, hi string) bool {
		last, found = span{lo, hi}, true
		return false
	})
	return last, found
}

func (set *spanSet) contains(key string) bool {
	if set.hasGrowing && set.growing.contains(key) {
		return true
	}
	last, found := set.lastFrom(key)
	return found && last.contains(key)
}

func (set *spanSet) all(yield func(span) bool) {
	if !set.hasGrowing || yield(set.growing) {
		set.settled.Scan(func(lo, hi string) bool { return yield(span{lo, hi}) })
	}
}

func emptied[T any](list []T) []T {
	if cap(list) > keepCapacity {
		return nil
	}
	clear(list)
	return list[:0]
}
