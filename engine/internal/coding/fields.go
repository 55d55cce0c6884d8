package coding

import (
	"encoding/binary"
	"errors"
	"time"
)

var errMalformed = errors.New("its fields are malformed")

// Writer appends fields to a buffer.
type Writer struct{ Data []byte }

// Uint appends an unsigned number.
func (w *Writer) Uint(v uint64) { w.Data = binary.AppendUvarint(w.Data, v) }

// Int appends a signed number.
func (w *Writer) Int(v int64) { w.Data = binary.AppendVarint(w.Data, v) }

// Time appends microseconds since 1970, or 0 for the zero time.
func (w *Writer) Time(v time.Time) {
	if v.IsZero() {
		w.Int(0)
	} else {
		w.Int(v.UnixMicro())
	}
}

// Bool appends a flag.
func (w *Writer) Bool(v bool) {
	if v {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Bytes appends a length and that many bytes.
func (w *Writer) Bytes(v []byte) {
	w.Uint(uint64(len(v)))
	w.Data = append(w.Data, v...)
}

// Text appends a string as Bytes would.
func (w *Writer) Text(v string) {
	w.Uint(uint64(len(v)))
	w.Data = append(w.Data, v...)
}

// WriteList appends a count and each item.
func WriteList[T any](w *Writer, items []T, write func(*Writer, T)) {
	w.Uint(uint64(len(items)))
	for _, item := range items {
		write(w, item)
	}
}

// Reader takes fields from a buffer. After its first failure every field is zero.
type Reader struct {
	data    []byte
	err     error
	version uint16
}

// NewReader reads from data.
func NewReader(data []byte) *Reader { return &Reader{data: data, version: Version} }

// Version returns the format version of the envelope that the fields are in.
func (r *Reader) Version() uint16 { return r.version }

// Fail records that a field's value makes no sense.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.data, r.err = nil, err
	}
}

// More reports whether any field is left.
func (r *Reader) More() bool { return len(r.data) > 0 }

// Finish returns the first failure. Bytes that are left over are one.
func (r *Reader) Finish() error {
	if len(r.data) > 0 {
		r.Fail(errMalformed)
	}
	return r.err
}

// Uint reads an unsigned number.
func (r *Reader) Uint() uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.Fail(errMalformed)
		return 0
	}
	r.data = r.data[n:]
	return v
}

// UintUpTo reads an unsigned number that must not exceed limit.
func (r *Reader) UintUpTo(limit uint64) uint64 {
	v := r.Uint()
	if v > limit {
		r.Fail(errMalformed)
		return 0
	}
	return v
}

// Int reads a signed number.
func (r *Reader) Int() int64 {
	v := r.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Time reads what Writer.Time wrote.
func (r *Reader) Time() time.Time {
	if microseconds := r.Int(); microseconds != 0 {
		return time.UnixMicro(microseconds)
	}
	return time.Time{}
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.UintUpTo(1) == 1 }

// Bytes returns a slice of the input, or nil for a field of no length.
func (r *Reader) Bytes() []byte {
	n := r.Uint()
	if n > uint64(len(r.data)) {
		r.Fail(errMalformed)
		return nil
	}
	if n == 0 {
		return nil
	}
	v := r.data[:n:n]
	r.data = r.data[n:]
	return v
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// ReadList reads what WriteList wrote. Each item must take at least one byte.
func ReadList[T any](r *Reader, read func(*Reader) T) []T {
	var items []T
	for n := r.Uint(); n > 0 && r.err == nil; n-- {
		items = append(items, read(r))
	}
	return items
}
