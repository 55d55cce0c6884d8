package wire

import "time"

const tick = 250 * time.Millisecond

// A connection's deadline is a reading of the server's clock while it waits for
// its client, and otherwise one of these.
const (
	working = 0
	lasting = -1 // still working at a tick
	expired = -2
)

func (s *Server) watch() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-s.stop:
			return
		case <-ticker.C:
		}
		previous := s.clock.Swap(int64(time.Since(s.started)))
		for _, c := range s.connections() {
			c.inspect(previous)
		}
	}
}

// inspect runs on the watchdog. It judges by the tick before this one, the
// latest time that a deadline can have been counted from.
func (c *conn) inspect(now int64) {
	switch deadline := c.deadline.Load(); {
	case deadline == working:
		c.deadline.CompareAndSwap(working, lasting)
	case deadline == lasting && c.abandoned():
		c.session.Kill()
	case deadline > 0 && deadline <= now && c.deadline.CompareAndSwap(deadline, expired):
		_ = c.socket.SetDeadline(time.Now()) // fails only if it is closed
	}
}

// abandoned reports whether the client has gone without another word. One that
// sent more first, if only COM_QUIT, means its statement to run to the end.
func (c *conn) abandoned() bool {
	if !peerClosed(c.socket) || !c.reading.TryLock() {
		return false
	}
	defer c.reading.Unlock()
	return !c.in.hasMore()
}

// await gives the client this long for the read or write that follows.
func (c *conn) await(timeout time.Duration) {
	c.deadline.Store(c.server.clock.Load() + int64(timeout) + 1)
}

// resume ends the wait, and reports whether it ended in time.
func (c *conn) resume() bool { return c.deadline.Swap(working) != expired }
