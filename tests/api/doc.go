// Package api checks that every program that compiled against the last release
// still does. The release's exported API is in testdata, so no history is needed.
//
// At a release, record its API with
//
//	go test -tags gms_pure_go -record
package api
