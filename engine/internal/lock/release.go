package lock

import (
	"runtime"
	"slices"
	"strings"

	"github.com/layersql/layersql/epoch"
)

// releaseBatch is how many locks an owner gives up before it lets others use the manager.
const releaseBatch = 1024

// Release gives up the owner's newest lock on r, if it has one.
func (m *Manager) Release(o *Owner, r Resource) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, e := range slices.Backward(o.held) {
		if e.resource == string(r) {
			o.held = slices.Delete(o.held, i, i+1)
			m.releaseLocked(o, e)
			return
		}
	}
}

func (m *Manager) releaseLocked(o *Owner, e *entry) {
	o.bytes -= entryBytes + int64(len(e.resource))
	// After a revocation the owner still lists entries that no longer list it.
	if i := slices.IndexFunc(e.holders, func(h holder) bool { return h.owner == o }); i >= 0 {
		e.holders = slices.Delete(e.holders, i, i+1)
		m.settleLocked(e)
	}
}

func (m *Manager) releaseHoldingLocked(h *holding) {
	t := h.tree
	t.removeHoldings(func(other *holding) bool { return other == h })
	h.owner.bytes -= h.shared.bytes + h.exclusive.bytes + h.newKeys.bytes
	*h = holding{newKeys: h.newKeys.emptied()}
	m.settleTreeLocked(t)
}

// pauseLocked lets others in after each batch of a long release.
func (m *Manager) pauseLocked(released int) {
	if released%releaseBatch == releaseBatch-1 {
		m.mu.Unlock()
		runtime.Gosched()
		m.mu.Lock()
	}
}

// ReleaseAll gives up all the owner's locks, and clears a revocation.
func (m *Manager) ReleaseAll(o *Owner) {
	if o.era == 0 {
		return
	}
	m.mu.Lock()
	for _, h := range o.holdings {
		m.releaseHoldingLocked(h)
	}
	o.holdings = o.holdings[:0]
	for i, e := range slices.Backward(o.held) {
		m.releaseLocked(o, e)
		m.pauseLocked(i)
	}
	o.held = emptied(o.held)
	m.mu.Unlock()
	o.era, o.bytes = 0, 0
}

// ReleaseWithin gives up the locks on keys and ranges that the owner's lock on their
// table, in the mode Shared or Exclusive, has made needless.
func (m *Manager) ReleaseWithin(o *Owner, table epoch.TableID, mode Mode) {
	keys := string(Resource(nil).Key(table, 0, nil)[:idEnd])
	m.mu.Lock()
	defer m.mu.Unlock()
	o.holdings = slices.DeleteFunc(o.holdings, func(h *holding) bool {
		needless := strings.HasPrefix(h.tree.name, keys) && (mode == Exclusive || !h.inserts && !h.hasExclusive())
		if needless {
			m.releaseHoldingLocked(h)
		}
		return needless
	})
	var kept []*entry
	for i, e := range o.held {
		if strings.HasPrefix(e.resource, keys) && (mode == Exclusive || !e.modesOf(o).Covers(Exclusive)) {
			m.releaseLocked(o, e)
		} else {
			kept = append(kept, e)
		}
		m.pauseLocked(i)
	}
	o.held = kept
}
