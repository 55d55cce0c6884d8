// Package logical is what the binder hands to the planner: a tree that says which
// rows a statement means, and nothing about how to find them.
//
// Every column of a statement has an id of its own, which is also the register that
// holds its value while the statement runs. A node defines some columns, and its
// expressions may read those of its inputs or of any enclosing query. So an outer
// reference is a column like any other, at any depth.
//
// A column that a derived table merely passes on keeps its id. In
//
//	SELECT * FROM (SELECT id, price * 2 AS twice FROM item) d WHERE id = 7
//
// d.id is item.id, so the condition can move down to the scan as it stands.
package logical
