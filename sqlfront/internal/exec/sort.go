package exec

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
)

// sort is ORDER BY.
type sort struct {
	*sorter
	node  *plan.Sort
	input iterator
	keys  keyMaker
	// added counts the rows, until the first spill.
	added float64
}

func (r *Run) newSort(n *plan.Sort) *sort {
	return &sort{sorter: newSorter(r, n.Carry), node: n, input: r.build(n.Input), keys: newKeyMaker(&r.Env, n.Keys)}
}

func (s *sort) open() error {
	s.release()
	s.keep, s.added = 0, 0
	if s.node.Top != nil {
		offset, count, err := bounds(&s.run.Env, s.node.Top)
		if err != nil {
			return err
		}
		s.keep = int(min(offset+count, math.MaxInt32))
		if s.keep == math.MaxInt32 {
			s.keep = 0
		}
	}
	if err := s.run.drain(s.input, s.addRow); err != nil {
		return err
	}
	return s.sorter.open()
}

func (s *sort) next() (bool, error) {
	for {
		last := s.key
		if found, err := s.sorter.next(); !found || !s.node.Unique || last == nil || !bytes.Equal(last, s.key) {
			return found, err
		}
	}
}

func (s *sort) addRow() error {
	key, err := s.keys.make()
	if err != nil {
		return err
	}
	if s.runs != nil {
		return s.add(key)
	}
	s.added++
	if err := s.add(key); s.runs == nil || s.keep > 0 || err != nil {
		return err
	}
	// A sort that is bound to fill the disk fails now, and not after hours.
	return s.run.Budget.ForeseeDisk(float64(s.runs.file.size) * (plan.CertainRows(s.node.Input)/s.added - 1))
}

// distinct gives each row whose key is new as it comes. Once memory is short, the rows whose keys it has
// not seen are sorted by key to drop the duplicates, and then back into the order in which they came.
type distinct struct {
	run   *Run
	input iterator
	keys  keyMaker
	seen  keySet

	byKey, byArrival *sorter
	overflowed       bool
}

func (r *Run) newDistinct(n *plan.Distinct) *distinct {
	d := &distinct{
		run: r, input: r.build(n.Input), keys: newKeyMaker(&r.Env, logical.Ascending(n.Keys)), seen: keySet{account: account{run: r}},
		byKey: newSorter(r, n.Carry), byArrival: newSorter(r, n.Carry),
	}
	r.onClose(d.seen.release)
	return d
}

func (d *distinct) open() error {
	d.seen.reset()
	d.byArrival.release()
	d.overflowed = false
	return d.input.open()
}

func (d *distinct) next() (bool, error) {
	for !d.overflowed {
		if d.overflowed = d.run.crowded(d.seen.held); d.overflowed {
			if err := d.sortRest(); err != nil {
				return false, err
			}
			break
		}
		key, found, err := d.nextKey()
		if !found {
			return false, err
		}
		if _, added, err := d.seen.add(key); added || err != nil {
			return err == nil, err
		}
	}
	return d.byArrival.next()
}

func (d *distinct) nextKey() (key []byte, found bool, err error) {
	if found, err = d.input.next(); found && err == nil {
		key, err = d.keys.make()
	}
	return key, found && err == nil, err
}

func (d *distinct) sortRest() error {
	const arrivalSize = 8
	defer d.byKey.release()
	for arrival := uint64(0); ; arrival++ {
		key, found, err := d.nextKey()
		if found && d.seen.find(key) < 0 {
			err = d.byKey.add(binary.BigEndian.AppendUint64(key, arrival))
		}
		if err != nil {
			return err
		}
		if !found {
			break
		}
	}
	d.seen.reset()
	var last []byte
	err := d.run.drain(d.byKey, func() error {
		split := len(d.byKey.key) - arrivalSize
		key, arrival := d.byKey.key[:split], d.byKey.key[split:]
		if last != nil && bytes.Equal(key, last) {
			return nil
		}
		last = key
		return d.byArrival.add(arrival)
	})
	if err != nil {
		return err
	}
	return d.byArrival.open()
}
