// Package fulltext reads the search strings of MATCH ... AGAINST and scores text by
// them, as InnoDB does. It knows no table and does no I/O.
//
// A search has three steps. [Natural] or [Boolean] parses the string into a [Query].
// The caller asks its index for the rows of each of [Query.Terms]. From their
// numbers [Weight] gives the terms' weights, and from the rows themselves
// [Query.Candidates] gives those that may match. Last, [Query.Score] reads the text of
// a row, and settles what an index of single words cannot: phrases and distances.
package fulltext
