package rowstore

import (
	"context"
	"math"

	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/proto/query"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// largestOf has the largest value of each type that AUTO_INCREMENT can fill.
var largestOf = map[query.Type]uint64{
	sqltypes.Int8: math.MaxInt8, sqltypes.Uint8: math.MaxUint8,
	sqltypes.Int16: math.MaxInt16, sqltypes.Uint16: math.MaxUint16,
	sqltypes.Int24: 1<<23 - 1, sqltypes.Uint24: 1<<24 - 1,
	sqltypes.Int32: math.MaxInt32, sqltypes.Uint32: math.MaxUint32,
	sqltypes.Int64: math.MaxInt64, sqltypes.Uint64: math.MaxUint64,
}

// Sequence is the series of generated values: Offset, Offset + Increment, and so
// on. The zero value counts from 1.
type Sequence struct{ Increment, Offset uint64 }

// after returns the first value above last, or largest if there is no such value.
// As in MySQL, a full column is then offered its largest value again.
func (s Sequence) after(last, largest uint64) uint64 {
	step, offset := max(s.Increment, 1), max(s.Offset, 1)
	if offset > step {
		offset = step
	}
	next := offset
	if last >= offset {
		next = last - (last-offset)%step + step
	}
	if next <= last || next > largest {
		return largest
	}
	return next
}

func (l *Layout) largestAutoIncrement() uint64 {
	if l.AutoIncrement != nil {
		if largest, ok := largestOf[l.AutoIncrement.Codec.Type().Type()]; ok {
			return largest
		}
	}
	return math.MaxUint64
}

// PeekAutoIncrement returns the value that the next row would get.
func (t Table) PeekAutoIncrement() uint64 {
	return Sequence{}.after(t.source.AutoIncrement().Last(), t.largestAutoIncrement())
}

// ExhaustedCounter is the value past which no counter can go.
const ExhaustedCounter = math.MaxUint64

// After returns the first value above last.
func (s Sequence) After(last uint64) uint64 { return s.after(last, ExhaustedCounter) }

// ReserveAutoIncrement uses up count values in a row, or as many as the column can hold. No rollback gives them back.
func (t *Txn) ReserveAutoIncrement(ctx context.Context, table Table, s Sequence, count uint64) (first, last uint64, err error) {
	if _, err := t.lockForWrite(ctx, table); err != nil {
		return 0, 0, err
	}
	counter, largest, step := table.source.AutoIncrement(), table.largestAutoIncrement(), max(s.Increment, 1)
	for {
		used := counter.Last()
		first = s.after(used, largest)
		last = first + min(count-1, (largest-first)/step)*step
		if first <= used || counter.CompareAndSwap(used, last) {
			return first, last, nil
		}
	}
}

// autoIncrementOf returns the value, if any, that a row takes from the counter.
func (l *Layout) autoIncrementOf(row *codec.Row) (uint64, bool) {
	if l.AutoIncrement == nil || row == nil {
		return 0, false
	}
	field := row.Field(l.AutoIncrement.Slot)
	v, err := codec.Int(field)
	return uint64(v), err == nil && !codec.Negative(field)
}

// SetAutoIncrement stages the next value, or the lowest above it that is past every row's.
func (t *Txn) SetAutoIncrement(ctx context.Context, table Table, next uint64) error {
	table, err := t.LockDefinition(ctx, table)
	if err != nil {
		return err
	}
	last := max(next, 1) - 1
	for _, x := range table.Indexes {
		if !x.IsOrdered() || len(x.Parts) == 0 || x.Parts[0].Column != table.AutoIncrement {
			continue
		}
		var highest Cursor
		if err := t.Scan(ctx, &highest, table, Read{Index: x, Ranges: Everything, Reverse: true, Lock: ForShare}); err != nil {
			return err
		}
		if highest.Next() {
			if used, ok := table.autoIncrementOf(highest.Row()); ok {
				last = max(last, used)
			}
		}
		if err := highest.Err(); err != nil {
			return err
		}
	}
	return t.stage(table, table.Definition, engine.Alteration{AutoIncrement: &last})
}
