package plan

import (
	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// assumption is a number of rows on which a choice rested: a table's size, what a search
// finds with this execution's values, or a limit. A plan is right whatever they become, but may be slow.
type assumption struct {
	measure measure
	rows    float64
}

type measure func(c Context, scratch *keyrange.Scratch) (float64, error)

// assumptionKey keeps one measure from being noted twice.
type assumptionKey struct {
	table *engine.Table
	limit *logical.Limit
	scan  *logical.Scan
	index *rowstore.Index
	parts int
}

// A measure may change by the factor drift, and numbers below negligible count as alike.
const (
	drift      = 4
	negligible = 24
)

func (p *planner) measure(m measure) float64 {
	rows, err := m(Context{Env: p.env(), Txn: p.Txn}, &p.scratch)
	p.note(err)
	return rows
}

// assume takes a measure, and has later executions take it again.
func (p *planner) assume(key assumptionKey, m measure) float64 {
	rows := p.measure(m)
	if !p.assumed[key] {
		p.assumed[key] = true
		p.result.assumptions = append(p.result.assumptions, assumption{m, rows})
	}
	return rows
}

// Suits reports whether the plan's choices still hold for the tables as they are, and for the parameters in c.
func (p *Plan) Suits(c Context, scratch *keyrange.Scratch) bool {
	if len(p.assumptions) == 0 {
		return true
	}
	c.Env = trial(c.Env)
	for _, a := range p.assumptions {
		rows, err := a.measure(c, scratch)
		if err != nil || max(rows, a.rows) > drift*max(min(rows, a.rows), negligible) {
			return false
		}
	}
	return true
}
