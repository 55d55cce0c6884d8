package sqlfront

import (
	"context"
	"os"
	"runtime"
	"time"
)

// lendProcessor gives Go's scheduler one processor more than there are cores, for as long as commits
// queue for the log. The goroutine that syncs it keeps its processor until the runtime notices, and
// then one is nearly always syncing. At other times one more would only compete for the cores.
func (db *DB) lendProcessor(ctx context.Context) {
	const (
		interval = 100 * time.Millisecond
		patience = 5 // intervals without a queue, after which the processor goes back
	)
	if os.Getenv("GOMAXPROCS") != "" {
		return
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var queued int64 // the commits that have shared another's sync
	for left := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		status, before := db.node.Status(), queued
		queued = status.Commits - status.CommitGroups
		switch {
		case queued > before+1: // One may only have been between its two counts.
			if left == 0 {
				runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
			}
			left = patience
		case left == 1:
			runtime.SetDefaultGOMAXPROCS()
			left = 0
		case left > 0:
			left--
		}
	}
}
