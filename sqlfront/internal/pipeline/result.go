package pipeline

import (
	"context"
	"errors"
	"io"

	"github.com/layersql/layersql/sqlfront/internal/charset"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Column describes one column of a result.
type Column = result.Column

// Result is the answer to a Query or an Execute: one result, or several from a
// batch or a CALL. Each connection has one, which its next call reuses.
//
// A statement without rows has ended, and under autocommit is durable, by the
// time that its result is current. One with rows ends when Next returns false.
type Result struct {
	// Columns is empty if there are no rows to read. It is the same slice for as
	// long as a plan is reused.
	Columns  []Column
	Affected uint64
	InsertID uint64
	Info     string

	conn      *Conn
	caller    context.Context
	request   request
	execution execution
	streaming bool // execution is the current result, and its request has not ended

	printing value.Context

	row  []value.Value
	err  error
	held [][]value.Value // what is left of a result that a CALL sent

	// A CALL has ended before its first result is read. These are still to come.
	queued  []result.Table
	closing *closing

	rest        string      // of the batch
	decodedFrom charset.Set // the set in which rest has been read
}

// closing is the last answer of a CALL that sent results.
type closing struct {
	affected uint64
	err      error
	// parameters says that the result before it has the OUT parameters of a prepared CALL.
	parameters bool
}

// started makes the first result of a new statement the current one.
func (r *Result) started(err error) error {
	c, e := r.conn, &r.execution
	r.Columns, r.Affected, r.InsertID, r.Info, r.err = nil, 0, 0, "", nil
	if err == nil && e.Rows != nil {
		r.Columns, r.streaming = e.Columns, true
		return nil
	}
	r.request.rows, r.request.changed = e.Affected, e.Affected
	if err = c.endRequest(err); err != nil {
		r.rest = ""
	}
	if r.queued, c.calls.sent = c.calls.sent, nil; len(r.queued) > 0 {
		r.closing = &closing{affected: e.Affected, err: err, parameters: c.calls.sendsParameters}
		c.calls.sendsParameters = false
		return r.advance()
	}
	r.Affected, r.InsertID, r.Info, r.err = e.Affected, e.InsertID, e.Info, err
	return err
}

// Next moves to the next row of the current result.
func (r *Result) Next() bool {
	r.conn.process.inUse.Lock()
	defer r.conn.process.inUse.Unlock()
	if len(r.held) > 0 {
		r.row, r.held = r.held[0], r.held[1:]
		return true
	}
	if !r.streaming {
		return false
	}
	row, err := r.conn.next(&r.execution)
	if err != nil {
		r.finish(err)
		return false
	}
	r.row = row
	r.request.rows++
	return true
}

// finish ends the statement whose rows were being read, if there is one.
func (r *Result) finish(err error) {
	if !r.streaming {
		return
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	r.streaming = false
	if r.err = r.conn.endRequest(r.conn.finish(&r.execution, err)); r.err != nil {
		r.rest = ""
	}
}

// Row returns the current row, which is valid until the next call of Next.
func (r *Result) Row() []value.Value { return r.row }

// Err returns the error that ended the rows.
func (r *Result) Err() error {
	r.conn.process.inUse.Lock()
	defer r.conn.process.inUse.Unlock()
	return r.err
}

// More reports whether another result follows. An error in the rows can still
// make it false.
func (r *Result) More() bool {
	r.conn.process.inUse.Lock()
	defer r.conn.process.inUse.Unlock()
	return r.more()
}

// HoldsParameters reports whether the current result is the row of a prepared CALL's OUT parameters.
func (r *Result) HoldsParameters() bool {
	return r.closing != nil && r.closing.parameters && len(r.queued) == 0
}

func (r *Result) more() bool { return r.closing != nil || r.rest != "" }

// NextResult skips the rows that are left and moves to the next result.
func (r *Result) NextResult() error {
	r.conn.process.inUse.Lock()
	defer r.conn.process.inUse.Unlock()
	return r.advance()
}

func (r *Result) advance() error {
	r.skipRows()
	r.Columns = nil
	switch {
	case r.err != nil:
	case len(r.queued) > 0:
		r.Columns, r.held, r.queued = r.queued[0].Columns, r.queued[0].Rows, r.queued[1:]
	case r.closing != nil:
		r.Affected, r.err, r.closing = r.closing.affected, r.closing.err, nil
	case r.rest != "":
		return r.startText(r.rest)
	}
	return r.err
}

// skipRows ends the current result. A statement that was interrupted while its
// rows waited fails, and so takes the rest of its batch with it.
func (r *Result) skipRows() {
	r.held = nil
	// A locking read must lock all that it asked for, however little its caller reads.
	for r.streaming && r.conn.session.Txn().LocksAsItReads() {
		if _, err := r.conn.next(&r.execution); err != nil {
			r.finish(err)
		}
	}
	if r.streaming {
		r.finish(r.conn.ctx.Err())
	}
}

// Close runs what is left of a batch, and returns the first error.
func (r *Result) Close() error {
	r.conn.process.inUse.Lock()
	defer r.conn.process.inUse.Unlock()
	for r.skipRows(); r.err == nil && r.more(); r.skipRows() {
		r.err = r.advance()
	}
	r.row, r.caller = nil, context.Background()
	return r.err
}

// discard drops a result that its reader has walked away from.
func (r *Result) discard() {
	r.skipRows()
	r.queued, r.closing, r.rest, r.row = nil, nil, "", nil
	r.execution = execution{}
}
