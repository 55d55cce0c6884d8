package sqlfront

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/rs/zerolog"

	"github.com/layersql/layersql/sqlfront/internal/logs"
)

// ballastSize is added to the heap by which the collector paces itself, so that a
// small database is not collected many times a second. A higher GOGC would also
// multiply the memory of a large one.
const ballastSize = 64 << 20

// ballast is never touched, so it takes address space but no memory.
var ballast = sync.OnceValue(func() []byte { return make([]byte, ballastSize) })

// ownProcess makes the changes that Options.OwnProcess allows.
func ownProcess(logger zerolog.Logger, heapLimit int64) {
	logs.Capture(logger)
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast()
	if heapLimit > 0 {
		debug.SetMemoryLimit(heapLimit + ballastSize)
	}
}
