package exec

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/sqlfront/internal/budget"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A worker's memory, all of which is reserved at the start.
const (
	maxWorkers     = 8
	operatorBytes  = 2 << 20
	partBytes      = 2 << 20
	partsPerWorker = 3
	workerBytes    = operatorBytes + partsPerWorker*partBytes
)

var (
	errPartTooLarge  = errors.New("the part's rows do not fit in a buffer")
	errNeedsSession  = errors.New("the worker has warned, or has used the session")
	errShortOfMemory = errors.New("the worker is short of memory")
)

// crew runs the parts of a [gather]. Its methods are for the statement's goroutine, which is the
// first worker. The others are goroutines that last for as long as parts wait and cores are spare.
type crew struct {
	run      *Run
	workers  []*worker
	pending  []*part    // in the order of the scan
	waiting  chan *part // those that no worker has taken
	free     [][]value.Value
	reserved int64

	helpers atomic.Int32 // how many of the other workers may take a part
	running sync.WaitGroup
	cancel  context.CancelFunc
}

// part is a piece of a scan. A worker sets its results and then closes done.
type part struct {
	*extent
	onward  *extent // from its start to the end of the scan
	entries int64   // about how many it has
	done    chan struct{}

	work   int64
	rows   int
	values []value.Value // the carried columns of each row
	err    error
}

type worker struct {
	*Run
	scan   *scan
	carry  []expr.ColumnID
	memory budget.Budget
	// failure ends its work, since its operators may have been left in any state.
	failure error
	active  atomic.Bool // its goroutine runs
}

// newCrew returns nil if the statement is short of memory, or if its transaction cannot be forked.
func newCrew(g *gather, lent *loan, spare int) *crew {
	r, size := g.run, min(1+spare, maxWorkers)
	for !r.Budget.Reserve(int64(size * workerBytes)) {
		if size--; size < 2 {
			return nil
		}
	}
	ctx, cancel := context.WithCancel(r.Env.Ctx.Context)
	c := &crew{run: r, reserved: int64(size * workerBytes), waiting: make(chan *part, size*partsPerWorker), cancel: cancel}
	for range size {
		txn := r.Txn.Fork()
		if txn == nil {
			break
		}
		w := &worker{Run: &Run{plan: r.plan, borrowed: lent, subqueries: make([]*subquery, len(r.subqueries))}, carry: g.split.Carry}
		w.memory.Start(budget.NewPool(workerBytes), operatorBytes, 0)
		w.Session = Session{Txn: txn, Budget: &w.memory, View: r.View, SortBuffer: r.SortBuffer, MaxRounds: r.MaxRounds}
		w.Env = r.Env.Fork(ctx, w.Run)
		w.root = w.build(g.split.Inner)
		w.scan = leadingScan(w.root)
		c.workers = append(c.workers, w)
	}
	if len(c.workers) < size {
		c.stop()
		return nil
	}
	return c
}

func (c *crew) hasRoom() bool { return len(c.pending) < cap(c.waiting) }

func (c *crew) add(e, onward *extent, entries int64) {
	p := &part{extent: e, onward: onward, entries: entries, done: make(chan struct{})}
	if last := len(c.free) - 1; last >= 0 {
		p.values, c.free = c.free[last], c.free[:last]
	}
	c.pending = append(c.pending, p)
	c.waiting <- p
}

// recycle takes back the buffer of a part that has been read, unless that is nil.
func (c *crew) recycle(p *part) {
	if p != nil {
		c.free = append(c.free, p.values[:0])
	}
}

// await returns the first part once it is done, or nil if there is none. It runs parts meanwhile.
func (c *crew) await(spare int) *part {
	if len(c.pending) == 0 {
		return nil
	}
	c.helpers.Store(int32(spare))
	for i, w := range c.workers[1:] {
		if i < spare && w.active.CompareAndSwap(false, true) {
			c.running.Go(func() { c.help(w, i) })
		}
	}
	first := c.pending[0]
	c.pending = c.pending[1:]
	for {
		select {
		case <-first.done:
			return first
		default:
		}
		select {
		case <-first.done:
		case p := <-c.waiting:
			c.workers[0].runPart(p)
		}
	}
}

func (c *crew) help(w *worker, number int) {
	defer w.active.Store(false)
	for number < int(c.helpers.Load()) {
		select {
		case p := <-c.waiting:
			w.runPart(p)
		default:
			return
		}
	}
}

// stop returns once no worker runs. It does nothing to a nil crew.
func (c *crew) stop() {
	if c == nil {
		return
	}
	c.helpers.Store(0)
	c.cancel()
	c.running.Wait()
	for _, w := range c.workers {
		c.run.Txn.Join(w.Txn)
		w.Close()
	}
	c.run.Budget.Unreserve(c.reserved)
}

// overflows reports whether an operator that holds so many bytes should set its further rows aside. That
// changes their order, so a worker, which has less memory than its statement, fails instead.
func (r *Run) overflows(held int64) (bool, error) {
	crowded := r.Budget.Crowded(held)
	if crowded && r.borrowed != nil {
		return false, errShortOfMemory
	}
	return crowded, nil
}

func (w *worker) runPart(p *part) {
	defer func() {
		// The panic of a bug comes again, and is reported, when the part runs directly.
		if recover() != nil {
			p.err = errNeedsSession
		}
		w.failure = p.err
		close(p.done)
	}()
	if p.err = w.failure; p.err != nil {
		return
	}
	var size int64
	w.scan.assigned = p.extent
	before := w.work()
	p.err = w.drain(w.root, func() error {
		for _, id := range w.carry {
			p.values, size = append(p.values, w.Env.Columns[id]), size+w.Env.Columns[id].Size()
		}
		if p.rows++; size > partBytes {
			return errPartTooLarge
		}
		return nil
	})
	p.work = w.work() - before
}
