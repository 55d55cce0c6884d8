// Package state is all that a node knows at one moment, as one immutable value:
// catalog, trees, schema ledger, prepared transactions and pins.
//
// Two things make the next [State]. A [Draft] applies records, by the same code on
// a leader, on a follower, in recovery and for a moment in the past. Or a checkpoint
// is reconciled. Neither can succeed in part, and neither does I/O or reads a clock.
// Only [State.Drain], which makes a checkpoint's trees, reads and writes pages.
package state
