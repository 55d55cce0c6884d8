package value

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// TypedScalar is a date, a time or a binary string within a document. It prints as
// a JSON string, but keeps its type for JSON_TYPE and for comparisons.
type TypedScalar struct {
	Type FieldType
	Text string
}

// FieldType is the protocol's number for a column's type. It is stored with documents.
type FieldType uint8

const (
	timestampField  FieldType = 7
	dateField       FieldType = 10
	timeField       FieldType = 11
	datetimeField   FieldType = 12
	varbinaryField  FieldType = 15
	bitField        FieldType = 16
	tinyBlobField   FieldType = 249
	mediumBlobField FieldType = 250
	longBlobField   FieldType = 251
	blobField       FieldType = 252
	binaryField     FieldType = 254
)

var (
	fieldTypes = map[Base]FieldType{
		Timestamp: timestampField, Date: dateField, Time: timeField, Datetime: datetimeField, Bit: bitField, Char: binaryField,
	}
	blobFieldTypes = map[string]FieldType{"tiny": tinyBlobField, "": blobField, "medium": mediumBlobField, "long": longBlobField}
)

func (t Type) fieldType() FieldType {
	if t.Base == Text {
		return blobFieldTypes[sizePrefix(t.Length)]
	}
	if field, ok := fieldTypes[t.Base]; ok {
		return field
	}
	return varbinaryField
}

// DatetimeScalar returns what t's own clock shows, for a document.
func DatetimeScalar(t time.Time) TypedScalar {
	return TypedScalar{datetimeField, string(CivilOf(t).Append(nil, MaxPrecision))}
}

// Base64 encodes bytes as MySQL does, in lines of 76 characters.
func Base64(b []byte) string {
	var lines []string
	for chunk := range slices.Chunk(b, 76/4*3) {
		lines = append(lines, base64.StdEncoding.EncodeToString(chunk))
	}
	return strings.Join(lines, "\n")
}

// ToJSON reads v as a JSON scalar. A string is not parsed.
func (c *Context) ToJSON(v Value, t Type) any {
	switch kind := v.Kind(); {
	case kind == KindJSON:
		return v.Document()
	case t.IsTemporal():
		t.Scale = MaxPrecision
		return TypedScalar{t.fieldType(), c.ToText(v, t)}
	case t.Base == Geometry && IsGeometry(v.Bytes()):
		tree, _ := GeoJSON{LongCRS: true}.Tree(v)
		return tree
	case t.IsBinary():
		return TypedScalar{t.fieldType(), fmt.Sprintf("base64:type%d:%s", t.fieldType(), Base64([]byte(c.ToText(v, t))))}
	case t.Boolean:
		return v.IsTrue()
	case kind == KindInt:
		return v.Int()
	case kind == KindUint:
		return v.Uint()
	case kind == KindFloat:
		return v.Float()
	case kind == KindDecimal:
		return t.rounded(v).Big()
	}
	return strings.Clone(c.ToText(v, t))
}

// JSONTypeName returns what JSON_TYPE calls a document.
func JSONTypeName(tree any) string {
	switch node := tree.(type) {
	case bool:
		return "BOOLEAN"
	case int64:
		return "INTEGER"
	case uint64:
		return "UNSIGNED INTEGER"
	case float64:
		return "DOUBLE"
	case *apd.Decimal:
		return "DECIMAL"
	case string:
		return "STRING"
	case []any:
		return "ARRAY"
	case map[string]any:
		return "OBJECT"
	case TypedScalar:
		name, _ := node.Type.describe()
		return name
	}
	return "NULL"
}

// describe returns the type's name in JSON, and the first byte of its keys.
func (f FieldType) describe() (name string, key byte) {
	switch f {
	case dateField:
		return "DATE", jsonDateKey
	case timeField:
		return "TIME", jsonTimeKey
	case datetimeField:
		return "DATETIME", jsonDatetimeKey
	case timestampField:
		return "TIMESTAMP", jsonDatetimeKey
	case bitField:
		return "BIT", jsonBitKey
	}
	return "BLOB", jsonBlobKey
}

func (s TypedScalar) appendKey(dst []byte) []byte {
	_, key := s.Type.describe()
	if s.Type == timeField {
		d, _ := ParseDuration(s.Text)
		return Domain{Kind: KindTime}.AppendKey(append(dst, key), d.Value())
	}
	return AppendBytesKey(append(dst, key), s.Text)
}

// UnquotedJSON returns the contents of a string, and the text of any other document.
func UnquotedJSON(tree any) string {
	switch node := tree.(type) {
	case string:
		return node
	case TypedScalar:
		return node.Text
	}
	return string(AppendJSON(nil, tree))
}

// EqualJSON reports whether two documents compare equal.
func EqualJSON(a, b any) bool {
	var x, y [64]byte
	return bytes.Equal(appendDocumentKey(x[:0], a), appendDocumentKey(y[:0], b))
}
