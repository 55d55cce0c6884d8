package lock

import (
	"context"
	"slices"
	"time"
)

type requestKind uint8

const (
	whole        requestKind = iota // a table or a name
	keyAlone                        // a key, whatever ranges it lies in
	presentKey                      // a key that the tree has, which a range also locks
	newUniqueKey                    // a key, and its place in every range
	newKey                          // the same, but it waits only for ranges
	keyRange                        // a span, and the key on which it ends
)

// request is one call for a lock.
type request struct {
	owner *Owner
	kind  requestKind
	mode  Mode

	tree   *tree  // nil for a table or a name, and where no range can matter
	key    string // empty for a range that ends on none
	span   span
	behind []*waiter // see tree.rivals
}

func (r *request) adds() bool { return r.kind == newUniqueKey || r.kind == newKey }

// Acquire locks a table, a name or a key, waiting at most patience for it. fresh
// reports that the owner held the resource in no mode before.
func (m *Manager) Acquire(ctx context.Context, o *Owner, r Resource, mode Mode, patience time.Duration) (fresh bool, err error) {
	kind := whole
	if r.isKey() {
		kind = presentKey
	}
	return m.acquire(ctx, request{owner: o, kind: kind, mode: mode}, r, patience)
}

// AcquireAlone is Acquire for a key that others' ranges do not lock, such as one that the tree lacks.
func (m *Manager) AcquireAlone(ctx context.Context, o *Owner, key Resource, mode Mode, patience time.Duration) (bool, error) {
	return m.acquire(ctx, request{owner: o, kind: keyAlone, mode: mode}, key, patience)
}

// AcquireNew waits until no other party's range has a key, and from then on makes searches,
// and locks on the key, wait at it. For a unique key it also waits as an exclusive lock would.
func (m *Manager) AcquireNew(ctx context.Context, o *Owner, key Resource, unique bool, patience time.Duration) error {
	r := request{owner: o, kind: newKey, mode: Exclusive}
	if unique {
		r.kind = newUniqueKey
	}
	_, err := m.acquire(ctx, r, key, patience)
	return err
}

func (m *Manager) acquire(ctx context.Context, r request, resource Resource, patience time.Duration) (fresh bool, err error) {
	m.mu.Lock()
	w, fresh, err := m.requestLocked(&r, resource, patience > 0)
	m.mu.Unlock()
	if w != nil {
		err = m.await(ctx, w, patience)
	}
	return fresh && err == nil, err
}

func (m *Manager) requestLocked(r *request, resource Resource, mayWait bool) (w *waiter, fresh bool, err error) {
	if m.Enlist(r.owner); m.Revoked(r.owner) {
		return nil, false, ErrRevoked
	}
	switch r.kind {
	case newKey:
		r.tree, r.key = m.treeLocked(resource[:treeEnd]), string(resource[treeEnd:])
		w, err = m.grantOrQueueLocked(r, nil, mayWait)
		return w, false, err
	case newUniqueKey:
		r.tree, r.key = m.treeLocked(resource[:treeEnd]), string(resource[treeEnd:])
		w, err = m.grantOrQueueLocked(r, m.entries[string(resource)], mayWait)
		return w, false, err
	case keyAlone, presentKey:
		r.tree = m.trees[string(resource[:treeEnd])]
		if r.tree != nil && r.tree.rangeModesOf(r.owner, resource[treeEnd:]).Covers(r.mode) {
			return nil, false, nil
		}
	}
	e := m.entryLocked(resource)
	if r.kind != whole {
		r.key = e.resource[treeEnd:]
	}
	fresh = e.modesOf(r.owner) == 0
	w, err = m.grantOrQueueLocked(r, e, mayWait)
	return w, fresh, err
}

// Range is the keys in [Lo, Hi), where nil is open, as a search goes through them.
type Range struct {
	Lo, Hi  []byte
	Reverse bool
}

