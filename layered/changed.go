package layered

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/layered/internal/ingest"
	"github.com/layersql/layersql/layered/internal/pack"
)

// Changed calls visit with each key whose value or presence differs between older
// and t, until that fails. The keys come in no order, and some may come twice or
// turn out unchanged. It reads no page that the two trees share.
func (t *Tree) Changed(older *Tree, visit func(key []byte) error) error {
	spans, err := t.cache.differingSpans(older.root, t.root)
	if err != nil {
		return err
	}
	for _, s := range spans {
		if err := visitDiffering(older.Cursor(s.lo, s.hi, false), t.Cursor(s.lo, s.hi, false), visit); err != nil {
			return err
		}
	}
	// Elsewhere stable is the same in both, so only ingest can differ.
	var a, b ingest.Cursor
	a.Start(&older.active, &older.frozen, nil, false)
	b.Start(&t.active, &t.frozen, nil, false)
	for err == nil && (a.Newest() != nil || b.Newest() != nil) {
		was, is := a.Newest(), b.Newest()
		if was == is {
			a.Next()
			b.Next()
			continue
		}
		next := &a
		if was == nil || is != nil && bytes.Compare(is.Key, was.Key) < 0 {
			next = &b
		}
		key := next.Newest().Key
		if was != nil && is != nil && bytes.Equal(was.Key, is.Key) {
			b.Next()
		}
		next.Next()
		for len(spans) > 0 && spans[0].hi != nil && bytes.Compare(spans[0].hi, key) <= 0 {
			spans = spans[1:]
		}
		if len(spans) == 0 || bytes.Compare(key, spans[0].lo) < 0 {
			err = visit(key)
		}
	}
	return err
}

func visitDiffering(a, b *Cursor, visit func(key []byte) error) (err error) {
	inA, inB := a.Next(), b.Next()
	for err == nil && (inA || inB) && a.Err() == nil && b.Err() == nil {
		switch order := bytes.Compare(a.Key(), b.Key()); {
		case !inB || inA && order < 0:
			err, inA = visit(a.Key()), a.Next()
		case !inA || order > 0:
			err, inB = visit(b.Key()), b.Next()
		default:
			if !bytes.Equal(a.Value(), b.Value()) {
				err = visit(a.Key())
			}
			inA, inB = a.Next(), b.Next()
		}
	}
	for _, failure := range []error{err, a.Err(), b.Err()} {
		if failure != nil {
			return failure
		}
	}
	return nil
}

// differingSpans returns, in order, the spans of the leaves that only one of two
// trees has. A nil bound is open.
func (c *Cache) differingSpans(a, b Root) ([]span, error) {
	var apart []subtree
	for _, r := range []Root{a, b} {
		if r.top != nil {
			apart = append(apart, subtree{Child: &r.top.Child, level: r.top.level})
		}
	}
	for l := (loader{cache: c}); ; {
		seen, highest := map[pack.Ref]int{}, 0
		for _, s := range apart {
			seen[s.Newest()]++
		}
		apart = slices.DeleteFunc(apart, func(s subtree) bool { return seen[s.Newest()] > 1 })
		for _, s := range apart {
			highest = max(highest, s.level)
		}
		if highest == 0 {
			return joinSpans(apart), nil
		}
		var lower []subtree
		for _, s := range apart {
			if s.level < highest {
				lower = append(lower, s)
				continue
			}
			p, err := l.page(s.Child, s.level, place{})
			if err != nil {
				return nil, err
			}
			for i := range p.Len() {
				lower = append(lower, s.child(p, i))
			}
		}
		apart = lower
	}
}

func joinSpans(leaves []subtree) (spans []span) {
	slices.SortFunc(leaves, func(a, b subtree) int { return bytes.Compare(a.low, b.low) })
	for _, leaf := range leaves {
		if len(spans) == 0 {
			spans = append(spans, span{leaf.low, leaf.limit})
		}
		switch last := &spans[len(spans)-1]; {
		case last.hi == nil:
		case bytes.Compare(last.hi, leaf.low) < 0:
			spans = append(spans, span{leaf.low, leaf.limit})
		case leaf.limit == nil || bytes.Compare(last.hi, leaf.limit) < 0:
			last.hi = leaf.limit
		}
	}
	return spans
}
