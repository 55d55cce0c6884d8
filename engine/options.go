package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"time"

	"github.com/rs/zerolog"

	"github.com/layersql/layersql/layered"
)

const (
	// maxMemoryCap keeps a transaction within what one group of the log can hold.
	maxMemoryCap = 2 << 30
	// parallelRequests is how many objects a node reads or deletes at a time.
	parallelRequests = 32
)

// Options say how a node runs. Start from [DefaultOptions]. A size of zero means
// its default.
type Options struct {
	Role Role
	// Manual leaves timestamps, checkpoints and pick-up to the caller, and keeps
	// no log. It is recorded in a new store, and must match an existing one's.
	Manual bool
	// AnyMode takes an existing store's mode in place of Manual.
	AnyMode bool
	// RecoverToCheckpoint discards for good all that the newest checkpoint lacks.
	RecoverToCheckpoint bool
	// ReadOnly is for a follower that never writes to the store, nor steps up.
	ReadOnly bool
	// KeepLeader makes a starting leader fail with [InUse] unless the last one is
	// known to be gone. Without it, one that keeps no lease on S3 is deposed.
	KeepLeader bool

	// CheckpointInterval is the time between checkpoints. Zero turns the timer off.
	CheckpointInterval time.Duration
	// Retain is how long the past stays readable. A leader records it in the store.
	// At its default, unless RetainGiven, it stands for what was last recorded or,
	// failing that, for 24 hours, or 5 minutes in manual mode.
	Retain      time.Duration
	RetainGiven bool
	// RetainSize is the space that the past may take, but for its last five minutes.
	// It is recorded likewise, and zero stands for what was last recorded, or 1 GiB.
	RetainSize int64
	// AutoStepUp is the length of the lease that the node keeps as a leader, and
	// waits out as a follower before it steps up. Zero turns both off.
	AutoStepUp time.Duration

	// CacheSize is the memory for stable pages.
	CacheSize int64
	// DiskCache is a local directory, or empty for none, in which up to DiskCacheSize
	// of the store's pages are kept. It outlives the node, and may be deleted at any time.
	DiskCache     string
	DiskCacheSize int64
	// IngestSize is the size of ingest that starts a checkpoint. At twice that,
	// writers wait for one.
	IngestSize int64
	// MemoryCap bounds a transaction's memory, and a manual node's ingest. It is at most
	// 2 GiB. On a managed node, writes past a sixteenth of it spill to a temporary file.
	MemoryCap int64

	Logger zerolog.Logger
}

// DefaultOptions returns the options of a managed leader that logs nothing.
func DefaultOptions() Options {
	return Options{
		CheckpointInterval: time.Minute,
		Retain:             defaultRetain,
		CacheSize:          256 << 20,
		DiskCacheSize:      10 << 30,
		IngestSize:         64 << 20,
		MemoryCap:          1 << 30,
		Logger:             zerolog.Nop(),
	}
}

func (o Options) validated() (Options, error) {
	defaults := DefaultOptions()
	o.CacheSize = cmp.Or(o.CacheSize, defaults.CacheSize)
	o.DiskCacheSize = cmp.Or(o.DiskCacheSize, defaults.DiskCacheSize)
	o.IngestSize = cmp.Or(o.IngestSize, defaults.IngestSize)
	o.MemoryCap = cmp.Or(o.MemoryCap, defaults.MemoryCap)
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{o.Role > Follower, "the role must be leader or follower"},
		{o.CheckpointInterval < 0, "the checkpoint interval cannot be negative"},
		{o.Retain < 0, "the time to retain history cannot be negative"},
		{o.RetainSize < 0, "the size of history cannot be negative"},
		{o.AutoStepUp < 0, "the time to automatic step-up cannot be negative"},
		{o.CacheSize < 0, "the cache size cannot be negative"},
		{o.DiskCacheSize < 0, "the size of the disk cache cannot be negative"},
		{o.IngestSize < 0, "the ingest size cannot be negative"},
		{o.MemoryCap < 0 || o.MemoryCap > maxMemoryCap, "the memory cap must be between 0 and 2 GiB"},
		{o.RecoverToCheckpoint && o.Role != Leader, "only a leader can recover to the checkpoint"},
		{o.ReadOnly && o.Role != Follower, "a read-only node must be a follower"},
		{o.ReadOnly && o.AutoStepUp != 0, "a read-only node cannot step up"},
	} {
		if rule.broken {
			return o, errorf(Invalid, "%s", rule.message)
		}
	}
	return o, nil
}

// environment is what a node takes from its surroundings, beside its store. A
// simulation passes its own.
type environment struct {
	now    func() time.Time
	sleep  func(context.Context, time.Duration) error
	random func() uint64
	layout layered.Layout
	// location is where the store was opened, as its caller spelled it.
	location string
	// large, unless zero, replaces the sizes that follow from the memory cap.
	large largeSizes
	// stepped means that the node does one thing at a time, and nothing unasked: its
	// owner runs the background work.
	stepped bool
	// idle means that there is no background work.
	idle bool
	// progress is told of the log that the node reads to catch up.
	progress Progress
}

func (e environment) parallelism() int {
	if e.stepped {
		return 1
	}
	return parallelRequests
}

// clock returns the time as it is stored: to the microsecond, and by the wall clock.
func (n *Node) clock() time.Time { return time.UnixMicro(n.env.now().UnixMicro()) }

func realEnvironment() environment {
	return environment{now: time.Now, sleep: sleep, random: func() uint64 {
		var b [8]byte
		_, _ = rand.Read(b[:]) // It is documented never to fail.
		return binary.LittleEndian.Uint64(b[:])
	}}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
