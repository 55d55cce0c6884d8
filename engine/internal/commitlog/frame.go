package commitlog

import (
	"encoding/binary"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/prepare"
)

// A frame is a header and a body: the group's time, which format version 1 lacks,
// and its length-prefixed records. The header is, in little-endian order:
//
//	magic(4) version(2) zero(2) first(8) count(4) length(4) body CRC(4) header CRC(4)
//
// The header's checksum also covers the term and the frame's offset, so that a
// copy of a frame inside some row is not taken for one.
const (
	magic      = "LSLG"
	headerSize = 32
	checkedEnd = headerSize - 4
)

type header struct {
	version  uint16
	first    prepare.Timestamp
	count    uint32
	length   uint32
	checksum uint32
}

func (h header) size() int64 { return headerSize + int64(h.length) }

// Group is the records that one write made durable.
type Group struct {
	// Before is where the group begins, so Before.Next is its first timestamp.
	Before, After Position
	// Time is when its records were committed, or zero in format version 1.
	Time    time.Time
	Records [][]byte
	Size    int64
}

func headerChecksum(t term.Term, offset int64, data []byte) uint32 {
	place := uint64(t)<<40 ^ uint64(offset)
	return coding.Checksum(uint32(place)^uint32(place>>32), data[:checkedEnd])
}

// encodeFrame builds the frame for position p in buffer's memory.
// One with no records is a fence. Followers write those too, so they keep the first format.
func encodeFrame(buffer []byte, p Position, at time.Time, records [][]byte) ([]byte, header) {
	w, version := coding.Writer{Data: append(buffer[:0], make([]byte, headerSize)...)}, uint16(coding.FirstVersion)
	if len(records) > 0 {
		version = coding.Version
		w.Time(at)
	}
	for _, r := range records {
		w.Bytes(r)
	}
	frame, body := w.Data, w.Data[headerSize:]
	h := header{version, p.Next, uint32(len(records)), uint32(len(body)), coding.Checksum(0, body)}
	copy(frame, magic)
	binary.LittleEndian.PutUint16(frame[4:], h.version)
	binary.LittleEndian.PutUint64(frame[8:], uint64(h.first))
	binary.LittleEndian.PutUint32(frame[16:], h.count)
	binary.LittleEndian.PutUint32(frame[20:], h.length)
	binary.LittleEndian.PutUint32(frame[24:], h.checksum)
	binary.LittleEndian.PutUint32(frame[checkedEnd:], headerChecksum(p.Term, p.offset, frame))
	return frame, h
}

// decodeHeader is false unless data begins with an intact header for that place.
func decodeHeader(t term.Term, offset int64, data []byte) (header, bool) {
	if len(data) < headerSize || string(data[:len(magic)]) != magic ||
		binary.LittleEndian.Uint32(data[checkedEnd:]) != headerChecksum(t, offset, data) {
		return header{}, false
	}
	return header{
		version:  binary.LittleEndian.Uint16(data[4:]),
		first:    prepare.Timestamp(binary.LittleEndian.Uint64(data[8:])),
		count:    binary.LittleEndian.Uint32(data[16:]),
		length:   binary.LittleEndian.Uint32(data[20:]),
		checksum: binary.LittleEndian.Uint32(data[24:]),
	}, true
}

// decodeGroup is false if the body is not the one that the header was written with.
func (l *Log) decodeGroup(p Position, h header, body []byte) (Group, bool, error) {
	if err := coding.CheckVersion(p.Object(), h.version); err != nil {
		return Group{}, false, err
	}
	if len(body) != int(h.length) || coding.Checksum(0, body) != h.checksum {
		return Group{}, false, nil
	}
	if h.first != p.Next || h.count > h.length {
		return Group{}, false, &coding.DamageError{Object: p.Object(), Reason: "a group is out of sequence"}
	}
	g := Group{Before: p, After: l.after(p, h), Records: make([][]byte, h.count), Size: h.size()}
	r := coding.NewReader(body)
	if h.version > coding.FirstVersion {
		g.Time = r.Time()
	}
	for i := range g.Records {
		g.Records[i] = r.Bytes()
	}
	if err := r.Finish(); err != nil {
		return Group{}, false, &coding.DamageError{Object: p.Object(), Reason: err.Error()}
	}
	return g, true, nil
}
