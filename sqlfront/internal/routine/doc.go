// Package routine runs stored programs: procedures, functions, triggers and events.
//
// [Compile] turns a body into a tree of steps, and resolves each label, cursor, condition
// and handler by lexical scope. Variables, and a trigger's NEW and OLD, live in a frame of
// values. A statement reads them as parameters, whose places its [Scope] gives the binder.
//
// Each statement and expression is a [Query], which the [Host] plans when it first runs,
// and finds in the plan cache after that. So each is a statement like any other: atomic by itself, and in a procedure
// committed under autocommit.
//
// Caveat: a cursor's rows are read when it is opened.
package routine
