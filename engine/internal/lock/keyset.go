package lock

import (
	"slices"

	"github.com/tidwall/btree"
)

// unsortedKeys bounds the sorting that one search may have to do for another owner.
const unsortedKeys = 4096

// keySet is a set of keys. Many come in order, and most are never searched, so it sorts the others only on demand.
type keySet struct {
	ascending []string // each was the highest when it came
	unsorted  []string
	sorted    btree.Set[string]
	bytes     int64
}

func (set *keySet) len() int { return len(set.ascending) + len(set.unsorted) + set.sorted.Len() }

// above reports whether a key is higher than all in the set.
func (set *keySet) above(key string) bool {
	return len(set.ascending) == 0 || key > set.ascending[len(set.ascending)-1]
}

func (set *keySet) add(key string) {
	set.bytes += spanBytes + int64(len(key))
	switch {
	case set.above(key):
		set.ascending = append(set.ascending, key)
	case len(set.unsorted) < unsortedKeys:
		set.unsorted = append(set.unsorted, key)
	default:
		set.sorted.Insert(key)
	}
}

func (set *keySet) sort() {
	for _, key := range set.unsorted {
		set.sorted.Insert(key)
	}
	set.unsorted = emptied(set.unsorted)
}

func (set *keySet) contains(key string) bool {
	if set.above(key) {
		return false
	}
	if _, found := slices.BinarySearch(set.ascending, key); found {
		return true
	}
	set.sort()
	return set.sorted.Contains(key)
}

// first returns the key that a search of s would meet first.
func (set *keySet) first(s span, reverse bool) (first string, found bool) {
	if set.above(s.lo) {
		return "", false
	}
	first, found = set.firstAscending(s, reverse)
	if other, ok := set.firstSorted(s, reverse); ok && (!found || (other > first) == reverse) {
		return other, true
	}
	return first, found
}

func (set *keySet) firstAscending(s span, reverse bool) (string, bool) {
	lo, _ := slices.BinarySearch(set.ascending, s.lo)
	hi := len(set.ascending)
	if s.hi != "" {
		hi, _ = slices.BinarySearch(set.ascending, s.hi)
	}
	switch {
	case lo >= hi:
		return "", false
	case reverse:
		return set.ascending[hi-1], true
	}
	return set.ascending[lo], true
}

func (set *keySet) firstSorted(s span, reverse bool) (first string, found bool) {
	set.sort()
	visit := func(key string) bool {
		first, found = key, s.contains(key)
		return reverse && key == s.hi
	}
	switch {
	case !reverse:
		set.sorted.Ascend(s.lo, visit)
	case s.hi == "":
		set.sorted.Reverse(visit)
	default:
		set.sorted.Descend(s.hi, visit)
	}
	return first, found
}

// emptied returns a set with no keys, in this one's memory.
func (set *keySet) emptied() keySet {
	return keySet{ascending: emptied(set.ascending), unsorted: emptied(set.unsorted)}
}
