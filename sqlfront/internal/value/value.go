package value

import (
	"math"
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
	ref   unsafe.Pointer // the bytes of a string, a big decimal or a JSON document
	bits  uint64
	size  uint32 // of a string
	kind  Kind
	scale uint8 // of a decimal
}

// Int returns a signed integer.
func Int(n int64) Value { return Value{kind: KindInt, bits: uint64(n)} }

// Uint returns an unsigned integer.
func Uint(n uint64) Value { return Value{kind: KindUint, bits: n} }

// Bool returns 1 or 0.
func Bool(b bool) Value {
	if b {
		return Int(1)
	}
	return Int(0)
}

// Float returns a floating-point number.
func Float(f float64) Value { return Value{kind: KindFloat, bits: math.Float64bits(f)} }

// String returns a string of characters or bytes.
func String(s string) Value {
	return Value{kind: KindString, ref: unsafe.Pointer(unsafe.StringData(s)), size: uint32(len(s))}
}

// Bytes returns a string that shares b, which must never change again.
func Bytes(b []byte) Value {
	return Value{kind: KindString, ref: unsafe.Pointer(unsafe.SliceData(b)), size: uint32(len(b))}
}

// Kind returns the value's representation.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is NULL.
func (v Value) IsNull() bool { return v.kind == KindNull }

// IsTrue reports whether an integer is neither NULL nor zero.
func (v Value) IsTrue() bool { return v.bits != 0 }

// Int reads a KindInt.
func (v Value) Int() int64 { return int64(v.bits) }

// Uint reads a KindUint, or the number of a KindMember.
func (v Value) Uint() uint64 { return v.bits }

// Float reads a KindFloat.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// Str reads a KindString, or the text of a KindMember.
func (v Value) Str() string { return unsafe.String((*byte)(v.ref), v.size) }

// Bytes is Str as a slice, which must not be changed.
func (v Value) Bytes() []byte { return unsafe.Slice((*byte)(v.ref), v.size) }
