package layered

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/prepare"
)

// machine runs a tree beside a map.
type machine struct {
	packs       *memoryPacks
	cache       *Cache
	tree        *Tree
	keepHistory bool
	keySpace    int

	rows      map[string]string
	written   map[string]prepare.Timestamp // each key's last write
	states    []map[string]string          // rows, by timestamp
	drained   prepare.Timestamp
	snapshot  *Tree
	snapshots prepare.Timestamp
}

func TestTreeAgreesWithMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{packs: newPacks(), rows: map[string]string{}, written: map[string]prepare.Timestamp{}, states: []map[string]string{{}}}
		m.packs.parallel = rapid.SampledFrom([]int{1, 4}).Draw(t, "parallel reads")
		m.cache = NewCache(m.packs, rapid.SampledFrom([]int64{0, 8 << 10, 1 << 20}).Draw(t, "cache"))
		m.tree = NewTree(m.cache, Root{})
		m.snapshot = m.tree
		m.keepHistory = rapid.Bool().Draw(t, "history")
		m.keySpace = rapid.SampledFrom([]int{600, 100, 8}).Draw(t, "keys")
		t.Repeat(map[string]func(*rapid.T){
			"commit":      m.commit,
			"deleteRange": m.deleteRange,
			"checkpoint":  m.checkpoint,
			"both":        func(t *rapid.T) { m.commit(t); m.checkpoint(t) },
			"merge":       m.merge,
			"late report": m.lateReport,
			"freeze":      func(*rapid.T) { m.tree = m.tree.Freeze() },
			"evict":       func(*rapid.T) { m.cache.Evict() },
			"snapshot":    func(*rapid.T) { m.snapshot, m.snapshots = m.tree, m.now() },
			"":            m.check,
		})
	})
}

func (m *machine) now() prepare.Timestamp { return prepare.Timestamp(len(m.states) - 1) }

// key makes keys that are empty, prefixes of others, zero-padded, and long.
func (m *machine) key(random *rand.Rand) []byte {
	n := random.IntN(m.keySpace)
	switch key := fmt.Appendf(nil, "%03d", n/4); {
	case n == 0:
		return []byte{}
	case n%4 == 1:
		return append(key, 0)
	case n%4 == 2:
		return fmt.Appendf(nil, "a shared prefix %s", key)
	case n%64 == 3:
		return append(key, bytes.Repeat([]byte{0xff}, 300)...)
	default:
		return key
	}
}

func randomValue(random *rand.Rand) string {
	switch n := random.IntN(200); {
	case n == 0:
		return strings.Repeat(fmt.Sprint(random.Uint64()), 500)
	case n < 4:
		return strings.Repeat(fmt.Sprint(random.Uint64()), 15)
	case n < 20:
		return ""
	default:
		return fmt.Sprint(random.Uint32())
	}
}

func seeded(t *rapid.T) *rand.Rand { return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)) }

func (m *machine) edit(change func(put func(key, value string), remove func(key string))) {
	ts, e := m.now()+1, m.tree.Edit(m.keepHistory)
	change(func(key, value string) {
		e.Put([]byte(key), []byte(value), ts)
		m.rows[key], m.written[key] = value, ts
	}, func(key string) {
		e.Delete([]byte(key), ts)
		delete(m.rows, key)
		m.written[key] = ts
	})
	m.tree, m.states = e.Tree(), append(m.states, maps.Clone(m.rows))
}

func (m *machine) commit(t *rapid.T) {
	random, count := seeded(t), rapid.SampledFrom([]int{1, 3, 20, 400}).Draw(t, "writes")
	m.edit(func(put func(key, value string), remove func(key string)) {
		for range count {
			if key := string(m.key(random)); random.IntN(4) == 0 {
				remove(key)
			} else {
				put(key, randomValue(random))
			}
		}
	})
}

func (m *machine) deleteRange(t *rapid.T) {
	random := seeded(t)
	lo, hi := m.bound(random), m.bound(random)
	m.edit(func(_ func(key, value string), remove func(key string)) {
		for _, p := range between(m.rows, lo, hi) {
			remove(p.key)
		}
	})
}

// lateReport has a cursor find its deletes only after later edits, one of them thrown away.
func (m *machine) lateReport(t *rapid.T) {
	m.deleteRange(t)
	old, rows := m.tree, maps.Clone(m.rows)
	m.commit(t)
	if rapid.Bool().Draw(t, "fork") {
		fork := m.tree.Edit(m.keepHistory)
		for key := range m.rows {
			fork.Delete([]byte(key), m.now()+1)
		}
		requireRange(t, fork.Tree(), nil, nil, nil, false)
	}
	requireRange(t, old, rows, nil, nil, rapid.Bool().Draw(t, "reverse"))
	m.commit(t)
}

func (m *machine) merge(t *rapid.T) {
	random, changes, want := seeded(t), map[string]Change{}, maps.Clone(m.rows)
	for range rapid.SampledFrom([]int{0, 3, 400}).Draw(t, "changes") {
		key, value := m.key(random), randomValue(random)
		changes[string(key)], want[string(key)] = Change{Key: key, Value: []byte(value)}, value
		if random.IntN(4) == 0 {
			changes[string(key)] = Change{Key: key, Delete: true}
			delete(want, string(key))
		}
	}
	keys, w := slices.Sorted(maps.Keys(changes)), NewWriter(m.cache, m.packs, Layout{PageSize: 128})
	root, err := m.tree.Merge(w, func() (next Change, ok bool) {
		if ok = len(keys) > 0; ok {
			next, keys = changes[keys[0]], keys[1:]
		}
		return next, ok
	})
	require.NoError(t, err)
	require.NoError(t, w.Close())
	require.NoError(t, Verify(m.packs, root))
	requireRange(t, NewTree(m.cache, root), want, nil, nil, false)
}

