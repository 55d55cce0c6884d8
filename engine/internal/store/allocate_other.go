//go:build !linux

package store

import "os"

// allocate gives a file space on the disk for [from, to).
func allocate(f *os.File, from, to int64) error { return writeZeros(f, from, to) }
