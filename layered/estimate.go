package layered

import "github.com/layersql/layersql/layered/internal/ingest"

// IngestKeys returns the number of keys that have a version in ingest. Between
// Freeze and Rebase it visits them; otherwise it takes constant time.
func (t *Tree) IngestKeys() int64 {
	if t.active.Empty() || t.frozen.Empty() {
		return t.active.Len() + t.frozen.Len()
	}
	var c ingest.Cursor
	var keys int64
	for c.Start(&t.active, &t.frozen, nil, false); c.Newest() != nil; c.Next() {
		keys++
	}
	return keys
}

// IngestBytes estimates the memory that ingest holds, in constant time.
func (t *Tree) IngestBytes() int64 { return t.active.Memory() + t.frozen.Memory() }

// Estimate returns about how many keys the tree has, without I/O. A key that
// ingest has updated counts twice.
func (t *Tree) Estimate() int64 {
	deleted := t.active.Deleted() + t.frozen.Deleted()
	return max(t.root.Keys()-deleted, 0) + t.active.Len() + t.frozen.Len() - deleted
}

// EstimateRange returns about how many keys lie in [lo, hi), where nil is open.
// It reads one path to each bound.
func (t *Tree) EstimateRange(lo, hi []byte) (keys int64, err error) {
	first, end, l := int64(0), t.root.Keys(), &loader{cache: t.cache}
	if lo != nil {
		first, err = t.stableRank(l, lo)
	}
	if hi != nil && err == nil {
		end, err = t.stableRank(l, hi)
	}
	if err != nil {
		return 0, err
	}
	return max(end-first, 0) + liveIn(&t.active, lo, hi) + liveIn(&t.frozen, lo, hi), nil
}

// liveIn takes a layer's deletes to be spread evenly.
func liveIn(l *ingest.Layer, lo, hi []byte) int64 {
	if l.Empty() {
		return 0
	}
	end := l.Len()
	if hi != nil {
		end = l.Rank(hi)
	}
	keys := max(end-l.Rank(lo), 0)
	return keys - keys*l.Deleted()/l.Len()
}

// stableRank returns the number of stable keys below key.
func (t *Tree) stableRank(l *loader, key []byte) (rank int64, err error) {
	if t.root.top == nil {
		return 0, nil
	}
	p, err := l.page(&t.root.top.Child, t.root.top.level, place{})
	for err == nil && p.Level() > 0 {
		i := p.Route(key)
		rank += p.KeysBefore(i)
		p, err = l.page(p.Child(i), p.Level()-1, place{})
	}
	if err != nil {
		return 0, err
	}
	i, _ := p.Search(key)
	return rank + int64(i), nil
}
