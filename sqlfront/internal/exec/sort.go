package exec

import (
	"bytes"
	"math"

	"github.com/layersql/layersql/sqlfront/internal/plan"
)

// sort is ORDER BY. Its rows are with few until there are too many, and from then on with the sorter.
type sort struct {
	*sorter
	node  *plan.Sort
	input iterator
	keys  keyMaker
	few   fewRows
	many  bool
	// added counts the rows, until the first spill.
	added float64
}

func (r *Run) newSort(n *plan.Sort) *sort {
	s := &sort{sorter: newSorter(r, n.Carry), node: n, input: r.build(n.Input), keys: newKeyMaker(&r.Env, n.Keys)}
	s.few = fewRows{keys: &s.keys, columns: n.Carry}
	r.onClose(s.few.release)
	return s
}

func (s *sort) open() error {
	s.release()
	s.few.release()
	s.keep, s.added, s.many = 0, 0, false
	if s.node.Top != nil {
		offset, count, err := bounds(&s.run.Env, s.node.Top)
		if err != nil {
			return err
		}
		if offset+count < math.MaxInt32 {
			s.keep = int(offset + count)
		}
	}
	if err := s.run.drain(s.input, s.addRow); err != nil {
		return err
	}
	if s.many {
		return s.sorter.open()
	}
	s.few.sort(s.node.Unique)
	return nil
}

func (s *sort) next() (bool, error) {
	if !s.many {
		_, found := s.few.next()
		return found, nil
	}
	for {
		last := s.key
		if found, err := s.sorter.next(); !found || !s.node.Unique || last == nil || !bytes.Equal(last, s.key) {
			return found, err
		}
	}
}

func (s *sort) addRow() error {
	if s.many {
		key, err := s.keys.make()
		if err != nil {
			return err
		}
		return s.addKeyed(key)
	}
	if err := s.few.add(); err != nil || !s.few.full() {
		return err
	}
	// The last row to be restored is the current one, so the input finds its registers as it left them.
	s.many = true
	defer s.few.release()
	for keys, found := s.few.next(); found; keys, found = s.few.next() {
		if err := s.addKeyed(s.keys.of(keys)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sort) addKeyed(key []byte) error {
	if s.spilled > 0 {
		return s.add(key)
	}
	s.added++
	if err := s.add(key); s.spilled == 0 || s.keep > 0 || err != nil {
		return err
	}
	// A sort that is bound to fill the disk fails now, and not after hours.
	return s.run.Budget.ForeseeDisk(float64(s.spilled) * (plan.CertainRows(s.node.Input)/s.added - 1))
}
