package system

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/epoch"
)

// The fields that procedures report too.
var (
	roleField            = text("role", func(s engine.Status) string { return s.Role.String() })
	termField            = number("term", func(s engine.Status) engine.Term { return s.Term })
	lastTimestampField   = number("last_timestamp", func(s engine.Status) engine.Timestamp { return s.LastTimestamp })
	stableTimestampField = number("stable_timestamp", func(s engine.Status) engine.Timestamp { return s.StableTimestamp })
	stableEpochField     = number("stable_epoch", func(s engine.Status) engine.Epoch { return s.StableEpoch })

	checkpointFields = []field[engine.CheckpointInfo]{
		number("checkpoint", func(c engine.CheckpointInfo) uint64 { return c.Number }),
		number("term", func(c engine.CheckpointInfo) engine.Term { return c.Term }),
		number("stable_timestamp", func(c engine.CheckpointInfo) engine.Timestamp { return c.Timestamp }),
		number("epoch", func(c engine.CheckpointInfo) engine.Epoch { return c.Epoch }),
		moment("created_at", func(c engine.CheckpointInfo) time.Time { return c.Created }),
	}
)

var (
	schemaField = text("table_schema", func(t engine.TableInfo) string { return t.Name.Database })
	tableField  = text("table_name", func(t engine.TableInfo) string { return t.Name.Table })
	idField     = number("table_id", func(t engine.TableInfo) engine.TableID { return t.ID })
)

var views = map[string]view{
	"status": newView(statusOf, withHistory(
		roleField,
		text("mode", func(s engine.Status) string { return either(s.Manual, "manual", "managed") }),
		termField,
		lastTimestampField,
		stableTimestampField,
		stableEpochField,
		number("checkpoint", func(s engine.Status) uint64 { return s.Checkpoint }),
		number("checkpoint_timestamp", func(s engine.Status) engine.Timestamp { return s.CheckpointTimestamp }),
		number("checkpoint_epoch", func(s engine.Status) engine.Epoch { return s.CheckpointEpoch }),
		seconds("lag_seconds", func(s engine.Status) time.Duration { return s.Lag }),
		number("cache_bytes", func(s engine.Status) int64 { return s.CacheBytes }),
		number("cache_hits", func(s engine.Status) int64 { return s.CacheHits }),
		number("cache_misses", func(s engine.Status) int64 { return s.CacheMisses }),
		number("ingest_bytes", func(s engine.Status) int64 { return s.IngestBytes }),
		number("log_bytes", func(s engine.Status) int64 { return s.LogBytes }),
		number("commits", func(s engine.Status) int64 { return s.Commits }),
		number("commit_groups", func(s engine.Status) int64 { return s.CommitGroups }),
		number("checkpoints", func(s engine.Status) int64 { return s.Checkpoints }),
		number("checkpoint_bytes", func(s engine.Status) int64 { return s.CheckpointBytes }),
		number("locks", func(s engine.Status) int64 { return s.Locks }),
		number("lock_waits", func(s engine.Status) int64 { return s.LockWaits }),
		number("deadlocks", func(s engine.Status) int64 { return s.Deadlocks }),
		number("snapshots", func(s engine.Status) int64 { return s.Snapshots }),
	)...),
	"pins":           newView(fromMemory((*engine.Node).Pins), pinFields...),
	"schema_changes": schemaChanges,
	"tables": newView(fromMemory((*engine.Node).Tables),
		schemaField, tableField, idField,
		number("create_epoch", func(t engine.TableInfo) engine.Epoch { return t.CreateEpoch }).
			when(func(t engine.TableInfo) bool { return t.Published }),
		flag("awaits_publish", func(t engine.TableInfo) bool { return t.AwaitsPublish }),
		flag("handle_open", func(t engine.TableInfo) bool { return t.HandleOpen }),
		number("ingest_rows", func(t engine.TableInfo) int64 { return t.IngestRows }),
		number("stable_rows", func(t engine.TableInfo) int64 { return t.Rows }),
		number("stable_bytes", func(t engine.TableInfo) int64 { return t.Bytes }),
	),
	"schema_ops": newView(fromMemory((*engine.Node).SchemaOps),
		number("position", func(o epoch.Op) epoch.Position { return o.Position }),
		text("table_schema", func(o epoch.Op) string { return o.Name.Database }),
		text("table_name", func(o epoch.Op) string { return o.Name.Table }),
		text("operation", func(o epoch.Op) string { return either(o.Drop, "drop", "create") }),
		number("epoch", func(o epoch.Op) engine.Epoch { return o.Epoch }).when(func(o epoch.Op) bool { return o.Published }),
	),
	"checkpoints": newView(func(ctx *sql.Context, n *engine.Node) ([]engine.CheckpointInfo, error) { return n.Checkpoints(ctx) },
		checkpointFields...),
	"transactions":      transactionsView,
	"statements":        statementsView,
	"lock_waits":        lockWaitsView,
	"checkpoint_tables": newView(fromMemory((*engine.Node).CheckpointTables), schemaField, tableField, idField),
	"checkpoint_prepared": newView(fromMemory((*engine.Node).CheckpointPrepared),
		text("data", func(p engine.Prepared) string { return p.XID.Global + p.XID.Branch }),
		number("prepare_timestamp", func(p engine.Prepared) engine.Timestamp { return p.PreparedAt }),
	),
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
