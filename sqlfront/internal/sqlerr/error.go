package sqlerr

import (
	"context"
	"errors"
	"fmt"

	"github.com/dolthub/vitess/go/mysql"
	kinds "gopkg.in/src-d/go-errors.v1"

	"github.com/layersql/layersql/engine"
)

// Error is what a client receives. It is the packet framer's own type, so that
// it reaches the wire unchanged.
type Error = mysql.SQLError

// New returns the error with this number and the SQLSTATE that MySQL gives it.
func New(code Code, format string, args ...any) *Error {
	return &Error{Num: int(code), State: code.State(), Message: fmt.Sprintf(format, args...)}
}

// Unsupported refuses a feature that MySQL has and layersql lacks.
func Unsupported(feature string) *Error {
	return New(NotSupportedYet, "This version of layersql doesn't yet support '%s'", feature)
}

// Is reports whether a client would see err under this number.
func Is(err error, code Code) bool {
	return err != nil && From(err).Num == int(code)
}

// From translates any error. The innermost cause that has a number decides,
// since wrappers such as "unable to sort" say less than what they wrap.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if known := translate(err); known != nil {
		return known
	}
	return New(Unknown, "%s", err.Error())
}

// translate returns nil if nothing in err's chain has a number.
func translate(err error) *Error {
	switch e := err.(type) { //nolint:errorlint // It walks the chain itself, so that the outermost number wins.
	case nil:
		return nil
	case *Error:
		return e
	case *engine.Error:
		return fromEngine(e)
	case *kinds.Error:
		if cause := translate(e.Cause()); cause != nil {
			return cause
		}
		if known := fromKind(e); known != nil {
			return known
		}
	case interface{ Unwrap() []error }:
		for _, each := range e.Unwrap() {
			if known := translate(each); known != nil {
				return known
			}
		}
	}
	if cause := translate(errors.Unwrap(err)); cause != nil {
		return cause
	}
	switch {
	case errors.Is(err, context.Canceled):
		return New(QueryInterrupted, "Query execution was interrupted")
	case errors.Is(err, context.DeadlineExceeded):
		return New(QueryTimeout, "Query execution was interrupted, maximum statement execution time exceeded")
	}
	return nil
}
