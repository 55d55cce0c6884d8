package exec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
)

// sorter orders rows by keys of bytes, and keeps equal ones in the order in which they came.
// When its memory is full it writes a sorted run to a file, and in the end it merges the runs.
type sorter struct {
	account
	columns []expr.ColumnID
	// keep is how many of the first rows are wanted, or 0 for all. No row from cutoff on is among them.
	keep   int
	cutoff []byte

	arena   arena
	entries []entry
	encoded []byte
	at      int

	runs *sortedRuns // nil until the first spill
	// key is that of the row that was given last.
	key []byte
}

// entry is a key and, after it, its row.
type entry struct {
	prefix  uint64 // the key's first bytes
	place   place
	keySize uint32
}

const entrySize = 24

func newSorter(r *Run, columns []expr.ColumnID) *sorter {
	s := &sorter{account: account{run: r}, columns: columns}
	r.onClose(s.release)
	return s
}

func (s *sorter) keyOf(e entry) []byte { return s.arena.at(e.place)[:e.keySize] }

func (s *sorter) empty() bool { return len(s.entries) == 0 && s.runs == nil }

// add keeps the current row under a key.
func (s *sorter) add(key []byte) error {
	if s.cutoff != nil && bytes.Compare(key, s.cutoff) >= 0 {
		return nil
	}
	s.encoded = appendRow(s.encoded[:0], &s.run.Env, s.columns)
	if err := s.insert(key, s.encoded); err != nil {
		return err
	}
	const leastBatch = 64
	switch {
	case s.keep > 0 && len(s.entries) >= max(2*s.keep, leastBatch):
		return s.trim()
	case s.held > s.run.SortBuffer || s.run.Budget.Crowded(s.held):
		return s.spill()
	}
	return nil
}

func (s *sorter) insert(key, row []byte) error {
	at, grown := s.arena.add(key, row)
	s.entries = append(s.entries, entry{place: at, keySize: uint32(len(key))})
	return s.charge(grown + entrySize)
}

// sort orders the entries. Their places rise with their arrival, which settles a tie.
func (s *sorter) sort() {
	if len(s.entries) < 2 {
		return
	}
	// What all keys start with tells none apart.
	common := s.keyOf(s.entries[0])
	for _, e := range s.entries[1:] {
		key, n := s.keyOf(e), 0
		for n < len(common) && n < len(key) && common[n] == key[n] {
			n++
		}
		common = common[:n]
	}
	for i, e := range s.entries {
		var prefix [8]byte
		copy(prefix[:], s.keyOf(e)[len(common):])
		s.entries[i].prefix = binary.BigEndian.Uint64(prefix[:])
	}
	slices.SortFunc(s.entries, func(a, b entry) int {
		if a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return cmp.Or(bytes.Compare(s.keyOf(a), s.keyOf(b)), cmp.Compare(a.place.chunk, b.place.chunk), cmp.Compare(a.place.offset, b.place.offset))
	})
}

// trim drops the rows that can no longer be among the first.
func (s *sorter) trim() error {
	s.sort()
	old, kept := s.arena, s.entries[:s.keep]
	s.cutoff = s.keyOf(kept[len(kept)-1])
	s.account.release()
	s.arena, s.entries = arena{}, s.entries[:0]
	for _, e := range kept {
		both := old.at(e.place)
		if err := s.insert(both[:e.keySize], both[e.keySize:]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) spill() (err error) {
	if s.runs == nil {
		if s.runs, err = newSortedRuns(s.run); err != nil {
			return err
		}
	}
	s.sort()
	for _, e := range s.entries {
		if err := s.runs.add(s.arena.at(e.place), e.keySize); err != nil {
			return err
		}
	}
	s.runs.endRun()
	s.account.release()
	s.arena.reset()
	s.entries = s.entries[:0]
	return s.run.Env.Ctx.Err()
}

// open ends the adding, and starts to give the rows.
func (s *sorter) open() error {
	if s.at = 0; s.runs == nil {
		s.sort()
		return nil
	}
	if err := s.spill(); err != nil {
		return err
	}
	return s.runs.startMerge()
}

func (s *sorter) next() (found bool, err error) {
	if err := s.run.tick(); err != nil {
		return false, err
	}
	var row []byte
	if s.runs != nil {
		s.key, row, found, err = s.runs.next()
	} else if found = s.at < len(s.entries); found {
		e := s.entries[s.at]
		s.key, row, s.at = s.keyOf(e), s.arena.at(e.place)[e.keySize:], s.at+1
	}
	if !found || err != nil {
		return false, err
	}
	return true, restoreRow(row, &s.run.Env, s.columns)
}

// release empties the sorter.
func (s *sorter) release() {
	if s.empty() {
		return
	}
	s.account.release()
	s.arena.reset()
	if s.runs != nil {
		s.runs.file.close()
	}
	s.entries, s.runs, s.cutoff, s.key = s.entries[:0], nil, nil, nil
	if cap(s.entries) > 2*idleSlots || cap(s.encoded) > firstChunk {
		s.entries, s.encoded, s.arena = nil, nil, arena{}
	}
}
