// Package budget bounds what statements may hold in memory and on disk.
//
// Go cannot attribute heap to a goroutine, so whatever keeps rows charges an estimate
// of their size to its statement's [Budget]. That has a limit of its own, and draws on
// the node's [Pool]. Well before either runs out, it tells operators to spill.
package budget
