package store

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

var errNegativeOffset = notWritten(errors.New("negative offset"))

type memoryObject struct {
	data     []byte
	modified time.Time
	unsynced []memoryWrite // oldest first; all are applied to data
}

// memoryWrite holds what it takes to undo a write, and to do it again.
type memoryWrite struct {
	writer     *MemoryConn
	offset     int
	data       []byte
	replaced   []byte
	sizeBefore int
}

func (o *memoryObject) readAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errNegativeOffset
	}
	return copy(p, o.data[min(offset, int64(len(o.data))):]), nil
}

func (o *memoryObject) apply(w memoryWrite) {
	end := w.offset + len(w.data)
	w.sizeBefore = len(o.data)
	w.replaced = bytes.Clone(o.data[min(w.offset, w.sizeBefore):min(end, w.sizeBefore)])
	if end > len(o.data) {
		o.data = append(o.data, make([]byte, end-len(o.data))...)
	}
	copy(o.data[w.offset:], w.data)
	o.unsynced = append(o.unsynced, w)
}

func (o *memoryObject) loseWritesOf(c *MemoryConn) {
	writes := o.unsynced
	o.unsynced = nil
	for _, w := range slices.Backward(writes) {
		copy(o.data[w.offset:], w.replaced)
		o.data = o.data[:w.sizeBefore]
	}
	for _, w := range writes {
		if w.writer != c {
			o.apply(w)
		}
	}
}

// CreateFile implements FileSystem.
func (c *MemoryConn) CreateFile(ctx context.Context, name string) (File, error) {
	c.memory.mu.Lock()
	defer c.memory.mu.Unlock()
	if err := c.mayWrite(ctx, name); err != nil {
		return nil, err
	}
	object, ok := c.memory.objects[name]
	if !ok {
		object = &memoryObject{modified: time.Now()}
		c.memory.objects[name] = object
	}
	return &memoryFile{conn: c, object: object, writable: true}, nil
}

// OpenFile implements FileSystem.
func (c *MemoryConn) OpenFile(ctx context.Context, name string) (File, error) {
	c.memory.mu.RLock()
	defer c.memory.mu.RUnlock()
	object, err := c.findLocked(ctx, name)
	if err != nil {
		return nil, err
	}
	return &memoryFile{conn: c, object: object}, nil
}

type memoryFile struct {
	conn     *MemoryConn
	object   *memoryObject
	writable bool
	closed   atomic.Bool
}

func (f *memoryFile) isClosed() bool { return f.closed.Load() || f.conn.closed.Load() }

func (f *memoryFile) ReadAt(p []byte, offset int64) (int, error) {
	f.conn.memory.mu.RLock()
	defer f.conn.memory.mu.RUnlock()
	if f.isClosed() {
		return 0, errClosed
	}
	return f.object.readAt(p, offset)
}

func (f *memoryFile) WriteAt(p []byte, offset int64) error {
	f.conn.memory.mu.Lock()
	defer f.conn.memory.mu.Unlock()
	switch {
	case f.isClosed():
		return errClosed
	case !f.writable:
		return errReadOnly
	case offset < 0:
		return errNegativeOffset
	case len(p) > 0:
		if err := f.conn.memory.checkRoomLocked(offset + int64(len(p)-len(f.object.data))); err != nil {
			return err
		}
		f.object.apply(memoryWrite{writer: f.conn, offset: int(offset), data: bytes.Clone(p)})
		f.object.modified = time.Now()
	}
	return nil
}

func (f *memoryFile) Size() (int64, error) {
	f.conn.memory.mu.RLock()
	defer f.conn.memory.mu.RUnlock()
	if f.isClosed() {
		return 0, errClosed
	}
	return int64(len(f.object.data)), nil
}

func (f *memoryFile) Sync() error {
	f.conn.memory.mu.Lock()
	defer f.conn.memory.mu.Unlock()
	if f.isClosed() {
		return errClosed
	}
	f.object.unsynced = nil
	return nil
}

func (f *memoryFile) Close() error {
	f.closed.Store(true)
	return nil
}
