package value

import (
	"cmp"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
)

// Collator compares text under one collation, PAD SPACE included.
type Collator struct {
	ID sql.CollationID
	// Pads says that a string compares as if spaces followed it for ever.
	Pads   bool
	bytes  bool
	sorter sql.CollationSorter
	ascii  [utf8.RuneSelf]int32 // the sorter's answers, which it finds slowly
	// plain has the weight of each byte that is a character with exactly one, and otherwise notPlain.
	plain [1 << 8]int32
	codes atomic.Pointer[codeTable] // made at first use

	expansions func() map[int32][]int32 // by the library's weight; nil if there are none
	// levels, if there are any, compare in turn in this one's place: letters, accents, case.
	levels []*Collator
}

const notPlain = math.MinInt32

func newCollator(id sql.CollationID) *Collator {
	c := &Collator{ID: id, Pads: id.PadAttribute() == "PAD SPACE", sorter: sorterOf(id)}
	c.bytes = c.sorter == nil || id == Binary
	for b := range c.plain {
		c.plain[b] = notPlain
	}
	for r := range c.ascii {
		if c.ascii[r] = int32(r); !c.bytes {
			c.ascii[r] = c.sorter(rune(r))
		}
		c.plain[r] = c.ascii[r]
	}
	return c
}

// collators are one collation under the rules of today, and with one weight for each character.
type collators struct{ current, singleWeights *Collator }

var knownCollators sync.Map // sql.CollationID to *collators

func collatorsOf(id sql.CollationID) *collators {
	known, ok := knownCollators.Load(id)
	if !ok {
		both := &collators{newCollator(id), newCollator(id)}
		both.current.expand()
		if both.current.expansions == nil && both.current.levels == nil {
			both.singleWeights = both.current
		}
		known, _ = knownCollators.LoadOrStore(id, both)
	}
	return known.(*collators)
}

// CollatorOf returns the collation's Collator.
func CollatorOf(id sql.CollationID) *Collator { return collatorsOf(id).current }

// HasExpansions reports whether [Type.SingleWeights] makes a difference to a collation.
func HasExpansions(id sql.CollationID) bool {
	both := collatorsOf(id)
	return both.current != both.singleWeights
}

// Next returns the size of the first character of text, and the one weight by which LIKE and searches match it.
func (c *Collator) Next(text string) (weight int32, size int) {
	if text[0] < utf8.RuneSelf {
		return c.ascii[text[0]], 1
	}
	if c.bytes {
		return int32(text[0]), 1
	}
	r, size := utf8.DecodeRuneInString(text)
	return c.sorter(r), size
}

// Compare returns the sign of a - b.
func (c *Collator) Compare(a, b string) int {
	if c.bytes {
		return strings.Compare(a, b)
	}
	if c.levels != nil {
		for _, level := range c.levels {
			if order := level.Compare(a, b); order != 0 {
				return order
			}
		}
		return 0
	}
	i := 0
	for shorter := min(len(a), len(b)); i < shorter; i++ {
		x, y := c.plain[a[i]], c.plain[b[i]]
		if x == notPlain || y == notPlain {
			break
		}
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	if i == len(a) && i == len(b) {
		return 0
	}
	return c.compareWeights(weights{collator: c, text: a[i:]}, weights{collator: c, text: b[i:]})
}

func (c *Collator) compareWeights(a, b weights) int {
	beyond := int32(math.MinInt32) // the weight of what lies past a string's end
	if c.Pads {
		beyond = c.ascii[' ']
	}
	for {
		x, inA := a.next()
		y, inB := b.next()
		switch {
		case !inA && !inB:
			return 0
		case !inA:
			x = beyond
		case !inB:
			y = beyond
		}
		if x != y {
			return cmp.Compare(x, y)
		}
	}
}

// Equal reports whether two strings compare equal.
func (c *Collator) Equal(a, b string) bool { return a == b || !c.bytes && c.Compare(a, b) == 0 }

// Index returns where part first occurs in text, in bytes, or -1.
func (c *Collator) Index(text, part string) int {
	for at := 0; ; {
		if c.hasPrefix(text[at:], part) {
			return at
		}
		if at == len(text) {
			return -1
		}
		_, size := c.Next(text[at:])
		at += size
	}
}

func (c *Collator) hasPrefix(text, prefix string) bool {
	for prefix != "" && text != "" {
		x, n := c.Next(text)
		y, m := c.Next(prefix)
		if x != y {
			return false
		}
		text, prefix = text[n:], prefix[m:]
	}
	return prefix == ""
}
