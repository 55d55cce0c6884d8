// Package dictionary describes what a node holds: the tables of information_schema and
// performance_schema, and the SHOW statements.
//
// Everything is read from stored definitions when it is asked for, and worded as MySQL
// words it, since migration tools compare these answers with their own models and alter a
// table at any difference. A query's conditions on the schema and the table choose what is
// read, so one table costs the same among any number of them. A SHOW that lists things is a
// projection of the table that lists them.
//
// An account sees only the objects on which it holds some privilege.
package dictionary
