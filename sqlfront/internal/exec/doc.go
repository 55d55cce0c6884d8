// Package exec runs a plan.
//
// A [Run] is the state of one execution: an iterator for each operator, and one set of
// registers. An iterator gives a row by writing its columns to their registers, so rows
// are not copied from one operator to the next. An operator that keeps rows saves the
// registers that are still needed, and restores them to give a row again.
//
// A register keeps its value until its own operator gives another row. So an operator that
// reads ahead, and then restores an earlier row, must put the later one back before it reads on.
//
// A long scan may be split among cores, with the same rows in the same order: see gather.
//
// What operators keep is charged to the statement's budget. Past their share of it, sorts,
// groups, DISTINCT and kept rows go to a temporary file.
package exec
