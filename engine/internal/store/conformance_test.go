package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// kinds gives a fresh location for each kind of store.
var kinds = map[string]func(*testing.T) string{
	"directory": func(t *testing.T) string { return t.TempDir() + "/made/on/open" },
	"memory":    func(*testing.T) string { return memoryScheme + rand.Text() },
	"s3":        seaweedLocation,
}

func connect(t *testing.T, location string) Store {
	t.Helper()
	s, err := Open(t.Context(), location, false)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	if b, ok := s.(*bucket); ok {
		// On a busy machine a request may time out, and its repeat then finds its own object.
		b.policy.attempt = time.Minute
	}
	return s
}

func names(t *testing.T, s Store, prefix string) []string {
	t.Helper()
	objects, err := s.List(t.Context(), prefix)
	require.NoError(t, err)
	var found []string
	for _, object := range objects {
		found = append(found, object.Name)
	}
	return found
}

func content(t *testing.T, s Store, name string) string {
	t.Helper()
	data, err := s.Get(t.Context(), name)
	require.NoError(t, err)
	return string(data)
}

func TestConformance(t *testing.T) {
	cases := map[string]func(*testing.T, string){
		"the first create wins":      firstCreateWins,
		"a race has one winner":      raceHasOneWinner,
		"put replaces atomically":    putReplaces,
		"ranged reads":               rangedReads,
		"list":                       listing,
		"a part of a list":           rangedListing,
		"share":                      sharing,
		"a long list":                longListing,
		"delete":                     deletion,
		"slices are not kept":        slicesAreNotKept,
		"bad names":                  badNames,
		"read-only":                  readOnlyConnection,
		"closed or cancelled writes": closedOrCancelled,
	}
	for kind, location := range kinds {
		for name, run := range cases {
			t.Run(kind+"/"+name, func(t *testing.T) { run(t, location(t)) })
		}
	}
}

func sharing(t *testing.T, location string) {
	ctx, from, to := t.Context(), connect(t, location+"/a b+c"), connect(t, location+"/to")
	require.NoError(t, from.Create(ctx, "pack/1", []byte("shared")))
	require.NoError(t, to.CanShare(ctx, from))
	require.NoError(t, to.Share(ctx, from, []string{"pack/1"}))
	require.Error(t, to.Share(ctx, from, []string{"pack/2"}))
	require.NoError(t, from.Delete(ctx, "pack/1"))
	assert.Equal(t, "shared", content(t, to, "pack/1"))
	assert.Equal(t, []string{"pack/1"}, names(t, to, ""))
}

func rangedListing(t *testing.T, location string) {
	s := connect(t, location)
	for _, name := range []string{"a/1-1", "a/1-2", "a/1-3", "a/2-1", "b/1-1"} {
		require.NoError(t, s.Create(t.Context(), name, nil))
	}
	for r, want := range map[Range][]string{
		{Prefix: "a/1-", From: "a/1-2"}:            {"a/1-2", "a/1-3"},
		{Prefix: "a/", To: "a/1-3"}:                {"a/1-1", "a/1-2"},
		{Prefix: "a/", From: "a/1-25", Limit: 2}:   {"a/1-3", "a/2-1"},
		{Prefix: "a/", From: "a/1-2", To: "a/1-2"}: nil,
		{Limit: 1}: {"a/1-1"},
	} {
		objects, err := s.ListRange(t.Context(), r)
		require.NoError(t, err)
		var got []string
		for _, o := range objects {
			got = append(got, o.Name)
		}
		assert.Equal(t, want, got, "%+v", r)
	}
}

func firstCreateWins(t *testing.T, location string) {
	ctx, a, b := t.Context(), connect(t, location), connect(t, location)
	_, err := b.Get(ctx, "terms/1")
	require.ErrorIs(t, err, ErrNotFound)
	require.ErrorContains(t, err, "terms/1")

	require.NoError(t, a.Create(ctx, "terms/1", []byte("a")))
	require.ErrorIs(t, b.Create(ctx, "terms/1", []byte("b")), ErrExists)
	require.ErrorIs(t, a.Create(ctx, "terms/1", []byte("a")), ErrExists)
	assert.Equal(t, "a", content(t, b, "terms/1"))

	require.NoError(t, a.Create(ctx, "empty", nil))
	require.ErrorIs(t, b.Create(ctx, "empty", []byte("b")), ErrExists)
	assert.Empty(t, content(t, b, "empty"))
}

