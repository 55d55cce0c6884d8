package exec

import (
	"io"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// appendRow appends the values of some registers.
func appendRow(dst []byte, env *expr.Env, columns []expr.ColumnID) []byte {
	for _, id := range columns {
		dst = value.AppendBinary(dst, env.Columns[id])
	}
	return dst
}

// restoreRow is the reverse of appendRow. Strings go on sharing the row's bytes.
func restoreRow(row []byte, env *expr.Env, columns []expr.ColumnID) (err error) {
	for _, id := range columns {
		if env.Columns[id], row, err = value.ReadBinary(row); err != nil {
			return err
		}
	}
	return nil
}

// A chunk of rows starts small, for the many results that are, and grows to the largest size.
const (
	firstChunk   = 512
	largestChunk = 32 << 10
)

// arena copies bytes into chunks that it never writes again, so values may share them for good.
type arena struct{ chunks [][]byte }

// place is where an arena has some bytes.
type place struct{ chunk, offset, size uint32 }

// add returns the place of a copy of a row, and by how much the arena grew.
func (a *arena) add(row []byte) (at place, grown int) {
	size, last := len(row), len(a.chunks)-1
	if last < 0 || len(a.chunks[last])+size > cap(a.chunks[last]) {
		last++
		grown = max(size, min(firstChunk<<min(last, 8), largestChunk))
		a.chunks = append(a.chunks, make([]byte, 0, grown))
	}
	at = place{uint32(last), uint32(len(a.chunks[last])), uint32(size)}
	a.chunks[last] = append(a.chunks[last], row...)
	return at, grown
}

func (a *arena) at(p place) []byte { return a.chunks[p.chunk][p.offset:][:p.size] }

func (a *arena) reset() {
	clear(a.chunks)
	a.chunks = a.chunks[:0]
}

// rowBuffer keeps rows by their number. Once memory is short, each chunk that fills up goes to a file.
type rowBuffer struct {
	account
	arena
	places  []place
	encoded []byte

	file    *spillFile
	spilled map[uint32][2]int64 // the offset and size of each chunk in the file
	// loaded is the last chunk that was read back, since rows are mostly read in order.
	loaded      []byte
	loadedChunk uint32
}

func (b *rowBuffer) len() int { return len(b.places) }

// add keeps the values of some registers as a row.
func (b *rowBuffer) add(columns []expr.ColumnID) error {
	b.encoded = appendRow(b.encoded[:0], &b.run.Env, columns)
	at, grown := b.arena.add(b.encoded)
	b.places = append(b.places, at)
	const placeSize = 12
	if grown == 0 || at.chunk == 0 || !b.run.Budget.Crowded(b.held) {
		return b.charge(grown + placeSize)
	}
	if err := b.spill(at.chunk - 1); err != nil {
		return err
	}
	return b.charge(placeSize)
}

func (b *rowBuffer) spill(chunk uint32) (err error) {
	if b.file == nil {
		if b.file, err = newSpillFile(b.run.Budget); err != nil {
			return err
		}
		b.spilled = map[uint32][2]int64{}
	}
	full := b.chunks[chunk]
	b.spilled[chunk], b.chunks[chunk] = [2]int64{b.file.size, int64(len(full))}, nil
	return b.file.write(full)
}

// restore writes a row to some registers.
func (b *rowBuffer) restore(number int, columns []expr.ColumnID) error {
	at := b.places[number]
	if b.chunks[at.chunk] != nil {
		return restoreRow(b.at(at), &b.run.Env, columns)
	}
	if b.loaded == nil || b.loadedChunk != at.chunk {
		extent := b.spilled[at.chunk]
		section, err := b.file.section(extent[0], extent[1])
		if err != nil {
			return err
		}
		b.loaded, b.loadedChunk = make([]byte, extent[1]), at.chunk
		if _, err := io.ReadFull(section, b.loaded); err != nil {
			return errSpill(err)
		}
	}
	return restoreRow(b.loaded[at.offset:][:at.size], &b.run.Env, columns)
}

// release empties the buffer.
func (b *rowBuffer) release() {
	if len(b.places) == 0 {
		return
	}
	b.account.release()
	b.file.close()
	b.reset()
	b.places, b.file, b.spilled, b.loaded = b.places[:0], nil, nil, nil
	if cap(b.places) > idleSlots || cap(b.encoded) > firstChunk {
		b.places, b.encoded, b.chunks = nil, nil, nil
	}
}

// replay gives the rows of a buffer in order.
type replay struct {
	run     *Run
	columns []expr.ColumnID
	rows    *rowBuffer
	at      int
}

func (r *replay) next() (bool, error) {
	if r.at >= r.rows.len() {
		return false, nil
	}
	if err := r.run.tick(); err != nil {
		return false, err
	}
	r.at++
	return true, r.rows.restore(r.at-1, r.columns)
}

// saved has the values that some registers had.
type saved struct {
	columns []expr.ColumnID
	values  []value.Value
}

func newSaved(columns []expr.ColumnID) saved {
	return saved{columns, make([]value.Value, len(columns))}
}

func (s saved) save(env *expr.Env) {
	for i, id := range s.columns {
		s.values[i] = env.Columns[id]
	}
}

func (s saved) restore(env *expr.Env) {
	for i, id := range s.columns {
		env.Columns[id] = s.values[i]
	}
}

// unchanged reports whether the registers still have the values.
func (s saved) unchanged(env *expr.Env) bool {
	for i, id := range s.columns {
		if !value.Identical(env.Columns[id], s.values[i]) {
			return false
		}
	}
	return true
}
