package value

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// SortedKeys returns an object's keys in MySQL's order, the shortest first.
func SortedKeys(object map[string]any) []string {
	return slices.SortedFunc(maps.Keys(object), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
}

// AppendJSON appends a document as MySQL prints it.
func AppendJSON(dst []byte, v any) []byte {
	switch value := v.(type) {
	case nil:
		return append(dst, "null"...)
	case string:
		return appendJSONString(dst, value)
	case float64:
		start := len(dst)
		if dst = AppendFloat(dst, value, FullDouble); !bytes.ContainsAny(dst[start:], ".e") {
			dst = append(dst, ".0"...)
		}
		return dst
	case *apd.Decimal:
		return value.Append(dst, 'f')
	case []any:
		dst = append(dst, '[')
		for i, element := range value {
			dst = AppendJSON(append(dst, ", "[:2*min(i, 1)]...), element)
		}
		return append(dst, ']')
	case map[string]any:
		dst = append(dst, '{')
		for i, key := range SortedKeys(value) {
			dst = appendJSONString(append(dst, ", "[:2*min(i, 1)]...), key)
			dst = AppendJSON(append(dst, ": "...), value[key])
		}
		return append(dst, '}')
	case TypedScalar:
		return appendJSONString(dst, value.Text)
	default:
		return fmt.Append(dst, value)
	}
}

func appendJSONString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		if n := strings.IndexByte("\"\\\b\f\n\r\t", text[i]); n >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[n])
		} else if text[i] < ' ' {
			dst = fmt.Appendf(dst, `\u%04x`, text[i])
		} else {
			dst = append(dst, text[i])
		}
	}
	return append(dst, '"')
}

func documentSize(tree any) int64 {
	const slot = 32
	size := int64(slot)
	switch value := tree.(type) {
	case string:
		size += int64(len(value))
	case TypedScalar:
		size += int64(len(value.Text))
	case []any:
		for _, element := range value {
			size += documentSize(element)
		}
	case map[string]any:
		for key, member := range value {
			size += slot + int64(len(key)) + documentSize(member)
		}
	}
	return size
}
