package value

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// ParseJSON reads a document. The library's reader makes every number a float,
// which changes integers above 2^53.
func ParseJSON(text string) (Value, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		return Value{}, err
	}
	if strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n") != "" {
		return Value{}, errors.New("the document root must not be followed by other values")
	}
	v, err := withNumbers(v)
	return Document(v), err
}

func withNumbers(v any) (_ any, err error) {
	switch value := v.(type) {
	case json.Number:
		if n, err := value.Int64(); err == nil {
			return n, nil
		} else if n, err := strconv.ParseUint(value.String(), 10, 64); err == nil {
			return n, nil
		}
		return value.Float64()
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = withNumbers(value[i])
		}
	case map[string]any:
		for key, member := range value {
			if value[key], err = withNumbers(member); err != nil {
				break
			}
		}
	}
	return v, err
}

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
	case time.Time:
		return appendJSONString(dst, string(CivilOf(value).Append(nil, MaxPrecision)))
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

// ToJSON reads v as a JSON scalar. A string is not parsed.
func (c *Context) ToJSON(v Value, t Type) any {
	switch v.Kind() {
	case KindJSON:
		return v.Document()
	case KindInt, KindUint:
		if t.Boolean {
			return v.IsTrue()
		} else if v.Wide().Fits(false) {
			return v.Int()
		}
		return v.Uint()
	case KindFloat:
		return v.Float()
	case KindDecimal:
		return t.rounded(v).Big()
	}
	if t.IsTemporal() && t.Base != Date {
		t.Scale = MaxPrecision
	}
	return strings.Clone(c.ToText(v, t))
}

func documentSize(tree any) int64 {
	const slot = 32
	size := int64(slot)
	switch value := tree.(type) {
	case string:
		size += int64(len(value))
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
