package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/encoding/httpbinding"
	"golang.org/x/sync/errgroup"
)

// CanShare tries a link, since no look at the two paths tells all that can forbid one.
func (d *directory) CanShare(ctx context.Context, from Store) error {
	other, ok := from.(*directory)
	if !ok {
		return ErrApart
	}
	objects, err := other.ListRange(ctx, Range{Limit: 1})
	if err != nil || len(objects) == 0 {
		return err
	}
	probe := d.path(ownPrefix + "probe-" + rand.Text())
	if err := os.Link(other.path(objects[0].Name), probe); missing(err) {
		return nil // It was collected meanwhile, and Share will tell.
	} else if err != nil {
		return fmt.Errorf("%w (%w)", ErrApart, errors.Unwrap(err))
	}
	return os.Remove(probe)
}

func (d *directory) Share(ctx context.Context, from Store, names []string) error {
	other, ok := from.(*directory)
	if !ok {
		return ErrApart
	}
	linked := map[string]string{} // a name in each folder
	for _, name := range names {
		if err := d.mayWrite(ctx, name); err != nil {
			return err
		}
		if err := d.prepareFolder(name); err != nil {
			return err
		}
		if err := os.Link(other.path(name), d.path(name)); errors.Is(err, fs.ErrNotExist) {
			return &objectError{name, ErrNotFound}
		} else if err != nil {
			return markFull(err)
		}
		linked[path.Dir(name)] = name
	}
	for _, name := range linked {
		if err := d.syncName(name); err != nil {
			return err
		}
	}
	return nil
}

// CanShare takes any other bucket, since a process has one endpoint for them all.
func (b *bucket) CanShare(_ context.Context, from Store) error {
	if _, ok := from.(*bucket); !ok {
		return ErrApart
	}
	return nil
}

func (b *bucket) Share(ctx context.Context, from Store, names []string) error {
	other, ok := from.(*bucket)
	if !ok {
		return ErrApart
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(idleConnections / 2)
	for _, name := range names {
		group.Go(func() error { return b.copy(ctx, other, name) })
	}
	return group.Wait()
}

func (b *bucket) copy(ctx context.Context, from *bucket, name string) error {
	if err := b.mayWrite(ctx, name); err != nil {
		return err
	}
	source := httpbinding.EscapePath(from.name+"/"+from.prefix+name, false)
	err := b.write(ctx, "copy", name, func(a *attempt) error {
		a.progressed(maxBuffered) // The server shows none while it copies.
		_, err := b.client.CopyObject(a.ctx, &s3.CopyObjectInput{Bucket: &b.name, Key: b.key(name), CopySource: aws.String(source)})
		return err
	})
	if codeOf(err) == "NoSuchKey" {
		return &objectError{name, ErrNotFound}
	}
	return err
}

// CanShare implements Store.
func (c *MemoryConn) CanShare(_ context.Context, from Store) error {
	if _, ok := from.(*MemoryConn); !ok {
		return ErrApart
	}
	return nil
}

// Share implements Store.
func (c *MemoryConn) Share(ctx context.Context, from Store, names []string) error {
	other, ok := from.(*MemoryConn)
	if !ok {
		return ErrApart
	}
	for _, name := range names {
		other.memory.mu.RLock()
		object, err := other.findLocked(ctx, name)
		other.memory.mu.RUnlock()
		if err == nil {
			err = c.add(ctx, name, object.data, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
