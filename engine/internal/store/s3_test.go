package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/child"
	"github.com/layersql/layersql/tests/seaweed"
)

var (
	startedSeaweed *seaweed.Server
	startSeaweed   = sync.OnceValue(func() (err error) {
		startedSeaweed, err = seaweed.Start()
		return err
	})
)

func TestMain(m *testing.M) {
	status := m.Run()
	if startedSeaweed != nil {
		if err := startedSeaweed.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
	os.Exit(status)
}

func pointAt(t *testing.T, endpoint string) {
	for _, variable := range seaweed.Environment(endpoint) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func seaweedLocation(t *testing.T) string {
	child.Require(t, seaweed.Program)
	require.NoError(t, startSeaweed())
	pointAt(t, startedSeaweed.Endpoint)
	return s3Scheme + seaweed.Bucket + "/" + rand.Text() + "/store"
}

// fault handles a request in place of the server, to which it may pass it on.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// faultyBucket is a connection to SeaweedFS whose next requests can be scripted.
type faultyBucket struct {
	*bucket
	proxy  *seaweed.Proxy
	front  *httptest.Server
	faults chan fault
	always atomic.Pointer[fault]
}

func newFaultyBucket(t *testing.T) (f *faultyBucket, location string) {
	location = seaweedLocation(t)
	proxy, err := startedSeaweed.NewProxy()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, proxy.Close()) })
	f = &faultyBucket{proxy: proxy, faults: make(chan fault, 8)}
	f.front = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case next := <-f.faults:
			next(w, r, proxy)
		default:
			if always := f.always.Load(); always != nil {
				(*always)(w, r, proxy)
			} else {
				proxy.ServeHTTP(w, r)
			}
		}
	}))
	t.Cleanup(f.front.Close)
	pointAt(t, f.front.URL)
	f.bucket = connect(t, location).(*bucket)
	return f, location
}

func (f *faultyBucket) failAlways(how fault) {
	f.always.Store(&how)
	f.policy.retryFor = 100 * time.Millisecond
}

func answer(status int, code string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		fmt.Fprintf(w, "<Error><Code>%s</Code><Message>injected</Message></Error>", code)
	}
}

func loseAnswer(_ http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func TestS3RetriesUntilTheAnswerIsDefinite(t *testing.T) {
	f, _ := newFaultyBucket(t)
	f.faults <- answer(http.StatusConflict, "ConditionalRequestConflict")
	f.faults <- answer(http.StatusServiceUnavailable, "SlowDown")
	require.NoError(t, f.Create(t.Context(), "retried", []byte("mine")))

	f.faults <- loseAnswer
	err := f.Create(t.Context(), "landed", []byte("mine"))
	require.ErrorIs(t, err, ErrExists)
	require.NotErrorIs(t, err, ErrNotWritten)

	f.faults <- func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Length", "4")
		fmt.Fprint(w, "mi")
	}
	assert.Equal(t, "mine", content(t, f, "landed"), "a cut body is read again")
}

func TestS3SaysNotWrittenOnlyWhenCertain(t *testing.T) {
	denied := answer(http.StatusForbidden, "AccessDenied")
	for name, c := range map[string]struct {
		arrange func(*faultyBucket)
		certain bool
	}{
		"denied":        {func(f *faultyBucket) { f.failAlways(denied) }, true},
		"gateway error": {func(f *faultyBucket) { f.failAlways(answer(http.StatusBadGateway, "BadGateway")) }, false},
		"answer lost, then denied": {func(f *faultyBucket) {
			f.faults <- loseAnswer
			f.failAlways(denied)
		}, false},
		"no connection": {func(f *faultyBucket) {
			f.failAlways(denied)
			f.front.Close()
			f.transport = f.transport.Clone()
			f.client = s3.New(f.client.Options(), f.configure)
		}, true},
		"no answer": {func(f *faultyBucket) {
			f.policy.attempt = 200 * time.Millisecond
			f.failAlways(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() })
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := newFaultyBucket(t)
			c.arrange(f)
			err := f.Create(t.Context(), "x", nil)
			require.Error(t, err)
			require.NotErrorIs(t, err, ErrExists)
			assert.Equal(t, c.certain, errors.Is(err, ErrNotWritten), err.Error())
		})
	}
}

