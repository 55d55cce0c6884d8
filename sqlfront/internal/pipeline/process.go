package pipeline

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
)

// process is what other goroutines may see of a connection, and how they stop it.
//
// A killed connection must give up its locks even if its owner, such as an idle
// handle in a pool, never calls again. So two locks are involved. The owner holds
// inUse during each call, and whoever holds inUse after a kill ends the session.
// mu guards the fields below it and is never held for long.
type process struct {
	inUse    sync.Mutex
	released bool // the session has ended; guarded by inUse

	stopped atomic.Pointer[error]

	mu sync.Mutex
	activity
	hangup func()
	// One context serves every statement until it is cancelled.
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// activity is a connection's line in the process list, and its totals.
type activity struct {
	user, peer, database string
	running              bool
	text                 string
	state                string // what it waits for, apart from the engine's locks
	since                time.Time
	counters
}

func (p *process) init() {
	p.since = time.Now()
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
}

func (p *process) identify(user string, client Client) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.user, p.peer, p.hangup = user, client.Peer, client.Hangup
}

// begin returns the context of a new statement. With fresh, whoever can still
// cancel the old one must not reach it.
func (p *process) begin(text string, now time.Time, fresh bool) (context.Context, context.CancelCauseFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if fresh || p.ctx.Err() != nil {
		p.ctx, p.cancel = context.WithCancelCause(context.Background())
	}
	p.running, p.text, p.since = true, text, now
	return p.ctx, p.cancel
}

func (p *process) end(database string, o outcome) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running, p.text, p.database, p.since = false, "", database, p.since.Add(o.took)
	p.count(o)
}

func (p *process) setState(state string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = state
}

func (p *process) snapshot() activity {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.activity
}

// statement returns the start of what is running, without its passwords.
func (p *process) statement() string {
	return fmt.Sprintf("%.1000s", accounts.Redact(p.snapshot().text))
}

// Err is nil until the connection has been killed or closed.
func (c *Conn) Err() error {
	if err := c.process.stopped.Load(); err != nil {
		return *err
	}
	return nil
}

// Interrupt is KILL QUERY. It does nothing to a connection that runs no statement.
func (c *Conn) Interrupt() {
	p := &c.process
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running {
		p.cancel(errInterrupted)
	}
}

// Kill is KILL CONNECTION. The owner must still call Close.
func (c *Conn) Kill() {
	if !c.stop(errKilled) {
		return
	}
	c.process.mu.Lock()
	hangup := c.process.hangup
	c.process.mu.Unlock()
	if hangup != nil {
		hangup()
	}
	go c.awaitRelease() // The caller may be one of this connection's own statements.
}

// stop refuses all later statements, and reports whether it was the first to.
func (c *Conn) stop(cause error) bool {
	first := c.process.stopped.CompareAndSwap(nil, &cause)
	c.Interrupt()
	return first
}

// awaitRelease ends the session of a stopped connection once its owner is not using it.
func (c *Conn) awaitRelease() {
	c.process.inUse.Lock()
	defer c.process.inUse.Unlock()
	if !c.process.released {
		c.process.released = true
		c.result.finish(c.Err())
		c.endSession()
	}
}
