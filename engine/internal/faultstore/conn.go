package faultstore

import (
	"bytes"
	"context"
	"sync"

	"github.com/layersql/layersql/engine/internal/store"
)

type conn struct {
	disk  *Disk
	plan  Plan
	inner *store.MemoryConn

	mu    sync.Mutex
	ended bool
	// Each file has a connection of its own, so that its unsynced writes can be
	// lost while the rest goes on.
	files []*store.MemoryConn
}

// fault asks the plan. An ended connection has no more faults: it just fails.
func (c *conn) fault(op Op) Fault {
	c.mu.Lock()
	ended := c.ended
	c.mu.Unlock()
	if c.plan != nil && !ended {
		if f := c.plan(op); f.Suits(op.Call) {
			return f
		}
	}
	return None
}

// run does an operation under a fault that needs no knowledge of the operation.
func (c *conn) run(op Op, f Fault, do func() error) error {
	switch f {
	case None:
		return do()
	case FailAfter:
		_ = do() // the answer is lost, whatever it was
	case Kill:
		_ = do()
		c.end((*store.MemoryConn).Close)
	case PowerOff:
		c.Crash()
	}
	return f.errorFor(op)
}

func (c *conn) try(op Op, do func() error) error { return c.run(op, c.fault(op), do) }

func (c *conn) change(ctx context.Context, op Op, do func(context.Context, store.Store) error) error {
	f := c.fault(op)
	if f == Late {
		c.disk.postpone(do)
	}
	return c.run(op, f, func() error { return do(ctx, c.inner) })
}

func (c *conn) Create(ctx context.Context, name string, data []byte) error {
	data = bytes.Clone(data)
	return c.change(ctx, Op{Create, name}, func(ctx context.Context, s store.Store) error { return s.Create(ctx, name, data) })
}

func (c *conn) Put(ctx context.Context, name string, data []byte) error {
	data = bytes.Clone(data)
	return c.change(ctx, Op{Put, name}, func(ctx context.Context, s store.Store) error { return s.Put(ctx, name, data) })
}

func (c *conn) Delete(ctx context.Context, name string) error {
	return c.change(ctx, Op{Delete, name}, func(ctx context.Context, s store.Store) error { return s.Delete(ctx, name) })
}

func (c *conn) Get(ctx context.Context, name string) ([]byte, error) {
	if err := c.mayRead(Read, name); err != nil {
		return nil, err
	}
	return c.inner.Get(ctx, name)
}

func (c *conn) ReadAt(ctx context.Context, name string, p []byte, offset int64) (int, error) {
	if err := c.mayRead(Read, name); err != nil {
		return 0, err
	}
	return c.inner.ReadAt(ctx, name, p, offset)
}

func (c *conn) List(ctx context.Context, prefix string) ([]store.Object, error) {
	return c.ListRange(ctx, store.Range{Prefix: prefix})
}

func (c *conn) ListRange(ctx context.Context, r store.Range) ([]store.Object, error) {
	if err := c.mayRead(List, r.Prefix); err != nil {
		return nil, err
	}
	return c.inner.ListRange(ctx, r)
}

func (c *conn) CanShare(context.Context, store.Store) error { return nil }

// Share can fail at each object, as a read there and a create here.
func (c *conn) Share(ctx context.Context, from store.Store, names []string) error {
	for _, name := range names {
		data, err := from.Get(ctx, name)
		if err == nil {
			err = c.Create(ctx, name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) mayRead(call Call, name string) error {
	return c.try(Op{call, name}, func() error { return nil })
}

func (c *conn) Close() error {
	c.end((*store.MemoryConn).Close)
	return nil
}

// Crash ends the connection and loses what it had not synced.
func (c *conn) Crash() {
	c.end(func(m *store.MemoryConn) error {
		m.Crash()
		return nil
	})
}

func (c *conn) end(how func(*store.MemoryConn) error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return
	}
	c.ended = true
	for _, m := range append(c.files, c.inner) {
		_ = how(m) // a memory connection always closes
	}
}
