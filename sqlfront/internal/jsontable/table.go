// Package jsontable makes the rows of JSON_TABLE out of a document.
//
// A path gives one row for each value that it selects. If it has nested paths, the row
// is repeated for each row of the first of those, then for each of the second, and so on,
// with NULL in the columns of the others. If none of them gives a row, it stands once.
package jsontable

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Level is one COLUMNS clause, and the path before it.
type Level struct {
	Path    jsonpath.Path
	Columns []Column
	Nested  []Level
}

// Rows hands to emit the rows, each of this many columns, that the level makes of a document.
func (l *Level) Rows(env *expr.Env, document any, width int, emit func([]value.Value) error) error {
	t := table{env: env, row: make([]value.Value, width), emit: emit}
	return t.add(l, document)
}

// table makes rows.
type table struct {
	env     *expr.Env
	row     []value.Value // the columns of the levels that are open; the rest are NULL
	emit    func([]value.Value) error
	emitted int
}

func (t *table) add(l *Level, parent any) error {
	for i, item := range l.Path.Find(nil, parent) {
		if err := t.addItem(l, item, i+1); err != nil {
			return err
		}
	}
	for _, c := range l.Columns {
		t.row[c.Position] = value.Value{}
	}
	return t.env.Ctx.Err()
}

func (t *table) addItem(l *Level, item any, ordinal int) (err error) {
	for i := range l.Columns {
		c := &l.Columns[i]
		if t.row[c.Position], err = c.read(&t.env.Context, item, ordinal); err != nil {
			return err
		}
	}
	before := t.emitted
	for i := range l.Nested {
		if err := t.add(&l.Nested[i], item); err != nil {
			return err
		}
	}
	if t.emitted > before {
		return nil
	}
	t.emitted++
	return t.emit(t.row)
}
