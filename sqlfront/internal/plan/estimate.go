package plan

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/stats"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// env returns the environment in which the planner evaluates what is known before any row is read.
func (p *planner) env() *expr.Env {
	if p.trial == nil {
		p.trial = trial(p.Env)
		p.trial.Reset(len(p.statement.Columns), 0)
	}
	return p.trial
}

// trial returns an environment like another, in which no warning is kept.
func trial(env *expr.Env) *expr.Env {
	return &expr.Env{Context: value.Context{Zone: env.Zone, Mode: env.Mode, Now: env.Now}, Params: env.Params, Ctx: env.Ctx}
}

// CertainRows returns the size of a join of whole tables without a condition, and 0 for any other plan.
func CertainRows(node Node) float64 {
	switch n := node.(type) {
	case *Scan:
		if len(n.Searches) == 0 && len(n.Conditions) == 0 {
			return n.Rows
		}
	case *Lookup:
		if len(n.Build) == 0 {
			return CertainRows(n.Input)
		}
	case *Join:
		if n.Kind == logical.Inner {
			return CertainRows(n.Left) * CertainRows(n.Right)
		}
	case *Project, *Derived:
		return CertainRows(Inputs(n)[0])
	}
	return 0
}

// isKnown reports whether an expression can be evaluated while planning, given some columns.
func (p *planner) isKnown(e *expr.Expr, given logical.ColumnSet) bool {
	if p.statement.CallsPrograms {
		return e.Op == expr.OpParam || e.Volatility == expr.Fixed
	}
	return e.Op == expr.OpParam || !isVolatile(e) && !hasSubquery(e) && p.reads(e).Within(given)
}

func (p *planner) tableSize(scan *logical.Scan) float64 {
	table := scan.Table
	measure := func(c Context, _ *keyrange.Scratch) (float64, error) {
		rows, err := c.Txn.EstimateRows(table)
		return float64(rows), err
	}
	return max(p.assume(assumptionKey{table: table.Source()}, measure), 1)
}

func (p *planner) statistics(scan *logical.Scan) *stats.Table {
	s, err := stats.Of(p.Txn, scan.Table)
	p.note(err)
	return s
}

// searchRows estimates the rows that one evaluation of a search finds. With decisive, the plan rests on the answer.
func (s scanner) searchRows(search *keyrange.Search, decisive bool) float64 {
	if search.Probe != nil {
		return max(s.size*probeSelectivity, 1)
	}
	if keys := uniqueKeys(search); keys > 0 {
		return min(keys, s.size)
	}
	values := search.Values()
	if slices.ContainsFunc(values, func(e *expr.Expr) bool { return !s.isKnown(e, nil) }) {
		return s.averageRows(search)
	}
	table := s.source.Table
	measure := func(c Context, scratch *keyrange.Scratch) (float64, error) {
		ranges, _, err := scratch.Ranges(c.Env, search, false)
		if err != nil {
			return 0, nil // The execution will meet this error itself, if it gets that far.
		}
		return c.Txn.EstimateRanges(table, search.Index, ranges)
	}
	if decisive && slices.ContainsFunc(values, func(e *expr.Expr) bool { return e.Volatility != expr.Fixed }) {
		return max(s.assume(assumptionKey{index: search.Index, scan: s.source, parts: len(values)}, measure), 1)
	}
	return max(s.measure(measure), 1)
}

// averageRows estimates a search by values that come from other rows.
func (s scanner) averageRows(search *keyrange.Search) (rows float64) {
	for _, box := range search.Boxes {
		equal, share := len(box), 1.0
		if box[equal-1].Points() == 0 {
			equal, share = equal-1, otherSelectivity
		}
		rows += boxRanges(box) * share * s.size / s.statistics(s.source).Distinct(s.Txn, positionsOf(search.Parts[:equal]))
	}
	return min(max(rows, 1), s.size)
}

func positionsOf(parts []rowstore.Part) []int {
	positions := make([]int, len(parts))
	for i, part := range parts {
		positions[i] = part.Position
	}
	return positions
}

// sampled estimates the share of a table's rows that meets some conditions, by trying them on a sample.
func (s scanner) sampled(conditions []*expr.Expr) float64 {
	if s.tables == 1 && s.size == 1 {
		return 1
	}
	known, unknown := partition(conditions, func(e *expr.Expr) bool { return s.isKnown(e, s.own) })
	selectivity := 1.0
	for _, e := range unknown {
		if own, ok := s.sides(e, s.own); ok && s.distinctValues(e.Args[own:own+1]) > 0 {
			selectivity /= s.distinctValues(e.Args[own : own+1])
		} else {
			selectivity *= guessSelectivity(e)
		}
	}
	if len(known) == 0 {
		return selectivity
	}
	sample, env, columns := s.statistics(s.source), s.env(), s.reads(known...).List()
	passed := 0.0
	for row := range sample.Len() {
		for _, id := range columns {
			env.Columns[id] = sample.Value(row, s.source.Position(id))
		}
		if !slices.ContainsFunc(known, func(e *expr.Expr) bool {
			v, err := e.Eval(env)
			return err != nil || !v.IsTrue()
		}) {
			passed++
		}
	}
	const unseen = 0.5 // of a row, for conditions that none in the sample meets
	return selectivity * max(passed, unseen) / float64(max(sample.Len(), 1))
}

// distinctValues estimates how many values some expressions take together in their tables, or returns 0 if it cannot.
func (p *planner) distinctValues(expressions []*expr.Expr) float64 {
	var scans []*logical.Scan
	positions := map[*logical.Scan][]int{}
	for id := range p.reads(expressions...).All() {
		scan := p.statement.Columns[id].Scan
		if scan == nil || id >= scan.Key() {
			return 0
		}
		if positions[scan] == nil {
			scans = append(scans, scan)
		}
		positions[scan] = append(positions[scan], scan.Position(id))
	}
	values := 1.0
	for _, scan := range scans {
		values = min(values*p.statistics(scan).Distinct(p.Txn, positions[scan]), maxRows)
	}
	return values
}

// groups estimates how many values some keys take in a number of rows.
func (p *planner) groups(keys []*expr.Expr, rows float64) float64 {
	if len(keys) == 0 {
		return 1
	}
	if p.tables > 1 {
		if values := p.distinctValues(keys); values > 0 {
			return min(values, rows)
		}
	}
	return min(rows, max(rows*equalSelectivity, generatedRows))
}

// limitOf returns how many rows a LIMIT reads, and how many of them it gives. A limit of 0 counts as 1.
func (p *planner) limitOf(n *logical.Limit) (reads, gives float64) {
	number := func(c Context, e *expr.Expr) float64 {
		if e == nil || !e.Type.IsInteger() {
			return 0
		}
		v, _ := e.Eval(c.Env) // A literal or a parameter cannot fail.
		return float64(v.Uint())
	}
	reads = p.assume(assumptionKey{limit: n}, func(c Context, _ *keyrange.Scratch) (float64, error) {
		return number(c, n.Count) + number(c, n.Offset), nil
	})
	return max(reads, 1), max(number(Context{Env: p.env()}, n.Count), 1)
}