func raceHasOneWinner(t *testing.T, location string) {
	writers := make([]Store, 16)
	for i := range writers {
		writers[i] = connect(t, location)
	}
	// The races run side by side, as a server may make each loser wait.
	var winners [10]chan string
	var running sync.WaitGroup
	name, start := func(race int) string { return fmt.Sprintf("race/%d/claim", race) }, make(chan struct{})
	for race := range winners {
		winners[race] = make(chan string, len(writers))
		for i, s := range writers {
			running.Go(func() {
				<-start
				token := fmt.Sprint("writer ", i)
				if err := s.Create(t.Context(), name(race), []byte(token)); err == nil {
					winners[race] <- token
				} else {
					assert.ErrorIs(t, err, ErrExists)
				}
			})
		}
	}
	close(start)
	running.Wait()
	for race, won := range winners {
		require.Len(t, won, 1)
		assert.Equal(t, <-won, content(t, writers[0], name(race)))
	}
}

func putReplaces(t *testing.T, location string) {
	ctx, writer, reader := t.Context(), connect(t, location), connect(t, location)
	value := func(i int) []byte { return []byte(strings.Repeat(fmt.Sprint(i), 1000*(i+1))) }
	require.NoError(t, writer.Put(ctx, "hint", value(0)))
	var writing errgroup.Group
	writing.Go(func() (err error) {
		for i := 1; i < 10 && err == nil; i++ {
			err = writer.Put(ctx, "hint", value(i))
		}
		return err
	})
	for range 20 {
		got := content(t, reader, "hint")
		require.Equal(t, string(value(int(got[0]-'0'))), got)
	}
	require.NoError(t, writing.Wait())
	assert.Equal(t, string(value(9)), content(t, reader, "hint"))
}

func rangedReads(t *testing.T, location string) {
	ctx, s := t.Context(), connect(t, location)
	data := make([]byte, 5<<20+17)
	_, _ = rand.Read(data)
	require.NoError(t, s.Create(ctx, "packs/1", data))
	require.NoError(t, s.Create(ctx, "packs/empty", nil))

	check := func(offset, size int) {
		t.Helper()
		p := make([]byte, size)
		n, err := s.ReadAt(ctx, "packs/1", p, int64(offset))
		require.NoError(t, err)
		require.Equal(t, data[min(offset, len(data)):min(offset+size, len(data))], p[:n], "%d bytes at %d", size, offset)
	}
	check(len(data)+1<<20, 10)
	check(len(data), 10)
	check(len(data)-3, 10)
	check(7, 0)
	check(0, len(data))
	for offset := 0; offset < len(data); offset += 10_000 {
		check(offset, 9_000)
	}
	for offset := len(data); offset > 0; offset -= 10_000 {
		check(offset, 9_000)
	}

	n, err := s.ReadAt(ctx, "packs/empty", make([]byte, 4), 0)
	require.NoError(t, err)
	assert.Zero(t, n)
	_, err = s.ReadAt(ctx, "packs/2", make([]byte, 4), 0)
	assert.ErrorIs(t, err, ErrNotFound)
}

