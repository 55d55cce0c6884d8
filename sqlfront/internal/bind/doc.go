// Package bind resolves the names of a parsed statement, checks it by MySQL's rules,
// and builds its logical tree. It is the one place that knows scopes.
//
// Each query block has a scope: the tables of its FROM, its select list, and the
// scope around it. A name is looked up from the innermost scope outward, and what it
// may mean in each depends on the clause that is being bound there. In
//
//	SELECT a + 1 AS b FROM t WHERE b > 0 ORDER BY b
//
// the b of WHERE can only be a column of t, while that of ORDER BY is first an alias.
//
// A view, like a derived table, is bound in place. Privileges are checked as each
// table is met, before it is looked up, so an error tells nothing about a table that
// the account may not read. The result lists all that it rests on, for the plan cache.
package bind
