package pipeline

import (
	"runtime"
	"time"
)

// calm is how long a core is kept free after a long statement has met another connection's.
// While every core computes, Go notices a client's next statement only after up to 10 ms.
const calm = time.Second

// cores implements exec.Cores for a connection's statement.
type cores Conn

// Spare divides the cores that no statement needs among the connections that are at work.
func (c *cores) Spare() int {
	db, began, now := c.db, c.process.snapshot().since, time.Now()
	db.mu.Lock()
	defer db.mu.Unlock()
	working := 1
	for _, other := range db.conns {
		a := other.process.snapshot()
		if other != (*Conn)(c) && (a.running || a.since.After(began) && now.Sub(a.since) < calm) {
			working, db.contended = working+1, now
		}
	}
	spare := runtime.GOMAXPROCS(0) - working
	if now.Sub(db.contended) < calm {
		spare--
	}
	return spare / working
}

// CountPart implements exec.Cores.
func (c *cores) CountPart() { (*Conn)(c).Count(parallelPart) }