func listing(t *testing.T, location string) {
	s := connect(t, location)
	assert.Empty(t, names(t, s, ""))
	all := []string{"log-a", "log.b", "log/1/1", "log/1/2", "log/10/1", "logs", "packs/1"}
	for _, i := range []int{4, 6, 0, 3, 5, 2, 1} {
		require.NoError(t, s.Create(t.Context(), all[i], []byte(all[i])))
	}
	assert.Equal(t, all, names(t, s, ""))
	assert.Equal(t, all[:6], names(t, s, "log"))
	assert.Equal(t, all[2:5], names(t, s, "log/"))
	assert.Equal(t, all[2:5], names(t, s, "log/1"))
	assert.Equal(t, all[2:4], names(t, s, "log/1/"))
	assert.Empty(t, names(t, s, "terms/"))
	assert.Empty(t, names(t, connect(t, location+"-sibling"), ""))

	objects, err := s.List(t.Context(), "packs/1")
	require.NoError(t, err)
	require.Len(t, objects, 1)
	assert.EqualValues(t, len("packs/1"), objects[0].Size)
	assert.WithinDuration(t, time.Now(), objects[0].Modified, time.Hour)
}

// longListing passes the thousand names of one S3 page.
func longListing(t *testing.T, location string) {
	if testing.Short() {
		t.Skip("makes a thousand durable writes")
	}
	s := connect(t, location)
	var want []string
	var writing errgroup.Group
	writing.SetLimit(16)
	for i := range 1010 {
		name := fmt.Sprintf("log/%d/%04d", i/600, i)
		want = append(want, name)
		writing.Go(func() error { return s.Create(t.Context(), name, nil) })
	}
	require.NoError(t, writing.Wait())
	assert.Equal(t, want, names(t, s, "log/"))
}

func deletion(t *testing.T, location string) {
	ctx, s := t.Context(), connect(t, location)
	require.NoError(t, s.Delete(ctx, "packs/1"))
	require.NoError(t, s.Create(ctx, "packs/1", []byte("first")))
	for offset := range int64(2) {
		_, err := s.ReadAt(ctx, "packs/1", make([]byte, 1), offset)
		require.NoError(t, err)
	}
	require.NoError(t, s.Delete(ctx, "packs/1"))

	_, err := s.Get(ctx, "packs/1")
	require.ErrorIs(t, err, ErrNotFound)
	_, err = s.ReadAt(ctx, "packs/1", make([]byte, 1), 2)
	require.ErrorIs(t, err, ErrNotFound)
	assert.Empty(t, names(t, s, ""))
	require.NoError(t, s.Create(ctx, "packs/1", []byte("again")))
}

func slicesAreNotKept(t *testing.T, location string) {
	s, data := connect(t, location), []byte("kept")
	require.NoError(t, s.Create(t.Context(), "x", data))
	clear(data)
	got, err := s.Get(t.Context(), "x")
	require.NoError(t, err)
	clear(got)
	assert.Equal(t, "kept", content(t, s, "x"))
}

func badNames(t *testing.T, location string) {
	s := connect(t, location)
	for _, name := range []string{"", "/a", "a/", "a//b", "../a", "a/../b", ".hidden", "Upper", "a b", `a\b`} {
		assert.ErrorIs(t, s.Create(t.Context(), name, nil), ErrNotWritten, "%q", name)
	}
	assert.Empty(t, names(t, s, ""))
}

func readOnlyConnection(t *testing.T, location string) {
	ctx := t.Context()
	require.NoError(t, connect(t, location).Create(ctx, "x", []byte("kept")))
	s, err := Open(ctx, location, true)
	require.NoError(t, err)
	assert.ErrorIs(t, s.Create(ctx, "y", nil), ErrNotWritten)
	assert.ErrorIs(t, s.Put(ctx, "x", nil), ErrNotWritten)
	assert.ErrorIs(t, s.Delete(ctx, "x"), ErrNotWritten)
	assert.Equal(t, "kept", content(t, s, "x"))
	assert.Equal(t, []string{"x"}, names(t, s, ""))
	require.NoError(t, s.Close())
}

func closedOrCancelled(t *testing.T, location string) {
	s, witness := connect(t, location), connect(t, location)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	err := s.Create(cancelled, "x", nil)
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, err, ErrNotWritten)

	require.NoError(t, s.Close())
	assert.ErrorIs(t, s.Create(t.Context(), "x", nil), ErrNotWritten)
	_, err = s.Get(t.Context(), "x")
	assert.ErrorIs(t, err, ErrNotWritten)
	assert.Empty(t, names(t, witness, ""))
}
