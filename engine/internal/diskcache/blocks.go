package diskcache

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/layersql/layersql/engine/internal/coding"
)

const (
	blockSize    = 64 << 10
	checksumSize = 4
)

// Fetch reads from an object itself. The count is short only at the object's end.
type Fetch func(p []byte, offset int64) (int, error)

// ReadAt is fetch through the cache, with at most one call of it. The key must
// never stand for other bytes.
func (c *Cache) ReadAt(key string, p []byte, offset int64, fetch Fetch) (count int, err error) {
	o := objectOf(key)
	for count < len(p) {
		at := offset + int64(count)
		data, found := c.readBlock(o.block(at / blockSize))
		if !found {
			start, end := at/blockSize*blockSize, (offset+int64(len(p))+blockSize-1)/blockSize*blockSize
			data = make([]byte, end-start)
			fetched, err := fetch(data, start)
			if err != nil {
				return count, err
			}
			data = data[:fetched]
			c.write(o, start, data, int64(fetched) < end-start)
		}
		count += copy(p[count:], data[min(at%blockSize, int64(len(data))):])
		if !found || len(data) < blockSize {
			break
		}
	}
	return count, nil
}

// Put keeps a whole object.
func (c *Cache) Put(key string, data []byte) { c.write(objectOf(key), 0, data, true) }

// write keeps blocks from an offset on. The object's last block is short, if need be empty.
func (c *Cache) write(o object, offset int64, data []byte, isEnd bool) {
	number := offset / blockSize
	for block := range slices.Chunk(data, blockSize) {
		c.writeBlock(o.block(number), block)
		number++
	}
	if isEnd && len(data)%blockSize == 0 {
		c.writeBlock(o.block(number), nil)
	}
}

func checksum(name string, data []byte) uint32 {
	return coding.Checksum(coding.Checksum(0, []byte(name)), data)
}

func (c *Cache) readBlock(name string) (data []byte, found bool) {
	if !c.use(name) {
		return nil, false
	}
	data, err := os.ReadFile(filepath.Join(c.folder, name))
	end := len(data) - checksumSize
	if err != nil || end < 0 || end > blockSize || checksum(name, data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		c.remove(name)
		return nil, false
	}
	return data[:end], true
}

// writeBlock does without a block that it cannot write, as on a full disk.
func (c *Cache) writeBlock(name string, data []byte) {
	if c.use(name) {
		return
	}
	path := filepath.Join(c.folder, name)
	data = binary.LittleEndian.AppendUint32(slices.Clip(data), checksum(name, data))
	err := os.WriteFile(path, data, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(c.folder, 0o700) == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		c.remove(name)
		return
	}
	c.note(file{name, int64(len(data))})
}
