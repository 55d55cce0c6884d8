package wire

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A client on the same machine often sends its next statement within microseconds. To sleep
// and be woken then takes longer than a simple query. So a connection that has the server to
// itself asks its socket again for a moment, and does so ever more rarely if that is in vain.
const (
	pollTime = 40 * time.Microsecond
	// aloneAfter is how many reads in a row, by one stream, show that no other is busy.
	aloneAfter = 8
	// mostSkipped bounds the waits that pass without polling after one that failed.
	mostSkipped = 1024
)

// lastReader is the id of the poller that has last had to wait.
var lastReader, pollers atomic.Uint64

// poller decides when one stream polls.
type poller struct {
	id      uint64
	streak  int // of its waits with no other's between
	skip    int // waits before it polls again
	penalty int // the next skip
}

// poll calls ready until that is true, if that seems worth it, and reports whether it was.
func (p *poller) poll(ready func(fd uintptr) bool, fd uintptr) bool {
	if !p.isAlone() {
		return false
	}
	if p.skip > 0 {
		p.skip--
		return false
	}
	for start := time.Now(); time.Since(start) < pollTime; {
		if ready(fd) {
			p.penalty /= 2
			return true
		}
	}
	p.skip, p.penalty = p.penalty, min(2*p.penalty+1, mostSkipped)
	return false
}

func (p *poller) isAlone() bool {
	if p.id == 0 {
		p.id = pollers.Add(1)
	}
	if lastReader.Load() != p.id {
		lastReader.Store(p.id)
		p.streak = 0
	}
	p.streak = min(p.streak+1, aloneAfter)
	return p.streak == aloneAfter && runtime.NumCPU() > 1
}
