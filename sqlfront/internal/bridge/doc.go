// Package bridge is the one door to go-mysql-server's planner and executor, and to its tables.
//
// It presents the library's tables as virtual tables of the query engine: the grant tables, and
// those of information_schema that describe no stored object, such as COLLATIONS. It also has
// the library run a few statements about the server itself.
//
// The library is given no database, so no row of a user's table can pass through it, and
// none of its analyzer's rules is run or replaced.
package bridge
