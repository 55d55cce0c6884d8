// Package plan chooses how a logical tree is run.
//
// Scans, filters and joins are flattened into a join graph, along with the derived tables
// and views that are no more than that. On the way an outer join becomes inner if a
// condition rejects its NULLs, and EXISTS and IN become semi- and anti-joins. The graph's
// tables are then ordered by cost. Any other node is one table of its graph, and is offered
// the graph's conditions to apply as far down as it can.
//
// There is one join: for each row of its left it opens its right, which reads the left's
// columns. A [Scan] there searches an index with them. A [Lookup] there is a hash join: it
// reads its input once, and answers each opening from a hash table. A correlated subquery is
// opened in the same way, so it gets an index search or a hash table by the same choice.
//
// Order is proved, never assumed. Planning a node gives its cheapest plan and, if there is
// one, its cheapest plan that has the wanted order without a sort.
//
// A [Plan] is immutable, and any number of connections may run it at once.
package plan
