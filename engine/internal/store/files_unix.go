//go:build !windows

package store

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// syncableFlags are the least with which a file can be read and synced.
const syncableFlags = os.O_RDONLY

// openShared opens a file that others may delete meanwhile.
func openShared(path string, flags int) (*os.File, error) {
	return os.OpenFile(path, flags, fileMode)
}

// syncFolder makes the names in a folder durable.
func syncFolder(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer closeRead(f)
	// A file system that is read-only, or cannot sync a folder, has nothing to flush.
	if err := f.Sync(); err != nil && !errors.Is(err, syscall.EINVAL) && !errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("%w: %w", ErrSync, err)
	}
	return nil
}

func lacksSpace(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
