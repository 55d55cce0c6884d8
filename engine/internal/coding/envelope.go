package coding

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

const (
	// Version is the format that this release writes, in envelopes and in the commit log.
	Version = 2
	// FirstVersion is the oldest that it reads. What a follower may write stays in
	// it, so that followers can be upgraded under a leader of the earlier release.
	FirstVersion = 1
)

// Kind is the four letters that begin an object.
type Kind string

// An envelope is kind, version, body, checksum. That much is fixed for all
// versions, so that damage can be told from a newer format.
const (
	kindSize     = 4
	headerSize   = kindSize + 2
	checksumSize = 4
)

// ErrNewerFormat reports an intact object that a later release wrote.
var ErrNewerFormat = errors.New("it was written by a newer release of layersql; upgrade this one")

// DamageError reports an object that is missing or is not what was written.
type DamageError struct {
	Object string
	Reason string
}

func (e *DamageError) Error() string { return "object " + e.Object + " is damaged: " + e.Reason }

// Missing reports an object that must exist and does not.
func Missing(name string) error { return &DamageError{name, "it is missing"} }

// IsDamage reports whether err is or wraps a DamageError.
func IsDamage(err error) bool {
	var damage *DamageError
	return errors.As(err, &damage)
}

// CheckVersion refuses a format that this release cannot read.
func CheckVersion(name string, version uint16) error {
	switch {
	case version > Version:
		return fmt.Errorf("object %s has format version %d, above %d: %w", name, version, Version, ErrNewerFormat)
	case version == 0:
		return &DamageError{name, "it has no format version"}
	}
	return nil
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum extends a CRC-32C.
func Checksum(seed uint32, data []byte) uint32 { return crc32.Update(seed, castagnoli, data) }

// Wrap encodes an object. The checksum covers its name too, so that an object
// in the wrong place counts as damaged.
func Wrap(name string, kind Kind, write func(*Writer)) []byte {
	return WrapAs(Version, name, kind, write)
}

// WrapAs is Wrap for a body in the given format version.
func WrapAs(version uint16, name string, kind Kind, write func(*Writer)) []byte {
	w := Writer{binary.LittleEndian.AppendUint16([]byte(kind), version)}
	write(&w)
	return binary.LittleEndian.AppendUint32(w.Data, Checksum(Checksum(0, []byte(name)), w.Data))
}

// Unwrap checks an object and decodes its body with read.
func Unwrap(name string, kind Kind, data []byte, read func(*Reader)) error {
	end := len(data) - checksumSize
	if end < headerSize || binary.LittleEndian.Uint32(data[end:]) != Checksum(Checksum(0, []byte(name)), data[:end]) {
		return &DamageError{name, "its checksum is wrong"}
	}
	if Kind(data[:kindSize]) != kind {
		return &DamageError{name, "it is another kind of object"}
	}
	r := NewReader(data[headerSize:end])
	r.version = binary.LittleEndian.Uint16(data[kindSize:])
	if err := CheckVersion(name, r.version); err != nil {
		return err
	}
	read(r)
	if err := r.Finish(); err != nil {
		return &DamageError{name, err.Error()}
	}
	return nil
}
