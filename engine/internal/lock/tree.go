package lock

import "slices"

// keptTrees is how many trees stay in the manager's map while nobody uses them.
const keptTrees = 256

// tree is what the locks in one tree have beside their keys' entries. The
// manager's mutex guards it.
type tree struct {
	name      string     // the start of its keys' resources
	searchers []*holding // those with ranges
	inserters []*holding // those with new keys
	waiters   []*waiter
}

// holding is one owner's ranges and new keys in one tree.
type holding struct {
	owner             *Owner
	tree              *tree
	searches, inserts bool // it is on that list of the tree's

	shared, exclusive spanSet
	// step is the newest range, which Retract can take back. Its stepModes are 0 if there is none.
	step      span
	stepModes Modes

	newKeys keySet
}

// modesAt returns the modes of the holding's ranges that contain key.
func (h *holding) modesAt(key string) (modes Modes) {
	if h.stepModes != 0 && h.step.contains(key) {
		modes = h.stepModes
	}
	if h.exclusive.contains(key) {
		return modes.With(Exclusive)
	}
	if h.shared.contains(key) {
		return modes.With(Shared)
	}
	return modes
}

func (h *holding) hasExclusive() bool { return h.exclusive.hasGrowing || h.stepModes.Covers(Exclusive) }

// ranges returns about how many the holding has.
func (h *holding) ranges() int {
	if !h.searches {
		return 0
	}
	return 1 + h.shared.settled.Len() + h.exclusive.settled.Len()
}

// keepStep makes the newest range final.
func (h *holding) keepStep() {
	if h.stepModes == 0 {
		return
	}
	set := &h.shared
	if h.stepModes.Covers(Exclusive) {
		set = &h.exclusive
	}
	before := set.bytes
	set.add(h.step)
	h.owner.bytes += set.bytes - before
	h.stepModes = 0
}

func (t *tree) addRange(o *Owner, s span, modes Modes) {
	h := t.holdingOf(o)
	if !h.searches {
		h.searches, t.searchers = true, append(t.searchers, h)
	}
	h.keepStep()
	h.step, h.stepModes = s, modes
}

func (t *tree) addNewKey(o *Owner, key string) {
	h := t.holdingOf(o)
	if !h.inserts {
		h.inserts, t.inserters = true, append(t.inserters, h)
	}
	before := h.newKeys.bytes
	h.newKeys.add(key)
	o.bytes += h.newKeys.bytes - before
}

// holdingOf finds or makes the owner's holding, in memory that its last transaction left.
func (t *tree) holdingOf(o *Owner) *holding {
	for _, h := range o.holdings {
		if h.tree == t {
			return h
		}
	}
	last := len(o.holdings)
	o.holdings = slices.Grow(o.holdings, 1)[:last+1]
	if o.holdings[last] == nil {
		o.holdings[last] = &holding{}
	}
	h := o.holdings[last]
	h.owner, h.tree = o, t
	return h
}

func (t *tree) removeHoldings(gone func(*holding) bool) {
	t.searchers, t.inserters = slices.DeleteFunc(t.searchers, gone), slices.DeleteFunc(t.inserters, gone)
}

// rangeModesOf returns the modes in which the owner's own ranges hold a key.
func (t *tree) rangeModesOf(o *Owner, key []byte) Modes {
	for _, h := range t.searchers {
		if h.owner == o {
			return h.modesAt(string(key))
		}
	}
	return 0
}

// heldByPartyOf reports whether a key is in one of the party's ranges, or is one of its new keys.
func (t *tree) heldByPartyOf(o *Owner, key string) bool {
	return slices.ContainsFunc(t.searchers, func(h *holding) bool { return h.owner.party() == o.party() && h.modesAt(key) != 0 }) ||
		slices.ContainsFunc(t.inserters, func(h *holding) bool { return h.owner.party() == o.party() && h.newKeys.contains(key) })
}

// stopAtNewKey shortens a search's request to end on the first key that another party is adding.
func (t *tree) stopAtNewKey(r *request, reverse bool) {
	for _, h := range t.inserters {
		if h.owner.party() == r.owner.party() {
			continue
		}
		if key, found := h.newKeys.first(r.span, reverse); found {
			r.key, r.span = key, r.span.through(key, reverse)
		}
	}
}

// blockers is [entry.blockers] for the ranges and new keys that stand before a request.
func (t *tree) blockers(r *request, yield func(*Owner) bool) (stopped bool) {
	self := r.owner.party()
	if r.key != "" && r.kind != keyAlone {
		for _, h := range t.searchers {
			if h.owner.party() != self && h.modesAt(r.key).blocks(r.mode) && !yield(h.owner.party()) {
				return true
			}
		}
	}
	if r.kind != newKey {
		for _, h := range t.inserters {
			if h.owner.party() != self && r.meets(&h.newKeys) && !yield(h.owner.party()) {
				return true
			}
		}
	}
	for _, w := range r.behind {
		if !w.answered && !yield(w.owner.party()) {
			return true
		}
	}
	return false
}

// meets reports whether the request is for one of some keys, or for a range that has one.
func (r *request) meets(keys *keySet) bool {
	if r.kind != keyRange {
		return keys.contains(r.key)
	}
	_, found := keys.first(r.span, false)
	return found
}

// rivals returns the waiting searches whose range has r's new key, or the waiting
// inserts whose key is in r's range. Were r to pass them, they could starve.
func (t *tree) rivals(r *request) (rivals []*waiter) {
	for _, w := range t.waiters {
		if r.kind == keyRange && w.adds() && r.span.contains(w.key) || r.adds() && w.kind == keyRange && w.span.contains(r.key) {
			rivals = append(rivals, w)
		}
	}
	return rivals
}

func (m *Manager) treeLocked(name []byte) *tree {
	t := m.trees[string(name)]
	if t == nil {
		if m.trees == nil {
			m.trees = map[string]*tree{}
		}
		t = &tree{name: string(name)}
		m.trees[t.name] = t
	}
	return t
}

// settleTreeLocked follows the departure of a range, a new key or a waiter.
func (m *Manager) settleTreeLocked(t *tree) {
	var queues []*entry
	for _, w := range t.waiters {
		if w.entry.waiters[0] == w {
			queues = append(queues, w.entry)
		}
	}
	for _, e := range queues {
		m.settleLocked(e)
	}
	m.dropIfIdleLocked(t)
}

func (m *Manager) dropIfIdleLocked(t *tree) {
	if len(m.trees) > keptTrees && len(t.searchers)+len(t.inserters)+len(t.waiters) == 0 && m.trees[t.name] == t {
		delete(m.trees, t.name)
	}
}
