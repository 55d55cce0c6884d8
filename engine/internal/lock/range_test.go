package lock_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/engine/internal/lock"
)

func key(k string) lock.Resource { return lock.Resource(nil).Key(1, 1, []byte(k)) }

func keys(lo, hi string) lock.Range { return lock.Range{Lo: []byte(lo), Hi: []byte(hi)} }

func (m *table) search(o *lock.Owner, r lock.Range, next string, patience time.Duration) (string, error) {
	return m.AcquireRange(m.t.Context(), o, r, key(next), lock.Exclusive, patience)
}

func (m *table) lockGap(o *lock.Owner, lo, hi string) {
	m.t.Helper()
	_, err := m.search(o, keys(lo, hi), "", 0)
	require.NoError(m.t, err)
}

func (m *table) insert(o *lock.Owner, k string, patience time.Duration) error {
	return m.AcquireNew(m.t.Context(), o, key(k), false, patience)
}

// later returns once the call has ended or waits.
func later(call func() error) chan error {
	answer := make(chan error, 1)
	go func() { answer <- call() }()
	synctest.Wait()
	return answer
}

func TestRangesKeepOutExactlyTheirKeys(t *testing.T) {
	letters := rapid.RuneFrom([]rune("abcdefghijklmnop"))
	rapid.Check(t, func(r *rapid.T) {
		m, locked := table{t: t}, map[rune]bool{}
		for range rapid.IntRange(1, 10).Draw(r, "ranges") {
			lo, width := letters.Draw(r, "lo"), rapid.Int32Range(1, 3).Draw(r, "width")
			m.lockGap(&m.a, string(lo), string(lo+width))
			if rapid.Bool().Draw(r, "retracted") {
				m.Retract(&m.a, key(""))
				continue
			}
			for k := lo; k < lo+width; k++ {
				locked[k] = true
			}
		}
		if rapid.Bool().Draw(r, "prepared") {
			m.Restore(m.HeldBy(&m.a), nil, nil)
			m.RevokeAll()
		}
		for k := 'a'; k <= 't'; k++ {
			require.Equal(r, locked[k], m.insert(&m.b, string(k), 0) != nil, "key %c", k)
		}
	})
}

func TestALongSearchTakesTheMemoryOfOneLock(t *testing.T) {
	m, rest := table{t: t}, lock.Range{}
	for i := range 10000 {
		next := []byte{byte(i >> 8), byte(i)}
		_, err := m.search(&m.a, rest, string(next), 0)
		require.NoError(t, err)
		rest.Lo = append(next, 0)
	}
	require.Less(t, m.a.Bytes(), int64(1000))
	require.Len(t, m.HeldBy(&m.a), 1)
}

func TestASearchStopsAtTheFirstNewKey(t *testing.T) {
	m := table{t: t}
	for _, k := range []string{"c", "e", "x"} {
		require.NoError(t, m.insert(&m.a, k, 0))
	}
	for want, reverse := range map[string]bool{"c": false, "e": true} {
		reached, err := m.search(&m.b, lock.Range{Lo: []byte("a"), Hi: []byte("x"), Reverse: reverse}, "", 0)
		require.ErrorIs(t, err, lock.ErrWouldWait)
		require.Equal(t, want, reached)
	}
	m.lockGap(&m.a, "a", "z")
}

func TestSearchesCannotStarveAnInsert(t *testing.T) {
	inBubble(t, func(t *testing.T, m *table) {
		m.lockGap(&m.a, "a", "z")
		insert := later(func() error { return m.insert(&m.b, "k", time.Minute) })
		search := later(func() error { _, err := m.search(&m.c, keys("a", "z"), "", time.Minute); return err })
		require.Empty(t, search)
		_, err := m.search(&m.a, keys("a", "z"), "", time.Minute)
		require.NoError(t, err, "the one for whom the insert waits does not queue behind it")

		m.ReleaseAll(&m.a)
		require.NoError(t, <-insert)
		synctest.Wait()
		require.Empty(t, search)
		m.ReleaseAll(&m.b)
		require.NoError(t, <-search)
	})
}

