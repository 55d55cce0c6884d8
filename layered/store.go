package layered

import "github.com/layersql/layersql/layered/internal/pack"

// PackID names a pack by its Term and its Serial number within that term.
type PackID = pack.ID

// Source reads packs, for many goroutines at once. Its one method,
//
//	ReadPack(id PackID, p []byte, offset int64) (int, error)
//
// reads less than len(p) only at the end of the pack. Its errors reach the
// caller wrapped. A distant source, whose reads are slow but can go on side by side,
// says how many at a time with a second method:
//
//	ParallelReads() int
type Source = pack.Source

// Sink stores packs. It has two methods:
//
//	NewPack() PackID
//	WritePack(id PackID, data []byte) error
//
// NewPack must never repeat a name, not even that of a pack whose write failed:
// pages enter the cache under it before the write. WritePack may keep data.
type Sink = pack.Sink

// DamageError reports that the bytes of a Pack are not what was written, and
// gives the Reason. It is returned as a pointer.
type DamageError = pack.DamageError

// ErrNewerFormat reports a root or a pack that a later release wrote.
var ErrNewerFormat = pack.ErrNewerFormat
