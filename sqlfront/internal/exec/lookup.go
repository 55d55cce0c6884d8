package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
)

// keptRows are the rows of a query, which are good for as long as the outer columns that it reads stay the same.
type keptRows struct {
	rowBuffer
	filled    bool
	dependsOn saved
	fill      func() error
}

func (r *Run) newKeptRows(dependsOn []expr.ColumnID) *keptRows {
	k := &keptRows{rowBuffer: rowBuffer{account: account{run: r}}, dependsOn: newSaved(dependsOn)}
	r.onClose(func() {
		k.release()
		k.filled = false
		clear(k.dependsOn.values)
	})
	return k
}

// refresh runs the query unless its rows are still good.
func (k *keptRows) refresh() error {
	if k.filled && k.dependsOn.unchanged(&k.run.Env) {
		return nil
	}
	k.release()
	k.dependsOn.save(&k.run.Env)
	err := k.fill()
	k.filled = err == nil
	return err
}

// lookup is a hash table of rows. Those of one key form a chain, in the order of the input.
type lookup struct {
	*keptRows
	node         *plan.Lookup
	input        iterator
	build, probe keyMaker

	keys        keySet
	first, last []int32 // by key
	following   []int32 // by row
	at          int32
}

const endOfChain = -1

func (r *Run) newLookup(n *plan.Lookup) iterator {
	if r.borrowed != nil && len(n.DependsOn) == 0 {
		return r.borrowLookup(n)
	}
	l := &lookup{
		keptRows: r.newKeptRows(n.DependsOn), node: n, input: r.build(n.Input), keys: keySet{account: account{run: r}},
		build: newKeyMaker(&r.Env, logical.Ascending(n.Build), n.Domains...),
		probe: newKeyMaker(&r.Env, logical.Ascending(n.Probe), n.Domains...),
	}
	l.fill = func() error {
		l.forget()
		return r.drain(l.input, l.addRow)
	}
	r.onClose(l.forget)
	r.lookups = append(r.lookups, l)
	return l
}

func (l *lookup) forget() {
	l.keys.release()
	l.first, l.last, l.following = nil, nil, nil
}

func (l *lookup) addRow() error {
	key, err := l.build.make()
	if l.build.hasNull || err != nil {
		return err
	}
	number, added, err := l.keys.add(key)
	if err != nil {
		return err
	}
	row := int32(l.len())
	if l.following = append(l.following, endOfChain); added {
		l.first, l.last = append(l.first, row), append(l.last, row)
	} else {
		l.following[l.last[number]], l.last[number] = row, row
	}
	return l.add(l.node.Carry)
}

func (l *lookup) open() error {
	l.at = endOfChain
	key, err := l.probe.make()
	if l.probe.hasNull || err != nil {
		return err
	}
	if err := l.refresh(); err != nil {
		return err
	}
	l.at = l.firstRow(key)
	return nil
}

func (l *lookup) firstRow(key []byte) int32 {
	if number := l.keys.find(key); number >= 0 {
		return l.first[number]
	}
	return endOfChain
}

func (l *lookup) next() (bool, error) {
	row := l.at
	if row == endOfChain {
		return false, nil
	}
	if err := l.run.tick(); err != nil {
		return false, err
	}
	l.at = l.following[row]
	return true, l.restore(int(row), l.node.Carry)
}

// shared reads the rows of a common table expression.
type shared struct {
	replay
	common *keptRows
}

func (r *Run) newShared(n *plan.Shared) iterator {
	if r.borrowed != nil && len(n.Common.DependsOn) == 0 {
		return &borrowedRows{run: r, columns: n.Columns, rows: r.borrowed.commons[n.Common]}
	}
	common := r.commons[n.Common]
	if common == nil {
		common = r.newKeptRows(n.Common.DependsOn)
		if r.commons == nil {
			r.commons = map[*plan.Common]*keptRows{}
		}
		r.commons[n.Common] = common
		input := r.newBranch(n.Common.Query, n.Common.Columns)
		common.fill = func() error {
			return r.drain(input, func() error { return common.add(n.Common.Columns) })
		}
	}
	return &shared{replay{run: r, columns: n.Columns, rows: &common.rowBuffer}, common}
}

func (s *shared) open() error {
	s.at = 0
	return s.common.refresh()
}
