package lock_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine/internal/lock"
)

// table is a manager in a bubble, where a request can be seen to wait.
type table struct {
	lock.Manager
	t       *testing.T
	a, b, c lock.Owner
}

func inBubble(t *testing.T, test func(*testing.T, *table)) {
	synctest.Test(t, func(t *testing.T) { test(t, &table{t: t}) })
}

func (m *table) try(o *lock.Owner, resource string, mode lock.Mode) error {
	_, err := m.Acquire(m.t.Context(), o, lock.Resource(resource), mode, 0)
	return err
}

func (m *table) take(o *lock.Owner, resource string, mode lock.Mode) {
	m.t.Helper()
	require.NoError(m.t, m.try(o, resource, mode))
}

// ask returns once the request is answered or waits. It waits for a minute.
func (m *table) ask(o *lock.Owner, resource string, mode lock.Mode) chan error {
	answer := make(chan error, 1)
	go func() {
		_, err := m.Acquire(m.t.Context(), o, lock.Resource(resource), mode, time.Minute)
		answer <- err
	}()
	synctest.Wait()
	return answer
}

func TestCompatibility(t *testing.T) {
	modes := []lock.Mode{lock.IntentShared, lock.IntentExclusive, lock.Shared, lock.Exclusive}
	for i, row := range []string{"yyy-", "yy--", "y-y-", "----"} {
		for j, cell := range row {
			m := table{t: t}
			m.take(&m.a, "r", modes[i])
			require.Equal(t, cell == 'y', m.try(&m.b, "r", modes[j]) == nil, "held %d, asked %d", i, j)
			m.ReleaseAll(&m.b)
			m.take(&m.a, "r", modes[j])
		}
	}
}

func TestRequestsQueueButAHolderGoesFirst(t *testing.T) {
	inBubble(t, func(t *testing.T, m *table) {
		m.take(&m.a, "r", lock.Shared)
		writer := m.ask(&m.b, "r", lock.Exclusive)
		reader := m.ask(&m.c, "r", lock.Shared)
		require.Empty(t, reader, "a reader must not starve a writer")
		m.take(&m.a, "r", lock.Exclusive)

		m.ReleaseAll(&m.a)
		require.NoError(t, <-writer)
		synctest.Wait()
		require.Empty(t, reader)
		m.ReleaseAll(&m.b)
		require.NoError(t, <-reader)
	})
}

func TestAWaiterThatGivesUpLetsOthersPass(t *testing.T) {
	inBubble(t, func(t *testing.T, m *table) {
		m.take(&m.a, "r", lock.Shared)
		writer := m.ask(&m.b, "r", lock.Exclusive)
		time.Sleep(time.Second)
		reader := m.ask(&m.c, "r", lock.Shared)
		require.ErrorIs(t, <-writer, lock.ErrTimeout)
		require.NoError(t, <-reader)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := m.Acquire(ctx, &m.b, lock.Resource("r"), lock.Exclusive, time.Hour)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.Zero(t, m.b.Bytes())
	})
}

func TestTheRequestThatClosesACycleFails(t *testing.T) {
	for name, closeCycle := range map[string]func(*table) (waits, closes chan error){
		"two resources": func(m *table) (_, _ chan error) {
			m.take(&m.a, "x", lock.Exclusive)
			m.take(&m.b, "y", lock.Exclusive)
			return m.ask(&m.a, "y", lock.Exclusive), m.ask(&m.b, "x", lock.Shared)
		},
		"two upgrades": func(m *table) (_, _ chan error) {
			m.take(&m.a, "x", lock.Shared)
			m.take(&m.b, "x", lock.Shared)
			return m.ask(&m.a, "x", lock.Exclusive), m.ask(&m.b, "x", lock.Exclusive)
		},
		"through a queue": func(m *table) (_, _ chan error) {
			m.take(&m.a, "x", lock.Shared)
			m.take(&m.b, "y", lock.Exclusive)
			m.ask(&m.c, "x", lock.Exclusive)
			return m.ask(&m.a, "y", lock.Shared), m.ask(&m.b, "x", lock.Shared)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T, m *table) {
				waits, closes := closeCycle(m)
				require.ErrorIs(t, <-closes, lock.ErrDeadlock)
				require.Empty(t, waits)
				m.ReleaseAll(&m.b)
				require.NoError(t, <-waits)
				require.EqualValues(t, 1, m.Stats().Deadlocks)
			})
		})
	}
}

func TestAlliesPassEachOther(t *testing.T) {
	m := table{t: t}
	m.take(&m.a, "r", lock.Exclusive)
	m.Ally(&m.b, &m.a)
	m.take(&m.b, "r", lock.IntentExclusive)
	m.ReleaseAll(&m.b)
	m.Ally(&m.b, nil)
	require.ErrorIs(t, m.try(&m.b, "r", lock.IntentExclusive), lock.ErrWouldWait)
}

func TestRevocationSparesPreparedLocks(t *testing.T) {
	inBubble(t, func(t *testing.T, m *table) {
		m.take(&m.a, "prepared", lock.Exclusive)
		prepared := m.Restore(m.HeldBy(&m.a), nil, nil)
		m.ReleaseAll(&m.a)
		m.take(&m.a, "open", lock.Exclusive)
		waiter := m.ask(&m.b, "prepared", lock.Shared)

		m.RevokeAll()
		require.ErrorIs(t, <-waiter, lock.ErrRevoked)
		require.ErrorIs(t, m.try(&m.a, "other", lock.Shared), lock.ErrRevoked)
		m.take(&m.c, "open", lock.Exclusive)
		m.ReleaseAll(&m.a)
		require.ErrorIs(t, m.try(&m.a, "open", lock.Shared), lock.ErrWouldWait)
		require.ErrorIs(t, m.try(&m.a, "prepared", lock.Shared), lock.ErrWouldWait)
		m.ReleaseAll(prepared)
		m.take(&m.a, "prepared", lock.Shared)
	})
}

// Time in a bubble runs to a timeout only if every owner waits, so a timeout here
// is a cycle that was missed.
func TestRandomRequestsExcludeAndNeverHang(t *testing.T) {
	inBubble(t, func(t *testing.T, m *table) {
		var holders [4][lock.Exclusive + 1]atomic.Int32
		var owners sync.WaitGroup
		for seed := range uint64(6) {
			owners.Go(func() {
				random, o := rand.New(rand.NewPCG(seed, 0)), &lock.Owner{}
				for range 2000 {
					var held []*atomic.Int32
					own := map[*atomic.Int32]int32{}
					for range 3 {
						r, mode := random.IntN(len(holders)), lock.Mode(random.IntN(4))
						if _, err := m.Acquire(t.Context(), o, lock.Resource{byte(r)}, mode, time.Hour); err != nil {
							assert.True(t, errors.Is(err, lock.ErrDeadlock), "seed %d: %v", seed, err)
							break
						}
						exclusive := &holders[r][lock.Exclusive]
						assert.Equal(t, own[exclusive], exclusive.Load(), "seed %d: another holds it exclusively", seed)
						holders[r][mode].Add(1)
						own[&holders[r][mode]]++
						held = append(held, &holders[r][mode])
						time.Sleep(time.Duration(random.IntN(100)))
					}
					for _, count := range held {
						count.Add(-1)
					}
					m.ReleaseAll(o)
				}
			})
		}
		owners.Wait()
		require.Zero(t, m.Stats().Held)
		require.Positive(t, m.Stats().Deadlocks)
	})
}
