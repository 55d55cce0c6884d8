// Package golden checks that a store of each format version still opens, whole.
//
// A folder of testdata has the store, the SQL that made it, and the answers that
// it must give. A store is never made again, since a later release would not write
// the same bytes. So a change that stores something new adds a folder, named for the
// format version and the feature, as in v2-partitions. Write its make.sql and its
// answers.txt, and then make the store:
//
//	go test -tags gms_pure_go ./tests/golden -make v2-partitions
//
// In make.sql, a line "-- restart" crashes the node and starts it again, and
// "-- recover" does so with --recover-to-checkpoint. The node also crashes at the end,
// so what follows the last checkpoint stays in the log. Put the feature on both sides
// of it. In answers.txt, "> " begins a statement, and the lines after it are its rows
// or "!! " and its error number.
package golden
