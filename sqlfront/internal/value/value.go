package value

import (
	"math"
	"strings"
	"unsafe"
)

// Kind says how a Value is represented. Every value of one Type that is not NULL
// has the same kind, so compiled code reads it without asking.
type Kind uint8

// The kinds.
const (
	KindNull     Kind = iota
	KindInt           // a signed integer
	KindUint          // an unsigned integer, a BIT or a YEAR
	KindDecimal       // an int64 with a scale, or a big decimal
	KindFloat         // a FLOAT or a DOUBLE
	KindString        // text in UTF-8, bytes, a geometry or a vector
	KindMember        // an ENUM or a SET: its number and its text
	KindDatetime      // a DATE or a DATETIME, in which the month or the day may be zero
	KindInstant       // a TIMESTAMP
	KindTime          // a TIME
	KindJSON
)

// Value is one SQL value. The zero Value is NULL. Values are immutable, so they may
// be kept and shared. A string may point into a page of a table, and keeps it alive.
type Value struct {
	ref  unsafe.Pointer // the bytes of a string, a big decimal or a JSON document
	bits uint64
	// tag has the kind, a decimal's scale and a string's size. They share a word
	// because the compiler keeps only structs of few fields in registers.
	tag uint64
}

const (
	scaleShift = 8
	sizeShift  = 32
)

// Int returns a signed integer.
func Int(n int64) Value { return Value{tag: uint64(KindInt), bits: uint64(n)} }

// Uint returns an unsigned integer.
func Uint(n uint64) Value { return Value{tag: uint64(KindUint), bits: n} }

// Bool returns 1 or 0.
func Bool(b bool) Value {
	var n int64
	if b {
		n = 1
	}
	return Int(n)
}

// Float returns a floating-point number.
func Float(f float64) Value { return Value{tag: uint64(KindFloat), bits: math.Float64bits(f)} }

// String returns a string of characters or bytes.
func String(s string) Value {
	return Value{ref: unsafe.Pointer(unsafe.StringData(s)), tag: uint64(KindString) | uint64(len(s))<<sizeShift}
}

// Bytes returns a string that shares b, which must never change again.
func Bytes(b []byte) Value {
	return Value{ref: unsafe.Pointer(unsafe.SliceData(b)), tag: uint64(KindString) | uint64(len(b))<<sizeShift}
}

// Kind returns the value's representation.
func (v Value) Kind() Kind { return Kind(v.tag) }

// IsNull reports whether the value is NULL.
func (v Value) IsNull() bool { return v.tag == 0 }

// IsTrue reports whether an integer is neither NULL nor zero.
func (v Value) IsTrue() bool { return v.bits != 0 }

// Int reads a KindInt.
func (v Value) Int() int64 { return int64(v.bits) }

// Uint reads a KindUint, or the number of a KindMember.
func (v Value) Uint() uint64 { return v.bits }

// Float reads a KindFloat.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// Str reads a KindString, or the text of a KindMember.
func (v Value) Str() string { return unsafe.String((*byte)(v.ref), v.tag>>sizeShift) }

// Bytes is Str as a slice, which must not be changed.
func (v Value) Bytes() []byte { return unsafe.Slice((*byte)(v.ref), v.tag>>sizeShift) }

// Member returns a value of an ENUM or a SET. [Type.Member] finds the text.
func Member(number uint64, text string) Value {
	v := String(text)
	return Value{ref: v.ref, bits: number, tag: uint64(KindMember) | uint64(len(text))<<sizeShift}
}

// Value returns the date as a KindDatetime.
func (c Civil) Value() Value { return Value{tag: uint64(KindDatetime), bits: uint64(c)} }

// Civil reads a KindDatetime.
func (v Value) Civil() Civil { return Civil(v.bits) }

// Value returns the instant as a KindInstant.
func (i Instant) Value() Value { return Value{tag: uint64(KindInstant), bits: uint64(i)} }

// Instant reads a KindInstant.
func (v Value) Instant() Instant { return Instant(v.bits) }

// Value returns the duration as a KindTime.
func (d Duration) Value() Value { return Value{tag: uint64(KindTime), bits: uint64(d)} }

// Duration reads a KindTime.
func (v Value) Duration() Duration { return Duration(v.bits) }

// Document returns a KindJSON. The tree is made of nil, bool, int64, uint64, float64,
// *apd.Decimal, string, TypedScalar, []any and map[string]any, and must never change again.
func Document(tree any) Value { return Value{tag: uint64(KindJSON), ref: unsafe.Pointer(&tree)} }

// Document reads a KindJSON. The caller must not change the tree.
func (v Value) Document() any { return *(*any)(v.ref) }

// Clone returns a value that keeps no page alive.
func (v Value) Clone() Value {
	if v.Kind() == KindString {
		return String(strings.Clone(v.Str()))
	}
	return v
}

// Size estimates the bytes that the value takes, with all that it points to.
func (v Value) Size() int64 {
	const self, bigDecimal = int64(unsafe.Sizeof(v)), 96
	switch {
	case v.Kind() == KindJSON:
		return self + documentSize(v.Document())
	case v.Kind() == KindDecimal && v.ref != nil:
		return self + bigDecimal
	}
	return self + int64(v.tag>>sizeShift)
}

// Identical reports whether two values, or NULLs, are the same in every bit that shows.
func Identical(a, b Value) bool {
	if a.tag != b.tag || a.bits != b.bits {
		return false
	}
	switch a.Kind() {
	case KindString:
		return a.Str() == b.Str()
	case KindDecimal:
		return a.ref == b.ref || a.Big().CmpTotal(b.Big()) == 0
	case KindJSON:
		return a.ref == b.ref || string(AppendJSON(nil, a.Document())) == string(AppendJSON(nil, b.Document()))
	}
	return true
}
