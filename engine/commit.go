package engine

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/lock"
	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/state"
)

// groupBytes bounds a group, but for its first record.
const groupBytes = 16 << 20

// A proposal is a record on its way into the state.
type proposal struct {
	state.Step
	encoded []byte      // the record, in managed mode
	owner   *lock.Owner // whose locks the record relies on, or nil

	err  error
	wake chan bool // true: lead the next group. false: the results are set
}

// commitQueue is group commit. A caller that finds no group in flight leads one,
// with every proposal then waiting:
//
//  1. Apply each record to a draft. One that breaks a rule is refused alone.
//  2. Append the rest to the log, with one write and one sync.
//  3. Publish the draft, so that nothing is visible before it is durable.
//  4. Hand the lead to the first of those who queued meanwhile, and wake the group.
//
// So a lone committer changes no goroutine, and under load a sync is shared by all
// who arrived during the last one.
type commitQueue struct {
	mu      sync.Mutex
	waiting []*proposal
	busy    bool

	// The leader's scratch space.
	group   []*proposal
	records [][]byte
}

func proposing(r record.Record) *proposal { return &proposal{Step: state.Step{Record: r}} }

// join queues p, and reports whether its caller must lead.
func (q *commitQueue) join(p *proposal) bool {
	if p.wake == nil {
		p.wake = make(chan bool, 1)
	}
	q.mu.Lock()
	q.waiting = append(q.waiting, p)
	idle := !q.busy
	q.busy = true
	q.mu.Unlock()
	return idle || <-p.wake
}

// take returns the next group, which begins with its leader's proposal.
func (q *commitQueue) take() []*proposal {
	q.mu.Lock()
	defer q.mu.Unlock()
	count := 1
	for size := 0; count < min(len(q.waiting), commitlog.MaxRecords); count++ {
		if size += len(q.waiting[count].encoded); size > groupBytes {
			break
		}
	}
	q.group = append(q.group[:0], q.waiting[:count]...)
	q.waiting = slices.Delete(q.waiting, 0, count)
	return q.group
}

// leave ends a group.
func (q *commitQueue) leave() {
	for _, p := range q.group[1:] {
		p.wake <- false
	}
	clear(q.group)
	clear(q.records)
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.busy = len(q.waiting) > 0; q.busy {
		q.waiting[0].wake <- true
	}
}

// propose makes a record durable and visible. It cannot be cancelled, for its
// caller would not know the outcome; the store bounds how long it takes.
func (n *Node) propose(p *proposal) error {
	if err := n.Writable(); err != nil {
		return err
	}
	r := n.reign.Load()
	if n.Manual() {
		return n.submit(p)
	} else if r == nil {
		return errFollower
	}
	p.encoded = p.Record.Append(p.encoded[:0])
	return n.withRoom(r, func() error { return n.submitWithinReserve(r, p) })
}

// submit takes a proposal through one group. After a refusal it can be submitted again.
func (n *Node) submit(p *proposal) error {
	start, wanted := time.Now(), p.At
	if n.queue.join(p) {
		n.turn.Lock()
		n.commitLocked(n.queue.take())
		n.turn.Unlock()
		n.queue.leave()
	}
	if p.err != nil {
		p.At = wanted
		return p.err
	}
	n.counts.commitLatency.Observe(time.Since(start))
	return nil
}

func (n *Node) commitLocked(group []*proposal) {
	d, refusal := n.newDraft(n.state.Load()), n.Writable()
	records := n.queue.records[:0]
	// Each group has a time of its own, above the last whatever the clock says.
	d.Time = latest(n.clock(), d.Time.Add(time.Microsecond))
	for _, p := range group {
		switch {
		case refusal != nil:
			p.err = refusal
		case p.owner != nil && n.locks.Revoked(p.owner):
			p.err = errRevoked
		default:
			if p.err = refusalOf(d.Apply(&p.Step)); p.err == nil {
				records = append(records, p.encoded)
				d.Logged.Bytes += int64(len(p.encoded))
			}
		}
	}
	if n.queue.records = records; len(records) == 0 {
		return
	}
	n.counts.groups.Add(1)
	if n.Manual() {
		n.publishLocked(d.Finish())
		return
	}
	d.Logged.Groups++
	if err := n.appendLocked(n.reign.Load(), records, d.Finish()); err != nil {
		for _, p := range group {
			if p.err == nil {
				p.err = err
			}
		}
	}
}

// appendLocked logs the records that lead to next, and returns what their callers are told.
func (n *Node) appendLocked(r *reign, records [][]byte, next *state.State) error {
	switch err := r.writer.Append(n.life, next.Time, records); {
	case err == nil:
		next.Log = r.writer.Position()
		n.publishLocked(next)
		if n.full(next, 1) {
			n.background.tend.soon()
		}
		return nil
	case errors.Is(err, commitlog.ErrFenced):
		return n.obeySealLocked(r, records, next)
	case errors.Is(err, commitlog.ErrUnknown) && KindOf(n.Err()) != Panicked:
		return n.doubtLocked(r, records, next.Time, err)
	default:
		return n.explain(n.life, err)
	}
}

// obeySealLocked ends the reign of a leader that was fenced while it wrote a
// group. The seal says whether the group counts.
func (n *Node) obeySealLocked(r *reign, records [][]byte, next *state.State) error {
	defer n.endReignLocked(r, reasonFenced)
	switch seal, err := n.sealOf(n.life, r.term); {
	case err != nil:
		n.unsettleLocked(records)
		return errUnknown(err)
	case seal.Last < next.Last:
		return errDeposed
	}
	next.Log = commitlog.Start(r.term+1, next.Last+1)
	n.publishLocked(next)
	return nil
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
