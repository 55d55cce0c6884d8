package writeset

import (
	"errors"
	"fmt"
	"os"

	"github.com/layersql/layersql/layered"
)

const (
	fileCacheSize = 8 << 20
	filePackSize  = 1 << 20
)

// ErrSpill marks a failure to write or read the temporary file.
var ErrSpill = errors.New("the temporary file of a large transaction failed")

// file holds the packs of a set's runs, one after another.
type file struct {
	file     *os.File
	unlinked bool
	cache    *layered.Cache
	serials  uint64
	starts   map[uint64]int64 // by serial number
	size     int64
}

func newFile() (*file, error) {
	created, err := os.CreateTemp("", "layersql-transaction-")
	if err != nil {
		return nil, err
	}
	// Where the system allows this, not even a crash leaves the file behind.
	f := &file{file: created, unlinked: os.Remove(created.Name()) == nil, starts: map[uint64]int64{}}
	f.cache = layered.NewCache(f, fileCacheSize)
	return f, nil
}

func (f *file) NewPack() layered.PackID {
	f.serials++
	return layered.PackID{Serial: f.serials}
}

func (f *file) WritePack(id layered.PackID, data []byte) error {
	if _, err := f.file.WriteAt(data, f.size); err != nil {
		return err
	}
	f.starts[id.Serial], f.size = f.size, f.size+int64(len(data))
	return nil
}

func (f *file) ReadPack(id layered.PackID, p []byte, offset int64) (int, error) {
	return f.file.ReadAt(p, f.starts[id.Serial]+offset)
}

// close gives the space back. Nothing in the file is needed any more, so no error matters.
func (f *file) close() {
	_ = f.file.Close()
	if !f.unlinked {
		_ = os.Remove(f.file.Name())
	}
}

// spillError hides the cause's type, so that damage here is not taken for the store's.
func spillError(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrSpill, cause.Error())
}
