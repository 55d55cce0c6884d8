package exec

import (
	"bufio"
	"io"
	"os"

	"github.com/layersql/layersql/sqlfront/internal/budget"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const tempFileFailure sqlerr.Code = 1878

// spillFile is a temporary file that grows at its end, within the statement's sort space.
type spillFile struct {
	budget *budget.Budget
	file   *os.File
	writer *bufio.Writer
	size   int64
}

func errSpill(err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.New(tempFileFailure, "Temporary file write failure: %v", err)
}

func newSpillFile(b *budget.Budget) (*spillFile, error) {
	file, err := os.CreateTemp("", "layersql-spill-*")
	if err != nil {
		return nil, errSpill(err)
	}
	_ = os.Remove(file.Name()) // Where an open file cannot be removed, close does it.
	const bufferSize = 64 << 10
	return &spillFile{budget: b, file: file, writer: bufio.NewWriterSize(file, bufferSize)}, nil
}

func (f *spillFile) write(data []byte) error {
	f.size += int64(len(data))
	if err := f.budget.ChargeDisk(int64(len(data))); err != nil {
		return err
	}
	_, err := f.writer.Write(data)
	return errSpill(err)
}

// section returns a reader of some bytes that have been written.
func (f *spillFile) section(offset, size int64) (*io.SectionReader, error) {
	return io.NewSectionReader(f.file, offset, size), errSpill(f.writer.Flush())
}

// close drops the file, which may be nil.
func (f *spillFile) close() {
	if f == nil {
		return
	}
	// Nothing in it is needed again, so no failure here matters.
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
	_ = f.budget.ChargeDisk(-f.size)
}
