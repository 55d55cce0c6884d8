// Package builtin defines SQL's named functions, and registers them with package expr.
// Whoever builds expressions imports it for that effect.
//
// Most functions are rows of a table: the form in which each argument is read, the
// result's type, and a body that takes the arguments' values. A body is shared by all
// connections, so whatever it keeps between rows lives in the execution's Env.
//
// Geometry and vectors go through one adapter to go-mysql-server's functions.
package builtin
