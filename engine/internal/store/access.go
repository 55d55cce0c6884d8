package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

var (
	errClosed   = fmt.Errorf("the store is closed: %w", ErrNotWritten)
	errReadOnly = fmt.Errorf("the store is open read-only: %w", ErrNotWritten)
)

// access decides whether a connection may start a call. Every kind of store
// embeds it, so that all refuse the same calls in the same way.
type access struct {
	readOnly bool
	closed   atomic.Bool
}

func (a *access) mayList(ctx context.Context) error {
	if a.closed.Load() {
		return errClosed
	}
	if ctx.Err() != nil {
		return notWritten(context.Cause(ctx))
	}
	return nil
}

func (a *access) mayRead(ctx context.Context, name string) error {
	if !validName(name) {
		return notWritten(fmt.Errorf("%q is not an object name", name))
	}
	return a.mayList(ctx)
}

func (a *access) mayWrite(ctx context.Context, name string) error {
	if a.readOnly {
		return errReadOnly
	}
	return a.mayRead(ctx, name)
}

// validName refuses what would mean different things to different stores. No
// part of a name starts with a dot, which keeps a name inside its directory and
// leaves such files to the store itself.
func validName(name string) bool {
	previous := byte('/')
	for i := range len(name) {
		c := name[i]
		switch {
		case c == '/' || c == '.':
			if previous == '/' {
				return false
			}
		case c == '-', 'a' <= c && c <= 'z', '0' <= c && c <= '9':
		default:
			return false
		}
		previous = c
	}
	return previous != '/'
}

func notWritten(err error) error {
	if errors.Is(err, ErrNotWritten) {
		return err
	}
	return fmt.Errorf("%w (%w)", markFull(err), ErrNotWritten)
}

// markFull marks the operating system's errors for a full disk or a quota.
func markFull(err error) error {
	if err != nil && lacksSpace(err) && !errors.Is(err, ErrFull) {
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return err
}

// objectError puts an object's name before one of the package's errors. It
// formats nothing until asked, because a leader meets ErrNotFound at each commit.
type objectError struct {
	name string
	err  error
}

func (e *objectError) Error() string { return e.name + ": " + e.err.Error() }
func (e *objectError) Unwrap() error { return e.err }
