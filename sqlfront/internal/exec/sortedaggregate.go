package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// sortedAggregate groups rows that come sorted by their keys, and holds one group at a time.
// A level is a number of leading keys. With ROLLUP there is a group at each level.
type sortedAggregate struct {
	run     *Run
	node    *plan.Aggregate
	input   iterator
	domains []value.Domain
	levels  []*totals // nil where there is no group

	keys, nextKeys []value.Value
	first, ahead   saved // the group's first row, and that of the next
	started, ended bool
	// The groups from level due down to level lowest have ended, and are yet to be given.
	due, lowest int
}

func (r *Run) newSortedAggregate(n *plan.Aggregate, input iterator) *sortedAggregate {
	a := &sortedAggregate{
		run: r, node: n, input: input, levels: make([]*totals, len(n.Keys)+1), first: newSaved(n.Carry), ahead: newSaved(n.Carry),
		keys: make([]value.Value, len(n.Keys)), nextKeys: make([]value.Value, len(n.Keys)),
	}
	for _, key := range n.Keys {
		a.domains = append(a.domains, value.DomainOf(key.Type))
	}
	for level := range a.levels {
		if n.Rollup != nil || level == len(n.Keys) {
			a.levels[level] = r.newTotals(n)
		}
	}
	r.onClose(a.release)
	return a
}

func (a *sortedAggregate) release() {
	for _, values := range [...][]value.Value{a.keys, a.nextKeys, a.first.values, a.ahead.values} {
		clear(values)
	}
	for _, t := range a.levels {
		if t != nil {
			t.reset()
		}
	}
}

func (a *sortedAggregate) open() error {
	a.release()
	a.started, a.ended, a.due, a.lowest = false, false, -1, 0
	return a.input.open()
}

func (a *sortedAggregate) next() (bool, error) {
	if a.due < a.lowest {
		if a.ended {
			return false, nil
		}
		if err := a.readGroup(); err != nil {
			return false, err
		}
		if !a.started && len(a.node.Keys) > 0 {
			if a.node.Rollup == nil {
				return false, nil
			}
			a.due = 0 // No row has only the grand total.
		}
	}
	env, level := &a.run.Env, a.due
	a.due--
	if err := a.levels[level].finish(); err != nil {
		return false, err
	}
	a.first.restore(env)
	if rollup := a.node.Rollup; rollup != nil {
		env.Columns[rollup.Level] = value.Int(int64(level))
		for i := len(a.keys) - 1; i >= 0; i-- { // Of a key that stands twice, the first place counts.
			if env.Columns[rollup.Columns[i]] = a.keys[i]; i >= level {
				env.Columns[rollup.Columns[i]] = value.Value{}
			}
		}
	}
	return true, nil
}

