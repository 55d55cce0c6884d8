package store

import (
	"context"
	"errors"
	"os"
)

// reserveFile holds the reserve. Nothing reads it, so it is never synced.
const reserveFile = ownPrefix + "reserve"

func (d *directory) Reserved() int64 {
	info, err := os.Stat(d.path(reserveFile))
	if err != nil {
		return 0
	}
	return info.Size()
}

func (d *directory) Reserve(bytes int64) error {
	if err := d.mayWrite(context.Background(), "reserve"); err != nil {
		return err
	}
	held := d.Reserved()
	if held == bytes {
		return nil
	}
	f, err := openShared(d.path(reserveFile), os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return notWritten(err)
	}
	if bytes < held {
		err = f.Truncate(bytes)
	} else if err = allocate(f, held, bytes); err != nil {
		err = errors.Join(err, f.Truncate(held))
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return notWritten(err)
	}
	return nil
}

// writeZeros fills [from, to) of a file.
func writeZeros(f *os.File, from, to int64) error {
	zeros := make([]byte, 256<<10)
	for ; from < to; from += int64(len(zeros)) {
		if _, err := f.WriteAt(zeros[:min(to-from, int64(len(zeros)))], from); err != nil {
			return err
		}
	}
	return nil
}
