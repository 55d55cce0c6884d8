package codec

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// rowVersion is a record's first byte. Each slot follows in turn: a uvarint that
// is 0 for NULL or else the field's length plus 1, and the field. So a reader
// skips a field without knowing its type, and a record that was written before a
// column was added simply ends early.
const rowVersion = 1

// Row is one row's fields, by slot; nil is NULL. It can be filled again and again
// without allocating. Each filling ends the life of the fields that it held.
type Row struct {
	fields [][]byte
	arena  []byte       // holds the fields that Set made
	apart  []apartField // by slot, or empty; zero beyond its length

	// The fields below found are in place. The others are still in unread, or else in initial.
	found   int
	unread  []byte
	initial [][]byte
}

// maxIdleArena is the most memory that a Row keeps from one filling to the next.
const maxIdleArena = 64 << 10

// Reset makes r a row of NULLs.
func (r *Row) Reset(slots Slot) {
	r.resize(int(slots))
	clear(r.fields)
}

func (r *Row) resize(slots int) {
	r.fields = slices.Grow(r.fields[:0], slots)[:slots]
	if r.HasApart() {
		clear(r.apart)
		r.apart = r.apart[:0]
	}
	r.found, r.unread, r.initial = slots, nil, nil
	if r.arena = r.arena[:0]; cap(r.arena) > maxIdleArena {
		r.arena = nil
	}
}

// CopyFrom gives r the fields of another row, whose memory they go on sharing.
func (r *Row) CopyFrom(other *Row) {
	r.resize(len(other.fields))
	copy(r.fields, other.fields)
	r.apart = append(r.apart, other.apart...)
}

// Parse points r at the fields of a record, and decodes none of them. Initial has
// a field for each of the table's slots, and supplies those that the record lacks.
func (r *Row) Parse(record []byte, initial [][]byte) error {
	if err := r.Open(record, initial); err != nil {
		return err
	}
	if err := r.Reach(Slot(len(initial))); err != nil || len(r.unread) == 0 {
		return err
	}
	return ErrMalformed
}

// Open is Parse, except that a field may be read only once Reach has got to it.
func (r *Row) Open(record []byte, initial [][]byte) error {
	if err := checkVersion(record, apartVersion); err != nil {
		return err
	}
	if record[0] == apartVersion {
		return r.parseApart(record, initial)
	}
	if len(r.fields) != len(initial) || len(r.arena) > 0 || r.HasApart() {
		r.resize(len(initial))
	}
	r.unread, r.found, r.initial = record[1:], 0, initial
	return nil
}

// Reach finds the fields of the slots below end.
func (r *Row) Reach(end Slot) error {
	slot, rest := r.found, r.unread
	if slot >= int(end) {
		return nil
	}
	fields := r.fields[:end]
	for ; slot < len(fields) && len(rest) > 0; slot++ {
		size, n := uint64(rest[0]), 1
		if size >= 0x80 {
			size, n = binary.Uvarint(rest)
		}
		if n <= 0 || size > uint64(len(rest)-n)+1 {
			return ErrMalformed
		}
		if rest = rest[n:]; size == 0 {
			fields[slot] = nil
		} else {
			fields[slot], rest = rest[:size-1:size-1], rest[size-1:]
		}
	}
	if slot < len(fields) {
		copy(fields[slot:], r.initial[slot:])
	}
	r.found, r.unread = len(fields), rest
	return nil
}

// Append appends the record of a row whose fields are all loaded.
func (r *Row) Append(dst []byte) []byte {
	dst = append(dst, rowVersion)
	for _, field := range r.fields {
		if field == nil {
			dst = append(dst, 0)
		} else {
			dst = append(binary.AppendUvarint(dst, uint64(len(field))+1), field...)
		}
	}
	return dst
}

// Field returns a slot's field, which must not be changed. One that is kept apart must have been loaded.
func (r *Row) Field(slot Slot) []byte {
	if r.HasApart() && r.apart[slot].absent {
		panic("codec: a field that is kept apart has not been loaded")
	}
	return r.fields[slot]
}

// Slots returns the number of slots.
func (r *Row) Slots() Slot { return Slot(len(r.fields)) }

// HasNull reports whether one of some slots is NULL.
func (r *Row) HasNull(slots []Slot) bool {
	return slices.ContainsFunc(slots, func(slot Slot) bool { return r.fields[slot] == nil })
}

// SetField puts a field in a slot without copying it.
func (r *Row) SetField(slot Slot, field []byte) {
	r.fields[slot] = field
	if r.HasApart() {
		r.apart[slot] = apartField{}
	}
}

// SetInt puts an integer in a slot.
func (r *Row) SetInt(slot Slot, v int64) { r.keep(slot, AppendInt(r.room(), v)) }

// SetString puts a text or binary string in a slot.
func (r *Row) SetString(slot Slot, s string) { r.keep(slot, append(r.room(), s...)) }

// SetValue puts a value of the codec's type, or NULL, in a slot.
func (r *Row) SetValue(slot Slot, c *Codec, v value.Value) {
	if v.IsNull() {
		r.SetField(slot, nil)
		return
	}
	r.keep(slot, c.Write(r.room(), v))
}

// Set puts any value, NULL included, in a slot.
func (r *Row) Set(ctx context.Context, slot Slot, c *Codec, v any) error {
	if v == nil {
		r.SetField(slot, nil)
		return nil
	}
	grown, err := c.AppendField(ctx, r.room(), v)
	if err == nil {
		r.keep(slot, grown)
	}
	return err
}

// room returns the arena, never nil: an empty field must differ from NULL.
func (r *Row) room() []byte {
	if r.arena == nil {
		r.arena = make([]byte, 0, 256)
	}
	return r.arena
}

func (r *Row) keep(slot Slot, grown []byte) {
	r.SetField(slot, slices.Clip(grown[len(r.arena):]))
	r.arena = grown
}

// SameField reports whether two fields are both NULL or have the same bytes.
func SameField(a, b []byte) bool { return (a == nil) == (b == nil) && string(a) == string(b) }
