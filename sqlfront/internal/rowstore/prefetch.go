package rowstore

// On a distant store, a lookup that misses the cache fetches the pages of the
// lookups that come next along with its own. It looks twice as far each time, so
// that a LIMIT wastes little.
const (
	firstLookahead = 32
	maxLookahead   = 512
)

func (c *Cursor) widenLookahead() int {
	c.lookahead = min(max(2*c.lookahead, firstLookahead), maxLookahead)
	return c.lookahead
}

// upcomingRanges yields the keys at which the next ranges begin.
func (c *Cursor) upcomingRanges(yield func(key []byte) bool) {
	for _, r := range c.pending[:min(c.widenLookahead(), len(c.pending))] {
		if !yield(r.Lo) {
			return
		}
	}
}

// upcomingRows yields the keys of the rows behind the entries that follow one. It
// stops at an error, which the cursor will meet in its turn.
func (c *Cursor) upcomingRows(entry []byte, yield func(key []byte) bool) {
	x, left, rest := c.read.Index, c.widenLookahead(), *c.current
	if c.read.Reverse {
		rest.Hi = entry
	} else {
		rest.Lo = entry
	}
	for next := 0; left > 0; next++ {
		if rest.Point {
			rest.Hi = append(rest.Lo[:len(rest.Lo):len(rest.Lo)], 0)
		}
		for entries := c.index.Cursor(rest.Lo, rest.Hi, c.read.Reverse); left > 0 && entries.Next(); left-- {
			admitted, err := rest.admitsEntry(x, entries.Key(), entries.Value())
			if !admitted || err != nil {
				continue
			}
			if key, err := x.rowKey(entries.Key(), entries.Value()); err != nil || !yield(key) {
				return
			}
		}
		if next == len(c.pending) {
			return
		}
		rest, left = c.pending[next], left-1
	}
}
