package engine

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/engine/internal/latency"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/epoch"
)

// Status is a node's position, and its counts since it was opened.
type Status struct {
	Role   Role
	Manual bool
	// Term is the one that the node leads, or the latest that it has followed.
	Term Term

	// StableTimestamp is zero on a manual node until it is set.
	LastTimestamp, StableTimestamp, CheckpointTimestamp Timestamp
	StableEpoch, CheckpointEpoch                        Epoch
	Checkpoint                                          uint64
	// Lag is how old a managed follower's state may be.
	Lag time.Duration

	CacheBytes, CacheHits, CacheMisses int64
	// LogBytes is the size of the records above the checkpoint.
	IngestBytes, LogBytes int64
	// Commits counts every kind of record, and CommitGroups the writes that took them.
	Commits, CommitGroups        int64
	Checkpoints, CheckpointBytes int64
	LockWaits, Deadlocks         int64
	// Locks and Snapshots are those held now.
	Locks, Snapshots                         int64
	CommitTime, LockWaitTime, CheckpointTime time.Duration
	// The same three, by their length.
	CommitLatency, LockWaitLatency, CheckpointLatency Histogram

	Store StoreRequests
}

// Histogram counts durations by their length. The zero value is empty.
type Histogram = latency.Histogram

// StoreRequests counts a node's requests to its store. A read or a write of a part
// of a file counts as a get or a put.
type StoreRequests struct{ Gets, Puts, Lists, Deletes, BytesRead, BytesWritten int64 }

type counts struct {
	groups, checkpoints, checkpointBytes atomic.Int64
	commitLatency, checkpointLatency     latency.Shared
}

// Status does no I/O.
func (n *Node) Status() Status {
	s, cache, locks, c, m := n.state.Load(), n.cache.Stats(), n.locks.Stats(), &n.counts, n.meter
	status := Status{
		Role: n.Role(), Manual: n.Manual(), Term: s.Log.Term,
		LastTimestamp: s.Last, StableTimestamp: s.Stable, CheckpointTimestamp: s.Checkpoint.Timestamp,
		StableEpoch: s.Ledger.Stable(), CheckpointEpoch: s.Checkpoint.Epoch, Checkpoint: s.Checkpoint.ID.Number,
		CacheBytes: cache.Bytes, CacheHits: cache.Hits, CacheMisses: cache.Misses, IngestBytes: s.IngestBytes,
		CommitGroups: c.groups.Load(), CommitLatency: c.commitLatency.Load(),
		Checkpoints: c.checkpoints.Load(), CheckpointBytes: c.checkpointBytes.Load(), CheckpointLatency: c.checkpointLatency.Load(),
		LockWaits: locks.Waits, Deadlocks: locks.Deadlocks, Locks: locks.Held, LockWaitLatency: locks.Waited,
		Store: StoreRequests{m.Gets.Load(), m.Puts.Load(), m.Lists.Load(), m.Deletes.Load(), m.BytesRead.Load(), m.BytesWritten.Load()},
	}
	status.Commits, status.CommitTime = status.CommitLatency.Total()
	_, status.LockWaitTime = status.LockWaitLatency.Total()
	_, status.CheckpointTime = status.CheckpointLatency.Total()
	for _, g := range n.generations.inUse() {
		status.Snapshots += g.Pins.Load()
	}
	if !n.Manual() {
		status.StableTimestamp, status.LogBytes = s.Last, s.LogBytes()
		if status.Role == Follower {
			// One that is behind has all that the store held when its last commit was made.
			status.Lag = max(n.env.now().Sub(latest(time.Unix(0, n.watcher.caughtUp.Load()), s.Time)), 0)
		}
	}
	return status
}

// TableInfo describes an incarnation.
type TableInfo struct {
	Name Name
	ID   TableID
	// CreateEpoch counts only if the create is Published. It AwaitsPublish until
	// the stable epoch covers it.
	CreateEpoch              Epoch
	Published, AwaitsPublish bool
	HandleOpen               bool
	// IngestRows have a committed version that stable lacks.
	IngestRows int64
	// Rows is an estimate, and Bytes the stored size of all its stable trees.
	Rows, Bytes int64
}

// Tables lists the live tables by name. It opens no handle.
func (n *Node) Tables() []TableInfo {
	s := n.state.Load()
	creates := s.Ledger.Creates()
	var infos []TableInfo
	for table := range s.LiveTables() {
		c := s.Find(table.ID())
		create, pending := creates[table.ID()]
		info := TableInfo{
			Name: table.Name(), ID: table.ID(), CreateEpoch: state.CreateEpochOf(c, creates),
			Published: !pending || create.Published, AwaitsPublish: pending && !create.CoveredBy(s.Ledger.Stable()),
			HandleOpen: table.Handle().Load() != nil, IngestRows: c.Trees[0].IngestKeys(), Rows: c.Trees[0].Estimate(),
		}
		for _, t := range c.Trees {
			info.Bytes += t.Root().Bytes()
		}
		infos = append(infos, info)
	}
	return infos
}

// SchemaOps lists the creates and drops that no checkpoint covers yet, in order.
func (n *Node) SchemaOps() []epoch.Op { return slices.Clone(n.state.Load().Ledger.Ops()) }

// CheckpointTables lists the tables of the node's checkpoint by name.
func (n *Node) CheckpointTables() []TableInfo {
	var infos []TableInfo
	for _, held := range n.state.Load().Checkpoint.Tables {
		info := TableInfo{Name: held.Name, ID: held.ID, CreateEpoch: held.CreateEpoch, Published: true, Rows: held.Trees[0].Root.Keys()}
		for _, t := range held.Trees {
			info.Bytes += t.Root.Bytes()
		}
		infos = append(infos, info)
	}
	slices.SortFunc(infos, func(a, b TableInfo) int { return cmp.Compare(state.TableKey(a.Name), state.TableKey(b.Name)) })
	return infos
}

// CheckpointPrepared lists the transactions that the node's checkpoint holds as prepared.
func (n *Node) CheckpointPrepared() []Prepared { return identify(n.state.Load().Checkpoint.Prepared) }
