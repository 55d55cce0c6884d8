package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// syncableFlags are the least with which a file can be read and synced.
const syncableFlags = os.O_RDWR

// openShared opens a file that others may delete meanwhile. Unlike os.OpenFile,
// an os.Root opens files with FILE_SHARE_DELETE.
func openShared(path string, flags int) (*os.File, error) {
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	return folder.OpenFile(filepath.Base(path), flags, fileMode)
}

// syncFolder makes the names in a folder durable. Windows flushes only through a
// handle with write access, and opens a folder only with backup semantics.
func syncFolder(path string) error {
	f, err := os.OpenFile(path, os.O_RDWR|syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return err
	}
	defer closeRead(f)
	if err := f.Sync(); err != nil {
		return fmt.Errorf("%w: %w", ErrSync, err)
	}
	return nil
}

func lacksSpace(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL)
}
