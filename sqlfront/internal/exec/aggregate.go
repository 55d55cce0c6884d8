package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
)

func (r *Run) newAggregate(n *plan.Aggregate) iterator {
	if n.Sorted {
		return r.newSortedAggregate(n, r.build(n.Input))
	}
	h := &hashAggregate{
		run: r, node: n, input: r.build(n.Input), keys: newKeyMaker(&r.Env, logical.Ascending(n.Keys)),
		groups: keySet{account: account{run: r}}, rows: rowBuffer{account: account{run: r}}, overflow: newSorter(r, n.Spill),
	}
	h.rest = r.newSortedAggregate(n, h.overflow)
	r.onClose(h.release)
	return h
}

// hashAggregate gives its groups in the order in which they first appear. Once memory is short
// it starts no more of them: the rows of any further group are sorted, and grouped at the end.
type hashAggregate struct {
	run   *Run
	node  *plan.Aggregate
	input iterator
	keys  keyMaker

	groups       keySet
	rows         rowBuffer          // the first of each group
	accumulators []expr.Accumulator // those of each group in turn
	full         bool
	at           int

	overflow *sorter
	rest     iterator
}

func (h *hashAggregate) release() {
	h.groups.release()
	h.rows.release()
	h.overflow.release()
	h.accumulators, h.full, h.at = nil, false, 0
}

func (h *hashAggregate) open() error {
	h.release()
	if err := h.run.drain(h.input, h.addRow); err != nil || !h.full {
		return err
	}
	return h.rest.open()
}

func (h *hashAggregate) addRow() error {
	key, err := h.keys.make()
	if err != nil {
		return err
	}
	group := h.groups.find(key)
	if group < 0 {
		if !h.full {
			if h.full, err = h.run.overflows(h.groups.held + h.rows.held); err != nil {
				return err
			}
		}
		if h.full {
			return h.overflow.add(key)
		}
		if group, err = h.addGroup(key); err != nil {
			return err
		}
	}
	calls := len(h.node.Calls)
	for _, accumulator := range h.accumulators[group*calls:][:calls] {
		if err := accumulator.Add(&h.run.Env); err != nil {
			return err
		}
	}
	return nil
}

func (h *hashAggregate) addGroup(key []byte) (group int, err error) {
	size := 0
	for _, call := range h.node.Calls {
		const interfaceSize = 16
		accumulator := call.New()
		h.accumulators, size = append(h.accumulators, accumulator), size+interfaceSize+int(accumulator.Size())
	}
	if group, _, err = h.groups.add(key); err == nil {
		err = h.groups.charge(size)
	}
	if err == nil {
		err = h.rows.add(h.node.Carry)
	}
	return group, err
}

func (h *hashAggregate) next() (_ bool, err error) {
	if h.at == h.groups.len() {
		if !h.full {
			return false, nil
		}
		return h.rest.next()
	}
	group, env := h.at, &h.run.Env
	h.at++
	for i, call := range h.node.Calls {
		if env.Columns[call.Column], err = h.accumulators[group*len(h.node.Calls)+i].Result(env); err != nil {
			return false, err
		}
	}
	if err := h.run.tick(); err != nil {
		return false, err
	}
	return true, h.rows.restore(group, h.node.Carry)
}
