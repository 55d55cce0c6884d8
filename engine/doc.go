// Package engine is one node of a layersql store: transactions, commit,
// checkpoint, pick-up, roles and recovery. It deals in bytes and knows no SQL.
//
// A table is a definition, which the engine does not read, and some ordered trees
// of keys and values. A [Txn] reads them from a snapshot, or locks keys and reads
// the newest state. Which keys to lock is the caller's business: the engine grants
// locks, finds deadlocks, and makes a commit atomic and durable.
//
// # One state, replaced whole
//
// All that a node knows is one immutable value behind an atomic pointer: catalog,
// trees, schema ledger and prepared transactions. A reader loads the pointer and
// takes no lock. Two things make the next value. A record is applied, by the same
// code on a leader, on a follower and in recovery; or a checkpoint is reconciled.
// Neither can succeed in part.
//
// # History
//
// In managed mode a past state is a checkpoint and a replay of the log from there.
// [Txn.ReadAt] reads one, [Node.Pin] keeps one, [Txn.RestoreTable] takes a table
// from one, and [BackupAt] and [Branch] make a store of one.
//
// # Caveats
//
// An error's [Kind] says whether the call took effect. Only [OutcomeUnknown] and
// [Panicked] leave that open.
//
// Slices that the engine returns are shared and must not be changed. A [Reader]
// is good until its transaction ends.
package engine
