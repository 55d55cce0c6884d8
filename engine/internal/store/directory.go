package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// directory keeps each object in a file of its own name.
//
// An object is written under a temporary name and synced before it is linked
// into place, so whoever can see the name sees durable bytes. The name itself is
// durable only once its folder is synced, and the writer may die before that.
// So readers that act on an object sync the folder too.
type directory struct {
	access
	root    string
	readers readerCache
	folders sync.Map // the folders, by object-name prefix, whose own names are durable

	mu   sync.Mutex
	held map[io.Closer]struct{} // open files and locks

	peeked atomic.Pointer[peekedFile]
}

var _ FileSystem = (*directory)(nil)

func openDirectory(location string, readOnly bool) (Store, error) {
	root, err := filepath.Abs(location)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(root)
	switch {
	case err == nil && !info.IsDir():
		return nil, fmt.Errorf("%s is a file, and a store is a directory", location)
	case errors.Is(err, fs.ErrNotExist) && readOnly:
		return nil, fmt.Errorf("the directory %s does not exist", location)
	case errors.Is(err, fs.ErrNotExist):
		err = makeDurably(root)
	}
	if err != nil {
		return nil, err
	}
	d := &directory{root: root, held: map[io.Closer]struct{}{}}
	d.readOnly = readOnly
	d.removeStaleTemporaries()
	return d, nil
}

// makeDurably makes a folder and its missing parents, and syncs their names.
func makeDurably(folder string) error {
	parent := filepath.Dir(folder)
	if _, err := os.Stat(parent); errors.Is(err, fs.ErrNotExist) && parent != folder {
		if err := makeDurably(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(folder, 0o750); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(parent)
}

func (d *directory) path(name string) string {
	return d.root + string(filepath.Separator) + filepath.FromSlash(name)
}

// prepareFolder makes the folder that will hold name. It syncs even a folder
// that exists, since whoever made it may not have got that far.
func (d *directory) prepareFolder(name string) error {
	folder := path.Dir(name)
	if _, ok := d.folders.Load(folder); ok || folder == "." {
		return nil
	}
	if err := d.prepareFolder(folder); err != nil {
		return err
	}
	if err := os.Mkdir(d.path(folder), 0o750); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := d.syncName(folder); err != nil {
		return err
	}
	d.folders.Store(folder, nil)
	return nil
}

func (d *directory) syncName(name string) error {
	return syncFolder(filepath.Dir(d.path(name)))
}

func (d *directory) Create(ctx context.Context, name string, data []byte) error {
	temporary, err := d.stage(ctx, name, data)
	if err != nil {
		return err
	}
	defer discard(temporary)
	linkErr := os.Link(temporary, d.path(name))
	if linkErr != nil && !errors.Is(linkErr, fs.ErrExist) {
		// A network file system can report failure for a link that it made.
		if _, err := os.Lstat(d.path(name)); missing(err) {
			return notWritten(explainLink(linkErr))
		}
		return linkErr
	}
	if err := d.syncName(name); err != nil {
		return err
	}
	if linkErr != nil {
		return &objectError{name, ErrExists}
	}
	return nil
}

// explainLink says what to do about a file system that makes no hard links.
func explainLink(err error) error {
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM) {
		return fmt.Errorf("%w: a store's directory must be on a file system that has hard links", err)
	}
	return err
}

func (d *directory) Put(ctx context.Context, name string, data []byte) error {
	temporary, err := d.stage(ctx, name, data)
	if err != nil {
		return err
	}
	if err := os.Rename(temporary, d.path(name)); err != nil {
		discard(temporary)
		return markFull(err)
	}
	return nil
}

func (d *directory) Get(ctx context.Context, name string) ([]byte, error) {
	data, err := d.Peek(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := d.syncName(name); err != nil {
		return nil, err
	}
	return data, nil
}

func (d *directory) ReadAt(ctx context.Context, name string, p []byte, offset int64) (int, error) {
	for {
		if err := d.mayRead(ctx, name); err != nil {
			return 0, err
		}
		f, err := d.readers.open(name, d.path)
		if err != nil {
			return 0, openError(name, err)
		}
		// The cache may close the file at any moment, which fails a read that has
		// not begun and lets one that has finish.
		if n, err := readAt(f, p, offset); !errors.Is(err, fs.ErrClosed) {
			return n, err
		}
	}
}

func (d *directory) List(ctx context.Context, prefix string) ([]Object, error) {
	return d.ListRange(ctx, Range{Prefix: prefix})
}

func (d *directory) ListRange(ctx context.Context, r Range) ([]Object, error) {
	if err := d.mayList(ctx); err != nil {
		return nil, err
	}
	d.removeStaleTemporaries()
	objects, err := d.listFolder(ctx, nil, "", r)
	if err != nil {
		return nil, err
	}
	return r.finish(objects), nil
}

func (d *directory) listFolder(ctx context.Context, objects []Object, folder string, r Range) ([]Object, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	entries, err := os.ReadDir(d.path(folder))
	if err != nil {
		return nil, err
	}
	// A folder sorts as its name with a slash, as the names in it do.
	nameOf := func(entry fs.DirEntry) string {
		if entry.IsDir() {
			return folder + entry.Name() + "/"
		}
		return folder + entry.Name()
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(nameOf(a), nameOf(b)) })
	for _, entry := range entries {
		switch name := nameOf(entry); {
		case r.filled(objects):
			return objects, nil
		case isHousekeeping(entry.Name()):
		case entry.IsDir():
			if strings.HasPrefix(name, r.Prefix) || strings.HasPrefix(r.Prefix, name) {
				if objects, err = d.listFolder(ctx, objects, name, r); err != nil {
					return nil, err
				}
			}
		case r.has(name):
			info, err := entry.Info()
			if missing(err) {
				continue
			} else if err != nil {
				return nil, err
			}
			objects = append(objects, Object{Name: name, Size: info.Size(), Modified: info.ModTime()})
		}
	}
	return objects, nil
}

// isHousekeeping picks out the store's own files, and those that an operating
// system leaves in a directory that its user takes for empty.
func isHousekeeping(base string) bool {
	return strings.HasPrefix(base, ownPrefix) || base == "lost+found" || base == ".DS_Store"
}

func (d *directory) Delete(ctx context.Context, name string) error {
	if err := d.mayWrite(ctx, name); err != nil {
		return err
	}
	err := os.Remove(d.path(name))
	d.readers.forget(name)
	if missing(err) {
		return nil
	}
	return err
}

func (d *directory) Close() error {
	d.mu.Lock()
	d.closed.Store(true)
	held := d.held
	d.held = nil
	d.mu.Unlock()

	d.readers.close()
	var err error
	for c := range held {
		err = errors.Join(err, c.Close())
	}
	return err
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func openError(name string, err error) error {
	if missing(err) {
		return &objectError{name, ErrNotFound}
	}
	return err
}

func readAt(f *os.File, p []byte, offset int64) (int, error) {
	n, err := f.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

// closeRead closes a file through which nothing was written, where an error
// could tell the caller nothing.
func closeRead(f *os.File) { _ = f.Close() }