func (m *machine) requireChanged(t *rapid.T) {
	changed, before := map[string]bool{}, m.states[m.snapshots]
	require.NoError(t, m.tree.Changed(m.snapshot, func(key []byte) error {
		changed[string(key)] = true
		return nil
	}))
	for key := range m.written {
		was, had := before[key]
		if is, has := m.rows[key]; (had != has || was != is) && !changed[key] {
			t.Fatalf("the change of key %q was missed", key)
		}
	}
}

func (m *machine) checkpoint(t *rapid.T) {
	if rapid.Bool().Draw(t, "freeze") {
		m.tree = m.tree.Freeze()
	}
	upTo := m.now()
	if m.keepHistory {
		upTo -= prepare.Timestamp(rapid.Uint64Range(0, uint64(upTo-m.drained)).Draw(t, "lag"))
	}
	modulus := rapid.SampledFrom([]uint64{1 << 60, 1 << 60, 5, 2, 1}).Draw(t, "evacuate")
	before := m.packs.serial
	evacuate := func(id PackID) bool { return id.Serial <= before && id.Serial%modulus == 0 }

	w := NewWriter(m.cache, m.packs, Layout{
		PageSize: rapid.SampledFrom([]int{256, 128, 32, 1024}).Draw(t, "page"),
		PackSize: rapid.SampledFrom([]int{1 << 20, 2000, 1}).Draw(t, "pack"),
	})
	root, err := m.tree.Drain(w, upTo, evacuate)
	require.NoError(t, err)
	if rapid.IntRange(0, 9).Draw(t, "abandon") == 9 {
		return
	}
	require.NoError(t, w.Close())
	root, err = DecodeRoot(root.Append(nil))
	require.NoError(t, err)
	for id := range root.Packs() {
		require.False(t, evacuate(id), "pack %s was to be evacuated", id)
	}
	if rapid.Bool().Draw(t, "commit meanwhile") {
		m.commit(t)
	}
	m.tree, m.drained = m.tree.Rebase(root, upTo), upTo

	m.packs.collect(root, m.snapshot.Root())
	require.NoError(t, Verify(m.packs, root))
	requireRange(t, NewTree(NewCache(m.packs, 0), root), m.states[upTo], nil, nil, false)
}

func (m *machine) bound(random *rand.Rand) []byte {
	if random.IntN(5) == 0 {
		return nil
	}
	return m.key(random)
}

func (m *machine) check(t *rapid.T) {
	random := seeded(t)
	requireRange(t, m.tree, m.rows, nil, nil, random.IntN(2) == 0)
	requireRange(t, m.snapshot, m.states[m.snapshots], m.bound(random), m.bound(random), random.IntN(2) == 0)
	m.requireChanged(t)
	for range 4 {
		requireRange(t, m.tree, m.rows, m.bound(random), m.bound(random), random.IntN(2) == 0)
		key := m.key(random)
		m.tree.Prefetch(key, slices.Values([][]byte{m.key(random), m.key(random)}))
		m.requireKeyAfter(t, key, 1+random.Int64N(30))
		value, found, err := m.tree.Get(key)
		require.NoError(t, err)
		want, exists := m.rows[string(key)]
		require.Equal(t, exists, found, "key %q", key)
		require.Equal(t, want, string(value), "key %q", key)
	}
	var inIngest int64
	for _, ts := range m.written {
		if ts > m.drained {
			inIngest++
		}
	}
	require.Equal(t, inIngest, m.tree.IngestKeys())
	require.Equal(t, inIngest > 0, m.tree.IngestBytes() > 0)
	require.LessOrEqual(t, m.cache.Stats().Bytes, m.cache.size)
}

// requireKeyAfter checks that no layer has more than n keys on the way, and that nothing is read for the answer.
func (m *machine) requireKeyAfter(t *rapid.T, from []byte, n int64) {
	const layers = 3
	if key := m.tree.KeyAfter(from, n); key != nil {
		require.Greater(t, string(key), string(from))
		require.LessOrEqual(t, int64(len(between(m.rows, from, key))), layers*n)
	}
	cold := NewTree(NewCache(m.packs, 1<<20), m.tree.Root())
	cold.KeyAfter(from, n)
	require.Zero(t, cold.cache.Stats().Bytes)
}

func between(rows map[string]string, lo, hi []byte) (pairs []pair) {
	for key, value := range rows {
		if key >= string(lo) && (hi == nil || key < string(hi)) {
			pairs = append(pairs, pair{key, value})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.key, b.key) })
	return pairs
}

func requireRange(t require.TestingT, tree *Tree, rows map[string]string, lo, hi []byte, reverse bool) {
	want := between(rows, lo, hi)
	if reverse {
		slices.Reverse(want)
	}
	got, err := scan(tree, lo, hi, reverse)
	require.NoError(t, err)
	if !slices.Equal(want, got) {
		require.Equal(t, want, got, "[%q, %q), reverse %v", lo, hi, reverse)
	}
}
