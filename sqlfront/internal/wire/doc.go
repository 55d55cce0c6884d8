// Package wire serves the MySQL client protocol in front of the statement
// pipeline.
//
// Each connection is one goroutine that reads a command, runs it and writes the
// answer. Packets are parsed and built in two buffers that the connection keeps,
// so a simple statement costs one write and allocates only what the pipeline
// holds on to. Nothing here parses SQL, and a packet's size is checked before
// its bytes are kept, so every limit of the pipeline also holds on the wire and
// under TLS.
//
// A connection sets no timers. It publishes a deadline, and one watchdog for the
// server ends connections that are past theirs, and statements whose client has
// gone. Timeouts are therefore up to two ticks late.
//
// Caveats: there is no session tracking, query attributes or binary log; clients
// learn that from the handshake. Compression, by zlib or zstd, is always at the fastest level. A cursor is read to its end when it
// is opened and kept in memory. A client that vanishes during a statement is
// noticed at once only on Linux, and elsewhere when the statement ends.
package wire
