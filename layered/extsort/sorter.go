package extsort

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"unsafe"
)

// A chunk of pairs starts small, for the many sorts that are, and grows to the largest size.
const (
	firstChunk   = 512
	largestChunk = 32 << 10
	// idlePairs is the most for which an empty sorter keeps room.
	idlePairs = 128
)

// Sorter gathers pairs and gives them back in key order, and for equal keys in the
// order of Add. It never writes again to bytes that it has returned. The zero value
// is empty, and one that has spilled must be Reset.
type Sorter struct {
	chunks [][]byte // each key and then its value, in the order of Add
	pairs  []pair
	memory int64
	given  int // of the pairs, by Next
	spill  *spill
}

type pair struct {
	head             uint64 // eight bytes of the key, from the first in which keys differ
	chunk, offset    uint32
	keyLen, valueLen uint32
}

// Add copies a pair.
func (s *Sorter) Add(key, value []byte) {
	size, last := len(key)+len(value), len(s.chunks)-1
	if last < 0 || len(s.chunks[last])+size > cap(s.chunks[last]) {
		last++
		room := max(size, min(firstChunk<<min(last, 8), largestChunk))
		s.chunks, s.memory = append(s.chunks, make([]byte, 0, room)), s.memory+int64(room)
	}
	s.pairs = append(s.pairs, pair{0, uint32(last), uint32(len(s.chunks[last])), uint32(len(key)), uint32(len(value))})
	s.chunks[last] = append(append(s.chunks[last], key...), value...)
	s.memory += int64(unsafe.Sizeof(pair{}))
}

// Len returns how many pairs are in memory.
func (s *Sorter) Len() int { return len(s.pairs) }

// Size returns the bytes that the pairs take in memory, and in the file.
func (s *Sorter) Size() (memory, disk int64) {
	if s.spill != nil {
		disk = s.spill.size
	}
	return s.memory, disk
}

// Trim drops all but the first n of the pairs in memory, and returns the last key that stays.
// It needs 0 < n <= Len.
func (s *Sorter) Trim(n int) (last []byte) {
	s.sortMemory()
	old := *s
	s.chunks, s.pairs, s.memory = nil, s.pairs[:0], 0
	for _, p := range old.pairs[:n] {
		last = old.key(p)
		s.Add(last, old.value(p))
	}
	return last
}

// Spill moves the pairs in memory to the file, as a sorted run.
func (s *Sorter) Spill() (err error) {
	if s.spill == nil {
		if s.spill, err = newSpill(); err != nil {
			return err
		}
	}
	s.sortMemory()
	for _, p := range s.pairs {
		s.spill.add(s.key(p), s.value(p))
	}
	s.dropMemory()
	return s.spill.endRun()
}

// Sort ends the adding. If there are runs, it reads them through about so many bytes of buffers.
func (s *Sorter) Sort(buffers int64) error {
	if s.given = 0; s.spill == nil {
		s.sortMemory()
		return nil
	}
	if err := s.Spill(); err != nil {
		return err
	}
	s.pairs = nil
	return s.spill.startMerge(buffers)
}

// Next returns the next pair after Sort.
func (s *Sorter) Next() (key, value []byte, found bool, err error) {
	if s.spill != nil {
		return s.spill.next()
	}
	if s.given == len(s.pairs) {
		return nil, nil, false, nil
	}
	p := s.pairs[s.given]
	s.given++
	return s.key(p), s.value(p), true, nil
}

// Reset empties the sorter, and removes its file.
func (s *Sorter) Reset() {
	if s.spill != nil {
		s.spill.close()
	}
	s.dropMemory()
	s.spill, s.given = nil, 0
	if cap(s.pairs) > idlePairs {
		s.chunks, s.pairs = nil, nil
	}
}

func (s *Sorter) dropMemory() {
	clear(s.chunks)
	s.chunks, s.pairs, s.memory = s.chunks[:0], s.pairs[:0], 0
}

func (s *Sorter) key(p pair) []byte { return s.chunks[p.chunk][p.offset:][:p.keyLen:p.keyLen] }

func (s *Sorter) value(p pair) []byte {
	return s.chunks[p.chunk][p.offset:][p.keyLen:][:p.valueLen:p.valueLen]
}

// sortMemory settles a tie by the pairs' places, which rise in the order of Add.
func (s *Sorter) sortMemory() {
	if len(s.pairs) < 2 {
		return
	}
	common := s.commonPrefix()
	for i, p := range s.pairs {
		var head [8]byte
		copy(head[:], s.key(p)[common:])
		s.pairs[i].head = binary.BigEndian.Uint64(head[:])
	}
	slices.SortFunc(s.pairs, func(a, b pair) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		if order := bytes.Compare(s.key(a), s.key(b)); order != 0 {
			return order
		}
		// Only an empty pair shares its offset with the next.
		return cmp.Or(cmp.Compare(a.chunk, b.chunk), cmp.Compare(a.offset, b.offset), cmp.Compare(a.valueLen, b.valueLen))
	})
}

// commonPrefix returns the length of what all keys start with.
func (s *Sorter) commonPrefix() int {
	common := s.key(s.pairs[0])
	for _, p := range s.pairs[1:] {
		key, n := s.key(p), 0
		for n < len(common) && n < len(key) && common[n] == key[n] {
			n++
		}
		common = common[:n]
	}
	return len(common)
}
