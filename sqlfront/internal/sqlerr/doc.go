// Package sqlerr gives every failure the number, SQLSTATE and wording that a
// MySQL client expects.
//
// Code that knows MySQL's number calls [New]. Everything else returns its error
// as it is, and the edge of the product calls [From] once. An error is known by its
// type or its kind, never by its text.
package sqlerr
