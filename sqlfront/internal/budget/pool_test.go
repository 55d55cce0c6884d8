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

func TestReservingNeitherCrowdsNorFails(t *testing.T) {
	const mib = 1 << 20
	pool := NewPool(100 * mib)
	var b Budget
	b.Start(pool, 80*mib, 0)
	require.False(t, b.Reserve(21*mib), "more than the statement's share")
	require.True(t, b.Reserve(20*mib))
	require.False(t, b.Reserve(10*mib), "more than the pool can spare")
	require.NoError(t, b.Charge(25*mib))
	require.False(t, b.Crowded(2*mib))
	require.NoError(t, b.Charge(50*mib))
	b.End()
	require.Zero(t, pool.Used())
}
