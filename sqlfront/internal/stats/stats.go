// Package stats knows roughly what a table holds, from a sample of its rows.
//
// The sample is a few runs of neighbouring rows, spread evenly over the table, so it costs
// few pages. It is taken when a plan first needs it, lives with the table's handle, and is
// taken again when the table has doubled or halved. Nothing is stored.
package stats

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const (
	sampleRuns, runLength = 32, 12
	// longestField is how much of a string is kept.
	longestField = 128
)

// Table is a sample of one table. It is safe for concurrent use.
type Table struct {
	table rowstore.Table
	size  int64
	rows  []codec.Row
	whole bool // the sample is the table

	mu       sync.Mutex
	distinct map[string]float64 // by a list of positions
}

// Of returns a table's sample. After an error it is empty.
func Of(txn *rowstore.Txn, table rowstore.Table) (*Table, error) {
	size, err := txn.EstimateRows(table)
	if known, _ := table.Sample.Load().(*Table); known != nil && size <= 2*known.size && known.size <= 2*size {
		return known, nil
	}
	t := &Table{table: table, size: size, distinct: map[string]float64{}, whole: size <= sampleRuns*runLength}
	if err == nil {
		err = txn.SampleRows(table, sampleRuns, runLength, t.add)
	}
	if err == nil {
		table.Sample.Store(t)
	}
	return t, err
}

func (t *Table) add(row *codec.Row) {
	var kept codec.Row
	kept.Reset(t.table.Definition.Slots)
	for _, column := range t.table.Columns {
		field := row.Field(column.Slot)
		if len(field) > longestField && column.Codec.ValueType().IsString() {
			field = field[:longestField]
		}
		if len(field) <= longestField {
			kept.SetField(column.Slot, bytes.Clone(field))
		}
	}
	t.rows = append(t.rows, kept)
}

// Len returns the number of rows in the sample.
func (t *Table) Len() int { return len(t.rows) }

// Value returns a column of a row of the sample, or NULL if it cannot be read.
func (t *Table) Value(row, position int) value.Value {
	column := t.table.Columns[position]
	v, _ := column.Codec.Read(t.rows[row].Field(column.Slot)) // Whoever reads the table reports the damage.
	return v
}

// Distinct estimates how many values, at least 1, the columns at some positions take together.
func (t *Table) Distinct(txn *rowstore.Txn, positions []int) float64 {
	if len(positions) == 0 || len(t.rows) == 0 {
		return 1
	}
	var name []byte
	for _, position := range positions {
		name = binary.AppendUvarint(name, uint64(position))
	}
	t.mu.Lock()
	values, known := t.distinct[string(name)]
	t.mu.Unlock()
	if known {
		return values
	}
	if values, known = t.byIndex(txn, positions); !known {
		values = t.bySample(positions)
	}
	values = max(values, 1)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.distinct[string(name)] = values
	return values
}
