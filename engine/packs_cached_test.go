package engine_test

import (
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

func TestARestartWithADiskCacheReadsNoPage(t *testing.T) {
	folder := t.TempDir()
	// The second store has packs of the same names, and finds the first one's cache.
	for value := 1; value <= 2; value++ {
		s := newSite(t, faultstore.Objects)
		for range value {
			s.random.Uint64()
		}
		s.options.DiskCache = folder
		n := s.found(nil, "t")
		s.commit(n, fill("t", 200, value))
		want := s.rows(n, "t")
		require.NoError(t, n.Close())

		packReads := func() int64 {
			var reads atomic.Int64
			n := s.start(engine.Follower, func(op faultstore.Op) faultstore.Fault {
				if strings.HasPrefix(op.Name, "pack/") {
					reads.Add(1)
				}
				return faultstore.None
			})
			require.Equal(t, want, s.rows(n, "t"))
			return reads.Load()
		}
		require.Zero(t, packReads())
		require.NoError(t, os.RemoveAll(folder))
		require.Positive(t, packReads())
		require.Zero(t, packReads())
	}
}