// readGroup reads up to the first row of the next group.
func (a *sortedAggregate) readGroup() error {
	env := &a.run.Env
	if a.started {
		a.ahead.restore(env)
		if err := a.startGroup(); err != nil {
			return err
		}
	}
	for {
		found, err := a.input.next()
		if a.ended = !found; a.ended || err != nil {
			a.endGroups(-1)
			return err
		}
		same, err := a.sameKeys()
		if err != nil {
			return err
		}
		switch {
		case !a.started:
			a.started, err = true, a.startGroup()
		case same == len(a.keys):
			err = a.addRow()
		default:
			a.ahead.save(env)
			a.endGroups(same)
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// endGroups ends the groups above a level.
func (a *sortedAggregate) endGroups(level int) {
	if a.due, a.lowest = len(a.keys), level+1; a.node.Rollup == nil {
		a.lowest = a.due
	}
}

// sameKeys evaluates the current row's keys, and returns how many of the first are those of the group.
func (a *sortedAggregate) sameKeys() (same int, err error) {
	for i, key := range a.node.Keys {
		if a.nextKeys[i], err = key.Eval(&a.run.Env); err != nil {
			return 0, err
		}
		if same == i && a.domains[i].Compare(a.keys[i], a.nextKeys[i]) == 0 {
			same++
		}
	}
	return same, nil
}

func (a *sortedAggregate) startGroup() error {
	copy(a.keys, a.nextKeys)
	a.first.save(&a.run.Env)
	return a.addRow()
}

func (a *sortedAggregate) addRow() error {
	if a.node.Rollup == nil {
		return a.levels[len(a.keys)].add()
	}
	for _, t := range a.levels {
		if err := t.add(); err != nil {
			return err
		}
	}
	return nil
}

// totals are the aggregates of one group.
type totals struct {
	account
	calls        []logical.Call
	accumulators []expr.Accumulator
	distinct     []*distinctArguments // nil for a call without DISTINCT
	rows         int
}

// distinctArguments lets each value of a call's arguments through once. When memory is short,
// the rows with values that it has not seen are sorted, and let through at the group's end.
type distinctArguments struct {
	keys     keyMaker
	seen     keySet
	overflow *sorter
}

func (r *Run) newTotals(n *plan.Aggregate) *totals {
	calls := n.Calls
	t := &totals{account: account{run: r}, calls: calls, distinct: make([]*distinctArguments, len(calls))}
	for i, call := range calls {
		t.accumulators = append(t.accumulators, call.New())
		if call.Distinct {
			t.distinct[i] = &distinctArguments{
				keys: newKeyMaker(&r.Env, logical.Ascending(call.Args)), seen: keySet{account: account{run: r}},
				overflow: newSorter(r, n.Spill),
			}
		}
	}
	return t
}

func (t *totals) add() error {
	for i, accumulator := range t.accumulators {
		if d := t.distinct[i]; d != nil {
			if first, err := d.admit(); !first || err != nil {
				if err != nil {
					return err
				}
				continue
			}
		}
		if err := accumulator.Add(&t.run.Env); err != nil {
			return err
		}
	}
	const weighEvery = 64
	if t.rows++; t.rows%weighEvery != 0 {
		return nil
	}
	size := int64(0)
	for _, accumulator := range t.accumulators {
		size += accumulator.Size()
	}
	return t.charge(int(max(size-t.held, 0)))
}

func (d *distinctArguments) admit() (first bool, err error) {
	key, err := d.keys.make()
	if err != nil || d.keys.hasNull {
		return false, err
	}
	full, err := d.seen.run.overflows(d.seen.held)
	switch {
	case err != nil:
	case d.overflow.empty() && !full:
		_, first, err = d.seen.add(key)
	case d.seen.find(key) < 0:
		err = d.overflow.add(key)
	}
	return first, err
}

// flush adds the rows that overflowed, one for each value. It leaves the registers as they were.
func (d *distinctArguments) flush(accumulator expr.Accumulator) error {
	env, before := &d.seen.run.Env, newSaved(d.overflow.columns)
	before.save(env)
	defer before.restore(env)
	var last []byte
	return d.seen.run.drain(d.overflow, func() error {
		if last != nil && string(last) == string(d.overflow.key) {
			return nil
		}
		last = d.overflow.key
		return accumulator.Add(env)
	})
}

// finish writes the results to their registers, and starts anew.
func (t *totals) finish() (err error) {
	env := &t.run.Env
	for i, accumulator := range t.accumulators {
		if d := t.distinct[i]; d != nil && !d.overflow.empty() {
			if err := d.flush(accumulator); err != nil {
				return err
			}
		}
		if env.Columns[t.calls[i].Column], err = accumulator.Result(env); err != nil {
			return err
		}
	}
	t.reset()
	return nil
}

func (t *totals) reset() {
	t.release()
	for i, accumulator := range t.accumulators {
		accumulator.Reset()
		if d := t.distinct[i]; d != nil {
			d.seen.reset()
			d.overflow.release()
		}
	}
}
