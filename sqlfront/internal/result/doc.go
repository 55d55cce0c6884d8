// Package result defines what a statement gives back: rows with a description of
// their columns, or counts.
//
// Rows are pulled, so that neither the wire server nor database/sql needs a
// goroutine to receive them.
package result
