package diskcache

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

type origin struct {
	data    []byte
	fetches int
}

func newOrigin(size int) *origin {
	o := &origin{data: make([]byte, size)}
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(o.data)
	return o
}

func (o *origin) fetch(p []byte, offset int64) (int, error) {
	o.fetches++
	return copy(p, o.data[min(offset, int64(len(o.data))):]), nil
}

func (o *origin) requireRead(t require.TestingT, c *Cache, offset, length int) {
	p := make([]byte, length)
	n, err := c.ReadAt("object", p, int64(offset), o.fetch)
	require.NoError(t, err)
	require.True(t, string(o.data[min(offset, len(o.data)):min(offset+length, len(o.data))]) == string(p[:n]), "other bytes were read")
}

func open(t require.TestingT, folder string, size int64) *Cache {
	c, err := Open(folder, size)
	require.NoError(t, err)
	return c
}

func TestReadsAreRightWhateverBecomesOfTheFiles(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "cache")
	rapid.Check(t, func(t *rapid.T) {
		require.NoError(t, os.RemoveAll(folder))
		o := newOrigin(rapid.SampledFrom([]int{3*blockSize + 17, 2 * blockSize, 10}).Draw(t, "object"))
		size := rapid.SampledFrom([]int64{1 << 20, 2*blockSize + 100, 1}).Draw(t, "cache")
		c := open(t, folder, size)
		files := func() []string {
			names, err := filepath.Glob(filepath.Join(folder, "*"))
			require.NoError(t, err)
			return names
		}
		t.Repeat(map[string]func(*rapid.T){
			"read": func(t *rapid.T) {
				o.requireRead(t, c, rapid.IntRange(0, 40).Draw(t, "offset")*blockSize/10, rapid.IntRange(1, 30).Draw(t, "length")*blockSize/10)
			},
			"put":     func(*rapid.T) { c.Put("object", o.data) },
			"restart": func(t *rapid.T) { c = open(t, folder, size) },
			"delete":  func(t *rapid.T) { require.NoError(t, os.RemoveAll(folder)) },
			"damage": func(t *rapid.T) {
				if names := files(); len(names) > 0 {
					data, err := os.ReadFile(rapid.SampledFrom(names).Draw(t, "from"))
					require.NoError(t, err)
					if len(data) > 0 && rapid.Bool().Draw(t, "changed") {
						data = data[:rapid.IntRange(1, len(data)).Draw(t, "kept")]
						data[len(data)/2]++
					}
					require.NoError(t, os.WriteFile(rapid.SampledFrom(names).Draw(t, "to"), data, 0o600))
				}
			},
			"": func(t *rapid.T) { require.LessOrEqual(t, c.Bytes(), size) },
		})
	})
}

func TestBlocksOutliveARestartAndStayWithinTheSize(t *testing.T) {
	folder, o := t.TempDir(), newOrigin(8*blockSize)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "notes.txt"), nil, 0o600))
	open(t, folder, 1<<20).Put("object", o.data)
	o.requireRead(t, open(t, folder, 1<<20), 5, 9*blockSize)
	require.Zero(t, o.fetches)

	open(t, folder, 1)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, left, 1, "a file that is not the cache's stays")
}
