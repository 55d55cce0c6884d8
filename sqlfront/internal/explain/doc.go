// Package explain describes a plan in the three formats of MySQL's EXPLAIN.
//
// The tree and the JSON form show each operator, and with a profile what it really did. The
// traditional form has a row for each table, in the order in which they are joined, and hints
// at the other operators in its last column. Costs are the planner's, where 1 is a row of a scan.
package explain
