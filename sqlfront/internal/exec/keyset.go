package exec

import "hash/maphash"

// keySet numbers distinct keys from 0, in the order in which they are added. It holds no
// pointers, so the collector has nothing to trace in it.
type keySet struct {
	account
	// slots is an open-addressed table. A slot has a key's hash in its high half, and its number plus 1 in the low.
	slots []uint64
	ends  []int // of each key in bytes
	bytes []byte
}

var seed = maphash.MakeSeed()

const (
	numberMask = 1<<32 - 1
	// idleSlots is the largest table that is kept from one use to the next.
	idleSlots = 64
)

func (s *keySet) len() int { return len(s.ends) }

func (s *keySet) key(number int) []byte {
	if number == 0 {
		return s.bytes[:s.ends[0]]
	}
	return s.bytes[s.ends[number-1]:s.ends[number]]
}

// slotOf returns the slot that has a key, or else the empty one where it belongs.
func (s *keySet) slotOf(key []byte, hash uint64) *uint64 {
	mask := uint64(len(s.slots) - 1)
	for i := hash >> 32 & mask; ; i = (i + 1) & mask {
		slot := &s.slots[i]
		if *slot == 0 || *slot&^numberMask == hash && string(s.key(int(*slot&numberMask)-1)) == string(key) {
			return slot
		}
	}
}

// find returns a key's number, or -1.
func (s *keySet) find(key []byte) int {
	if len(s.ends) == 0 {
		return -1
	}
	return int(*s.slotOf(key, maphash.Bytes(seed, key)&^numberMask)&numberMask) - 1
}

// add returns a key's number, and whether it is new.
func (s *keySet) add(key []byte) (number int, added bool, err error) {
	if 2*len(s.ends) >= len(s.slots) {
		s.grow()
	}
	hash := maphash.Bytes(seed, key) &^ numberMask
	slot := s.slotOf(key, hash)
	if *slot != 0 {
		return int(*slot&numberMask) - 1, false, nil
	}
	s.bytes = append(s.bytes, key...)
	s.ends = append(s.ends, len(s.bytes))
	*slot = hash | uint64(len(s.ends))
	const overhead = 36 // an end, and a share of the slots
	return len(s.ends) - 1, true, s.charge(len(key) + overhead)
}

func (s *keySet) grow() {
	old := s.slots
	s.slots = make([]uint64, max(2*len(old), 16))
	mask := uint64(len(s.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			i := slot >> 32 & mask
			for s.slots[i] != 0 {
				i = (i + 1) & mask
			}
			s.slots[i] = slot
		}
	}
}

// reset empties the set.
func (s *keySet) reset() {
	if len(s.ends) == 0 {
		return
	}
	s.account.release()
	if len(s.slots) > idleSlots || cap(s.bytes) > 64*idleSlots {
		s.slots, s.ends, s.bytes = nil, nil, nil
		return
	}
	clear(s.slots)
	s.ends, s.bytes = s.ends[:0], s.bytes[:0]
}

func (s *keySet) release() { s.reset() }
