package store

import "context"

var errMemoryFull = notWritten(ErrFull)

// Limit makes the store a disk with only so many bytes free, beside its reserve.
// A negative room lifts the limit.
func (m *Memory) Limit(room int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.capacity = 0
	if room >= 0 {
		m.capacity = max(m.usedLocked()+room, 1)
	}
}

func (m *Memory) usedLocked() int64 {
	used := m.reserved
	for _, object := range m.objects {
		used += int64(len(object.data))
	}
	return used
}

func (m *Memory) checkRoomLocked(growth int64) error {
	if m.capacity > 0 && growth > 0 && m.usedLocked()+growth > m.capacity {
		return errMemoryFull
	}
	return nil
}

// Reserve implements FileSystem.
func (c *MemoryConn) Reserve(bytes int64) error {
	m := c.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := c.mayWrite(context.Background(), "reserve"); err != nil {
		return err
	}
	if err := m.checkRoomLocked(bytes - m.reserved); err != nil {
		return err
	}
	m.reserved = bytes
	return nil
}

// Reserved implements FileSystem.
func (c *MemoryConn) Reserved() int64 {
	c.memory.mu.RLock()
	defer c.memory.mu.RUnlock()
	return c.memory.reserved
}
