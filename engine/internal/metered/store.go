// Package metered stands between a node and its store. It counts requests,
// reports a failed sync wherever it happens, asks before each write, and can be
// told to let no more writes through.
package metered

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/layersql/layersql/engine/internal/store"
)

var errHalted = fmt.Errorf("the node has stopped writing: %w", store.ErrNotWritten)

// Meter is the counts and the switch of one wrapped store.
type Meter struct {
	Gets, Puts, Lists, Deletes, BytesRead, BytesWritten atomic.Int64

	halted     atomic.Bool
	syncFailed func(error)
	mayWrite   func(context.Context) error
}

// Wrap returns a store that is a FileSystem if s is one. It calls syncFailed
// before it returns such an error. It calls mayWrite, which may read the store,
// before each change to it.
func Wrap(s store.Store, syncFailed func(error), mayWrite func(context.Context) error) (store.Store, *Meter) {
	m := &Meter{syncFailed: syncFailed, mayWrite: mayWrite}
	if fs, ok := s.(store.FileSystem); ok {
		return files{objects{s, m}, fs}, m
	}
	return objects{s, m}, m
}

// Halt makes every later write and sync fail.
func (m *Meter) Halt() { m.halted.Store(true) }

func (m *Meter) check(err error) error {
	if err != nil && errors.Is(err, store.ErrSync) {
		m.syncFailed(err)
	}
	return err
}

func (m *Meter) read(n int, err error) (int, error) {
	m.Gets.Add(1)
	m.BytesRead.Add(int64(n))
	return n, m.check(err)
}

func (m *Meter) permit(ctx context.Context) error {
	if m.halted.Load() {
		return errHalted
	}
	if err := m.mayWrite(ctx); err != nil {
		return fmt.Errorf("%w (%w)", err, store.ErrNotWritten)
	}
	return nil
}

func (m *Meter) write(ctx context.Context, size int, do func() error) error {
	if err := m.permit(ctx); err != nil {
		return err
	}
	m.Puts.Add(1)
	m.BytesWritten.Add(int64(size))
	return m.check(do())
}

type objects struct {
	inner store.Store
	meter *Meter
}

func (s objects) Create(ctx context.Context, name string, data []byte) error {
	return s.meter.write(ctx, len(data), func() error { return s.inner.Create(ctx, name, data) })
}

func (s objects) Put(ctx context.Context, name string, data []byte) error {
	return s.meter.write(ctx, len(data), func() error { return s.inner.Put(ctx, name, data) })
}

func (s objects) Get(ctx context.Context, name string) ([]byte, error) {
	data, err := s.inner.Get(ctx, name)
	_, err = s.meter.read(len(data), err)
	return data, err
}

func (s objects) ReadAt(ctx context.Context, name string, p []byte, offset int64) (int, error) {
	return s.meter.read(s.inner.ReadAt(ctx, name, p, offset))
}

func (s objects) List(ctx context.Context, prefix string) ([]store.Object, error) {
	return s.ListRange(ctx, store.Range{Prefix: prefix})
}

func (s objects) ListRange(ctx context.Context, r store.Range) ([]store.Object, error) {
	s.meter.Lists.Add(1)
	listed, err := s.inner.ListRange(ctx, r)
	return listed, s.meter.check(err)
}

func (s objects) Delete(ctx context.Context, name string) error {
	if err := s.meter.permit(ctx); err != nil {
		return err
	}
	s.meter.Deletes.Add(1)
	return s.meter.check(s.inner.Delete(ctx, name))
}

func (s objects) CanShare(ctx context.Context, from store.Store) error {
	return s.inner.CanShare(ctx, from)
}

func (s objects) Share(ctx context.Context, from store.Store, names []string) error {
	return s.meter.write(ctx, 0, func() error { return s.inner.Share(ctx, from, names) })
}

func (s objects) Close() error { return s.inner.Close() }

type files struct {
	objects
	fs store.FileSystem
}

func (s files) CreateFile(ctx context.Context, name string) (store.File, error) {
	if err := s.meter.permit(ctx); err != nil {
		return nil, err
	}
	return s.opened(s.fs.CreateFile(ctx, name))
}

func (s files) OpenFile(ctx context.Context, name string) (store.File, error) {
	return s.opened(s.fs.OpenFile(ctx, name))
}

func (s files) opened(f store.File, err error) (store.File, error) {
	if err != nil {
		return nil, s.meter.check(err)
	}
	return file{f, s.meter}, nil
}

func (s files) Lock(name string) (io.Closer, error) { return s.fs.Lock(name) }

func (s files) Peek(ctx context.Context, name string) ([]byte, error) { return s.fs.Peek(ctx, name) }

func (s files) Reserve(bytes int64) error {
	if err := s.meter.permit(context.Background()); err != nil {
		return err
	}
	return s.fs.Reserve(bytes)
}

func (s files) Reserved() int64 { return s.fs.Reserved() }

type file struct {
	store.File
	meter *Meter
}

func (f file) ReadAt(p []byte, offset int64) (int, error) {
	return f.meter.read(f.File.ReadAt(p, offset))
}

func (f file) WriteAt(p []byte, offset int64) error {
	return f.meter.write(context.Background(), len(p), func() error { return f.File.WriteAt(p, offset) })
}

func (f file) Sync() error {
	if f.meter.halted.Load() {
		return errHalted
	}
	return f.meter.check(f.File.Sync())
}
