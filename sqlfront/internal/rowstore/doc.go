// Package rowstore keeps SQL rows and their indexes in the engine's trees, and
// gives them MySQL's isolation. It has no planner: packages exec and write use it.
//
// A table's first tree maps the primary key, or a generated row id, to the row.
// Each index is another tree, whose entries are a function of the stored row.
// Large fields are kept apart in one more; see largeField.
//
// # Locks
//
// A row is locked by its key in the first tree. A unique index's key does not end
// in the row's, so locking it locks the value, whether or not a row has it. Two
// rules give uniqueness and foreign keys under concurrency:
//
//   - Whoever changes a row holds its lock, and the lock of every unique key that
//     the change adds or removes.
//   - Whoever acts on what it read took the lock first, and read the newest
//     committed state after that.
//
// Above READ COMMITTED a search also locks the range of its index that it has gone
// through, and whoever adds an entry to any index first waits for the ranges that
// contain it. A range of the first tree stands in for the locks of its rows.
//
// # Caveats
//
// A [Txn] and its cursors are for one goroutine. Rows are [codec.Row] values that
// point into the engine's memory: read them before the cursor moves, and never
// change a field in place. Values are not checked here against their types,
// NOT NULL, CHECK or foreign keys; that is the caller's work.
package rowstore
