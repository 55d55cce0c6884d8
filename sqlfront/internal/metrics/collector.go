package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

const prefix = "layersql_"

type collector struct {
	node  *engine.Node
	front *pipeline.DB
}

// Describe sends nothing, which tells the registry to take what Collect gives.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	s, status := scrape(out), c.node.Status()
	s.statements(c.front.Stats())
	s.position(&status, leads(c.node))
	s.work(&status)
	s.store(status.Store)
}

type scrape chan<- prometheus.Metric

func (s scrape) statements(stats pipeline.Stats) {
	s.counters("statements_total", "Statements run.", "kind", stats.Statements)
	s.seconds("statement_seconds_total", "Time spent in statements.", stats.StatementTime)
	s.histogram("statement_duration_seconds", "Latency of statements.", &stats.Latency)
	s.counter("statement_errors_total", "Statements that failed.", stats.Errors)
	s.counter("slow_statements_total", "Statements that took longer than --slow-statement.", stats.Slow)
	s.counter("connections_total", "Connections opened.", stats.Connections)
	s.gauge("connections", "Open connections.", float64(stats.OpenConnections))
	s.gauge("prepared_statements", "Open prepared statements.", float64(stats.PreparedStatements))
}

func (s scrape) position(status *engine.Status, leads bool) {
	var leader float64
	if leads {
		leader = 1
	}
	s.gauge("leader", "1 on a leader that takes writes.", leader)
	s.gauge("term", "The newest term that the node knows.", float64(status.Term))
	s.gauge("last_timestamp", "Timestamp of the last change applied.", float64(status.LastTimestamp))
	s.gauge("checkpoint_timestamp", "Timestamp of the node's checkpoint.", float64(status.CheckpointTimestamp))
	s.gauge("follower_lag_seconds", "How far a follower may be behind the store.", status.Lag.Seconds())
}

func (s scrape) work(status *engine.Status) {
	s.histogram("commit_seconds", "Latency of commits.", &status.CommitLatency)
	s.counter("commit_groups_total", "Writes to the log, each for one or more commits.", status.CommitGroups)
	s.histogram("lock_wait_seconds", "Waits for a lock.", &status.LockWaitLatency)
	s.counter("deadlocks_total", "Lock requests refused because they closed a cycle.", status.Deadlocks)
	s.gauge("locks", "Locks held.", float64(status.Locks))
	s.gauge("snapshots", "Open snapshots.", float64(status.Snapshots))
	s.gauge("cache_bytes", "Size of the page cache.", float64(status.CacheBytes))
	s.counter("cache_hits_total", "Pages found in the cache.", status.CacheHits)
	s.counter("cache_misses_total", "Pages read from the store.", status.CacheMisses)
	s.gauge("ingest_bytes", "Size of the changes that no checkpoint holds yet.", float64(status.IngestBytes))
	s.gauge("log_bytes", "Size of the log that a restart would replay.", float64(status.LogBytes))
	s.histogram("checkpoint_seconds", "Duration of checkpoints.", &status.CheckpointLatency)
	s.counter("checkpoint_bytes_total", "Bytes written by checkpoints.", status.CheckpointBytes)
}

func (s scrape) store(r engine.StoreRequests) {
	s.counters("store_requests_total", "Requests to the store.", "operation",
		map[string]int64{"get": r.Gets, "put": r.Puts, "list": r.Lists, "delete": r.Deletes})
	s.counters("store_bytes_total", "Bytes exchanged with the store.", "direction",
		map[string]int64{"read": r.BytesRead, "written": r.BytesWritten})
}

func (s scrape) gauge(name, help string, value float64) {
	s <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, value)
}

func (s scrape) counter(name, help string, value int64) {
	s <- prometheus.MustNewConstMetric(describe(name, help), prometheus.CounterValue, float64(value))
}

func (s scrape) seconds(name, help string, total time.Duration) {
	s <- prometheus.MustNewConstMetric(describe(name, help), prometheus.CounterValue, total.Seconds())
}

func (s scrape) counters(name, help, label string, values map[string]int64) {
	description := describe(name, help, label)
	for labelValue, value := range values {
		s <- prometheus.MustNewConstMetric(description, prometheus.CounterValue, float64(value), labelValue)
	}
}

func (s scrape) histogram(name, help string, h *engine.Histogram) {
	buckets := map[float64]uint64{}
	for bound, count := range h.Buckets() {
		buckets[bound.Seconds()] = uint64(count)
	}
	count, total := h.Total()
	s <- prometheus.MustNewConstHistogram(describe(name, help), uint64(count), total.Seconds(), buckets)
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(prefix+name, help, labels, nil)
}
