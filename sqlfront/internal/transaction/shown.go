package transaction

import (
	"sync"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// shownMode is a copy of a transaction's mode for other goroutines.
type shownMode struct {
	mu   sync.Mutex
	mode mode
}

var levelNames = map[rowstore.Isolation]string{
	rowstore.ReadCommitted: "READ COMMITTED", rowstore.RepeatableRead: "REPEATABLE READ", rowstore.Serializable: "SERIALIZABLE",
}

func (s *State) setMode(m mode) {
	if m == s.mode {
		return
	}
	s.shown.mu.Lock()
	defer s.shown.mu.Unlock()
	s.mode, s.shown.mode = m, m
}

// Shown returns the characteristics of the latest transaction. Any goroutine may call it.
func (s *State) Shown() (isolation string, readOnly bool) {
	s.shown.mu.Lock()
	defer s.shown.mu.Unlock()
	return levelNames[s.shown.mode.isolation], s.shown.mode.readOnly
}
