package logical

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
)

// ColumnSet is a set of columns. The zero value is empty. Only Add and AddAll change a set.
type ColumnSet []uint64

// SetOf returns the set of some columns.
func SetOf(ids ...expr.ColumnID) (s ColumnSet) {
	for _, id := range ids {
		s.Add(id)
	}
	return s
}

func (s *ColumnSet) grow(words int) {
	if words > len(*s) {
		*s = append(slices.Clip(*s), make(ColumnSet, words-len(*s))...)
	}
}

// Add adds a column.
func (s *ColumnSet) Add(id expr.ColumnID) {
	s.grow(int(id/64) + 1)
	(*s)[id/64] |= 1 << (id % 64)
}

// AddAll adds the columns of another set.
func (s *ColumnSet) AddAll(other ColumnSet) {
	s.grow(len(other))
	for i, word := range other {
		(*s)[i] |= word
	}
}

// Has reports whether a column is in the set.
func (s ColumnSet) Has(id expr.ColumnID) bool { return s.word(int(id/64))&(1<<(id%64)) != 0 }

func (s ColumnSet) word(i int) uint64 {
	if i < len(s) {
		return s[i]
	}
	return 0
}

// Empty reports whether the set has no column.
func (s ColumnSet) Empty() bool { return s.Within(nil) }

// Within reports whether other has every column of s.
func (s ColumnSet) Within(other ColumnSet) bool {
	for i, word := range s {
		if word&^other.word(i) != 0 {
			return false
		}
	}
	return true
}

// Overlaps reports whether the sets share a column.
func (s ColumnSet) Overlaps(other ColumnSet) bool {
	for i, word := range s {
		if word&other.word(i) != 0 {
			return true
		}
	}
	return false
}

// Union returns the columns of either set.
func (s ColumnSet) Union(other ColumnSet) ColumnSet {
	union := slices.Clone(s)
	union.AddAll(other)
	return union
}

// Intersection returns the columns of both sets.
func (s ColumnSet) Intersection(other ColumnSet) ColumnSet {
	both := slices.Clone(s)
	for i := range both {
		both[i] &= other.word(i)
	}
	return both
}

// Without returns the columns of s that other lacks.
func (s ColumnSet) Without(other ColumnSet) ColumnSet {
	rest := slices.Clone(s)
	for i := range rest {
		rest[i] &^= other.word(i)
	}
	return rest
}

// All yields the columns in order.
func (s ColumnSet) All() iter.Seq[expr.ColumnID] {
	return func(yield func(expr.ColumnID) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(expr.ColumnID(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// List returns the columns in order.
func (s ColumnSet) List() []expr.ColumnID { return slices.Collect(s.All()) }