// AcquireRange locks a range from its start through next, which names the first key
// that the tree has in it, or all of the range if that key is empty. If another
// party is adding a key before there, the lock ends on that key instead, once
// that party has ended. The key on which it ends is returned, with an error too.
func (m *Manager) AcquireRange(
	ctx context.Context, o *Owner, keys Range, next Resource, mode Mode, patience time.Duration,
) (reached string, err error) {
	r := request{owner: o, kind: keyRange, mode: mode, key: string(next[treeEnd:])}
	if r.span = (span{string(keys.Lo), string(keys.Hi)}); r.key != "" {
		r.span = r.span.through(r.key, keys.Reverse)
	}
	m.mu.Lock()
	w, err := m.requestRangeLocked(&r, next, keys.Reverse, patience > 0)
	m.mu.Unlock()
	if w != nil {
		err = m.await(ctx, w, patience)
	}
	return r.key, err
}

func (m *Manager) requestRangeLocked(r *request, next Resource, reverse, mayWait bool) (*waiter, error) {
	if m.Enlist(r.owner); m.Revoked(r.owner) {
		return nil, ErrRevoked
	}
	r.tree = m.treeLocked(next[:treeEnd])
	r.tree.stopAtNewKey(r, reverse)
	if r.key != string(next[treeEnd:]) {
		next = Resource(r.tree.name + r.key)
	}
	return m.grantOrQueueLocked(r, m.entries[string(next)], mayWait)
}

// Retract takes back the owner's last AcquireRange in the tree of a key.
func (m *Manager) Retract(o *Owner, key Resource) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, h := range o.holdings {
		if h.tree.name == string(key[:treeEnd]) {
			h.stepModes = 0
			m.settleTreeLocked(h.tree)
		}
	}
}

// grantOrQueueLocked returns a waiter if the request must wait. The entry is that
// of the request's key, and may be nil if the request will hold none.
func (m *Manager) grantOrQueueLocked(r *request, e *entry, mayWait bool) (*waiter, error) {
	if mayWait && (r.kind == keyRange || r.adds()) {
		r.behind = r.tree.rivals(r)
	}
	var ahead []*waiter
	if e != nil {
		ahead = e.waiters
	}
	switch {
	case !r.blocked(e, ahead):
		r.grant(e)
		return nil, nil
	case !mayWait:
		if e != nil {
			m.dropIfUnusedLocked(e)
		}
		return nil, ErrWouldWait
	}
	w := m.enqueueLocked(*r, e)
	if len(w.behind) > 0 && m.cycleLocked(w) != nil {
		w.behind = nil // Fairness is not worth a deadlock.
		m.settleLocked(w.entry)
		if w.answered {
			return nil, nil
		}
	}
	if other := m.cycleLocked(w); other != nil {
		m.stats.Deadlocks++
		m.withdrawLocked(w, &DeadlockError{w.target(), other.label})
		return nil, w.err
	}
	if m.waiters == nil {
		m.waiters = map[*waiter]bool{}
	}
	m.waiters[w] = true
	m.stats.Waits++
	return w, nil
}

func (r *request) grant(e *entry) {
	switch r.kind {
	case keyRange:
		r.tree.addRange(r.owner, r.span, Modes(0).With(r.mode))
	case newKey, newUniqueKey:
		r.tree.addNewKey(r.owner, r.key)
	default:
		e.grant(r.owner, Modes(0).With(r.mode))
	}
}

func (m *Manager) await(ctx context.Context, w *waiter, patience time.Duration) error {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	err := ErrTimeout
	select {
	case <-w.done:
	case <-timer.C:
	case <-ctx.Done():
		err = ctx.Err()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stats.Waited.Observe(time.Since(w.since))
	delete(m.waiters, w)
	if !w.answered {
		m.withdrawLocked(w, err)
	}
	return w.err
}

func (m *Manager) withdrawLocked(w *waiter, err error) {
	w.answer(err)
	w.entry.waiters = slices.DeleteFunc(w.entry.waiters, func(other *waiter) bool { return other == w })
	m.settleLocked(w.entry)
	if w.tree != nil {
		m.settleTreeLocked(w.tree)
	}
}
