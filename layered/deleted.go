package layered

import (
	"bytes"
	"slices"
	"sync/atomic"
)

const (
	// longRun is how many deletes in a row a cursor passes before it reports them.
	longRun = 32
	// maxDeadSpans bounds what a cursor searches at each delete, and an editor at each put.
	maxDeadSpans = 16
	// rememberedPuts is how far behind the newest tree a report may be and still count.
	rememberedPuts = 1024
)

// span is the keys in [lo, hi).
type span struct{ lo, hi []byte }

func (s span) contains(key []byte) bool {
	return bytes.Compare(s.lo, key) <= 0 && bytes.Compare(key, s.hi) < 0
}

func (s span) join(other span) span {
	return span{slices.MinFunc([][]byte{s.lo, other.lo}, bytes.Compare), slices.MaxFunc([][]byte{s.hi, other.hi}, bytes.Compare)}
}

// spanOf returns the span of one key, in new memory.
func spanOf(key []byte) span {
	after := append(slices.Clip(key), 0)
	return span{after[:len(key)], after}
}

// deadSpans are spans in which a tree has no key, though ingest has many deletes
// there, as at the head of a queue. A cursor jumps over them. The list is immutable
// and ends with its newest span.
//
// Cursors find them. Their own tree learns of one at once, and passes it on to its
// successors, less the keys that they put. But a busy tree has its successor by the
// time that the cursor is done, so the cursor also reports to the tree's lineage.
type deadSpans []span

func (d deadSpans) find(key []byte) int {
	return slices.IndexFunc(d, func(s span) bool { return s.contains(key) })
}

func (d deadSpans) with(added span) (next deadSpans) {
	for _, s := range d {
		if bytes.Compare(s.lo, added.hi) <= 0 && bytes.Compare(added.lo, s.hi) <= 0 {
			added = added.join(s)
		} else {
			next = append(next, s)
		}
	}
	return append(next, added).newest()
}

func (d deadSpans) without(key []byte) deadSpans {
	i := d.find(key)
	if i < 0 {
		return d
	}
	cut := spanOf(key)
	parts := slices.DeleteFunc([]span{{d[i].lo, cut.lo}, {cut.hi, d[i].hi}}, func(s span) bool { return bytes.Equal(s.lo, s.hi) })
	return slices.Concat(d[:i], d[i+1:], parts).newest()
}

func (d deadSpans) newest() deadSpans { return d[max(len(d)-maxDeadSpans, 0):] }

// lineage is a line of trees, each edited from the one before. A second successor
// of one tree starts a new line, so only one editor at a time has a lineage.
type lineage struct {
	report atomic.Pointer[report]

	// Once there has been a report, recent has the keys of the puts numbered from
	// `from`, each at its number modulo rememberedPuts.
	recent [][]byte
	from   uint64
}

// report is a dead span of the lineage's tree that had so many puts.
type report struct {
	dead span
	puts uint64
}

// adopt returns the dead spans of the lineage's newest tree, with the last report's.
func (l *lineage) adopt(dead deadSpans, puts uint64) deadSpans {
	if l.report.Load() == nil {
		return dead
	}
	r := l.report.Swap(nil)
	if l.recent == nil {
		l.recent, l.from = make([][]byte, rememberedPuts), puts
	}
	if r.puts < l.from || puts-r.puts > rememberedPuts {
		return dead
	}
	reported := deadSpans{r.dead}
	for put := r.puts; put < puts; put++ {
		reported = reported.without(l.recent[put%rememberedPuts])
	}
	for _, s := range reported {
		dead = dead.with(s)
	}
	return dead
}

func (l *lineage) notePut(number uint64, key []byte) {
	if l.recent != nil {
		slot := &l.recent[number%rememberedPuts]
		*slot = append((*slot)[:0], key...)
	}
}

func (t *Tree) deadSpans() deadSpans {
	if dead := t.dead.Load(); dead != nil {
		return *dead
	}
	return nil
}

func (t *Tree) setDeadSpans(dead deadSpans) {
	if len(dead) > 0 {
		t.dead.Store(new(dead))
	}
}

func (t *Tree) reportDead(s span) {
	t.setDeadSpans(t.deadSpans().with(s))
	if t.lineage != nil {
		t.lineage.report.Store(&report{s, t.puts})
	}
}

// run is the deletes that a cursor has passed since its last key.
type run struct {
	first, last []byte
	deletes     int
	jumped      span // over all the dead spans among them
	jumps       int
}

// passDelete moves past the delete at which ingest stands, and past all of its dead span if it is in one.
func (c *Cursor) passDelete(key []byte) {
	r := &c.run
	if r.deletes == 0 {
		r.first = key
	}
	r.last, r.deletes = key, r.deletes+1
	dead := c.tree.deadSpans()
	i := dead.find(key)
	if i < 0 {
		c.ingest.Next()
		return
	}
	if r.jumps++; r.jumps == 1 {
		r.jumped = dead[i]
	}
	r.jumped = r.jumped.join(dead[i])
	if c.stable.reverse {
		c.seek(dead[i].lo)
	} else {
		c.seek(dead[i].hi)
	}
}

func (c *Cursor) endRun() {
	if r := &c.run; r.deletes >= longRun || r.jumps > 1 {
		dead := spanOf(r.first).join(spanOf(r.last))
		if r.jumps > 0 {
			dead = dead.join(r.jumped)
		}
		c.tree.reportDead(dead)
	}
	c.run = run{}
}
