package store

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func eachFileSystem(t *testing.T, run func(t *testing.T, a, b FileSystem)) {
	for _, kind := range []string{"directory", "memory"} {
		t.Run(kind, func(t *testing.T) {
			location := kinds[kind](t)
			run(t, connect(t, location).(FileSystem), connect(t, location).(FileSystem))
		})
	}
}

func fileContent(t *testing.T, f File) string {
	t.Helper()
	size, err := f.Size()
	require.NoError(t, err)
	p := make([]byte, size+1)
	n, err := f.ReadAt(p, 0)
	require.NoError(t, err)
	require.EqualValues(t, size, n)
	return string(p[:n])
}

func TestFilesAreSharedAndOutliveTheirNames(t *testing.T) {
	eachFileSystem(t, func(t *testing.T, a, b FileSystem) {
		ctx := t.Context()
		_, err := b.OpenFile(ctx, "log/1")
		require.ErrorIs(t, err, ErrNotFound)
		writer, err := a.CreateFile(ctx, "log/1")
		require.NoError(t, err)
		reader, err := b.OpenFile(ctx, "log/1")
		require.NoError(t, err)

		require.NoError(t, writer.WriteAt([]byte("cd"), 3))
		require.NoError(t, writer.WriteAt([]byte("ab"), 0))
		assert.Equal(t, "ab\x00cd", fileContent(t, reader))
		require.NoError(t, reader.Sync())
		assert.ErrorIs(t, reader.WriteAt([]byte("x"), 0), ErrNotWritten)

		again, err := a.CreateFile(ctx, "log/1")
		require.NoError(t, err)
		assert.Equal(t, "ab\x00cd", fileContent(t, again))
		require.NoError(t, again.Close())

		require.NoError(t, a.Delete(ctx, "log/1"))
		assert.Equal(t, "ab\x00cd", fileContent(t, reader))

		require.NoError(t, a.Close())
		assert.ErrorIs(t, writer.WriteAt([]byte("x"), 0), ErrNotWritten)
		assert.ErrorIs(t, writer.Sync(), ErrNotWritten)
		_, err = writer.Size()
		assert.ErrorIs(t, err, ErrNotWritten)
		assert.NoError(t, writer.Close())
	})
}

func TestLockHasOneHolder(t *testing.T) {
	eachFileSystem(t, func(t *testing.T, a, b FileSystem) {
		first, err := a.Lock("leader")
		require.NoError(t, err)
		for _, s := range []FileSystem{a, b} {
			_, err = s.Lock("leader")
			require.ErrorIs(t, err, ErrLocked)
		}
		assert.Empty(t, names(t, b, ""))

		require.NoError(t, first.Close())
		_, err = b.Lock("leader")
		require.NoError(t, err)
		require.NoError(t, first.Close())
		_, err = a.Lock("leader")
		require.ErrorIs(t, err, ErrLocked, "closing a lock twice must not release the next holder's")

		require.NoError(t, b.Close())
		_, err = a.Lock("leader")
		require.NoError(t, err)
	})
}

func TestCrashLosesOnlyOwnUnsyncedWrites(t *testing.T) {
	ctx, memory := t.Context(), NewMemory()
	crasher, survivor := memory.Connect(), memory.Connect()
	mine, err := crasher.CreateFile(ctx, "log")
	require.NoError(t, err)
	theirs, err := survivor.CreateFile(ctx, "log")
	require.NoError(t, err)

	require.NoError(t, mine.WriteAt([]byte("synced"), 0))
	require.NoError(t, theirs.Sync())
	require.NoError(t, mine.WriteAt([]byte("LOSTLOSTLOST"), 2))
	require.NoError(t, theirs.WriteAt([]byte("!"), 7))
	crasher.Crash()
	assert.Equal(t, "synced\x00!", fileContent(t, theirs))
}

func TestNamedMemoryLivesWhileItIsHeld(t *testing.T) {
	const location = "mem://held"
	release := Hold(location)
	first := connect(t, location)
	require.NoError(t, first.Create(t.Context(), "x", nil))
	require.NoError(t, first.Close())
	second := connect(t, location)
	assert.Equal(t, []string{"x"}, names(t, second, ""))
	require.NoError(t, second.Close())
	release()
	assert.Empty(t, names(t, connect(t, location), ""))

	require.NoError(t, connect(t, "mem://").Create(t.Context(), "x", nil))
	assert.Empty(t, names(t, connect(t, "mem://"), ""))
}

func TestOpenRefusesWhatIsNoStore(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "Notes.txt")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for location, want := range map[string]string{
		"":              "no store is named",
		"gs://bucket":   "not a kind of store",
		"s3://":         "names no bucket",
		"s3://b/a/../c": "a prefix cannot",
		file:            "is a file",
		dir + "/absent": "does not exist",
	} {
		_, err := Open(t.Context(), location, true)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, []string{"Notes.txt"}, names(t, connect(t, dir), ""))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1, "opening someone's directory leaves nothing in it")
}

func TestStaleTemporaryFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	s := connect(t, dir).(*directory)
	stale, err := s.stage(t.Context(), "x", nil)
	require.NoError(t, err)
	fresh, err := s.stage(t.Context(), "y", nil)
	require.NoError(t, err)
	require.NoError(t, os.Chtimes(stale, time.Time{}, time.Now().Add(-2*staleAfter)))

	assert.Empty(t, names(t, s, ""))
	assert.NoFileExists(t, stale)
	assert.FileExists(t, fresh)
}

func TestOpenReadersAreBoundedAndExpire(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s := connect(t, dir).(*directory)
	const objects = 2 * maxReaders
	for i := range objects {
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), []byte{byte(i)}, 0o600))
	}
	var reading sync.WaitGroup
	for range 4 {
		reading.Go(func() {
			for i := range 4 * objects {
				p := make([]byte, 1)
				_, err := s.ReadAt(ctx, fmt.Sprint(i%objects), p, 0)
				assert.NoError(t, err)
				assert.Equal(t, byte(i%objects), p[0])
			}
		})
	}
	reading.Wait()
	open := func() int {
		s.readers.mu.RLock()
		defer s.readers.mu.RUnlock()
		return len(s.readers.files)
	}
	assert.LessOrEqual(t, open(), maxReaders)
	assert.Eventually(t, func() bool { return open() == 0 }, time.Minute, 10*time.Millisecond)
}

func TestTheReserveIsSharedAndIsNoObject(t *testing.T) {
	eachFileSystem(t, func(t *testing.T, a, b FileSystem) {
		require.NoError(t, a.Reserve(1<<20))
		require.NoError(t, b.Reserve(b.Reserved()/4))
		assert.EqualValues(t, 256<<10, a.Reserved())
		assert.Empty(t, names(t, a, ""))
	})
}
