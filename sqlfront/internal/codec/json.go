package codec

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A JSON value is a tag and a body. Text would lose which numbers are integers,
// decimals or doubles, and that shows in JSON_TYPE and in the digits.
const (
	jsonNull    = iota
	jsonFalse   // no body
	jsonTrue    // no body
	jsonInt     // an integer field
	jsonUint    // an integer field
	jsonDouble  // 8 bytes
	jsonDecimal // length, decimal field
	jsonString  // length, bytes
	jsonTime    // an integer field; only format 1 wrote it
	jsonArray   // count, values
	jsonObject  // count, then for each member in byte order: length, name, value
	jsonTyped   // the protocol's number for a type, length, text
)

func appendJSONTree(dst []byte, tree any) []byte {
	switch v := tree.(type) {
	case bool:
		if v {
			return append(dst, jsonTrue)
		}
		return append(dst, jsonFalse)
	case int64:
		return AppendInt(append(dst, jsonInt), v)
	case uint64:
		return AppendUint(append(dst, jsonUint), v)
	case float64:
		return binary.BigEndian.AppendUint64(append(dst, jsonDouble), math.Float64bits(v))
	case *apd.Decimal:
		return appendSized(append(dst, jsonDecimal), appendDecimal(nil, v))
	case string:
		return appendSized(append(dst, jsonString), v)
	case value.TypedScalar:
		return appendSized(append(dst, jsonTyped, byte(v.Type)), v.Text)
	case []any:
		dst = binary.AppendUvarint(append(dst, jsonArray), uint64(len(v)))
		for _, element := range v {
			dst = appendJSONTree(dst, element)
		}
		return dst
	case map[string]any:
		dst = binary.AppendUvarint(append(dst, jsonObject), uint64(len(v)))
		for _, name := range slices.Sorted(maps.Keys(v)) {
			dst = appendJSONTree(appendSized(dst, name), v[name])
		}
		return dst
	}
	return append(dst, jsonNull)
}

func appendSized[S string | []byte](dst []byte, s S) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

func readJSONTree(field []byte) (any, error) {
	r := jsonReader{rest: field}
	v := r.value(0)
	if r.malformed || len(r.rest) > 0 {
		return nil, ErrMalformed
	}
	return v, nil
}

// jsonReader gives zero values once it has met something malformed.
type jsonReader struct {
	rest      []byte
	malformed bool
}

func (r *jsonReader) fail() { r.rest, r.malformed = nil, true }

func (r *jsonReader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return make([]byte, n)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// count reads a number of things of which each takes at least a byte.
func (r *jsonReader) count() int {
	count, n := binary.Uvarint(r.rest)
	if n <= 0 || count > uint64(len(r.rest)-n) {
		r.fail()
		return 0
	}
	r.rest = r.rest[n:]
	return int(count)
}

func (r *jsonReader) integer() int64 {
	size := 1
	if len(r.rest) > 0 {
		size = integerSize(r.rest[0])
	}
	v, err := Int(r.take(size))
	if err != nil {
		r.fail()
	}
	return v
}

func (r *jsonReader) value(depth int) any {
	switch tag := r.take(1)[0]; {
	case tag == jsonNull:
		return nil
	case tag == jsonFalse || tag == jsonTrue:
		return tag == jsonTrue
	case tag == jsonInt:
		return r.integer()
	case tag == jsonUint:
		return uint64(r.integer())
	case tag == jsonDouble:
		return math.Float64frombits(binary.BigEndian.Uint64(r.take(8)))
	case tag == jsonString:
		return string(r.take(r.count()))
	case tag == jsonTime:
		return value.DatetimeScalar(time.UnixMicro(r.integer()).UTC())
	case tag == jsonTyped:
		return value.TypedScalar{Type: value.FieldType(r.take(1)[0]), Text: string(r.take(r.count()))}
	case tag == jsonDecimal:
		if d := new(apd.Decimal); readDecimal(r.take(r.count()), d) == nil {
			return d
		}
	case tag == jsonArray && depth < value.MaxJSONDepth:
		array := make([]any, r.count())
		for i := 0; i < len(array) && !r.malformed; i++ {
			array[i] = r.value(depth + 1)
		}
		return array
	case tag == jsonObject && depth < value.MaxJSONDepth:
		object := make(map[string]any)
		for n := r.count(); n > 0 && !r.malformed; n-- {
			name := string(r.take(r.count()))
			object[name] = r.value(depth + 1)
		}
		return object
	}
	r.fail()
	return nil
}