func TestS3TakesOnlyNoSuchKeyForAbsence(t *testing.T) {
	f, _ := newFaultyBucket(t)
	f.faults <- func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) }
	f.faults <- answer(http.StatusNotFound, "NoSuchBucket")
	for range 2 {
		_, err := f.Get(t.Context(), "terms/2")
		require.Error(t, err)
		assert.NotErrorIs(t, err, ErrNotFound)
	}
}

func TestS3RefusesAServerThatIgnoresConditions(t *testing.T) {
	f, location := newFaultyBucket(t)
	f.failAlways(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method != http.MethodPut {
			server.ServeHTTP(w, r)
		}
	})
	_, err := Open(t.Context(), location, false)
	assert.ErrorContains(t, err, "does not honour conditional writes")
}

func TestS3NamesTheWrongSetting(t *testing.T) {
	for name, c := range map[string]struct{ bucket, variable, value, want string }{
		"bucket":     {"absent", "AWS_REGION", "us-east-1", "the bucket does not exist"},
		"access key": {seaweed.Bucket, "AWS_ACCESS_KEY_ID", "wrong", "check AWS_ACCESS_KEY_ID"},
		"secret key": {seaweed.Bucket, "AWS_SECRET_ACCESS_KEY", "wrong", "check AWS_SECRET_ACCESS_KEY"},
	} {
		t.Run(name, func(t *testing.T) {
			seaweedLocation(t)
			t.Setenv(c.variable, c.value)
			_, err := Open(t.Context(), s3Scheme+c.bucket+"/store", false)
			require.ErrorContains(t, err, c.want)
			assert.NotContains(t, err.Error(), "\n")
		})
	}
}

func TestS3ListsAsADirectoryBucketAllows(t *testing.T) {
	f, _ := newFaultyBucket(t)
	for _, name := range []string{"log/1-1", "log/1-2", "log/2-1"} {
		require.NoError(t, f.Create(t.Context(), name, nil))
	}
	f.unordered = true
	f.failAlways(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if query := r.URL.Query(); !strings.HasSuffix(query.Get("prefix"), "/") || query.Has("start-after") {
			answer(http.StatusBadRequest, "InvalidRequest")(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	})
	objects, err := f.ListRange(t.Context(), Range{Prefix: "log/1-", From: "log/1-2"})
	require.NoError(t, err)
	require.Len(t, objects, 1)
	assert.Equal(t, "log/1-2", objects[0].Name)
}

func TestS3WaitsForASlowTransfer(t *testing.T) {
	f, _ := newFaultyBucket(t)
	f.policy.attempt = 300 * time.Millisecond
	const pieces, piece = 8, 16 << 10
	f.failAlways(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		for range pieces {
			time.Sleep(100 * time.Millisecond)
			if r.Method == http.MethodPut {
				_, _ = io.CopyN(io.Discard, r.Body, piece)
			} else {
				_, _ = w.Write(make([]byte, piece))
				w.(http.Flusher).Flush()
			}
		}
	})
	require.NoError(t, f.Create(t.Context(), "pack", make([]byte, pieces*piece)))
	assert.Len(t, content(t, f, "pack"), pieces*piece)
}

func TestS3RenewsAnExpiredToken(t *testing.T) {
	f, _ := newFaultyBucket(t)
	t.Setenv("AWS_SESSION_TOKEN", "renewed")
	f.failAlways(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Header.Get("X-Amz-Security-Token") != "renewed" {
			answer(http.StatusBadRequest, "ExpiredToken")(w, r, server)
		}
	})
	require.NoError(t, f.Create(t.Context(), "x", nil))
}
