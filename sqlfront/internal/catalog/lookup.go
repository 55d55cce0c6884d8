package catalog

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// readOf turns a lookup into ranges of keys. IsEmptyRange is not consulted: the
// library also sets it for <=> NULL.
func (t *table) readOf(ctx *sql.Context, lookup sql.IndexLookup) (read rowstore.Read, err error) {
	// The index may come from another mention of the table, with another handle.
	position := t.stored.Definition.IndexNamed(lookup.Index.ID())
	boxes, ok := lookup.Ranges.(sql.MySQLRangeCollection)
	if position < 0 || !ok {
		return read, fmt.Errorf("table %s cannot serve the lookup %s", t.name, lookup)
	}
	x := t.stored.Indexes[position]
	read = rowstore.Read{Index: x, Reverse: lookup.IsReverse}
	if x.Kind == codec.Spatial {
		return spatialRead(x, boxes), nil
	}
	intervals := make([]rowstore.Interval, 0, len(x.Parts))
	for _, box := range boxes {
		if intervals, err = appendIntervals(ctx, intervals[:0], x, box); err != nil {
			return read, err
		}
		r, possible, err := x.Range(intervals)
		if err != nil {
			return read, err
		}
		if possible {
			read.Ranges = append(read.Ranges, r)
		}
	}
	read.Ranges = rowstore.Disjoint(read.Ranges, read.Reverse)
	return read, nil
}

func appendIntervals(ctx *sql.Context, dst []rowstore.Interval, x *rowstore.Index, box sql.MySQLRange) ([]rowstore.Interval, error) {
	for i, side := range box[:min(len(box), len(x.Parts))] {
		lo, err := cutOf(ctx, x.Parts[i].Codec, side.LowerBound)
		if err != nil {
			return nil, err
		}
		hi, err := cutOf(ctx, x.Parts[i].Codec, side.UpperBound)
		if err != nil {
			return nil, err
		}
		dst = append(dst, rowstore.Interval{Lo: lo, Hi: hi})
	}
	return dst, nil
}

func cutOf(ctx *sql.Context, c *codec.Codec, bound sql.MySQLRangeCut) (cut rowstore.Cut, err error) {
	var value any
	switch bound := bound.(type) {
	case sql.BelowNull:
		return rowstore.Cut{}, nil
	case sql.AboveNull:
		return rowstore.Cut{Above: true}, nil
	case sql.Below:
		value = bound.Key
	case sql.Above:
		value, cut.Above = bound.Key, true
	}
	if value == nil { // Above all, or equal to NULL, which nothing is.
		return rowstore.Cut{Top: true}, nil
	}
	cut.Field, err = c.AppendField(ctx, []byte{}, value)
	return cut, err
}

// spatialRead serves a lookup whose bounds are two corners of a window.
func spatialRead(x *rowstore.Index, boxes sql.MySQLRangeCollection) rowstore.Read {
	if len(boxes) == 1 {
		below, _ := boxes[0][0].LowerBound.(sql.Below)
		above, _ := boxes[0][0].UpperBound.(sql.Above)
		lo, hasLo := below.Key.(types.Point)
		hi, hasHi := above.Key.(types.Point)
		if hasLo && hasHi {
			return rowstore.Read{Index: x, Ranges: rowstore.Window(lo.X, lo.Y, hi.X, hi.Y)}
		}
	}
	return rowstore.Read{Ranges: rowstore.Everything}
}
