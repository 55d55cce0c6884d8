package value

import (
	"bytes"
	"encoding/binary"
	"math/bits"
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
	for w := (weights{collator: c, text: text}); ; {
		var weight uint32
		if w.text != "" && len(w.pending) == 0 && c.plain[w.text[0]] != notPlain {
			weight, w.text = uint32(c.plain[w.text[0]]), w.text[1:]
		} else if next, ok := w.next(); ok {
			weight = uint32(next)
		} else {
			break
		}
		code, spaceCode := weight+1, end-1
		if c.Pads && weight == space {
			spaces++
			continue
		} else if c.Pads && weight > space {
			code, spaceCode = weight+3, end+1
		}
		for ; spaces > 0; spaces-- {
			dst = appendCode(dst, spaceCode)
		}
		dst = appendCode(dst, code)
	}
	return appendCode(dst, end)
}

// AppendPrefixKey appends bytes with which the key begins of every string that starts with text.
func (c *Collator) AppendPrefixKey(dst []byte, text string, limit int) []byte {
	if c.levels != nil {
		c = c.levels[0]
	}
	dst = c.AppendKey(dst, text, limit)
	return dst[:len(dst)-len(c.AppendKey(nil, "", 0))]
}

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
		next := at + 1 + bits.LeadingZeros8(^key[at])
		if next <= len(key) && string(key[at:next]) == end {
			if levels--; levels == 0 {
				return next
			}
		}
		at = next
	}
	return 0
}
