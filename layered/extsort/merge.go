package extsort

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"slices"
)

var errRunChanged = errors.New("reading a sorted run: the temporary file is not as it was written")

// runReader stands between a pair's key and its value. Only the pair that is
// next in order has its value read, so large values do not add up.
type runReader struct {
	run
	reader   *bufio.Reader
	sum      hash.Hash32
	key      []byte
	valueLen uint64
}

// next reads a key. At the end of the run it checks the checksum.
func (r *runReader) next() (ok bool, err error) {
	keyLen, err := binary.ReadUvarint(r.reader)
	if errors.Is(err, io.EOF) {
		if r.sum.Sum32() != r.checksum {
			return false, errRunChanged
		}
		return false, nil
	}
	if err == nil {
		r.valueLen, err = binary.ReadUvarint(r.reader)
	}
	if err != nil {
		return false, fmt.Errorf("reading a sorted run: %w", err)
	}
	if size := uint64(r.end - r.start); keyLen > size || r.valueLen > size {
		return false, errRunChanged
	}
	r.key = slices.Grow(r.key[:0], int(keyLen))[:keyLen]
	err = r.read(r.key)
	return err == nil, err
}

func (r *runReader) read(buffer []byte) error {
	if _, err := io.ReadFull(r.reader, buffer); err != nil {
		return fmt.Errorf("reading a sorted run: %w", err)
	}
	return nil
}

// runHeap has the run with the lowest key, and of those the oldest, on top.
type runHeap []*runReader

func (h runHeap) Len() int      { return len(h) }
func (h runHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)   { *h = append(*h, r.(*runReader)) }

func (h runHeap) Less(i, j int) bool {
	return cmp.Or(bytes.Compare(h[i].key, h[j].key), cmp.Compare(h[i].start, h[j].start)) < 0
}

func (h *runHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func (s *spill) startMerge(buffers int64) error {
	const smallest, largest = 512, 64 << 10
	bufferSize := int(min(max(buffers/int64(len(s.runs)), smallest), largest))
	s.readers = nil
	for _, run := range s.runs {
		r := &runReader{run: run, sum: crc32.New(castagnoli)}
		r.reader = bufio.NewReaderSize(io.TeeReader(io.NewSectionReader(s.file, run.start, run.end-run.start), r.sum), bufferSize)
		if ok, err := r.next(); err != nil {
			return err
		} else if ok {
			heap.Push(&s.readers, r)
		}
	}
	return nil
}

// next returns the lowest pair that is left.
func (s *spill) next() (key, value []byte, found bool, err error) {
	if len(s.readers) == 0 {
		return nil, nil, false, nil
	}
	r := s.readers[0]
	both := make([]byte, len(r.key)+int(r.valueLen))
	key, value = both[:len(r.key):len(r.key)], both[len(r.key):]
	copy(key, r.key)
	if err := r.read(value); err != nil {
		return nil, nil, false, err
	}
	switch more, err := r.next(); {
	case err != nil:
		return nil, nil, false, err
	case more:
		heap.Fix(&s.readers, 0)
	default:
		heap.Pop(&s.readers)
	}
	return key, value, true, nil
}
