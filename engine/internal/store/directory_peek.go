package store

import (
	"bytes"
	"context"
	"os"
	"time"
)

// peekedFile is what Peek last read. A leader peeks at the store's identity before each
// commit, and one stat tells that the file is still the same.
type peekedFile struct {
	name string
	info os.FileInfo
	data []byte
}

// coarsestClock is how old a file must be for any change to give it another time.
const coarsestClock = 2 * time.Second

func (d *directory) Peek(ctx context.Context, name string) ([]byte, error) {
	if err := d.mayRead(ctx, name); err != nil {
		return nil, err
	}
	if last := d.peeked.Load(); last != nil && last.name == name {
		if now, err := os.Stat(d.path(name)); err == nil && os.SameFile(now, last.info) && now.ModTime().Equal(last.info.ModTime()) {
			return bytes.Clone(last.data), nil
		}
	}
	f, err := openShared(d.path(name), os.O_RDONLY)
	if err != nil {
		return nil, openError(name, err)
	}
	defer closeRead(f)
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, &objectError{name, ErrNotFound}
	}
	data := make([]byte, info.Size())
	n, err := readAt(f, data, 0)
	if err != nil {
		return nil, err
	}
	if time.Since(info.ModTime()) > coarsestClock {
		d.peeked.Store(&peekedFile{name, info, bytes.Clone(data[:n])})
	}
	return data[:n], nil
}
