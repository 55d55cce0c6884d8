package system

import (
	"time"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// innodbTransactionsView is the transactions as information_schema.innodb_trx has them, for the tools that read it.
var innodbTransactionsView = newView(listTransactions,
	number("trx_id", transaction.id),
	text("trx_state", func(t transaction) string { return either(t.waits(), "LOCK WAIT", "RUNNING") }),
	wholeSeconds("trx_started", func(t transaction) time.Time { return t.open.Began }),
	unknown(text("trx_requested_lock_id", noText)),
	wholeSeconds("trx_wait_started", func(t transaction) time.Time { return t.waitingSince }),
	number("trx_weight", func(t transaction) int64 { return t.open.Locks + t.open.Writes }).when(transaction.isConnection),
	number("trx_mysql_thread_id", func(t transaction) uint64 { return t.Client }),
	statementField("trx_query", transaction.who),
	text("trx_operation_state", func(t transaction) string { return t.process.State }).
		when(func(t transaction) bool { return t.process.State != "" }),
	unknownNumber("trx_tables_in_use"),
	unknownNumber("trx_tables_locked"),
	locksField("trx_lock_structs"),
	unknownNumber("trx_lock_memory_bytes"),
	locksField("trx_rows_locked"),
	writesField("trx_rows_modified"),
	unknownNumber("trx_concurrency_tickets"),
	text("trx_isolation_level", func(t transaction) string { return t.process.Isolation }).when(transaction.isVisible),
	unknownNumber("trx_unique_checks"),
	unknownNumber("trx_foreign_key_checks"),
	unknown(text("trx_last_foreign_key_error", noText)),
	unknownNumber("trx_adaptive_hash_latched"),
	unknownNumber("trx_adaptive_hash_timeout"),
	flag("trx_is_read_only", func(t transaction) bool { return t.process.ReadOnly }).when(transaction.isVisible),
	unknownNumber("trx_autocommit_non_locking"),
	unknownNumber("trx_schedule_weight"),
)

// id is a number that lasts as long as the transaction: when it began, or the timestamp of its prepare.
func (t transaction) id() int64 {
	if t.isPrepared() {
		return int64(t.Prepared.PreparedAt)
	}
	return t.open.Began.UnixNano()
}

func wholeSeconds(name string, get func(transaction) time.Time) field[transaction] {
	f := instant(name, func(t transaction) time.Time { return get(t).Truncate(time.Second) })
	f.kind = value.TimestampType(0)
	return f
}

// unknown makes a column NULL, as it is where InnoDB has a figure that means nothing here.
func unknown(f field[transaction]) field[transaction] {
	return f.when(func(transaction) bool { return false })
}

func unknownNumber(name string) field[transaction] {
	return unknown(number(name, func(transaction) int { return 0 }))
}

func noText(transaction) string { return "" }
