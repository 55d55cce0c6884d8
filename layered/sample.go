package layered

import (
	"bytes"
	"sort"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/layered/internal/ingest"
)

// Sample returns n keys, or none of an empty tree, that are spread evenly over its layers.
// Some may have been deleted. It reads one path for each, side by side from a distant
// [Source], and the keys are read-only.
func (t *Tree) Sample(n int) ([][]byte, error) {
	total := t.root.Keys() + t.active.Len() + t.frozen.Len()
	if total == 0 || n <= 0 {
		return nil, nil
	}
	keys := make([][]byte, n)
	var reads errgroup.Group
	reads.SetLimit(t.cache.parallel)
	for i := range keys {
		reads.Go(func() (err error) {
			keys[i], err = t.keyAt(int64(2*i+1) * total / int64(2*n))
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	return keys, nil
}

// KeyAfter returns a read-only key that lies about n keys above from, and may have been deleted.
// It does no I/O: it returns nil if it would need a page that is not cached, as it does if fewer keys follow.
func (t *Tree) KeyAfter(from []byte, n int64) (nearest []byte) {
	l := &loader{cache: t.cache, cachedOnly: true}
	rank, err := t.stableRank(l, from)
	if err == nil && rank+n < t.root.Keys() {
		nearest, err = t.stableKey(l, rank+n)
	}
	for _, layer := range []*ingest.Layer{&t.active, &t.frozen} {
		if rank := layer.Rank(from) + n; rank < layer.Len() {
			if key := layer.Key(rank); nearest == nil || bytes.Compare(key, nearest) < 0 {
				nearest = key
			}
		}
	}
	if err != nil || bytes.Compare(nearest, from) <= 0 {
		return nil
	}
	return nearest
}

// keyAt returns the key that has a rank, counting through stable and then each layer of ingest.
func (t *Tree) keyAt(rank int64) ([]byte, error) {
	if rank < t.root.Keys() {
		return t.stableKey(&loader{cache: t.cache}, rank)
	}
	if rank -= t.root.Keys(); rank < t.active.Len() {
		return t.active.Key(rank), nil
	}
	return t.frozen.Key(rank - t.active.Len()), nil
}

// stableKey is the reverse of stableRank.
func (t *Tree) stableKey(l *loader, rank int64) ([]byte, error) {
	p, err := l.page(&t.root.top.Child, t.root.top.level, place{})
	for err == nil && p.Level() > 0 {
		i := sort.Search(p.Len()-1, func(i int) bool { return p.KeysBefore(i+1) > rank })
		rank -= p.KeysBefore(i)
		p, err = l.page(p.Child(i), p.Level()-1, place{})
	}
	if err != nil || p.Len() == 0 {
		return nil, err
	}
	return p.Key(min(int(rank), p.Len()-1)), nil
}
