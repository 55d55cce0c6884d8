package exec

import (
	"bytes"
	"encoding/binary"

	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
)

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
		if d.overflowed = d.run.Budget.Crowded(d.seen.held); d.overflowed {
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
