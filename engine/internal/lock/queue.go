package lock

import (
	"slices"
	"time"
)

// entry is one resource's holders and queue. The manager's mutex guards it.
type entry struct {
	resource string
	holders  []holder
	first    [1]holder // backs holders, as most resources have one
	waiters  []*waiter // in the order in which they will be served
}

type holder struct {
	owner *Owner
	modes Modes
}

// waiter is a request in an entry's queue, and on its tree's list if it has a tree.
type waiter struct {
	request
	entry    *entry
	first    bool // it passes the queue; see goesFirst
	since    time.Time
	done     chan struct{}
	answered bool
	err      error
}

func (w *waiter) answer(err error) {
	w.owner.party().waiting = nil
	if w.tree != nil {
		w.tree.waiters = slices.DeleteFunc(w.tree.waiters, func(other *waiter) bool { return other == w })
	}
	w.answered, w.err, w.behind = true, err, nil
	close(w.done)
}

func (e *entry) modesOf(o *Owner) Modes {
	for _, h := range e.holders {
		if h.owner == o {
			return h.modes
		}
	}
	return 0
}

// goesFirst reports whether the request's party has some hold on the resource already.
func (r *request) goesFirst(e *entry) bool {
	return slices.ContainsFunc(e.holders, func(h holder) bool { return h.owner.party() == r.owner.party() }) ||
		r.tree != nil && r.tree.heldByPartyOf(r.owner, r.key)
}

// blockers calls yield with parties that stand before a request, until it
// returns false, and reports whether it did. It stops at the nearest exclusive
// waiter that keeps to the queue, who in turn waits for all the rest.
func (e *entry) blockers(r *request, ahead []*waiter, yield func(*Owner) bool) (stopped bool) {
	if e.modesOf(r.owner).Covers(r.mode) {
		return false
	}
	if len(ahead) > 0 && !r.goesFirst(e) {
		for _, w := range slices.Backward(ahead) {
			if Modes(0).With(w.mode).blocks(r.mode) && !yield(w.owner.party()) {
				return true
			}
			if w.mode == Exclusive && !w.first {
				return false
			}
		}
	}
	for _, h := range e.holders {
		if h.modes.blocks(r.mode) && h.owner.party() != r.owner.party() && !yield(h.owner.party()) {
			return true
		}
	}
	return false
}

func (r *request) blockers(e *entry, ahead []*waiter, yield func(*Owner) bool) (stopped bool) {
	return e != nil && e.blockers(r, ahead, yield) || r.tree != nil && r.tree.blockers(r, yield)
}

func (r *request) blocked(e *entry, ahead []*waiter) bool {
	return r.blockers(e, ahead, func(*Owner) bool { return false })
}

// ahead returns the waiters that will be served before w.
func (w *waiter) ahead() []*waiter { return w.entry.waiters[:slices.Index(w.entry.waiters, w)] }

func (e *entry) grant(o *Owner, modes Modes) {
	for i := range e.holders {
		if e.holders[i].owner == o {
			e.holders[i].modes |= modes
			return
		}
	}
	e.holders = append(e.holders, holder{o, modes})
	o.held = append(o.held, e)
	o.bytes += entryBytes + int64(len(e.resource))
}

func (m *Manager) enqueueLocked(r request, e *entry) *waiter {
	switch {
	case e != nil:
	case r.kind == newUniqueKey, r.kind == keyRange && r.key != "":
		e = m.entryLocked(Resource(r.tree.name + r.key))
	default:
		e = &entry{} // A queue of its own: it competes for no key.
	}
	if r.kind != whole && r.tree == nil {
		r.tree = m.treeLocked([]byte(e.resource[:treeEnd])) // A range may be granted while it waits.
	}
	w := &waiter{request: r, entry: e, first: r.goesFirst(e), since: time.Now(), done: make(chan struct{})}
	place := len(e.waiters)
	if w.first {
		place = 0
	}
	e.waiters = slices.Insert(e.waiters, place, w)
	if r.tree != nil {
		r.tree.waiters = append(r.tree.waiters, w)
	}
	r.owner.party().waiting = w
	return w
}

// admit grants each waiting request that nothing blocks any longer.
func (e *entry) admit() {
	still := e.waiters[:0]
	for _, w := range e.waiters {
		if w.blocked(e, still) {
			still = append(still, w)
			continue
		}
		w.grant(e)
		w.answer(nil)
	}
	clear(e.waiters[len(still):])
	e.waiters = still
}

// cycleLocked returns the owner that waits for w's, if w waits in the end for that one. Otherwise it returns nil.
func (m *Manager) cycleLocked(w *waiter) *Owner {
	m.searches++
	self := w.owner.party()
	for pending := []*waiter{w}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next.blockers(next.entry, next.ahead(), func(party *Owner) bool {
			if party.waiting != nil && party.visited != m.searches {
				party.visited = m.searches
				pending = append(pending, party.waiting)
			}
			return party != self
		}) {
			return next.owner
		}
	}
	return nil
}
