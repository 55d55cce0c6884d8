package value

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"
)

// The first byte of a key.
const (
	nullKey = iota
	negativeKey
	zeroKey
	positiveKey
)

// AppendKey appends bytes whose order is that of the values, with NULL first. They are
// the same exactly for values that compare equal, and no other value's are a prefix of
// them. These keys are never stored, and may change from one version to the next.
func (d Domain) AppendKey(dst []byte, v Value) []byte {
	if v.IsNull() {
		return append(dst, nullKey)
	}
	switch d.Kind {
	case KindDecimal:
		return appendDecimalKey(dst, v.signed())
	case KindFloat:
		return binary.BigEndian.AppendUint64(append(dst, positiveKey), OrderedBits(v.Float()))
	case KindString:
		return d.Collator.AppendKey(append(dst, positiveKey), v.Str(), 0)
	case KindJSON:
		return appendDocumentKey(dst, v.Document())
	}
	sign := byte(positiveKey)
	if v.Int() < 0 && v.Kind() != KindUint && v.Kind() != KindMember {
		sign = negativeKey
	}
	return binary.BigEndian.AppendUint64(append(dst, sign), v.bits)
}

// OrderedBits maps floats to integers in the same order. Both zeros map alike.
func OrderedBits(f float64) uint64 {
	const sign = 1 << 63
	if f < 0 {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | sign
}

// appendDecimalKey writes the sign, the place of the first digit, and the digits.
func appendDecimalKey(dst []byte, d Value) []byte {
	sign := d.Sign()
	if dst = append(dst, byte(zeroKey+sign)); sign == 0 {
		return dst
	}
	var buffer [96]byte
	var digits []byte
	if d.ref == nil {
		digits = strconv.AppendUint(buffer[:0], Signed(d.Int()).Magnitude, 10)
	} else {
		digits = d.Big().Coeff.Append(nil, 10)
	}
	start := len(dst)
	dst = binary.BigEndian.AppendUint16(dst, uint16(len(digits)-d.Scale())^1<<15)
	dst = append(append(dst, bytes.TrimRight(digits, "0")...), 0)
	for i := start; sign < 0 && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}

// The types of JSON, in MySQL's order. A list ends with a byte below them all.
const (
	jsonEndKey = iota
	jsonNullKey
	jsonNumberKey
	jsonStringKey
	jsonObjectKey
	jsonArrayKey
	jsonFalseKey
	jsonTrueKey
	jsonDateKey
	jsonTimeKey
	jsonDatetimeKey
	jsonBitKey
	jsonBlobKey
)

func appendDocumentKey(dst []byte, tree any) []byte {
	switch value := tree.(type) {
	case nil:
		return append(dst, jsonNullKey)
	case bool:
		return append(dst, jsonFalseKey+byte(Bool(value).bits))
	case string:
		return AppendBytesKey(append(dst, jsonStringKey), value)
	case TypedScalar:
		return value.appendKey(dst)
	case float64:
		d, _ := new(apd.Decimal).SetFloat64(value) // A document's numbers are finite.
		return appendDecimalKey(append(dst, jsonNumberKey), BigDecimal(d))
	case []any:
		dst = append(dst, jsonArrayKey)
		for _, element := range value {
			dst = appendDocumentKey(dst, element)
		}
		return append(dst, jsonEndKey)
	case map[string]any:
		dst = binary.BigEndian.AppendUint32(append(dst, jsonObjectKey), uint32(len(value)))
		for _, key := range SortedKeys(value) {
			dst = appendDocumentKey(AppendBytesKey(dst, key), value[key])
		}
		return dst
	}
	return appendDecimalKey(append(dst, jsonNumberKey), documentAsNumber(tree).signed())
}
