package exec

import (
	"bytes"
	"cmp"

	"github.com/layersql/layersql/layered/extsort"
	"github.com/layersql/layersql/sqlfront/internal/expr"
)

// sorter orders rows by keys of bytes, within the statement's memory and sort space.
// It keeps equal ones in the order in which they came.
type sorter struct {
	account
	columns []expr.ColumnID
	// keep is how many of the first rows are wanted, or 0 for all. No row from cutoff on is among them.
	keep   int
	cutoff []byte

	rows    extsort.Sorter
	encoded []byte
	spilled int64 // the bytes of sort space that it holds
	// key is that of the row that was given last.
	key []byte
}

func newSorter(r *Run, columns []expr.ColumnID) *sorter {
	s := &sorter{account: account{run: r}, columns: columns}
	r.onClose(s.release)
	return s
}

func (s *sorter) empty() bool { return s.rows.Len() == 0 && s.spilled == 0 }

// add keeps the current row under a key.
func (s *sorter) add(key []byte) error {
	if s.cutoff != nil && bytes.Compare(key, s.cutoff) >= 0 {
		return nil
	}
	s.encoded = appendRow(s.encoded[:0], &s.run.Env, s.columns)
	s.rows.Add(key, s.encoded)
	const leastBatch = 64
	if s.keep > 0 && s.rows.Len() >= max(2*s.keep, leastBatch) {
		s.cutoff = s.rows.Trim(s.keep)
		s.account.release()
	}
	memory, _ := s.rows.Size()
	if err := s.charge(int(memory - s.held)); err != nil {
		return err
	}
	if s.held > s.run.SortBuffer || s.run.Budget.Crowded(s.held) {
		return s.spill()
	}
	return nil
}

func (s *sorter) spill() error {
	failure := s.rows.Spill()
	s.account.release()
	before := s.spilled
	_, s.spilled = s.rows.Size()
	return cmp.Or(errSpill(failure), s.run.Budget.ChargeDisk(s.spilled-before), s.run.Env.Ctx.Err())
}

// open ends the adding, and starts to give the rows.
func (s *sorter) open() error {
	if s.spilled > 0 {
		if err := s.spill(); err != nil {
			return err
		}
	}
	return errSpill(s.rows.Sort(s.run.SortBuffer))
}

func (s *sorter) next() (found bool, err error) {
	if err := s.run.tick(); err != nil {
		return false, err
	}
	key, row, found, err := s.rows.Next()
	if !found {
		return false, errSpill(err)
	}
	s.key = key
	return true, restoreRow(row, &s.run.Env, s.columns)
}

// release empties the sorter.
func (s *sorter) release() {
	if s.empty() {
		return
	}
	s.account.release()
	s.rows.Reset()
	_ = s.run.Budget.ChargeDisk(-s.spilled) // Giving back cannot fail.
	s.spilled, s.cutoff, s.key = 0, nil, nil
	if cap(s.encoded) > firstChunk {
		s.encoded = nil
	}
}
