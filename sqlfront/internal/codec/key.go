package codec

import (
	"encoding/binary"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A key is its parts, one after another. No part is a prefix of another of the
// same type, and none begins with Past.
const (
	// Null is the whole key part of NULL, and sorts first.
	Null = 0x00
	// Past, appended to some leading parts, sorts after every key that has them.
	Past = 0xFF

	present = 0x01 // begins the part of a float or string
)

// AppendKey appends the key part of a field, which is nil for NULL. A prefix
// other than 0 keeps that many characters, or bytes of a binary string.
func (c *Codec) AppendKey(dst, field []byte, prefix int) ([]byte, error) {
	if field == nil {
		return append(dst, Null), nil
	}
	switch c.class {
	case integerClass, datetimeClass:
		return append(dst, field...), nil
	case floatClass:
		return appendFloatKey(dst, field)
	case decimalClass:
		return appendDecimalKey(dst, field)
	}
	return c.collator.AppendKey(append(dst, present), value.Bytes(field).Str(), prefix), nil
}

// CutKey splits a key after its first part, which must be of this type.
func (c *Codec) CutKey(key []byte) (part, rest []byte, err error) {
	if len(key) == 0 {
		return nil, nil, ErrMalformed
	}
	size := c.keySize(key)
	if size == 0 || size > len(key) {
		return nil, nil, ErrMalformed
	}
	return key[:size], key[size:], nil
}

// KeyIsField reports whether a key part other than Null is the field itself, so
// that an index can answer for the column without the row.
func (c *Codec) KeyIsField() bool { return c.class == integerClass || c.class == datetimeClass }

// keySize returns the length of the first part, or 0.
func (c *Codec) keySize(key []byte) int {
	var body int
	switch {
	case key[0] == Null:
		return 1
	case c.kind == value.KindDatetime:
		return dateSize(key)
	case c.KeyIsField():
		return integerSize(key[0])
	case c.class == decimalClass:
		return decimalKeySize(key)
	case c.class == floatClass:
		body = 8
	default:
		body = c.collator.KeySize(key[1:])
	}
	if body == 0 {
		return 0
	}
	return 1 + body
}

func appendFloatKey(dst, field []byte) ([]byte, error) {
	f, err := readFloat(field)
	return binary.BigEndian.AppendUint64(append(dst, present), value.OrderedBits(f)), err
}
