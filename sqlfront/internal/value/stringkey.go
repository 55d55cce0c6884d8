package value

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// The keys of strings are also those of indexes, and so a stored format.

// BytesKeyEnd ends the key of a binary string, in which each 0x00 becomes 0x00 0xFF.
const BytesKeyEnd = "\x00\x01"

// AppendBytesKey appends the key of a binary string.
func AppendBytesKey(dst []byte, s string) []byte {
	for {
		zero := strings.IndexByte(s, 0)
		if zero < 0 {
			return append(append(dst, s...), BytesKeyEnd...)
		}
		dst = append(append(dst, s[:zero]...), 0x00, 0xFF)
		s = s[zero+1:]
	}
}

// AppendKey appends the key of the first limit characters of text, or of all if it is 0:
// for each level, a code for each weight and a last code for the end.
//
// Without padding the end is 0 and a character is its weight plus 1. Under PAD
// SPACE a string compares as if spaces followed it for ever, so the end must
// sort among the characters, where a space does. Trailing spaces are dropped, and
// an inner space sorts just below or just above the end, as the next other
// character does:
//
//	lighter characters < space before a lighter one < end < space before a heavier one < heavier
func (c *Collator) AppendKey(dst []byte, text string, limit int) []byte {
	if c.bytes {
		if limit > 0 {
			text = text[:min(limit, len(text))]
		}
		return AppendBytesKey(dst, text)
	}
	if limit > 0 {
		text = text[:CharacterOffset(text, int64(limit))]
	}
	if c.levels != nil {
		for _, level := range c.levels {
			dst = level.AppendKey(dst, text, 0)
		}
		return dst
	}
	space, end, spaces := uint32(c.ascii[' ']), c.endCode(), 0
	codes := c.plainCodes()
	for w := (weights{collator: c, text: text}); ; {
		if spaces == 0 && len(w.pending) == 0 {
			dst, w.text = codes.appendRun(dst, w.text)
		}
		next, ok := w.next()
		if !ok {
			return appendCode(dst, end)
		}
		weight, spaceCode := uint32(next), end-1
		if c.Pads && weight == space {
			spaces++
			continue
		} else if c.Pads && weight > space {
			spaceCode = end + 1
		}
		for ; spaces > 0; spaces-- {
			dst = appendCode(dst, spaceCode)
		}
		dst = appendCode(dst, c.codeOf(weight))
	}
}

// codeOf returns the code of a weight. Under PAD SPACE it must not be a space's, around which the codes leave room.
func (c *Collator) codeOf(weight uint32) uint32 {
	if c.Pads && weight > uint32(c.ascii[' ']) {
		return weight + 3
	}
	return weight + 1
}

// codeTable has, for each byte that is a character with one weight, up to three bytes of
// its code and above them their number. For any other byte it has 0.
type codeTable [1 << 8]uint32

func (c *Collator) plainCodes() *codeTable {
	if known := c.codes.Load(); known != nil {
		return known
	}
	codes := new(codeTable)
	for b, weight := range c.plain {
		if weight == notPlain || c.Pads && weight == c.ascii[' '] {
			continue
		}
		var packed [8]byte
		if size := len(appendCode(packed[:0], c.codeOf(uint32(weight)))); size < 4 {
			codes[b] = binary.LittleEndian.Uint32(packed[:]) | uint32(size)<<24
		}
	}
	c.codes.Store(codes)
	return codes
}

// appendRun appends the codes of the characters with which text starts, as far as the table has them, and returns the rest.
func (t *codeTable) appendRun(dst []byte, text string) (_ []byte, rest string) {
	if text == "" || t[text[0]] == 0 {
		return dst, text
	}
	const longestRun = 256
	run, at := text[:min(len(text), longestRun)], len(dst)
	dst = slices.Grow(dst, 3*len(run)+1)
	room, i := dst[:cap(dst)], 0
	for ; i < len(run); i++ {
		code := t[run[i]]
		if code == 0 {
			break
		}
		binary.LittleEndian.PutUint32(room[at:], code)
		at += int(code >> 24)
	}
	return room[:at], text[i:]
}

// AppendPrefixKey appends bytes with which the key begins of every string that starts with text.
func (c *Collator) AppendPrefixKey(dst []byte, text string, limit int) []byte {
	if c.levels != nil {
		c = c.levels[0]
	}
	dst = c.AppendKey(dst, text, limit)
	return dst[:len(dst)-len(c.AppendKey(nil, "", 0))]
}

// CutKeysAgree reports whether keys of the first limit characters compare with text's as the whole strings do, but for ties.
// They do not where characters and weights are out of step: ßa equals ssa, but its first two characters are not ss.
// Nor do they give the order of a collation with levels, in which an accent counts only after the last letter.
func (c *Collator) CutKeysAgree(text string, limit int, ordered bool) bool {
	if c.levels != nil {
		return !ordered && c.levels[0].CutKeysAgree(text, limit, false)
	}
	if c.expansions == nil {
		return true
	}
	if CharacterOffset(text, int64(limit)) < len(text) {
		return false
	}
	w := weights{collator: c, text: text}
	for range limit {
		w.next()
	}
	_, more := w.next()
	return !more
}

// AppendStemKey appends the codes of the first limit weights of the first limit characters of text. Take the key of the
// first limit characters of another string: it begins with them if the string is equal, and else lies on the string's side of them.
func (c *Collator) AppendStemKey(dst []byte, text string, limit int) []byte {
	if c.levels != nil {
		c = c.levels[0]
	}
	key := c.AppendPrefixKey(nil, text, limit)
	w := weights{collator: c, text: text}
	end, kept := 0, 0
	for n := 0; n < limit && end < len(key); n++ {
		end += codeSize(key[end])
		if weight, _ := w.next(); !c.Pads || weight != c.ascii[' '] { // A key has no trailing spaces.
			kept = end
		}
	}
	return append(dst, key[:kept]...)
}

func codeSize(first byte) int { return 1 + bits.LeadingZeros8(^first) }

func (c *Collator) endCode() uint32 {
	if c.Pads {
		return uint32(c.ascii[' ']) + 2
	}
	return 0
}

// appendCode writes one to five bytes; the first has a leading 1 bit for each other.
func appendCode(dst []byte, code uint32) []byte {
	switch {
	case code < 1<<7:
		return append(dst, byte(code))
	case code < 1<<14:
		return append(dst, 0x80|byte(code>>8), byte(code))
	case code < 1<<21:
		return append(dst, 0xC0|byte(code>>16), byte(code>>8), byte(code))
	case code < 1<<28:
		return append(dst, 0xE0|byte(code>>24), byte(code>>16), byte(code>>8), byte(code))
	}
	return binary.BigEndian.AppendUint32(append(dst, 0xF0), code)
}

// KeySize returns the length of the string's key with which key begins, or 0.
func (c *Collator) KeySize(key []byte) int {
	if c.bytes {
		if end := bytes.Index(key, []byte(BytesKeyEnd)); end >= 0 {
			return end + len(BytesKeyEnd)
		}
		return 0
	}
	var buffer [5]byte
	end := string(appendCode(buffer[:0], c.endCode()))
	for at, levels := 0, max(len(c.levels), 1); at < len(key); {
		next := at + codeSize(key[at])
		if next <= len(key) && string(key[at:next]) == end {
			if levels--; levels == 0 {
				return next
			}
		}
		at = next
	}
	return 0
}
