package exec

import (
	"errors"

	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
)

// gather gives the inner rows of a [plan.Split] in their order, and has spare cores find them.
//
// It cuts the scan into parts as it goes. The first part runs directly, on the statement's own
// operators, which fills the hash tables. A crew of workers then runs the following parts into
// buffers, each worker on its own copy of the operators, and gather gives out buffer after buffer.
//
// A worker has no session, no locks, no files and little memory. If it would need one of these,
// or warns, or fails, the crew is stopped and its unread buffers are dropped. That part then runs
// directly. So every warning and error comes from the statement's own goroutine, and in its usual
// place. Another crew is tried only if it stands a better chance.
type gather struct {
	run   *Run
	split *plan.Split
	input iterator
	scan  *scan // of input

	rest *extent // what is in no part yet, or nil
	// A part has about partRows entries. That grows up to mostRows while parts take less work than planned.
	partRows, mostRows int64
	began              int64 // the run's work before the part that runs directly
	crew               *crew // nil while input runs
	current            *part
	at                 int // the rows of current that have been given
	// lent is the size of the last crew's loan, or mayRetry.
	lent int
}

const (
	leastParts = 4
	mayRetry   = -1
)

var innerJoin = &plan.Join{Kind: logical.Inner}

func (r *Run) newSplit(split *plan.Split) iterator {
	input := r.newIterator(split.Inner)
	g := &gather{run: r, split: split, input: input, scan: leadingScan(input)}
	r.gathers = append(r.gathers, g)
	if split.Outer == nil {
		return g
	}
	return &join{run: r, node: innerJoin, left: r.build(split.Outer), right: g}
}

func leadingScan(it iterator) *scan {
	switch it := it.(type) {
	case *filter:
		return leadingScan(it.iterator)
	case *project:
		return leadingScan(it.iterator)
	case *join:
		return leadingScan(it.left)
	}
	return it.(*scan)
}

func (g *gather) close() {
	g.crew.stop()
	g.crew, g.current, g.rest, g.scan.assigned = nil, nil, nil, nil
}

func (g *gather) open() error {
	g.close()
	partWork := float64(g.run.PartRows)
	if partWork == 0 || g.split.Work < leastParts*partWork {
		return g.input.open()
	}
	g.partRows = max(int64(g.split.Scan.Examined*partWork/g.split.Work), 1)
	g.rest, g.lent, g.mostRows = &extent{}, mayRetry, g.run.PartRows
	g.scan.search = 0
	if err := g.scan.locate(g.rest); err != nil {
		return err
	}
	return g.runDirectly(g.cut())
}

// cut takes the next part from the rest, or returns nil if that cannot be divided.
func (g *gather) cut() *extent {
	first, rest, ok := g.run.Txn.Divide(g.split.Scan.Source.Table, g.rest.Read, g.partRows)
	if !ok {
		return nil
	}
	g.rest = &extent{rest, g.rest.exact}
	return &extent{first, g.rest.exact}
}

// runDirectly opens the statement's own operators on a part or, for nil, on all the rest.
func (g *gather) runDirectly(e *extent) error {
	if e == nil {
		e, g.rest = g.rest, nil
	}
	g.scan.assigned, g.began = e, g.run.work()
	return g.input.open()
}

func (g *gather) next() (bool, error) {
	for {
		var err error
		switch {
		case g.crew == nil:
			if found, err := g.input.next(); found || err != nil || g.rest == nil {
				return found, err
			}
			g.resize(g.partRows, g.run.work()-g.began)
			err = g.startCrew()
		case g.current != nil && g.at < g.current.rows:
			width := len(g.split.Carry)
			for i, v := range g.current.values[g.at*width:][:width] {
				g.run.Env.Columns[g.split.Carry[i]] = v
			}
			g.at++
			return true, nil
		default:
			err = g.nextPart()
		}
		if err != nil {
			return false, err
		}
	}
}

// resize makes the next parts larger, if one of so many entries took too little work to be worth its cutting.
func (g *gather) resize(entries, work int64) {
	if work < g.run.PartRows/4 {
		g.partRows = max(g.partRows, min(2*entries, g.mostRows))
	}
}

// startCrew goes on after a part that ran directly.
func (g *gather) startCrew() error {
	spare := g.run.Cores.Spare()
	if spare <= 0 {
		return g.runDirectly(g.cut())
	}
	if lent := g.run.lend(); lent.size() > g.lent {
		g.lent, g.crew = lent.size(), newCrew(g, lent, spare)
	}
	if g.crew == nil {
		return g.runDirectly(nil)
	}
	return nil
}

// nextPart moves on to the crew's next buffer, or else stops the crew.
func (g *gather) nextPart() error {
	if err := g.run.Env.Ctx.Err(); err != nil {
		return err
	}
	spare := g.run.Cores.Spare()
	for g.crew.recycle(g.current); spare > 0 && g.crew.hasRoom(); {
		before := g.rest
		e := g.cut()
		if e == nil {
			break
		}
		g.crew.add(e, before, g.partRows)
	}
	p := g.crew.await(spare)
	if g.current, g.at = p, 0; p != nil && p.err == nil {
		g.run.Cores.CountPart()
		g.resize(p.entries, p.work)
		return nil
	}
	g.crew.stop()
	g.crew, g.current = nil, nil
	switch {
	case p == nil:
		g.lent = mayRetry
	case errors.Is(p.err, errPartTooLarge) && g.partRows > 1:
		g.rest, g.partRows, g.lent = p.onward, max(g.partRows/4, 1), mayRetry
		g.mostRows = g.partRows
	default:
		g.rest = p.onward
	}
	return g.runDirectly(g.cut())
}
