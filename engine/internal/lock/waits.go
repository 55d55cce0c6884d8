package lock

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/layersql/layersql/epoch"
)

// Target is what a request asks for.
type Target struct {
	// Kind is "name", "table", "key", "range" or, for a new key's place, "insert".
	Kind string
	Mode Mode
	// Name is set for a name. Otherwise Table is, and below a table Tree and Key.
	// A range's Key is the one on which it ends, if any.
	Name  epoch.Name
	Table epoch.TableID
	Tree  uint32
	Key   []byte
}

// Wait is a request that waits, and one owner that stands before it.
type Wait struct {
	Waiter, Blocker any // their labels
	Since           time.Time
	Target
}

// DeadlockError is [ErrDeadlock], with the request that was refused and the label of the owner
// whose wait it would have made endless.
type DeadlockError struct {
	Target
	Other any
}

func (*DeadlockError) Error() string { return ErrDeadlock.Error() }
func (*DeadlockError) Unwrap() error { return ErrDeadlock }

func (w *waiter) target() Target {
	t, resource := Target{Kind: "key", Mode: w.mode, Key: []byte(w.key)}, w.entry.resource
	switch {
	case w.kind == whole && (resource[0] == nameTag || len(resource) < idEnd):
		t.Name.Database, t.Name.Table, _ = strings.Cut(resource[1:], "\x00")
		t.Kind = "name"
		return t
	case w.kind == whole:
		t.Kind = "table"
	default:
		resource = w.tree.name
		t.Tree = binary.BigEndian.Uint32([]byte(resource[idEnd:]))
	}
	if w.kind == keyRange {
		t.Kind = "range"
	} else if w.adds() {
		t.Kind = "insert"
	}
	t.Table = epoch.TableID(binary.BigEndian.Uint64([]byte(resource[1:idEnd])))
	return t
}

// Waits lists who waits for whom, the longest wait first. A request that others are
// queued before is listed with those that hold the lock, or else with the queue.
func (m *Manager) Waits() (waits []Wait) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for w := range m.waiters {
		if w.answered {
			continue
		}
		var blockers []*Owner
		note := func(o *Owner) bool {
			if !slices.Contains(blockers, o) {
				blockers = append(blockers, o)
			}
			return true
		}
		w.blockers(w.entry, nil, note)
		if len(blockers) == 0 {
			w.blockers(w.entry, w.ahead(), note)
		}
		for _, blocker := range blockers {
			waits = append(waits, Wait{w.owner.label, blocker.label, w.since, w.target()})
		}
	}
	slices.SortStableFunc(waits, func(a, b Wait) int { return a.Since.Compare(b.Since) })
	return waits
}

// Count returns how many locks an owner holds. Any goroutine may ask.
func (m *Manager) Count(o *Owner) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	count := len(o.held)
	for _, h := range o.holdings {
		count += h.ranges() + h.newKeys.len()
	}
	return count
}
