package wire

import (
	"errors"
	"io"
	"slices"
)

const (
	readBufferSize = 16 << 10
	// maxDiscarded bounds how much of an oversized packet is read and thrown away.
	maxDiscarded = 1 << 30
)

// reader is the gate: it takes packets off the stream and refuses those that are
// too large. Memory follows the bytes that arrive, not the length announced.
type reader struct {
	source     io.Reader
	buffer     []byte
	start, end int  // buffer[start:end] is read but not yet returned
	unnumbered bool // the packets come in frames, which have the numbers
}

func newReader(source io.Reader) reader {
	return reader{source: source, buffer: make([]byte, readBufferSize)}
}

func (r *reader) buffered() []byte { return r.buffer[r.start:r.end] }

// hasMore reports whether any byte is left, and waits for one unless the source has
// ended. The last packet stays valid.
func (r *reader) hasMore() bool {
	if r.start == r.end {
		r.buffer, r.start = make([]byte, readBufferSize), 0
		r.end, _ = io.ReadAtLeast(r.source, r.buffer, 1) // The next read meets the error again.
	}
	return r.start < r.end
}

// next returns the next packet, valid until the next call. It checks the packet's
// number against sequence, and advances that.
func (r *reader) next(sequence *uint8, limit int) ([]byte, error) {
	length, err := r.header(sequence)
	if err != nil {
		return nil, err
	}
	if length > min(len(r.buffer), limit) {
		return r.assemble(length, sequence, limit)
	}
	return r.take(length)
}

func (r *reader) header(sequence *uint8) (length int, err error) {
	header, err := r.take(headerSize)
	if err != nil {
		return 0, err
	}
	expected := *sequence
	if *sequence = header[3] + 1; header[3] != expected && !r.unnumbered {
		return 0, errOutOfOrder
	}
	return int(header[0]) | int(header[1])<<8 | int(header[2])<<16, nil
}

// take returns the next n bytes, which must fit the buffer.
func (r *reader) take(n int) ([]byte, error) {
	if r.end-r.start < n {
		r.start, r.end = 0, copy(r.buffer, r.buffered())
		read, err := io.ReadAtLeast(r.source, r.buffer[r.end:], n-r.end)
		if r.end += read; err != nil {
			return nil, err
		}
	}
	r.start += n
	return r.buffer[r.start-n : r.start : r.start], nil
}

// assemble reads a large packet, in as many fragments as it has. One past the
// limit is still read to its end, since a client that is busy sending would see
// a broken connection and not the error.
func (r *reader) assemble(length int, sequence *uint8, limit int) (packet []byte, err error) {
	for total := length; total <= maxDiscarded; total += length {
		if total > limit {
			packet = nil
			err = r.discard(length)
		} else {
			packet, err = r.appendTo(packet, length)
		}
		if err != nil {
			return nil, err
		}
		if length < maxFragment {
			if total > limit {
				break
			}
			return packet, nil
		}
		if length, err = r.header(sequence); err != nil {
			return nil, err
		}
	}
	return nil, errPacketTooLarge
}

func (r *reader) appendTo(packet []byte, n int) ([]byte, error) {
	ready := min(n, r.end-r.start)
	packet = append(packet, r.buffer[r.start:r.start+ready]...)
	r.start += ready
	for n -= ready; n > 0; {
		step := min(n, max(len(packet), 64*readBufferSize))
		packet = slices.Grow(packet, step)
		if _, err := io.ReadFull(r.source, packet[len(packet):len(packet)+step]); err != nil {
			return nil, err
		}
		packet, n = packet[:len(packet)+step], n-step
	}
	return packet, nil
}

func (r *reader) discard(n int) error {
	for n > 0 {
		skipped, err := r.take(min(n, len(r.buffer)))
		if err != nil {
			return errors.Join(errPacketTooLarge, err)
		}
		n -= len(skipped)
	}
	return nil
}
