package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
)

const (
	// defaultRegion is what servers other than AWS expect when none is set.
	defaultRegion   = "us-east-1"
	idleConnections = 64
)

func openS3(ctx context.Context, location string, readOnly bool, policy retryPolicy) (Store, error) {
	name, prefix, err := parseS3(location)
	if err != nil {
		return nil, err
	}
	settings, err := loadSettings(ctx, policy)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	b := &bucket{name: name, prefix: prefix, policy: policy, transport: newTransport(settings)}
	b.readOnly, b.unordered = readOnly, strings.HasSuffix(name, directoryBucketSuffix)
	b.keys = aws.NewCredentialsCache(&renewable{first: settings.Credentials, policy: policy})
	settings.Credentials = b.keys
	b.life, b.end = context.WithCancel(context.Background())
	b.client = s3.NewFromConfig(settings, b.configure)

	// Listing comes first because some servers make a missing bucket on a write,
	// and a mistyped name would then pass for an empty store.
	_, err = b.listPage(ctx, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: b.key(""), MaxKeys: aws.Int32(1)})
	if err == nil && !readOnly {
		err = b.probeConditionalWrites(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func parseS3(location string) (name, prefix string, err error) {
	name, prefix, _ = strings.Cut(strings.TrimPrefix(location, s3Scheme), "/")
	if name == "" {
		return "", "", fmt.Errorf("%s names no bucket: write s3://bucket/prefix", location)
	}
	if prefix = strings.TrimRight(prefix, "/"); prefix == "" {
		return name, "", nil
	}
	// Servers differ on whether they clean such paths.
	if slices.ContainsFunc(strings.Split(prefix, "/"), func(part string) bool { return part == "" || part == "." || part == ".." }) {
		return "", "", fmt.Errorf(`%s: a prefix cannot have an empty, "." or ".." part`, location)
	}
	return name, prefix + "/", nil
}

func loadSettings(ctx context.Context, policy retryPolicy) (aws.Config, error) {
	ctx, cancel := context.WithTimeout(ctx, policy.retryFor+policy.attempt)
	defer cancel()
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion(defaultRegion), config.WithLogger(logging.Nop{}))
	if err != nil {
		return aws.Config{}, fmt.Errorf("read the AWS settings: %w", err)
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return aws.Config{}, fmt.Errorf("no AWS credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE (%w)", err)
	}
	return settings, nil
}

// renewable reads the AWS settings again whenever its cache needs new credentials.
// The SDK would keep those of a shared file for ever, though whoever issues them
// rewrites it.
type renewable struct {
	first  aws.CredentialsProvider
	used   atomic.Bool
	policy retryPolicy
}

func (r *renewable) Retrieve(ctx context.Context) (aws.Credentials, error) {
	if !r.used.Swap(true) {
		return r.first.Retrieve(ctx)
	}
	settings, err := loadSettings(ctx, r.policy)
	if err != nil {
		return aws.Credentials{}, err
	}
	return settings.Credentials.Retrieve(ctx)
}

// newTransport starts from the SDK's transport, which has AWS_CA_BUNDLE and the
// proxy settings applied. The SDK's own client cannot close its connections.
func newTransport(settings aws.Config) *http.Transport {
	client, ok := settings.HTTPClient.(*awshttp.BuildableClient)
	if !ok {
		client = awshttp.NewBuildableClient()
	}
	transport := client.GetTransport()
	transport.MaxIdleConnsPerHost = idleConnections
	return transport
}

func (b *bucket) configure(o *s3.Options) {
	o.UsePathStyle = o.BaseEndpoint != nil
	o.HTTPClient = &http.Client{
		Transport:     b.transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	// The SDK's retries would hide whether an earlier try may have landed.
	o.Retryer = aws.NopRetryer{}
	o.RetryMaxAttempts = 0
	o.ContinueHeaderThresholdBytes = -1
	// Objects carry their own checksums, and many servers refuse the SDK's.
	o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
}

// probeConditionalWrites creates one name twice. A server that lets the second
// write through would let two leaders claim one term.
func (b *bucket) probeConditionalWrites(ctx context.Context) error {
	name := ownPrefix + "probe-" + strings.ToLower(rand.Text())
	err := b.create(ctx, name, []byte("first"))
	if err == nil || errors.Is(err, ErrExists) {
		err = b.create(ctx, name, []byte("second"))
		// A probe that is left behind is a few bytes that List does not show.
		_ = b.delete(ctx, name)
	}
	switch {
	case errors.Is(err, ErrExists):
		return nil
	case err == nil || statusOf(err) == http.StatusNotImplemented:
		return fmt.Errorf("%s: the server does not honour conditional writes (If-None-Match), so it cannot keep two leaders apart", b.url(""))
	default:
		return err
	}
}
