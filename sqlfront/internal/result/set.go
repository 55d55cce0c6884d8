package result

import (
	"cmp"
	"errors"
	"io"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Column describes one column of a result. Each of its values is NULL, or has the kind of its Type.
type Column struct {
	Name, OriginalName   string
	Table, OriginalTable string
	Database             string
	Type                 value.Type
	Nullable             bool
	// Traits are those of the stored column that it shows, if there is one.
	Traits Traits
}

// Rows is a stream of rows.
type Rows interface {
	// Next returns io.EOF after the last row. The slice is valid until the next call.
	Next() ([]value.Value, error)
	// Close is called exactly once, whether or not the rows were all read.
	Close() error
}

// Each reads rows to their end or until visit fails, and closes them.
func Each(rows Rows, visit func([]value.Value) error) (err error) {
	for err == nil {
		var row []value.Value
		if row, err = rows.Next(); err == nil {
			err = visit(row)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return cmp.Or(err, rows.Close())
}

// Set is one result: rows if Columns is not nil, and otherwise the counts of an OK packet.
type Set struct {
	Columns []Column
	Rows    Rows

	Affected uint64
	InsertID uint64
	Info     string
}

// TextType is that of the text in the answer to a command.
var TextType = value.StringType(1024, value.DefaultCollation)

// Text describes columns of text that belong to no table.
func Text(names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Type: TextType, Nullable: true}
	}
	return columns
}

// Table is a result that is held whole.
type Table struct {
	Columns []Column
	Rows    [][]value.Value
}

// Add appends a row.
func (t *Table) Add(row ...value.Value) { t.Rows = append(t.Rows, row) }

// Set returns the table as a stream.
func (t Table) Set() Set {
	return Set{Columns: t.Columns, Rows: &heldRows{rest: t.Rows}}
}

// Keep returns a copy of a row that keeps no page alive.
func Keep(row []value.Value) []value.Value {
	kept := make([]value.Value, len(row))
	for i, v := range row {
		kept[i] = v.Clone()
	}
	return kept
}

// RowSize estimates the bytes that a kept row takes.
func RowSize(row []value.Value) int64 {
	const sliceSize = 24
	size := int64(sliceSize)
	for _, v := range row {
		size += v.Size()
	}
	return size
}

type heldRows struct{ rest [][]value.Value }

func (h *heldRows) Next() ([]value.Value, error) {
	if len(h.rest) == 0 {
		return nil, io.EOF
	}
	row := h.rest[0]
	h.rest = h.rest[1:]
	return row, nil
}

func (*heldRows) Close() error { return nil }
