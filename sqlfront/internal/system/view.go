package system

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/compat/scalar"
	"github.com/layersql/layersql/sqlfront/internal/result"
)

var nameType = types.MustCreateString(sqltypes.VarChar, 255, compat.DefaultCollation)

// column is a name and a type.
type column struct {
	name string
	kind sql.Type
}

// field is a column whose value comes from a T.
type field[T any] struct {
	column
	value func(T) any
}

type integer interface {
	~int | ~int64 | ~uint64
}

// number is signed, so that differences can be taken in SQL.
func number[T any, N integer](name string, get func(T) N) field[T] {
	return field[T]{column{name, types.Int64}, func(t T) any { return int64(get(t)) }}
}

func text[T any](name string, get func(T) string) field[T] {
	return field[T]{column{name, nameType}, func(t T) any { return get(t) }}
}

func longText[T any](name string, get func(T) string) field[T] {
	f := text(name, get)
	f.kind = types.LongText
	return f
}

func flag[T any](name string, get func(T) bool) field[T] {
	return field[T]{column{name, types.Boolean}, func(t T) any {
		if get(t) {
			return int8(1)
		}
		return int8(0)
	}}
}

// when returns the field with NULL for whatever fails a test.
func (f field[T]) when(known func(T) bool) field[T] {
	return field[T]{f.column, func(t T) any {
		if !known(t) {
			return nil
		}
		return f.value(t)
	}}
}

func seconds[T any](name string, get func(T) time.Duration) field[T] {
	return field[T]{column{name, types.Float64}, func(t T) any { return get(t).Round(time.Microsecond).Seconds() }}
}

// zoned is an instant that is shown in the session's zone, as a point is read.
type zoned time.Time

// instant is NULL for the zero time.
func instant[T any](name string, get func(T) time.Time) field[T] {
	return field[T]{column{name, types.DatetimeMaxPrecision}, func(t T) any {
		return either[any](get(t).IsZero(), nil, zoned(get(t)))
	}}
}

func localize(ctx *sql.Context, row sql.Row) {
	for i, value := range row {
		if at, ok := value.(zoned); ok {
			row[i] = scalar.ZoneOf(ctx).Reading(time.Time(at))
		}
	}
}

func rowOf[T any](t T, fields []field[T]) sql.Row {
	row := make(sql.Row, len(fields))
	for i, f := range fields {
		row[i] = f.value(t)
	}
	return row
}

// view is the definition of a system table.
type view struct {
	columns []column
	rows    func(*sql.Context, *engine.Node) ([]sql.Row, error)
}

func newView[T any](list func(*sql.Context, *engine.Node) ([]T, error), fields ...field[T]) view {
	v := view{rows: func(ctx *sql.Context, node *engine.Node) ([]sql.Row, error) {
		items, err := list(ctx, node)
		rows := make([]sql.Row, len(items))
		for i, item := range items {
			rows[i] = rowOf(item, fields)
			localize(ctx, rows[i])
		}
		return rows, err
	}}
	for _, f := range fields {
		v.columns = append(v.columns, f.column)
	}
	return v
}

// fromMemory adapts a list that cannot fail.
func fromMemory[T any](list func(*engine.Node) []T) func(*sql.Context, *engine.Node) ([]T, error) {
	return func(_ *sql.Context, node *engine.Node) ([]T, error) { return list(node), nil }
}

// report is the one row that a procedure returns.
func report[T any](t T, fields ...field[T]) result.Table {
	table := result.Table{Rows: []sql.Row{rowOf(t, fields)}}
	for _, f := range fields {
		table.Columns = append(table.Columns, result.Column{Name: f.name, Type: f.kind})
	}
	return table
}
