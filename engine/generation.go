package engine

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/engine/internal/state"
)

// generations is those that are current or pinned.
type generations struct {
	mu  sync.Mutex
	all []*state.Generation // the last is the current state's
}

// pin returns the current state with its generation pinned.
func (n *Node) pin() *state.State {
	for {
		s := n.state.Load()
		s.Generation.Pins.Add(1)
		// Only a generation that is not current is ever forgotten.
		if n.state.Load().Generation == s.Generation {
			return s
		}
		s.Generation.Pins.Add(-1)
	}
}

// begin gives a state a new generation and makes it the current one.
func (g *generations) begin(s *state.State, current *atomic.Pointer[state.State]) {
	s.Generation = &state.Generation{Roots: s.Roots()}
	g.mu.Lock()
	defer g.mu.Unlock()
	current.Store(s)
	g.all = append(g.all, s.Generation)
	g.pruneLocked()
}

// hold pins the generation of a past state.
func (g *generations) hold(past *state.Generation) {
	g.mu.Lock()
	defer g.mu.Unlock()
	past.Pins.Add(1)
	if g.pruneLocked(); !slices.Contains(g.all, past) {
		g.all = slices.Insert(g.all, 0, past)
	}
}

func (g *generations) inUse() []*state.Generation {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pruneLocked()
	return slices.Clone(g.all)
}

func (g *generations) pruneLocked() {
	current := g.all[len(g.all)-1]
	g.all = slices.DeleteFunc(g.all, func(old *state.Generation) bool { return old != current && old.Pins.Load() == 0 })
}
