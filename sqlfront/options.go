package sqlfront

import (
	"flag"
	"time"

	"github.com/layersql/layersql/engine"
)

// Options configure a node. Start from [DefaultOptions].
type Options struct {
	engine.Options

	// Database is created if it is missing, as soon as the node takes writes.
	// Connections in process start in it.
	Database string
	// RootPassword is root's password on this node, from any host. It is not stored.
	RootPassword string
	// FileDirectory is the only place where SQL may read and write files. Empty
	// turns file access off.
	FileDirectory string
	// SlowStatement is how long a statement may take before it is logged. Zero logs none.
	SlowStatement time.Duration
	// Memory is the budget for plans, queries and transactions, beside CacheSize. Zero stands
	// for 1 GiB, or half of a container's limit if that is less.
	Memory int64
	// OwnProcess says that the process exists to run this node. The SQL library's
	// process-wide log then goes to Logger, the collector is paced to the memory that there is,
	// and the scheduler gets one more processor while commits queue.
	OwnProcess bool
}

// DefaultOptions returns the options of a managed leader that logs nothing.
func DefaultOptions() Options { return Options{Options: engine.DefaultOptions()} }

// Flags returns flags that write to o, and have its values as their defaults.
// They are those of `layersql serve` and the parameters of a DSN.
func (o *Options) Flags() *flag.FlagSet {
	set := newFlagSet()
	set.StringVar(&o.Database, "database", o.Database, "`name` of a database to create if it is missing")
	set.Var((*roleValue)(&o.Role), "role", "leader or follower")
	set.BoolVar(&o.Manual, "manual", o.Manual, "manual mode: no log; the caller sets timestamps and takes checkpoints")
	set.BoolVar(&o.RecoverToCheckpoint, "recover-to-checkpoint", o.RecoverToCheckpoint,
		"discard for good all that the newest checkpoint does not hold")
	set.Var((*durationValue)(&o.CheckpointInterval), "checkpoint-interval", "time between checkpoints; 0s turns the timer off")
	set.Var(&retainValue{&o.Options}, "retain", "how long the past stays readable; the store remembers it; 5m in manual mode")
	set.Var(&retainSizeValue{(*sizeValue)(&o.RetainSize)}, "retain-size", "space that the past may take; the store remembers it")
	set.Var((*durationValue)(&o.AutoStepUp), "auto-step-up", "hold a lease this long, and take over when the leader's lapses; 0s is off")
	set.Var(&optionalSize{(*sizeValue)(&o.Memory), "1GiB"}, "memory",
		"memory for plans, queries and transactions; by default at most half of a container's limit")
	set.Var((*sizeValue)(&o.CacheSize), "cache-size", "memory for stable pages")
	set.StringVar(&o.DiskCache, "disk-cache", o.DiskCache, "local `directory` that keeps the store's pages across restarts")
	set.Var((*sizeValue)(&o.DiskCacheSize), "disk-cache-size", "the most that the disk cache holds")
	set.Var((*sizeValue)(&o.IngestSize), "ingest-size", "size of ingest that starts a checkpoint")
	set.StringVar(&o.FileDirectory, "file-directory", o.FileDirectory, "the only `directory` whose files SQL may read and write")
	set.Var((*durationValue)(&o.SlowStatement), "slow-statement", "log each statement that takes this long; 0s logs none")
	return set
}
