package pipeline

import "sync/atomic"

// Occurrence is something that SHOW STATUS counts besides statements.
type Occurrence uint8

// The occurrences. The exported ones are known only to the protocol.
const (
	stmtPrepare Occurrence = iota
	stmtExecute
	stmtClose
	StmtFetch
	StmtReset
	StmtLongData
	ClientAborted
	parallelPart
	occurrenceKinds
)

var occurrenceNames = [occurrenceKinds]string{
	"Com_stmt_prepare", "Com_stmt_execute", "Com_stmt_close", "Com_stmt_fetch", "Com_stmt_reset", "Com_stmt_send_long_data", "Aborted_clients",
	"Layer_parallel_parts",
}

type occurrences [occurrenceKinds]atomic.Int64

func (o *occurrences) add(other *occurrences) {
	for kind := range o {
		o[kind].Add(other[kind].Load())
	}
}

// Count records an occurrence on this connection.
func (c *Conn) Count(o Occurrence) { c.occurred[o].Add(1) }

// addOccurrences puts the totals of all connections into values, by name.
func (db *DB) addOccurrences(values map[string]int64) {
	db.mu.Lock()
	defer db.mu.Unlock()
	var total occurrences
	total.add(&db.occurred)
	for _, c := range db.conns {
		total.add(&c.occurred)
	}
	for kind, name := range occurrenceNames {
		values[name] = total[kind].Load()
	}
	values["Com_stmt_reprepare"] = 0 // A statement keeps its syntax tree through any DDL.
}
