package sqlfront

import (
	"context"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// Column describes one column of a result.
type Column struct {
	Name    string
	Type    string // without a length, such as "VARCHAR" or "UNSIGNED INT"
	Numeric bool   // values are numbers
	Binary  bool   // values are bytes that need not be text
}

// Rows streams the results of [Conn.Query]. A statement holds its snapshot and
// locks until its rows are read or closed.
type Rows struct {
	ctx     context.Context
	session *pipeline.Conn
	source  *pipeline.Result // nil once closed
	err     error

	columns []Column
	result  Result
	values  [][]byte
	text    []byte // holds values
}

func (r *Rows) describe() {
	r.columns = make([]Column, len(r.source.Columns))
	for i := range r.columns {
		column := &r.source.Columns[i]
		f := field.Describe(column, r.session.Settings().Results)
		r.columns[i] = Column{Name: column.Name, Type: f.TypeName(), Numeric: f.Numeric(), Binary: f.Binary()}
	}
	r.values = make([][]byte, len(r.columns))
	r.result = Result{RowsAffected: r.source.Affected, LastInsertID: r.source.InsertID, Info: r.source.Info}
	r.result.Warnings = int(r.session.Warnings())
}

// Columns describes the current result. A statement without rows has none.
func (r *Rows) Columns() []Column { return r.columns }

// Next moves to the next row of the current result.
func (r *Rows) Next() bool {
	if !r.advance() {
		return false
	}
	if r.text == nil {
		r.text = []byte{} // an empty value is not NULL
	}
	r.text = r.text[:0]
	for i, v := range r.source.Row()[:len(r.values)] {
		if r.values[i] = nil; v.IsNull() {
			continue
		}
		text := r.source.AppendText(r.text, i)
		r.text, r.values[i] = text, text[len(r.text):len(text):len(text)]
	}
	return true
}

func (r *Rows) advance() bool {
	if r.source == nil || r.err != nil || len(r.columns) == 0 {
		return false
	}
	if r.source.Next() {
		return true
	}
	r.result.Warnings = int(r.session.Warnings())
	r.check(r.source.Err())
	return false
}

// Values returns the current row, valid until the next call of Next. NULL is nil.
func (r *Rows) Values() [][]byte { return r.values }

// NextResultSet skips the rest of the current result and moves to the next, if
// there is one.
func (r *Rows) NextResultSet() bool {
	for r.advance() {
		continue
	}
	if r.source == nil || r.err != nil || !r.source.More() || !r.check(r.source.NextResult()) {
		return false
	}
	r.describe()
	return true
}

// Result returns the counts of the current result. Its warnings are complete once
// the rows are read.
func (r *Rows) Result() Result { return r.result }

// Err returns the error that ended the rows, if one did.
func (r *Rows) Err() error { return r.err }

// Close runs the statements that remain, and returns the first error of them all.
func (r *Rows) Close() error {
	if r.source != nil {
		r.check(r.source.Close())
		r.source = nil
	}
	return r.err
}

// check keeps the first error, and reports whether there is none.
func (r *Rows) check(err error) bool {
	if r.err == nil {
		r.err = statementError(r.ctx, err)
	}
	return r.err == nil
}
