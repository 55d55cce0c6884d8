package store

import (
	"errors"
	"os"
	"syscall"
)

// allocate gives a file space on the disk for [from, to), if it can without writing it.
func allocate(f *os.File, from, to int64) error {
	var err error = syscall.EINTR
	for errors.Is(err, syscall.EINTR) {
		err = syscall.Fallocate(int(f.Fd()), 0, from, to-from)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		return writeZeros(f, from, to)
	}
	return os.NewSyscallError("fallocate", err)
}
