package codec

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// apartVersion is the first byte of a record that has some fields apart. It is as
// rowVersion, but each size is doubled, and odd where a Reference stands for the field.
const apartVersion = 2

// Reference stands in a record for a field that is kept apart. It is the field's
// length and SHA-256, so two fields are the same exactly if their references are.
type Reference []byte

// ReferenceTo returns a field's reference.
func ReferenceTo(field []byte) Reference {
	sum := sha256.Sum256(field)
	return append(binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen32+len(sum)), uint64(len(field))), sum[:]...)
}

// Length returns the length of the field.
func (r Reference) Length() int {
	length, _ := binary.Uvarint(r)
	return int(length)
}

// Source fetches the fields that one row keeps apart.
type Source interface {
	Fetch(Slot, Reference) ([]byte, error)
}

// apartField is the state of a slot whose record has a reference. The zero value is that of any other.
type apartField struct {
	reference Reference
	source    Source
	absent    bool // the row's field is a placeholder
}

func (r *Row) parseApart(record []byte, initial [][]byte) error {
	r.resize(len(initial))
	r.makeApart()
	slot := 0
	for rest := record[1:]; len(rest) > 0; slot++ {
		tag, n := binary.Uvarint(rest)
		size := tag >> 1
		if n <= 0 || size > uint64(len(rest)-n)+1 || slot == len(r.fields) || tag == 1 {
			return ErrMalformed
		}
		if rest, r.fields[slot] = rest[n:], nil; size > 0 {
			r.fields[slot], rest = rest[:size-1:size-1], rest[size-1:]
		}
		if tag&1 == 1 {
			r.apart[slot] = apartField{reference: r.fields[slot], absent: true}
		}
	}
	copy(r.fields[slot:], initial[slot:])
	return nil
}

func (r *Row) makeApart() {
	if len(r.apart) == 0 {
		r.apart = slices.Grow(r.apart, len(r.fields))[:len(r.fields)]
	}
}

// AppendApart appends the row's record with a reference in each slot for which
// references has one. It must have one for each field that is not loaded.
func (r *Row) AppendApart(dst []byte, references []Reference) []byte {
	dst = append(dst, apartVersion)
	for slot, reference := range references {
		if reference != nil {
			dst = append(binary.AppendUvarint(dst, uint64(len(reference)+1)<<1|1), reference...)
		} else if field := r.Field(Slot(slot)); field != nil {
			dst = append(binary.AppendUvarint(dst, uint64(len(field)+1)<<1), field...)
		} else {
			dst = append(dst, 0)
		}
	}
	return dst
}

// HasApart reports whether the row may have a field that is kept apart.
func (r *Row) HasApart() bool { return len(r.apart) > 0 }

// Reference returns a slot's reference, or nil if its field is the record's own or has been set since.
func (r *Row) Reference(slot Slot) Reference {
	if !r.HasApart() {
		return nil
	}
	return r.apart[slot].reference
}

// SetSource says where Load finds the fields of the record that has just been parsed.
func (r *Row) SetSource(source Source) {
	for slot := range r.apart {
		r.apart[slot].source = source
	}
}

// Load is Field for a slot that may be kept apart. It fetches that field once.
func (r *Row) Load(slot Slot) ([]byte, error) {
	if r.HasApart() && r.apart[slot].absent {
		return r.fetch(slot)
	}
	return r.fields[slot], nil
}

func (r *Row) fetch(slot Slot) ([]byte, error) {
	a := &r.apart[slot]
	field, err := a.source.Fetch(slot, a.reference)
	if err == nil {
		r.fields[slot], a.absent = field, false
	}
	return field, err
}

// IsNull reports whether a slot is NULL. It loads nothing.
func (r *Row) IsNull(slot Slot) bool { return r.fields[slot] == nil }

// CopyField gives r a field of another row. It loads nothing.
func (r *Row) CopyField(slot Slot, from *Row) {
	r.SetField(slot, from.fields[slot])
	if from.Reference(slot) != nil {
		r.makeApart()
		r.apart[slot] = from.apart[slot]
	}
}

// SameSlot is SameField for a slot of two rows. It loads nothing.
func SameSlot(a, b *Row, slot Slot) bool {
	if a.Reference(slot) == nil {
		a, b = b, a
	}
	switch reference, other := a.Reference(slot), b.Reference(slot); {
	case reference == nil:
		return SameField(a.fields[slot], b.fields[slot])
	case other != nil:
		return bytes.Equal(reference, other)
	default:
		return reference.Length() == len(b.fields[slot]) && bytes.Equal(reference, ReferenceTo(b.fields[slot]))
	}
}
