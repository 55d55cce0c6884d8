package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"
)

const fileMode = 0o640

func (d *directory) CreateFile(ctx context.Context, name string) (File, error) {
	if err := d.mayWrite(ctx, name); err != nil {
		return nil, err
	}
	if err := d.prepareFolder(name); err != nil {
		return nil, notWritten(err)
	}
	f, err := openShared(d.path(name), os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, markFull(err)
	}
	return d.adopt(name, f, true)
}

func (d *directory) OpenFile(ctx context.Context, name string) (File, error) {
	if err := d.mayRead(ctx, name); err != nil {
		return nil, err
	}
	f, err := openShared(d.path(name), syncableFlags)
	if err != nil {
		return nil, openError(name, err)
	}
	return d.adopt(name, f, false)
}

func (d *directory) adopt(name string, f *os.File, writable bool) (File, error) {
	if err := d.syncName(name); err != nil {
		closeRead(f)
		return nil, err
	}
	held, err := d.hold(f)
	if err != nil {
		return nil, err
	}
	return &directoryFile{Closer: held, file: f, writable: writable}, nil
}

// Lock uses the operating system's advisory locks, which die with their process.
// The lock's file is never removed: two holders could then lock different files.
func (d *directory) Lock(name string) (io.Closer, error) {
	if err := d.mayWrite(context.Background(), name); err != nil {
		return nil, err
	}
	base := ownPrefix + strings.ReplaceAll(name, "/", "_") + ".lock"
	lock := flock.New(d.path(base), flock.SetPermissions(fileMode))
	taken, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, &objectError{name, ErrLocked}
	}
	return d.hold(lock)
}

// hold ties c's life to the connection's. It is closed once, by whichever of the
// result and the connection is closed first.
func (d *directory) hold(c io.Closer) (io.Closer, error) {
	d.mu.Lock()
	open := d.held != nil
	if open {
		d.held[c] = struct{}{}
	}
	d.mu.Unlock()
	if !open {
		return nil, errors.Join(errClosed, c.Close())
	}
	return closerFunc(func() error {
		d.mu.Lock()
		_, held := d.held[c]
		delete(d.held, c)
		d.mu.Unlock()
		if !held {
			return nil
		}
		return c.Close()
	}), nil
}

type closerFunc func() error

func (f closerFunc) Close() error { return f() }

type directoryFile struct {
	io.Closer
	file     *os.File
	writable bool
}

func (f *directoryFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := readAt(f.file, p, offset)
	return n, fileError(err)
}

func (f *directoryFile) WriteAt(p []byte, offset int64) error {
	if !f.writable {
		return errReadOnly
	}
	_, err := f.file.WriteAt(p, offset)
	return fileError(err)
}

// Size seeks instead of asking for the file's status. On Linux a status query
// makes the next write take a fine-grained timestamp, which dirties the inode.
func (f *directoryFile) Size() (int64, error) {
	size, err := f.file.Seek(0, io.SeekEnd)
	return size, fileError(err)
}

func (f *directoryFile) Sync() error {
	switch err := syncData(f.file); {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrClosed):
		return errClosed
	default:
		return fmt.Errorf("%w: %w", ErrSync, err)
	}
}

func fileError(err error) error {
	if errors.Is(err, fs.ErrClosed) {
		return errClosed
	}
	return markFull(err)
}
