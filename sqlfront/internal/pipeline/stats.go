package pipeline

import (
	"time"

	"github.com/layersql/layersql/engine"
)

// verb is a kind of statement, as it is counted.
type verb uint8

const (
	verbOther verb = iota
	verbSelect
	verbInsert
	verbUpdate
	verbDelete
	verbTransaction
	verbDDL
	uncounted // not a statement, such as a reset
)

var verbNames = [uncounted]string{"other", "select", "insert", "update", "delete", "transaction", "ddl"}

// outcome is what is counted of one statement.
type outcome struct {
	verb         verb
	took         time.Duration
	failed, slow bool
	fast         bool
}

type counters struct {
	statements   [uncounted]int64
	errors, slow int64
	fast         int64
	latency      engine.Histogram
}

func (c *counters) count(o outcome) {
	if o.verb == uncounted {
		return
	}
	c.statements[o.verb]++
	c.latency.Observe(o.took)
	if o.failed {
		c.errors++
	}
	if o.fast {
		c.fast++
	}
	if o.slow {
		c.slow++
	}
}

func (c *counters) add(other counters) {
	for v, n := range other.statements {
		c.statements[v] += n
	}
	c.fast += other.fast
	c.errors, c.slow = c.errors+other.errors, c.slow+other.slow
	c.latency.Add(&other.latency)
}

// Stats are a DB's totals since it was opened.
type Stats struct {
	Statements    map[string]int64 // by kind
	StatementTime time.Duration
	Latency       engine.Histogram
	Errors, Slow  int64
	FastPath      int64 // the statements that it ran
	Connections   int64

	OpenConnections, RunningConnections, PreparedStatements int64
}

// Stats adds up the connections' own counters, so that statements share none.
func (db *DB) Stats() Stats {
	db.mu.Lock()
	defer db.mu.Unlock()
	stats := Stats{
		Statements: map[string]int64{}, Connections: db.opened,
		OpenConnections: int64(len(db.conns)), PreparedStatements: db.prepared.Load(),
	}
	total := db.retired
	for _, c := range db.conns {
		a := c.process.snapshot()
		total.add(a.counters)
		if a.running {
			stats.RunningConnections++
		}
	}
	for v, n := range total.statements {
		stats.Statements[verbNames[v]] = n
	}
	stats.FastPath = total.fast
	stats.Latency, stats.Errors, stats.Slow = total.latency, total.errors, total.slow
	_, stats.StatementTime = stats.Latency.Total()
	return stats
}

// Slow describes a statement that took long.
type Slow struct {
	Text           string // may hold a password
	User, Database string
	Connection     uint32
	Took           time.Duration
	Rows           uint64 // returned or changed
	Err            error
}
