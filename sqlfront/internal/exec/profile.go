package exec

import (
	"time"

	"github.com/layersql/layersql/sqlfront/internal/plan"
)

// Profile has what each operator of a plan did.
type Profile map[plan.Node]*Counts

// Counts are an operator's totals over all its openings. The times include those of its inputs.
type Counts struct {
	Loops, Rows   int64
	First, Total  time.Duration // to the first row of each opening, and in all
	awaitingFirst bool
}

// NewProfiled returns a Run that fills in a profile, for EXPLAIN ANALYZE.
func NewProfiled(p *plan.Plan) (*Run, Profile) {
	profile := Profile{}
	return newRun(p, profile), profile
}

func (p Profile) measure(node plan.Node, it iterator) iterator {
	if p[node] == nil {
		p[node] = &Counts{}
	}
	return measured{it, p[node]}
}

type measured struct {
	input iterator
	*Counts
}

func (m measured) open() error {
	m.Loops++
	m.awaitingFirst = true
	defer m.spent(time.Now())
	return m.input.open()
}

func (m measured) next() (bool, error) {
	start := time.Now()
	found, err := m.input.next()
	m.spent(start)
	if m.awaitingFirst = false; found {
		m.Rows++
	}
	return found, err
}

func (m measured) spent(start time.Time) {
	took := time.Since(start)
	if m.Total += took; m.awaitingFirst {
		m.First += took
	}
}
