package store

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"
)

// Memory is a store that lives in the process. Several connections can share
// it, and one can crash as a machine does.
type Memory struct {
	mu      sync.RWMutex // guards the objects' contents too
	objects map[string]*memoryObject
	locks   map[string]*memoryLock

	reserved int64
	capacity int64 // of the objects and the reserve together; zero is unlimited
}

// NewMemory returns an empty store.
func NewMemory() *Memory {
	return &Memory{objects: map[string]*memoryObject{}, locks: map[string]*memoryLock{}}
}

// Connect opens a connection.
func (m *Memory) Connect() *MemoryConn { return &MemoryConn{memory: m} }

// MemoryConn is one node's connection to a Memory. Calls check that it is open
// under the store's mutex, so none takes effect after Close or Crash returns.
type MemoryConn struct {
	access
	memory  *Memory
	onClose func()
}

var _ FileSystem = (*MemoryConn)(nil)

// Create implements Store.
func (c *MemoryConn) Create(ctx context.Context, name string, data []byte) error {
	return c.add(ctx, name, bytes.Clone(data), false)
}

// Put implements Store.
func (c *MemoryConn) Put(ctx context.Context, name string, data []byte) error {
	return c.add(ctx, name, bytes.Clone(data), true)
}

// add keeps data.
func (c *MemoryConn) add(ctx context.Context, name string, data []byte, replace bool) error {
	object := &memoryObject{data: data, modified: time.Now()}
	c.memory.mu.Lock()
	defer c.memory.mu.Unlock()
	if err := c.mayWrite(ctx, name); err != nil {
		return err
	}
	if _, taken := c.memory.objects[name]; taken && !replace {
		return &objectError{name, ErrExists}
	}
	if err := c.memory.checkRoomLocked(int64(len(data))); err != nil {
		return err
	}
	c.memory.objects[name] = object
	return nil
}

func (c *MemoryConn) findLocked(ctx context.Context, name string) (*memoryObject, error) {
	if err := c.mayRead(ctx, name); err != nil {
		return nil, err
	}
	object, ok := c.memory.objects[name]
	if !ok {
		return nil, &objectError{name, ErrNotFound}
	}
	return object, nil
}

// Get implements Store.
func (c *MemoryConn) Get(ctx context.Context, name string) ([]byte, error) {
	c.memory.mu.RLock()
	defer c.memory.mu.RUnlock()
	object, err := c.findLocked(ctx, name)
	if err != nil {
		return nil, err
	}
	return bytes.Clone(object.data), nil
}

// Peek implements FileSystem.
func (c *MemoryConn) Peek(ctx context.Context, name string) ([]byte, error) { return c.Get(ctx, name) }

// ReadAt implements Store.
func (c *MemoryConn) ReadAt(ctx context.Context, name string, p []byte, offset int64) (int, error) {
	c.memory.mu.RLock()
	defer c.memory.mu.RUnlock()
	object, err := c.findLocked(ctx, name)
	if err != nil {
		return 0, err
	}
	return object.readAt(p, offset)
}

// List implements Store.
func (c *MemoryConn) List(ctx context.Context, prefix string) ([]Object, error) {
	return c.ListRange(ctx, Range{Prefix: prefix})
}

// ListRange implements Store.
func (c *MemoryConn) ListRange(ctx context.Context, r Range) ([]Object, error) {
	c.memory.mu.RLock()
	defer c.memory.mu.RUnlock()
	if err := c.mayList(ctx); err != nil {
		return nil, err
	}
	var objects []Object
	for name, object := range c.memory.objects {
		if r.has(name) {
			objects = append(objects, Object{Name: name, Size: int64(len(object.data)), Modified: object.modified})
		}
	}
	return r.finish(objects), nil
}

// Delete implements Store.
func (c *MemoryConn) Delete(ctx context.Context, name string) error {
	c.memory.mu.Lock()
	defer c.memory.mu.Unlock()
	if err := c.mayWrite(ctx, name); err != nil {
		return err
	}
	delete(c.memory.objects, name)
	return nil
}

type memoryLock struct{ holder *MemoryConn }

// Lock implements FileSystem.
func (c *MemoryConn) Lock(name string) (io.Closer, error) {
	m := c.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := c.mayWrite(context.Background(), name); err != nil {
		return nil, err
	}
	if held, ok := m.locks[name]; ok && !held.holder.closed.Load() {
		return nil, &objectError{name, ErrLocked}
	}
	lock := &memoryLock{holder: c}
	m.locks[name] = lock
	return closerFunc(func() error {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.locks[name] == lock {
			delete(m.locks, name)
		}
		return nil
	}), nil
}

// Close implements Store.
func (c *MemoryConn) Close() error {
	c.end(false)
	return nil
}

// Crash closes the connection, and loses those of its file writes that no
// connection has synced.
func (c *MemoryConn) Crash() { c.end(true) }

func (c *MemoryConn) end(crash bool) {
	c.memory.mu.Lock()
	wasClosed := c.closed.Swap(true)
	if crash {
		for _, object := range c.memory.objects {
			object.loseWritesOf(c)
		}
	}
	c.memory.mu.Unlock()
	if !wasClosed && c.onClose != nil {
		c.onClose()
	}
}
