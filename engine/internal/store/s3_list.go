package store

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// directoryBucketSuffix ends the name of every bucket of S3 Express.
const directoryBucketSuffix = "--x-s3"

func (b *bucket) List(ctx context.Context, prefix string) ([]Object, error) {
	return b.ListRange(ctx, Range{Prefix: prefix})
}

// ListRange asks for a whole folder, since a directory bucket takes no other
// prefix. Where keys come in order it starts at the range and stops after it.
func (b *bucket) ListRange(ctx context.Context, r Range) ([]Object, error) {
	if err := b.mayList(ctx); err != nil {
		return nil, err
	}
	folder, _ := path.Split(r.Prefix)
	input := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: b.key(folder)}
	if first := max(r.Prefix, r.From); first != folder && !b.unordered {
		input.StartAfter = b.key(first[:len(first)-1])
	}
	var objects []Object
	for inOrder, last := !b.unordered, ""; ; {
		page, err := b.listPage(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Contents {
			name := strings.TrimPrefix(aws.ToString(item.Key), b.prefix)
			inOrder, last = inOrder && name >= last, name
			// A key that ends in a slash is how consoles and some servers show a folder.
			if name != "" && r.has(name) && !strings.HasSuffix(name, "/") && !isHousekeeping(path.Base(name)) {
				objects = append(objects, Object{Name: name, Size: aws.ToInt64(item.Size), Modified: aws.ToTime(item.LastModified)})
			}
		}
		// A limit on the whole store only asks whether it holds anything.
		sampled := r.filled(objects) && (inOrder || r == Range{Limit: r.Limit})
		if !aws.ToBool(page.IsTruncated) || sampled || inOrder && r.passed(last) {
			return r.finish(objects), nil
		}
		if aws.ToString(page.NextContinuationToken) == "" {
			return nil, fmt.Errorf("list %s: the server cut the list short and gave no way to go on", b.url(r.Prefix))
		}
		input.ContinuationToken, input.StartAfter = page.NextContinuationToken, nil
	}
}

func (b *bucket) listPage(ctx context.Context, input *s3.ListObjectsV2Input) (page *s3.ListObjectsV2Output, err error) {
	err = b.read(ctx, "list", strings.TrimPrefix(*input.Prefix, b.prefix), func(a *attempt) error {
		page, err = b.client.ListObjectsV2(a.ctx, input)
		return err
	})
	return page, err
}
