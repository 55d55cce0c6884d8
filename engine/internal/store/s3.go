package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// bucket keeps each object under a prefix of an S3 bucket. Every write is one
// PUT, which S3 applies whole or not at all and acknowledges once it is durable.
type bucket struct {
	access
	client *s3.Client
	name   string
	prefix string // empty, or ends in a slash
	// unordered is a directory bucket (S3 Express), which lists only whole folders.
	unordered bool
	keys      *aws.CredentialsCache
	policy    retryPolicy

	life      context.Context // ends at Close, and requests in flight with it
	end       context.CancelFunc
	transport *http.Transport
}

func (b *bucket) key(name string) *string { return aws.String(b.prefix + name) }

func (b *bucket) Create(ctx context.Context, name string, data []byte) error {
	if err := b.mayWrite(ctx, name); err != nil {
		return err
	}
	return b.create(ctx, name, data)
}

func (b *bucket) create(ctx context.Context, name string, data []byte) error {
	err := b.put(ctx, name, data, aws.String("*"))
	if statusOf(err) == http.StatusPreconditionFailed {
		return &objectError{name, ErrExists}
	}
	return err
}

func (b *bucket) Put(ctx context.Context, name string, data []byte) error {
	if err := b.mayWrite(ctx, name); err != nil {
		return err
	}
	return b.put(ctx, name, data, nil)
}

func (b *bucket) put(ctx context.Context, name string, data []byte, ifNoneMatch *string) error {
	// The transport may go on reading the body of a request that has timed out.
	data = bytes.Clone(data)
	return b.write(ctx, "write", name, func(a *attempt) error {
		_, err := b.client.PutObject(a.ctx, &s3.PutObjectInput{
			Bucket: &b.name, Key: b.key(name), Body: &upload{bytes.NewReader(data), a}, IfNoneMatch: ifNoneMatch,
		})
		return err
	})
}

func (b *bucket) Get(ctx context.Context, name string) ([]byte, error) {
	if err := b.mayRead(ctx, name); err != nil {
		return nil, err
	}
	return b.get(ctx, name, nil)
}

func (b *bucket) get(ctx context.Context, name string, byteRange *string) ([]byte, error) {
	var body bytes.Buffer
	err := b.read(ctx, "read", name, func(a *attempt) error {
		out, err := b.client.GetObject(a.ctx, &s3.GetObjectInput{Bucket: &b.name, Key: b.key(name), Range: byteRange})
		if err != nil {
			return err
		}
		defer func() { _ = out.Body.Close() }()
		size := aws.ToInt64(out.ContentLength)
		if byteRange != nil && out.ContentRange == nil && size > 0 {
			return errRangeIgnored
		}
		body.Reset()
		body.Grow(int(min(max(size, 0), maxPresize)) + bytes.MinRead)
		_, err = io.Copy(&body, download{out.Body, a})
		return err
	})
	// Only S3's own word counts as absence. A 404 from a proxy, or for a bucket
	// that is gone, must not tell a leader that nobody has replaced it.
	if codeOf(err) == "NoSuchKey" {
		return nil, &objectError{name, ErrNotFound}
	} else if err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

// maxPresize bounds what is allocated on a server's word, before any byte came.
const maxPresize = 64 << 20

var errRangeIgnored = errors.New("the server ignores the Range header")

func (b *bucket) ReadAt(ctx context.Context, name string, p []byte, offset int64) (int, error) {
	if err := b.mayRead(ctx, name); err != nil {
		return 0, err
	}
	if offset < 0 {
		return 0, errNegativeOffset
	}
	if len(p) == 0 {
		return 0, nil
	}
	data, err := b.get(ctx, name, aws.String(fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(p))-1)))
	if statusOf(err) == http.StatusRequestedRangeNotSatisfiable {
		return 0, nil
	}
	return copy(p, data), err
}

func (b *bucket) Delete(ctx context.Context, name string) error {
	if err := b.mayWrite(ctx, name); err != nil {
		return err
	}
	return b.delete(ctx, name)
}

func (b *bucket) delete(ctx context.Context, name string) error {
	err := b.write(ctx, "delete", name, func(a *attempt) error {
		_, err := b.client.DeleteObject(a.ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: b.key(name)})
		return err
	})
	if codeOf(err) == "NoSuchKey" {
		return nil
	}
	return err
}

func (b *bucket) Close() error {
	b.closed.Store(true)
	b.end()
	b.transport.CloseIdleConnections()
	return nil
}

func (b *bucket) url(name string) string { return s3Scheme + b.name + "/" + b.prefix + name }