func TestATableLockReplacesTheLocksWithinIt(t *testing.T) {
	m, elsewhere := table{t: t}, lock.Resource(nil).Key(2, 1, []byte("k"))
	m.take(&m.a, string(elsewhere), lock.Exclusive)
	alone := m.a.Bytes()
	m.take(&m.a, string(key("read")), lock.Shared)
	m.take(&m.a, string(key("written")), lock.Exclusive)
	m.lockGap(&m.a, "a", "c")
	m.lockGap(&m.a, "e", "f")
	m.lockGap(&m.a, "h", "i")
	require.NoError(t, m.insert(&m.a, "new", 0))

	m.ReleaseWithin(&m.a, 1, lock.Shared)
	m.take(&m.b, string(key("read")), lock.Exclusive)
	require.Error(t, m.try(&m.b, string(key("written")), lock.Shared))
	require.Error(t, m.insert(&m.b, "b", 0))
	m.ReleaseWithin(&m.a, 1, lock.Exclusive)
	require.Equal(t, alone, m.a.Bytes())
	require.Error(t, m.try(&m.b, string(elsewhere), lock.Shared))
}

func TestRevocationEndsWaitsForRanges(t *testing.T) {
	inBubble(t, func(t *testing.T, m *table) {
		m.lockGap(&m.a, "a", "z")
		insert := later(func() error { return m.insert(&m.b, "k", time.Minute) })
		m.RevokeAll()
		require.ErrorIs(t, <-insert, lock.ErrRevoked)
		require.NoError(t, m.insert(&m.c, "k", 0))
	})
}

// As with keys, a timeout in a bubble is a cycle that was missed, or a waiter that nobody woke.
func TestRandomRangesExcludeAndNeverHang(t *testing.T) {
	type claim struct {
		owner  *lock.Owner
		lo, hi string // hi is empty for a new key
	}
	inBubble(t, func(t *testing.T, m *table) {
		var mu sync.Mutex
		var claims []claim
		record := func(c claim) {
			mu.Lock()
			defer mu.Unlock()
			keepsOut := func(r, k claim) bool { return r.owner != k.owner && k.hi == "" && r.lo <= k.lo && k.lo < r.hi }
			for _, other := range claims {
				assert.False(t, keepsOut(c, other) || keepsOut(other, c), "%v was granted beside %v", c, other)
			}
			claims = append(claims, c)
		}
		request := func(o *lock.Owner, random *rand.Rand) (err error) {
			letter := 'a' + random.Int32N(6)
			lo, mode := string(letter), lock.Shared+lock.Mode(random.IntN(2))
			switch random.IntN(4) {
			case 0:
				_, err = m.Acquire(t.Context(), o, key(lo), mode, time.Hour)
			case 1:
				if err = m.AcquireNew(t.Context(), o, key(lo), letter%2 == 0, time.Hour); err == nil {
					record(claim{owner: o, lo: lo})
				}
			default:
				hi, next := string(letter+3), []string{"", lo, string(letter + 2)}[random.IntN(3)]
				if next, err = m.AcquireRange(t.Context(), o, keys(lo, hi), key(next), mode, time.Hour); next != "" {
					hi = next + "\x00"
				}
				if err == nil && random.IntN(4) == 0 {
					m.Retract(o, key(""))
				} else if err == nil {
					record(claim{o, lo, hi})
				}
			}
			return err
		}
		var owners sync.WaitGroup
		for seed := range uint64(6) {
			owners.Go(func() {
				random, o := rand.New(rand.NewPCG(seed, 0)), &lock.Owner{}
				for range 3000 {
					for range 3 {
						if err := request(o, random); err != nil {
							assert.ErrorIs(t, err, lock.ErrDeadlock, "seed %d", seed)
							break
						}
						time.Sleep(time.Duration(random.IntN(100)))
					}
					mu.Lock()
					claims = slices.DeleteFunc(claims, func(c claim) bool { return c.owner == o })
					mu.Unlock()
					m.ReleaseAll(o)
				}
			})
		}
		owners.Wait()
		require.Zero(t, m.Stats().Held)
	})
}
