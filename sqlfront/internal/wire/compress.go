package wire

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// With compression the stream of packets travels in frames, which need not end where packets do. A frame's header has its
// length, its number, and the length of its content, which is 0 if that is sent as it is. Frames are numbered as packets
// otherwise are, from 0 in each command, and neither side checks the numbers of the packets in them.
const (
	frameHeaderSize = 7
	// minCompressed is the shortest content that is worth compressing.
	minCompressed = 50
)

// algorithm compresses each frame by itself. Its state is shared, so an idle connection holds none.
type algorithm struct {
	compress func(to, content []byte) []byte
	// expand fills content, and fails if the frame holds less or more.
	expand func(content, frame []byte) error
}

var zlibWriters = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // The level exists.
	return w
}}

var zlibAlgorithm = algorithm{
	compress: func(to, content []byte) []byte {
		w, buffer := zlibWriters.Get().(*zlib.Writer), bytes.NewBuffer(to)
		defer zlibWriters.Put(w)
		w.Reset(buffer)
		_, _ = w.Write(content) // A buffer takes everything.
		_ = w.Close()
		return buffer.Bytes()
	},
	expand: func(content, frame []byte) error {
		r, err := zlib.NewReader(bytes.NewReader(frame))
		if err != nil {
			return err
		}
		if _, err := io.ReadFull(r, content); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, r, 1); !errors.Is(err, io.EOF) { // The checksum is tested at the end.
			return errUncompress
		}
		return nil
	},
}

// Their options are valid.
var (
	zstdEncoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	zstdDecoder, _ = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true))
)

var zstdAlgorithm = algorithm{
	compress: func(to, content []byte) []byte { return zstdEncoder.EncodeAll(content, to) },
	expand: func(content, frame []byte) error {
		expanded, err := zstdDecoder.DecodeAll(frame, content[:0:len(content)])
		if len(expanded) != len(content) {
			return errUncompress
		}
		return err
	},
}

// frameReader gives the content of a stream's frames.
type frameReader struct {
	algorithm
	source   reader
	content  []byte // what is left of the last frame's
	sequence uint8  // of the frame after it
}

func (f *frameReader) Read(p []byte) (int, error) {
	for len(f.content) == 0 {
		if err := f.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.content)
	if f.content = f.content[n:]; len(f.content) == 0 {
		f.content = nil
	}
	return n, nil
}

func (f *frameReader) advance() error {
	header, err := f.source.take(frameHeaderSize)
	if err != nil {
		return err
	}
	d := decoder{rest: header}
	length, sequence, expanded := d.uint(3), d.uint(1), d.uint(3)
	f.sequence = uint8(sequence) + 1
	frame, err := f.source.appendTo(nil, int(length))
	if err != nil || expanded == 0 {
		f.content = frame
		return err
	}
	content := make([]byte, expanded)
	if f.expand(content, frame) != nil {
		return errUncompress
	}
	f.content = content
	return nil
}

// frameWriter sends each write, which must fit a frame, as one.
type frameWriter struct {
	algorithm
	stream   io.Writer
	sequence uint8 // of the next frame
}

func (f *frameWriter) Write(content []byte) (int, error) {
	frame, expanded := make([]byte, frameHeaderSize, frameHeaderSize+len(content)), len(content)
	if expanded >= minCompressed {
		frame = f.compress(frame, content)
	}
	if expanded < minCompressed || len(frame)-frameHeaderSize >= expanded {
		frame, expanded = append(frame[:frameHeaderSize], content...), 0
	}
	header := appendUint32(frame[:0], uint32(len(frame)-frameHeaderSize)|uint32(f.sequence)<<24)
	copy(frame[len(header):], []byte{byte(expanded), byte(expanded >> 8), byte(expanded >> 16)})
	f.sequence++
	if _, err := f.stream.Write(frame); err != nil {
		return 0, err
	}
	return len(content), nil
}

// compression is both directions of a connection. Its reader is guarded as the connection's is.
type compression struct {
	in  frameReader
	out frameWriter
}

// startCompression follows the OK that ends the login, if the client has asked for it.
func (c *conn) startCompression() {
	var chosen algorithm
	switch {
	case c.can(capabilityZlib):
		chosen = zlibAlgorithm
	case c.can(capabilityZstd):
		chosen = zstdAlgorithm
	default:
		return
	}
	c.flush()
	c.reading.Lock()
	defer c.reading.Unlock()
	c.compression = &compression{frameReader{algorithm: chosen, source: c.in}, frameWriter{algorithm: chosen, stream: c.stream}}
	c.in = newReader(&c.compression.in)
	c.in.unnumbered = true
}

// write sends packets, of which there may be at most maxFragment bytes.
func (c *conn) write(packets []byte) (err error) {
	if c.compression != nil {
		_, err = c.compression.out.Write(packets)
	} else {
		_, err = c.stream.Write(packets)
	}
	return err
}

// numberFrom sets the number of the next packet, and of the next frame.
func (c *conn) numberFrom(sequence uint8) {
	c.out.sequence = sequence
	if c.compression != nil {
		c.compression.out.sequence = sequence
	}
}
