package pipeline

import (
	"runtime"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	shuttingDown     sqlerr.Code = 1053
	unknownThread    sqlerr.Code = 1094
	notThreadOwner   sqlerr.Code = 1095
	unknownStatement sqlerr.Code = 1243
	notInRoutine     sqlerr.Code = 1314
	tooDeepRecursion sqlerr.Code = 1456
	tooManyPrepared  sqlerr.Code = 1461
	internalError    sqlerr.Code = 1815
	connectionKilled sqlerr.Code = 1927
	localFilesOff    sqlerr.Code = 3948
)

var (
	errInterrupted = sqlerr.New(sqlerr.QueryInterrupted, "Query execution was interrupted")
	errTimedOut    = sqlerr.New(sqlerr.QueryTimeout, "Query execution was interrupted, maximum statement execution time exceeded")
	errKilled      = sqlerr.New(connectionKilled, "Connection was killed")
	errClosed      = sqlerr.New(connectionKilled, "Connection is closed")
	errNoDatabase  = sqlerr.New(sqlerr.NoDatabase, "No database selected")
)

// survive, when deferred, turns a panic into the statement's error. The panic's
// value may hold a client's data, so only the function that raised it is told.
func (c *Conn) survive(err *error) {
	if recover() == nil {
		return
	}
	where := panicSite()
	c.db.options.Logger.Error().Uint32("connection", c.id).Str("in", where).Msg("internal error; the statement was undone")
	*err = sqlerr.New(internalError, "Internal error: the statement was undone, and the server's log says where it failed")
}

func panicSite() string {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	site := ""
	// The library raises again what it recovers, so the first panic is the deepest.
	for afterPanic, more := true, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "runtime.") {
			afterPanic = afterPanic || frame.Function == "runtime.gopanic"
		} else if afterPanic {
			site, afterPanic = frame.Function, false
		}
	}
	return site
}
