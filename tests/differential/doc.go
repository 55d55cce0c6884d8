// Package differential looks for wrong answers by asking one question in two ways.
//
// TestRandom and TestApplications compare layersql with a real MySQL: rows, affected
// counts, error numbers, column types and warnings. The first draws its statements
// from a seed. The second runs the files in testdata, which hold SQL as applications
// write it, one statement to a line. The tests named TestPlans need no MySQL.
//
// A random test that fails prints the smallest schema and statement that it can
// find with the same fault.
//
//	go test ./tests/differential -run Random -seed 7 -statements 50000
package differential
