// Package extsort sorts more key-value pairs than fit in memory. It serves the builder
// of trees and the query engine alike.
//
// Pairs are gathered in memory until the caller, who knows its budget, has them
// sorted and spilled as a run to one temporary file in os.TempDir. One pass then merges
// the runs. For that it needs room for the largest pair, and a key and 512 bytes for each run.
package extsort
