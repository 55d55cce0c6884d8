// Package sqlgen draws schemas and statements whose answers SQL determines, and
// offers simpler forms of both, so that a failing case can be shrunk.
//
// There are two families. A typed schema has every column type, with values at their
// edges, and its statements are shallow, with rich expressions. A nested schema has
// few types and small values, no two of which are equal but spelled differently, so
// its statements can nest to any depth and still have one answer.
//
// A statement depends on its schema alone: whoever runs a write rolls it back.
package sqlgen
