package rowstore

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A spatial index is a quadtree laid out in key order. A coordinate maps to the
// first 32 bits of its ordered form, and a point to those bits of x and y
// interleaved. A cell of level n is the first 2n bits of the points within it.
// A geometry is filed under the smallest cell that holds its bounding box.
const (
	deepestLevel = 32
	boxSize      = 32
)

type box struct{ minX, minY, maxX, maxY float64 }

// isEmpty reports whether the box is that of a geometry without points.
func (b box) isEmpty() bool { return !(b.minX <= b.maxX && b.minY <= b.maxY) }

// meets reports whether a stored box may touch b.
func (b box) meets(stored []byte) (bool, error) {
	if len(stored) != boxSize {
		return false, codec.ErrMalformed
	}
	at := func(i int) float64 { return math.Float64frombits(binary.BigEndian.Uint64(stored[8*i:])) }
	o := box{at(0), at(1), at(2), at(3)}
	return o.isEmpty() || o.minX <= b.maxX && b.minX <= o.maxX && o.minY <= b.maxY && b.minY <= o.maxY, nil
}

func grid(coordinate float64) uint32 { return uint32(value.OrderedBits(coordinate) >> 32) }

func interleave(x, y uint32) (z uint64) {
	for bit := deepestLevel - 1; bit >= 0; bit-- {
		z = z<<2 | uint64(x>>bit&1)<<1 | uint64(y>>bit&1)
	}
	return z
}

func cellOf(z uint64, level int) uint64 { return z >> (2 * (deepestLevel - level)) }

func appendCell(dst []byte, level int, cell uint64) []byte {
	return binary.BigEndian.AppendUint64(append(dst, byte(level)), cell)
}

func spatialRowKey(key []byte) ([]byte, error) {
	const cellSize = 1 + 8
	if len(key) <= cellSize {
		return nil, codec.ErrMalformed
	}
	return key[cellSize:], nil
}

func (b *batch) addBox(x *Index, row *codec.Row, rowKey []byte) error {
	value, err := x.Parts[0].Codec.Value(row.Field(x.Parts[0].Slot))
	geometry, ok := value.(types.GeometryValue)
	if !ok {
		return err
	}
	var o box
	o.minX, o.minY, o.maxX, o.maxY = geometry.BBox()
	lo, hi := interleave(grid(o.minX), grid(o.minY)), interleave(grid(o.maxX), grid(o.maxY))
	level := bits.LeadingZeros64(lo^hi) / 2
	if o.isEmpty() {
		level = 0
	}
	key := b.keep(append(appendCell(b.arena, level, cellOf(lo, level)), rowKey...))
	grown := b.arena
	for _, edge := range []float64{o.minX, o.minY, o.maxX, o.maxY} {
		grown = binary.BigEndian.AppendUint64(grown, math.Float64bits(edge))
	}
	b.entries = append(b.entries, entry{index: x, key: key, value: b.keep(grown)})
	return nil
}

// span is the numbers from lo to hi, both included.
type span[N uint32 | uint64] struct{ lo, hi N }

// halves cuts a span at the coarsest grid line within it.
func halves(lo, hi uint32) []span[uint32] {
	if lo == hi {
		return []span[uint32]{{lo, hi}}
	}
	shift := bits.Len32(lo^hi) - 1
	line := hi >> shift << shift
	return []span[uint32]{{lo, line - 1}, {line, hi}}
}

// Window selects the rows of a spatial index whose bounding boxes touch the given one.
func Window(minX, minY, maxX, maxY float64) []Range {
	window := &box{minX, minY, maxX, maxY}
	if window.isEmpty() {
		return Everything
	}
	// A small window across a coarse grid line spans most of the keys; its quarters do not.
	var quarters []span[uint64]
	for _, x := range halves(grid(minX), grid(maxX)) {
		for _, y := range halves(grid(minY), grid(maxY)) {
			quarters = append(quarters, span[uint64]{interleave(x.lo, y.lo), interleave(x.hi, y.hi)})
		}
	}
	slices.SortFunc(quarters, func(a, b span[uint64]) int { return cmp.Compare(a.lo, b.lo) })
	var ranges []Range
	for level := 0; level <= deepestLevel; level++ {
		var cells []span[uint64]
		for _, quarter := range quarters {
			lo, hi := cellOf(quarter.lo, level), cellOf(quarter.hi, level)
			if last := len(cells) - 1; last >= 0 && lo <= cells[last].hi {
				cells[last].hi = max(cells[last].hi, hi)
			} else {
				cells = append(cells, span[uint64]{lo, hi})
			}
		}
		for _, c := range cells {
			ranges = append(ranges, Range{
				Lo: appendCell(nil, level, c.lo), Hi: append(appendCell(nil, level, c.hi), codec.Past), window: window,
			})
		}
	}
	return ranges
}
