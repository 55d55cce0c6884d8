package exec

import (
	"hash/maphash"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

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

// keyMaker turns the values of some expressions into bytes that compare as they do.
type keyMaker struct {
	env     *expr.Env
	parts   []keyPart
	key     []byte
	hasNull bool // one part of the last key is NULL
}

type keyPart struct {
	eval       expr.Eval
	domain     value.Domain
	descending bool
}

// newKeyMaker compares each expression as its own type does, unless there are domains.
func newKeyMaker(env *expr.Env, keys []logical.SortKey, domains ...value.Domain) keyMaker {
	m := keyMaker{env: env, parts: make([]keyPart, len(keys))}
	for i, key := range keys {
		m.parts[i] = keyPart{key.Value.Eval, value.DomainOf(key.Value.Type), key.Descending}
		if len(domains) > 0 {
			m.parts[i].domain = domains[i]
		}
	}
	return m
}

// make returns the key of the current row, which is good until the next call.
func (m *keyMaker) make() ([]byte, error) {
	m.key, m.hasNull = m.key[:0], false
	for i := range m.parts {
		part := &m.parts[i]
		v, err := part.eval(m.env)
		if err != nil {
			return nil, err
		}
		start := len(m.key)
		m.key, m.hasNull = part.domain.AppendKey(m.key, v), m.hasNull || v.IsNull()
		for at := start; part.descending && at < len(m.key); at++ {
			m.key[at] = ^m.key[at]
		}
	}
	return m.key, nil
}
