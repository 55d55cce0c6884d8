package faultstore

import (
	"context"
	"io"

	"github.com/layersql/layersql/engine/internal/store"
)

type fileSystem struct{ *conn }

func (s fileSystem) Lock(name string) (io.Closer, error) { return s.inner.Lock(name) }

func (s fileSystem) Peek(ctx context.Context, name string) ([]byte, error) {
	return s.inner.Peek(ctx, name)
}
func (s fileSystem) Reserve(bytes int64) error { return s.inner.Reserve(bytes) }
func (s fileSystem) Reserved() int64           { return s.inner.Reserved() }

func (s fileSystem) OpenFile(ctx context.Context, name string) (store.File, error) {
	if err := s.mayRead(Read, name); err != nil {
		return nil, err
	}
	inner, err := s.inner.OpenFile(ctx, name)
	if err != nil {
		return nil, err
	}
	return &file{File: inner, conn: s.conn, name: name}, nil
}

func (s fileSystem) CreateFile(ctx context.Context, name string) (store.File, error) {
	f := &file{conn: s.conn, name: name}
	if err := s.try(Op{CreateFile, name}, func() error { return f.openForWriting(ctx) }); err != nil {
		return nil, err
	}
	return f, nil
}

// file is for one goroutine at a time.
type file struct {
	store.File
	conn   *conn
	name   string
	writer *store.MemoryConn // nil if the file is open for reading
}

func (f *file) openForWriting(ctx context.Context) error {
	c := f.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	writer := c.inner
	if !c.ended {
		writer = c.disk.memory.Connect()
		c.files = append(c.files, writer)
	}
	inner, err := writer.CreateFile(ctx, f.name)
	if err == nil {
		f.File, f.writer = inner, writer
	}
	return err
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.conn.mayRead(Read, f.name); err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, offset)
}

func (f *file) Size() (int64, error) {
	if err := f.conn.mayRead(Read, f.name); err != nil {
		return 0, err
	}
	return f.File.Size()
}

func (f *file) WriteAt(p []byte, offset int64) error {
	op := Op{Write, f.name}
	fault := f.conn.fault(op)
	if fault == TearHead || fault == TearTail {
		half := len(p) / 2
		part, at := p[:half], offset
		if fault == TearTail {
			part, at = p[half:], offset+int64(half)
		}
		if f.File.WriteAt(part, at) == nil {
			_ = f.File.Sync() // the write is reported as failed either way
		}
	}
	return f.conn.run(op, fault, func() error { return f.File.WriteAt(p, offset) })
}

func (f *file) Sync() error {
	op := Op{Sync, f.name}
	fault := f.conn.fault(op)
	if fault == LoseSync && f.writer != nil {
		f.writer.Crash()
		_ = f.openForWriting(context.Background()) // if not, later calls fail too
	}
	return f.conn.run(op, fault, f.File.Sync)
}
