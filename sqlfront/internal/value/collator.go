package value

import (
	"cmp"
	"strings"
	"sync"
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
}

var collators sync.Map // sql.CollationID to *Collator

// CollatorOf returns the collation's Collator.
func CollatorOf(id sql.CollationID) *Collator {
	if known, ok := collators.Load(id); ok {
		return known.(*Collator)
	}
	c := &Collator{ID: id, Pads: id.PadAttribute() == "PAD SPACE", sorter: id.Sorter()}
	c.bytes = c.sorter == nil || id == sql.Collation_binary
	for r := range c.ascii {
		if c.ascii[r] = int32(r); !c.bytes {
			c.ascii[r] = c.sorter(rune(r))
		}
	}
	collators.Store(id, c)
	return c
}

// Next returns the weight and the size of the first character of text.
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
	i := 0
	for shorter := min(len(a), len(b)); i < shorter && a[i]|b[i] < utf8.RuneSelf; i++ {
		if x, y := c.ascii[a[i]], c.ascii[b[i]]; x != y {
			return cmp.Compare(x, y)
		}
	}
	for a, b = a[i:], b[i:]; a != "" || b != ""; {
		if !c.Pads && (a == "" || b == "") {
			return cmp.Compare(len(a), len(b))
		}
		x, n := c.Next(cmp.Or(a, " "))
		y, m := c.Next(cmp.Or(b, " "))
		if x != y {
			return cmp.Compare(x, y)
		}
		a, b = a[min(n, len(a)):], b[min(m, len(b)):]
	}
	return 0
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
