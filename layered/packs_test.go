package layered

import (
	"errors"
	"io"
	"maps"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/prepare"
)

const forever = prepare.Timestamp(math.MaxUint64)

var errNoPack = errors.New("no such pack")

// memoryPacks is a Source and a Sink.
type memoryPacks struct {
	reads, bytesRead atomic.Int64
	// A distant source takes delay over each read.
	parallel int
	delay    time.Duration

	mu       sync.Mutex
	packs    map[PackID][]byte
	serial   uint64
	writeErr error
}

func newPacks() *memoryPacks { return &memoryPacks{packs: map[PackID][]byte{}} }

func (m *memoryPacks) NewPack() PackID {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.serial++
	return PackID{Term: 1, Serial: m.serial}
}

func (m *memoryPacks) WritePack(id PackID, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.writeErr == nil {
		m.packs[id] = data
	}
	return m.writeErr
}

func (m *memoryPacks) ReadPack(id PackID, p []byte, offset int64) (int, error) {
	time.Sleep(m.delay)
	m.mu.Lock()
	data, ok := m.packs[id]
	m.mu.Unlock()
	if !ok {
		return 0, errNoPack
	}
	n := copy(p, data[min(offset, int64(len(data))):])
	m.reads.Add(1)
	m.bytesRead.Add(int64(n))
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (m *memoryPacks) ParallelReads() int { return m.parallel }

// collect deletes the packs that no root reaches, and returns the size of the rest.
func (m *memoryPacks) collect(roots ...Root) (size int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	live := map[PackID]int64{}
	for _, r := range roots {
		maps.Insert(live, r.Packs())
	}
	for id, data := range m.packs {
		if live[id] == 0 {
			delete(m.packs, id)
		} else {
			size += int64(len(data))
		}
	}
	return size
}

// checkpoint drains all of a tree, and returns its successor and the bytes written.
func (m *memoryPacks) checkpoint(t require.TestingT, tree *Tree, l Layout, evacuate func(PackID) bool) (*Tree, int64) {
	w := NewWriter(tree.cache, m, l)
	root, err := tree.Drain(w, forever, evacuate)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return tree.Rebase(root, forever), w.Written()
}

type pair struct{ key, value string }

func scan(tree *Tree, lo, hi []byte, reverse bool) (pairs []pair, err error) {
	c := tree.Cursor(lo, hi, reverse)
	for c.Next() {
		pairs = append(pairs, pair{string(c.Key()), string(c.Value())})
	}
	return pairs, c.Err()
}
