// Package keyrange turns conditions into ranges of an index's keys.
//
// The planner finds a [Restriction] on each part of an index, and puts them together in a
// [Search]. The values in it are expressions, so one search serves every execution of a
// cached plan, and every row of an outer table. [Scratch.Ranges] evaluates it.
//
// The ranges always hold every row that meets the conditions. They are exact if they hold
// no other, in which case the conditions need no second test.
package keyrange
