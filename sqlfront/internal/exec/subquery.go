package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const subqueryRows sqlerr.Code = 1242

// A subquery's cache is emptied at maxCached bytes. It is given up if, after trialLookups, few have hit.
const (
	maxCached    = 8 << 20
	trialLookups = 4096
	leastHitRate = 0.1
)

// subquery is the state of one subquery expression.
type subquery struct {
	run                          *Run
	node                         *plan.Subquery
	rows, unknown, unknownToNull iterator

	keys          keySet
	results       []value.Value
	key           []byte
	lookups, hits float64
}

// Evaluate implements [expr.Subqueries].
func (r *Run) Evaluate(index int, left []*expr.Expr) (value.Value, error) {
	s := r.subqueries[index]
	if s == nil {
		if r.borrowed != nil && hasOneResult(r.plan.Subqueries[index]) {
			return r.borrowed.result(index)
		}
		s = r.newSubquery(r.plan.Subqueries[index])
		r.subqueries[index] = s
	}
	if err := assign(&r.Env, s.node.Source.Left, left); err != nil {
		return value.Value{}, err
	}
	if !s.node.Cached || s.lookups > trialLookups && s.hits < leastHitRate*s.lookups {
		return s.compute()
	}
	s.key = appendRow(s.key[:0], &r.Env, s.node.Key)
	s.lookups++
	if number := s.keys.find(s.key); number >= 0 {
		s.hits++
		return s.results[number], nil
	}
	result, err := s.compute()
	if err != nil {
		return result, err
	}
	if s.keys.held > maxCached || r.Budget.Crowded(s.keys.held) {
		s.forget()
	}
	s.results = append(s.results, result.Clone())
	if _, _, err = s.keys.add(s.key); err == nil {
		err = s.keys.charge(int(result.Size()))
	}
	return result, err
}

func (r *Run) newSubquery(n *plan.Subquery) *subquery {
	s := &subquery{run: r, node: n, rows: r.build(n.Rows), keys: keySet{account: account{run: r}}}
	if n.Unknown != nil {
		s.unknown = r.build(n.Unknown)
	}
	if n.UnknownToNull != nil {
		s.unknownToNull = r.build(n.UnknownToNull)
	}
	r.onClose(func() {
		s.forget()
		s.lookups, s.hits = 0, 0
	})
	return s
}

func (s *subquery) forget() {
	s.keys.reset()
	s.results = nil
}

func hasRow(rows iterator) (bool, error) {
	if rows == nil {
		return false, nil
	}
	if err := rows.open(); err != nil {
		return false, err
	}
	return rows.next()
}

func (s *subquery) compute() (value.Value, error) {
	source, env := s.node.Source, &s.run.Env
	found, err := hasRow(s.rows)
	switch {
	case err != nil:
		return value.Value{}, err
	case source.Kind == logical.Scalar && found:
		return s.onlyValue()
	case source.Kind == logical.Scalar:
		return value.Value{}, nil
	case source.Kind == logical.Exists || found:
		return value.Bool(found), nil
	}
	unknown := s.unknown
	for _, id := range source.Left {
		if env.Columns[id].IsNull() {
			unknown = s.unknownToNull
		}
	}
	if found, err = hasRow(unknown); found || err != nil {
		return value.Value{}, err
	}
	return value.Bool(false), nil
}

// onlyValue returns the output of the current row, which must be the last.
func (s *subquery) onlyValue() (value.Value, error) {
	v, err := s.node.Source.Outputs[0].Eval(&s.run.Env)
	if err != nil {
		return v, err
	}
	more, err := s.rows.next()
	if more {
		err = sqlerr.New(subqueryRows, "Subquery returns more than 1 row")
	}
	return v, err
}
