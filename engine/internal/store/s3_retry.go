package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// retryPolicy bounds a call that moves no bytes at retryFor + attempt. A transfer
// goes on for as long as it makes progress.
type retryPolicy struct {
	attempt    time.Duration // for one request to show progress
	retryFor   time.Duration // no attempt but the second starts later than this
	firstPause time.Duration
	maxPause   time.Duration
}

var defaultRetries = retryPolicy{
	attempt:    4 * time.Second,
	retryFor:   6 * time.Second,
	firstPause: 25 * time.Millisecond,
	maxPause:   time.Second,
}

// Bytes that were sent may wait in the network's buffers, where their progress
// cannot be seen. Up to maxBuffered of them are given the time that they take at
// slowestRate, in bytes a second.
const (
	maxBuffered = 4 << 20
	slowestRate = 64 << 10
)

var errNoAnswer = errors.New("the server did not answer in time")

// attempt is one HTTP request.
type attempt struct {
	ctx       context.Context
	limit     time.Duration
	timer     *time.Timer
	connected atomic.Bool
}

// progressed restarts the clock, with time for the bytes that may be buffered.
func (a *attempt) progressed(buffered int64) {
	a.timer.Reset(a.limit + time.Duration(min(buffered, maxBuffered))*(time.Second/slowestRate))
}

// upload is a request's body. It does not embed its reader, whose WriteTo would
// pass Read by.
type upload struct {
	data    *bytes.Reader
	attempt *attempt
}

func (u *upload) Read(p []byte) (int, error) {
	n, err := u.data.Read(p)
	if u.attempt.connected.Load() { // Before that, the SDK reads it to sign it.
		u.attempt.progressed(u.data.Size() - int64(u.data.Len()))
	}
	return n, err
}

func (u *upload) Seek(offset int64, whence int) (int64, error) { return u.data.Seek(offset, whence) }

// download is an answer's body.
type download struct {
	body    io.Reader
	attempt *attempt
}

func (d download) Read(p []byte) (int, error) {
	d.attempt.progressed(0)
	return d.body.Read(p)
}

func (b *bucket) read(ctx context.Context, verb, name string, request func(*attempt) error) error {
	_, err := b.retry(ctx, verb, name, request)
	return err
}

func (b *bucket) write(ctx context.Context, verb, name string, request func(*attempt) error) error {
	inDoubt, err := b.retry(ctx, verb, name, request)
	if overQuota(err) {
		err = fmt.Errorf("%w: %w", ErrFull, err)
	}
	if err != nil && !inDoubt {
		return notWritten(err)
	}
	return err
}

// retry repeats a request until its answer is definite or time runs out. inDoubt
// reports that some attempt, not only the last, may yet take effect.
func (b *bucket) retry(ctx context.Context, verb, name string, request func(*attempt) error) (inDoubt bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// Not errClosed: that would vouch for a write that is in flight.
	defer context.AfterFunc(b.life, func() { cancel(errors.New("the store was closed")) })()

	start, pause := time.Now(), b.policy.firstPause
	for tries := 1; ; tries++ {
		connected, err := b.try(ctx, request)
		if err == nil {
			return false, nil
		}
		inDoubt = inDoubt || connected && !refused(err)
		if tokenExpired(err) {
			b.keys.Invalidate()
		}
		wait := pause/2 + rand.N(pause/2+1)
		pause = min(2*pause, b.policy.maxPause)
		// A process that was frozen finds its time gone, and still gets a second try.
		late := tries > 1 && time.Since(start)+wait > b.policy.retryFor
		if transient(err) && !late {
			select {
			case <-time.After(wait):
				continue
			case <-ctx.Done():
				err = context.Cause(ctx)
			}
		}
		return inDoubt, &requestError{request: fmt.Sprintf("%s %s", verb, b.url(name)), tries: tries, err: err}
	}
}

func (b *bucket) try(ctx context.Context, request func(*attempt) error) (connected bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	a := &attempt{limit: b.policy.attempt}
	a.timer = time.AfterFunc(a.limit, func() { cancel(errNoAnswer) })
	defer a.timer.Stop()
	a.ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { a.connected.Store(true) },
	})
	if err = request(a); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return a.connected.Load(), err
}

// refused reports that the server saw the request and did not apply it. A 5xx
// proves nothing, since it may come from a proxy that gave up waiting.
func refused(err error) bool {
	status := statusOf(err)
	return status >= 300 && status < 500 && status != http.StatusRequestTimeout || overQuota(err)
}

func overQuota(err error) bool {
	return statusOf(err) == http.StatusInsufficientStorage || codeOf(err) == "QuotaExceeded"
}

func tokenExpired(err error) bool {
	return codeOf(err) == "ExpiredToken" || codeOf(err) == "TokenRefreshRequired"
}

func transient(err error) bool {
	switch statusOf(err) {
	case http.StatusConflict, http.StatusTooManyRequests:
		return true
	case http.StatusNotImplemented:
		return false
	}
	return codeOf(err) == "RequestTimeout" || tokenExpired(err) || !refused(err) && !errors.Is(err, errRangeIgnored)
}
