package commitlog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/layersql/layersql/engine/internal/store"
)

var (
	// ErrFenced reports that the term has a successor. The seal says whether the
	// group counts.
	ErrFenced = errors.New("another node has claimed a newer term")
	// ErrUnknown marks a failure after which the group may be in the log, now or
	// later. Nothing else may be appended until Retry succeeds.
	ErrUnknown = errors.New("the write may or may not have happened")
)

// MaxRecords is the most that one group may hold.
const MaxRecords = 1024

const (
	// A segment grows by zeros ahead of its groups, since syncing a write inside
	// a file is cheaper than syncing a new length. It grows by its own size,
	// within these bounds.
	minGrowth = 16 << 10
	maxGrowth = 1 << 20
	// maxKeptBuffer is the largest frame whose memory is used again.
	maxKeptBuffer = 1 << 20
)

var zeros [windowSize + headerSize]byte

// Writer appends to the log of one term. It is for one goroutine at a time.
type Writer struct {
	log        *Log
	superseded func(context.Context) (bool, error)
	at         Position

	frame  []byte // the last group, kept for Retry
	header header

	file      store.File // the segment of at, or nil
	allocated int64
}

// NewWriter starts a term's log. superseded reports whether a newer term is claimed.
func (l *Log) NewWriter(at Position, superseded func(context.Context) (bool, error)) *Writer {
	return &Writer{log: l, superseded: superseded, at: at.rolled()}
}

// Position returns the place after the last group that is known to be durable.
func (w *Writer) Position() Position { return w.at }

// Roll makes the next group begin a new object.
func (w *Writer) Roll() {
	w.Close()
	w.at = w.at.rolled()
}

// Close releases the open segment. All that counts in it has been synced.
func (w *Writer) Close() {
	if w.file != nil {
		_ = w.file.Close()
	}
	w.file, w.allocated = nil, 0
}

// Append makes the records durable as one group. An error that is neither
// ErrFenced nor ErrUnknown means that they are not in the log and never will be.
func (w *Writer) Append(ctx context.Context, at time.Time, records [][]byte) error {
	w.frame, w.header = encodeFrame(w.frame, w.at, at, records)
	return w.Retry(ctx)
}

// Retry writes the last group again, byte for byte. After ErrUnknown, only its
// success or ErrFenced ends the doubt.
func (w *Writer) Retry(ctx context.Context) error {
	write := w.writeInPlace
	if w.log.Fences() {
		write = w.createObject
	}
	if err := write(ctx); err != nil {
		return err
	}
	w.at = w.log.after(w.at, w.header)
	if cap(w.frame) > maxKeptBuffer {
		w.frame = nil
	}
	return nil
}

func (w *Writer) createObject(ctx context.Context) error {
	name := w.at.Object()
	err := w.log.store.Create(ctx, name, w.frame)
	if !errors.Is(err, store.ErrExists) {
		return unknownUnlessRefused(err)
	}
	switch stored, err := w.log.store.Get(ctx, name); {
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return unknown(err)
	case bytes.Equal(stored, w.frame):
		return nil
	}
	// Only a claim ends a term. Without one, the store's answers disagree.
	switch superseded, err := w.superseded(ctx); {
	case err != nil:
		return unknown(err)
	case superseded:
		return ErrFenced
	}
	return unknown(fmt.Errorf("the store says that %s exists, but does not give back what was written there", name))
}

func (w *Writer) writeInPlace(ctx context.Context) error {
	if err := w.reserve(ctx, w.at.offset+int64(len(w.frame))); err != nil {
		return err
	}
	if err := w.file.WriteAt(w.frame, w.at.offset); err != nil {
		return unknownUnlessRefused(err)
	}
	if err := w.file.Sync(); err != nil {
		return unknown(err)
	}
	switch superseded, err := w.superseded(ctx); {
	case err != nil:
		return unknown(err)
	case superseded:
		return ErrFenced
	}
	return nil
}

// reserve opens the segment and fills it with zeros up to end at least. So a
// full disk refuses a group before any of it is written.
func (w *Writer) reserve(ctx context.Context, end int64) error {
	if w.file == nil {
		file, err := w.log.files.CreateFile(ctx, w.at.Object())
		if err != nil {
			return err
		}
		w.file = file
	}
	for w.allocated < end {
		// The kernel caches a large write as one unit, which it must then walk at
		// every small write and sync inside it. So the zeros go in small pieces.
		for size := w.allocated + min(max(w.allocated, minGrowth), maxGrowth); w.allocated < size; w.allocated += minGrowth {
			if err := w.file.WriteAt(zeros[:minGrowth], w.allocated); errors.Is(err, store.ErrFull) && w.allocated >= end {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func unknown(err error) error { return fmt.Errorf("%w: %w", ErrUnknown, err) }

func unknownUnlessRefused(err error) error {
	if err == nil || errors.Is(err, store.ErrNotWritten) {
		return err
	}
	return unknown(err)
}
