// Package expr compiles typed expressions into closures.
//
// A [Builder] makes each [Expr] from its arguments, and settles there and then its
// type, its collation and the code that computes it. Nothing is decided for each row.
// An Expr is immutable and may be shared by every connection: all that an execution
// changes, or reads of its session, is in an [Env].
//
// Operators and functions alike are a [Function]. This package has the operators,
// the conditionals, the casts and the aggregates. Package builtin registers the rest.
//
// What is the same throughout an execution, such as a parameter turned into a date,
// is computed when it is first needed and kept in a memo of the Env.
package expr
