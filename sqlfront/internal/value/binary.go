package value

import (
	"encoding/binary"
	"errors"

	"github.com/cockroachdb/apd/v3"
)

// bigDecimalTag takes the place of the kind for a decimal that is written as text.
const bigDecimalTag = 0x80

// AppendBinary appends any value, NULL included, for [ReadBinary]. It is for
// temporary files: the form may change from one version to the next.
func AppendBinary(dst []byte, v Value) []byte {
	if v.Kind() == KindDecimal && v.ref != nil {
		return appendSized(append(dst, bigDecimalTag), v.Big().Text('e'))
	}
	switch dst = append(dst, byte(v.Kind())); v.Kind() {
	case KindNull:
		return dst
	case KindString:
		return appendSized(dst, v.Str())
	case KindMember:
		return appendSized(binary.AppendVarint(dst, v.Int()), v.Str())
	case KindJSON:
		return appendTree(dst, v.Document())
	case KindDecimal:
		dst = append(dst, byte(v.smallScale()))
	}
	return binary.AppendVarint(dst, v.Int())
}

func appendSized(dst []byte, s string) []byte {
	return append(binary.AppendVarint(dst, int64(len(s))), s...)
}

// The tags in a document. A scalar is followed by a value.
const (
	scalarNode = iota
	booleanNode
	arrayNode
	objectNode
	typedNode
)

func appendTree(dst []byte, tree any) []byte {
	switch node := tree.(type) {
	case nil:
		return AppendBinary(append(dst, scalarNode), Value{})
	case bool:
		return append(dst, booleanNode, byte(Bool(node).bits))
	case TypedScalar:
		return appendSized(append(dst, typedNode, byte(node.Type)), node.Text)
	case []any:
		dst = binary.AppendVarint(append(dst, arrayNode), int64(len(node)))
		for _, element := range node {
			dst = appendTree(dst, element)
		}
		return dst
	case map[string]any:
		dst = binary.AppendVarint(append(dst, objectNode), int64(len(node)))
		for _, key := range SortedKeys(node) {
			dst = appendTree(appendSized(dst, key), node[key])
		}
		return dst
	}
	return AppendBinary(append(dst, scalarNode), documentAsNumber(tree))
}

var errBinary = errors.New("a value in a temporary file is damaged")

// ReadBinary reads the value with which src begins. A string shares src, which
// must not change while the value is in use.
func ReadBinary(src []byte) (v Value, rest []byte, err error) {
	r := binaryReader{rest: src}
	v = r.value()
	return v, r.rest, r.err
}

// binaryReader gives zeros once it has failed.
type binaryReader struct {
	rest []byte
	err  error
}

func (r *binaryReader) fail() { r.rest, r.err = nil, errBinary }

func (r *binaryReader) byte() byte {
	if len(r.rest) == 0 {
		r.fail()
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return b
}

func (r *binaryReader) integer() int64 {
	n, size := binary.Varint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// count reads a number of things of which each takes at least a byte.
func (r *binaryReader) count() int {
	n := r.integer()
	if n < 0 || n > int64(len(r.rest)) {
		r.fail()
		return 0
	}
	return int(n)
}

func (r *binaryReader) sized() Value {
	size := r.count()
	v := Bytes(r.rest[:size])
	r.rest = r.rest[size:]
	return v
}

func (r *binaryReader) value() Value {
	switch kind := Kind(r.byte()); kind {
	case KindNull:
		return Value{}
	case KindString:
		return r.sized()
	case KindMember:
		return Member(uint64(r.integer()), r.sized().Clone().Str())
	case KindJSON:
		return Document(r.tree())
	case KindDecimal:
		scale := r.byte()
		return SmallDecimal(r.integer(), int(scale))
	case bigDecimalTag:
		if d, _, err := apd.NewFromString(r.sized().Str()); err == nil {
			return BigDecimal(d)
		}
	case KindInt, KindUint, KindFloat, KindDatetime, KindInstant, KindTime:
		return Value{tag: uint64(kind), bits: uint64(r.integer())}
	}
	r.fail()
	return Value{}
}

func (r *binaryReader) tree() any {
	switch r.byte() {
	case booleanNode:
		return r.byte() != 0
	case typedNode:
		return TypedScalar{FieldType(r.byte()), r.sized().Clone().Str()}
	case arrayNode:
		array := make([]any, r.count())
		for i := range array {
			array[i] = r.tree()
		}
		return array
	case objectNode:
		object := make(map[string]any)
		for range r.count() {
			key := r.sized().Clone().Str()
			object[key] = r.tree()
		}
		return object
	}
	switch v := r.value(); v.Kind() {
	case KindNull:
		return nil
	default:
		return new(Context).ToJSON(v, Type{})
	}
}
