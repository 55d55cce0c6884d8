// Package diskcache keeps parts of immutable objects in local files, so that they
// need not be fetched again, after a restart either.
//
// An object is cut into blocks, and each block is a file named by a hash of the
// object's key and its own number. A file ends in a checksum that covers its name.
// Nothing is synced and nothing is trusted: a file that is missing, torn or changed
// is fetched again, so the folder may be deleted at any time.
package diskcache

import (
	"container/list"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"
)

// fileName matches the only files that the cache ever deletes.
var fileName = regexp.MustCompile(`^[0-9a-f]{32}-[0-9]+\.block$`)

// Cache is safe for concurrent use. Past its size, the blocks longest unused go.
type Cache struct {
	folder string
	size   int64

	mu    sync.Mutex
	order list.List // of file, the most recently used first
	files map[string]*list.Element
	bytes int64
}

type file struct {
	name string
	size int64
}

// Open creates the folder if it is missing, and takes stock of the blocks in it.
func Open(folder string, size int64) (*Cache, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	type found struct {
		file
		modified time.Time
	}
	var all []found
	for _, entry := range entries {
		if !fileName.MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		all = append(all, found{file{entry.Name(), info.Size()}, info.ModTime()})
	}
	slices.SortFunc(all, func(a, b found) int { return a.modified.Compare(b.modified) })
	c := &Cache{folder: folder, size: size, files: map[string]*list.Element{}}
	for _, f := range all {
		c.note(f.file)
	}
	return c, nil
}

// Bytes returns the size of the files that the cache believes it has.
func (c *Cache) Bytes() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}

// object names the blocks of one object.
type object string

func objectOf(key string) object {
	hash := sha256.Sum256([]byte(key))
	return object(hex.EncodeToString(hash[:16]))
}

func (o object) block(number int64) string {
	return string(o) + "-" + strconv.FormatInt(number, 10) + ".block"
}

// use reports whether the cache has a file, and makes it the most recently used.
func (c *Cache) use(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.files[name]
	if e != nil {
		c.order.MoveToFront(e)
	}
	return e != nil
}

// note counts a file, and deletes others to make up for it.
func (c *Cache) note(f file) {
	var evicted []string
	c.mu.Lock()
	c.forgetLocked(f.name)
	c.files[f.name], c.bytes = c.order.PushFront(f), c.bytes+f.size
	for c.bytes > c.size {
		evicted = append(evicted, c.order.Back().Value.(file).name)
		c.forgetLocked(evicted[len(evicted)-1])
	}
	c.mu.Unlock()
	for _, name := range evicted {
		c.unlink(name)
	}
}

func (c *Cache) remove(name string) {
	c.mu.Lock()
	c.forgetLocked(name)
	c.mu.Unlock()
	c.unlink(name)
}

func (c *Cache) unlink(name string) {
	_ = os.Remove(filepath.Join(c.folder, name)) // It may be gone already.
}

func (c *Cache) forgetLocked(name string) {
	if e := c.files[name]; e != nil {
		c.bytes -= c.order.Remove(e).(file).size
		delete(c.files, name)
	}
}
