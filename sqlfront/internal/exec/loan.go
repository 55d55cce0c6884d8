package exec

import (
	"errors"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// loan is what an execution has computed for good and holds in memory. Workers read it, and compute none of it again.
type loan struct {
	lookups map[*plan.Lookup]*lookup
	commons map[*plan.Common]*keptRows
	results map[int]value.Value // by subquery
}

var errNotLent = errors.New("the worker needs what its statement has not computed yet")

func (r *Run) lend() *loan {
	l := &loan{map[*plan.Lookup]*lookup{}, map[*plan.Common]*keptRows{}, map[int]value.Value{}}
	for _, table := range r.lookups {
		if table.isFinal() {
			l.lookups[table.node] = table
		}
	}
	for common, rows := range r.commons {
		if rows.isFinal() {
			l.commons[common] = rows
		}
	}
	for index, s := range r.subqueries {
		if s != nil && hasOneResult(s.node) && len(s.results) == 1 {
			l.results[index] = s.results[0]
		}
	}
	return l
}

func (k *keptRows) isFinal() bool { return k.filled && len(k.dependsOn.columns) == 0 && k.file == nil }

func hasOneResult(n *plan.Subquery) bool { return n.Cached && len(n.Key) == 0 }

func (l *loan) size() int { return len(l.lookups) + len(l.commons) + len(l.results) }

func (l *loan) result(index int) (value.Value, error) {
	if v, ok := l.results[index]; ok {
		return v, nil
	}
	return value.Value{}, errNotLent
}

// borrowedRows reads a common table expression of a loan.
type borrowedRows struct {
	run     *Run
	columns []expr.ColumnID
	rows    *keptRows // nil if it is not lent
	at      int
}

func (b *borrowedRows) open() error {
	if b.at = 0; b.rows == nil {
		return errNotLent
	}
	return nil
}

func (b *borrowedRows) next() (bool, error) {
	if b.at == b.rows.len() {
		return false, nil
	}
	b.at++
	return true, b.give(b.rows, b.at-1)
}

func (b *borrowedRows) give(rows *keptRows, number int) error {
	if err := b.run.tick(); err != nil {
		return err
	}
	return restoreRow(rows.at(rows.places[number]), &b.run.Env, b.columns)
}

// borrowedLookup probes a hash table of a loan.
type borrowedLookup struct {
	reader borrowedRows
	table  *lookup // nil if it is not lent
	probe  keyMaker
	at     int32
}

func (r *Run) borrowLookup(n *plan.Lookup) *borrowedLookup {
	return &borrowedLookup{
		reader: borrowedRows{run: r, columns: n.Carry}, table: r.borrowed.lookups[n],
		probe: newKeyMaker(&r.Env, logical.Ascending(n.Probe), n.Domains...),
	}
}

func (b *borrowedLookup) open() error {
	b.at = endOfChain
	key, err := b.probe.make()
	if b.probe.hasNull || err != nil {
		return err
	}
	if b.table == nil {
		return errNotLent
	}
	b.at = b.table.firstRow(key)
	return nil
}

func (b *borrowedLookup) next() (bool, error) {
	row := b.at
	if row == endOfChain {
		return false, nil
	}
	b.at = b.table.following[row]
	return true, b.reader.give(b.table.keptRows, int(row))
}
