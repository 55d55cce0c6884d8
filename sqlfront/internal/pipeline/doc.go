// Package pipeline runs statements. The wire server, the database/sql driver and
// the script runner all go through its [Conn], so they share one set of
// transaction rules, limits and error numbers.
//
// A query or a write is bound, planned and run by the query engine, and its plan is shared
// through the node's cache. Any other statement is a command. It is carried out here, or by
// package ddl, accounts or dictionary, which ask the engine for any expression that it holds.
//
// Whatever uses tables runs inside a scope of package transaction, which is left when the
// last row has been read. No goroutine is started for a result: the caller pulls each row.
package pipeline
