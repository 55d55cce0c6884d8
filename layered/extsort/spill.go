package extsort

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// spill is the temporary file. A run is a series of pairs: two lengths, the key
// and the value.
type spill struct {
	file     *os.File
	unlinked bool
	writer   *bufio.Writer
	sum      hash.Hash32 // of the run that is being written
	lengths  []byte
	size     int64

	runs    []run
	readers runHeap
}

type run struct {
	start, end int64
	checksum   uint32
}

func newSpill() (*spill, error) {
	file, err := os.CreateTemp("", "layersql-sort-")
	if err != nil {
		return nil, fmt.Errorf("creating a file for sorting: %w", err)
	}
	// Where the system allows this, not even a crash leaves the file behind.
	s := &spill{file: file, unlinked: os.Remove(file.Name()) == nil, sum: crc32.New(castagnoli)}
	s.writer = bufio.NewWriterSize(io.MultiWriter(file, s.sum), 64<<10)
	return s, nil
}

func (s *spill) add(key, value []byte) {
	s.lengths = binary.AppendUvarint(binary.AppendUvarint(s.lengths[:0], uint64(len(key))), uint64(len(value)))
	for _, part := range [...][]byte{s.lengths, key, value} {
		_, _ = s.writer.Write(part) // The writer keeps its first error for endRun.
		s.size += int64(len(part))
	}
}

func (s *spill) endRun() error {
	if err := s.writer.Flush(); err != nil {
		return fmt.Errorf("writing a sorted run: %w", err)
	}
	r := run{end: s.size, checksum: s.sum.Sum32()}
	if len(s.runs) > 0 {
		r.start = s.runs[len(s.runs)-1].end
	}
	s.runs = append(s.runs, r)
	s.sum.Reset()
	return nil
}

// close ignores errors: nothing in the file is needed any more.
func (s *spill) close() {
	_ = s.file.Close()
	if !s.unlinked {
		_ = os.Remove(s.file.Name())
	}
}
