package budget

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func TestTheLargestStatementFails(t *testing.T) {
	const mib = 1 << 20
	pool := NewPool(100 * mib)
	var large, small Budget
	large.Start(pool, math.MaxInt64, 0)
	small.Start(pool, math.MaxInt64, 0)

	require.NoError(t, large.Charge(40*mib))
	require.False(t, small.Crowded(2*mib))
	require.NoError(t, large.Charge(50*mib))
	require.True(t, small.Crowded(2*mib))
	require.False(t, small.Crowded(1000))

	require.NoError(t, small.Charge(20*mib))
	require.True(t, sqlerr.Is(large.Charge(mib), memoryExceeded))
	large.End()
	require.NoError(t, small.Charge(20*mib))
	small.Release(39 * mib)
	require.Less(t, pool.Used(), int64(2*mib))
	small.End()
	require.Zero(t, pool.Used())

	large.Start(pool, math.MaxInt64, 0)
	require.NoError(t, large.Charge(mib))
}
