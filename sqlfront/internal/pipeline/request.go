package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// request is one top-level statement, from its arrival to its last row.
type request struct {
	text    string
	verb    verb
	started time.Time
	cancel  context.CancelCauseFunc
	rows    uint64 // returned or changed
	fast    bool   // its plan came from the cache

	// These are for layersql.statements.
	mode       syntax.Mode // of text; the statement may change the connection's
	database   string
	plan       *plancache.Statement
	changed    uint64
	readBefore int64

	// These stop the watches on the caller's context and on the time limit. Each
	// reports false if it was too late.
	stopCaller, stopTimer func() bool
	// tainted means that such a watch may still cancel the statement's context.
	tainted bool
}

// beginRequest must be followed by endRequest, even if it fails.
func (c *Conn) beginRequest(ctx context.Context, text string) error {
	r := &c.result.request
	now := time.Now()
	running, cancel := c.process.begin(text, now, r.tainted)
	*r = request{
		text: text, started: now, cancel: cancel,
		mode: c.mode(), database: c.Database(), readBefore: c.session.Txn().RowsRead(),
	}
	c.ctx.Context = running
	c.setClock(now)
	limits := c.db.globals.Limits()
	c.session.Budget.Start(c.db.memory, limits.QueryMemory, limits.SortSpace)

	// A kill sets Err and then looks for a statement, so one of the two sees the other.
	if err := c.Err(); err != nil {
		return err
	}
	if ctx.Done() != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.stopCaller = context.AfterFunc(ctx, func() { cancel(ctx.Err()) })
	}
	if err := c.db.node.Err(); err != nil {
		return err
	}
	return c.db.accounts.Refresh()
}

// setClock fixes what NOW() gives.
func (c *Conn) setClock(now time.Time) {
	if clock := c.Settings().Clock; !clock.IsZero() {
		now = clock
	}
	c.ctx.SetQueryTime(now)
}

// limitTime starts the clock of max_execution_time. Zero is no limit.
func (r *request) limitTime(limit time.Duration) {
	if cancel := r.cancel; limit > 0 && r.stopTimer == nil {
		r.stopTimer = time.AfterFunc(limit, func() { cancel(errTimedOut) }).Stop
	}
}

// endRequest returns err as the client is to see it.
func (c *Conn) endRequest(err error) error {
	r := &c.result.request
	for _, stop := range [...]func() bool{r.stopCaller, r.stopTimer} {
		if stop != nil && !stop() {
			r.tainted = true
		}
	}
	c.session.Budget.End()
	c.scratch.release()
	if err != nil {
		refusal := c.translate(err)
		if signalled, ok := errors.AsType[*session.Condition](err); ok {
			c.session.Raise(session.ErrorLevel, signalled)
		} else {
			c.session.Raise(session.ErrorLevel, refusal)
		}
		err = refusal
	}
	o := outcome{verb: r.verb, took: time.Since(r.started), failed: err != nil, fast: r.fast}
	options := &c.db.options
	if o.slow = options.SlowAfter > 0 && o.took > options.SlowAfter && o.verb != uncounted; o.slow && options.OnSlow != nil {
		options.OnSlow(Slow{
			Text: r.text, User: c.session.Client().User, Database: c.Database(), Connection: c.id, Took: o.took, Rows: r.rows, Err: err,
		})
	}
	if o.verb != uncounted {
		c.summarize(r, o, err)
	}
	c.process.end(c.Database(), o)
	r.text, r.plan = "", nil
	return err
}

// translate tells a timeout from a kill, which look alike to the code that was cancelled.
func (c *Conn) translate(err error) *sqlerr.Error {
	refusal := sqlerr.From(err)
	if cause := context.Cause(c.ctx.Context); cause != nil && refusal.Num == int(sqlerr.QueryInterrupted) {
		return sqlerr.From(cause)
	}
	return refusal
}

// operate runs a request that is no statement and has no result.
func (c *Conn) operate(ctx context.Context, text string, work func() error) error {
	c.process.inUse.Lock()
	defer c.process.inUse.Unlock()
	c.result.discard()
	err := c.beginRequest(ctx, text)
	c.result.request.verb = uncounted
	if err == nil {
		c.session.ClearWarnings()
		err = c.guarded(work)
	}
	return c.endRequest(err)
}

func (c *Conn) guarded(work func() error) (err error) {
	defer c.survive(&err)
	return work()
}
