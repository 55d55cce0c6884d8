package exec

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"encoding/binary"
	"errors"
	"io"
)

// sortedRuns is a file of runs. Each record is the size of its key, its whole size, its key and its row.
type sortedRuns struct {
	run     *Run
	file    *spillFile
	ends    []int64
	header  []byte
	readers runHeap
}

func newSortedRuns(r *Run) (*sortedRuns, error) {
	file, err := newSpillFile(r.Budget)
	if err != nil {
		return nil, err
	}
	return &sortedRuns{run: r, file: file}, nil
}

func (s *sortedRuns) add(record []byte, keySize uint32) error {
	s.header = binary.AppendUvarint(binary.AppendUvarint(s.header[:0], uint64(keySize)), uint64(len(record)))
	if err := s.file.write(s.header); err != nil {
		return err
	}
	return s.file.write(record)
}

func (s *sortedRuns) endRun() { s.ends = append(s.ends, s.file.size) }

func (s *sortedRuns) startMerge() error {
	const smallest, largest = 512, 64 << 10
	bufferSize := int(min(max(s.run.SortBuffer/int64(len(s.ends)), smallest), largest))
	start := int64(0)
	for number, end := range s.ends {
		section, err := s.file.section(start, end-start)
		if err != nil {
			return err
		}
		r := &runReader{number: number, input: bufio.NewReaderSize(section, bufferSize)}
		if found, err := r.advance(); err != nil {
			return err
		} else if found {
			s.readers = append(s.readers, r)
		}
		start = end
	}
	heap.Init(&s.readers)
	return nil
}

// next returns the lowest record that is left. Its bytes are never written again.
func (s *sortedRuns) next() (key, row []byte, found bool, err error) {
	if len(s.readers) == 0 {
		return nil, nil, false, nil
	}
	lowest := s.readers[0]
	key, row = lowest.key, lowest.row
	if found, err = lowest.advance(); found {
		heap.Fix(&s.readers, 0)
	} else {
		heap.Pop(&s.readers)
	}
	return key, row, err == nil, err
}

type runReader struct {
	number   int
	input    *bufio.Reader
	key, row []byte
}

func (r *runReader) advance() (bool, error) {
	keySize, err := binary.ReadUvarint(r.input)
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	var size uint64
	if err == nil {
		size, err = binary.ReadUvarint(r.input)
	}
	record := make([]byte, size)
	if err == nil {
		_, err = io.ReadFull(r.input, record)
	}
	if err != nil {
		return false, errSpill(err)
	}
	r.key, r.row = record[:keySize], record[keySize:]
	return true, nil
}

// runHeap orders readers by their keys. Of equal ones, the earlier run's comes first.
type runHeap []*runReader

func (h runHeap) Len() int      { return len(h) }
func (h runHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)   { *h = append(*h, r.(*runReader)) }

func (h runHeap) Less(i, j int) bool {
	return cmp.Or(bytes.Compare(h[i].key, h[j].key), h[i].number-h[j].number) < 0
}

func (h *runHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
