package layered

import (
	"sort"

	"github.com/layersql/layersql/layered/internal/ingest"
)

// Sample returns n keys, or none of an empty tree, that are spread evenly over its layers.
// Some may have been deleted. It reads one path for each, and the keys are read-only.
func (t *Tree) Sample(n int) (keys [][]byte, err error) {
	stable := t.root.Keys()
	total := stable + t.active.Len() + t.frozen.Len()
	for i := int64(0); i < int64(n) && total > 0; i++ {
		rank := (2*i + 1) * total / int64(2*n)
		var key []byte
		if rank < stable {
			if key, err = t.stableKey(rank); err != nil {
				return nil, err
			}
		}
		rank -= stable
		for _, layer := range [...]*ingest.Layer{&t.active, &t.frozen} {
			if rank >= 0 && rank < layer.Len() {
				key = layer.Key(rank)
			}
			rank -= layer.Len()
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// stableKey is the reverse of stableRank.
func (t *Tree) stableKey(rank int64) ([]byte, error) {
	l := loader{cache: t.cache}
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
