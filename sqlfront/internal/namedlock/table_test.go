package namedlock

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func TestTheWaitThatClosesACycleIsRefused(t *testing.T) {
	table, ctx := NewTable(), context.Background()
	for owner, name := range []string{"a", "b"} {
		got, err := table.Acquire(ctx, Owner(owner), name, 0)
		require.NoError(t, err)
		require.True(t, got)
	}
	outcomes := make(chan error, 2)
	for owner, name := range []string{"b", "a"} {
		go func() {
			defer table.ReleaseAll(Owner(owner))
			_, err := table.Acquire(ctx, Owner(owner), name, time.Minute)
			outcomes <- err
		}()
	}
	require.True(t, sqlerr.Is(<-outcomes, 3058))
	require.NoError(t, <-outcomes)
}
