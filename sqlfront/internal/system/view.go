package system

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var nameType = value.StringType(255, value.DefaultCollation)

// column is a name and a type.
type column struct {
	name string
	kind value.Type
}

// field is a column whose value comes from a T.
type field[T any] struct {
	column
	value func(T) value.Value
}

type integer interface {
	~int | ~int64 | ~uint64
}

// number is signed, so that differences can be taken in SQL.
func number[T any, N integer](name string, get func(T) N) field[T] {
	return field[T]{column{name, value.BigIntType}, func(t T) value.Value { return value.Int(int64(get(t))) }}
}

func text[T any](name string, get func(T) string) field[T] {
	return field[T]{column{name, nameType}, func(t T) value.Value { return value.String(get(t)) }}
}

func longText[T any](name string, get func(T) string) field[T] {
	f := text(name, get)
	f.kind = value.StringType(-1, value.DefaultCollation)
	return f
}

func flag[T any](name string, get func(T) bool) field[T] {
	boolean := value.Type{Base: value.TinyInt, Length: 3, DisplayWidth: 1}
	return field[T]{column{name, boolean}, func(t T) value.Value { return value.Bool(get(t)) }}
}

// moment is a time in UTC, or NULL for the zero time.
func moment[T any](name string, get func(T) time.Time) field[T] {
	f := field[T]{column{name, value.DatetimeType(value.MaxPrecision)}, func(t T) value.Value { return value.CivilOf(get(t).UTC()).Value() }}
	return f.when(func(t T) bool { return !get(t).IsZero() })
}

// instant is shown in the session's zone, as a point is read. It is NULL for the zero time.
func instant[T any](name string, get func(T) time.Time) field[T] {
	f := field[T]{column{name, value.TimestampType(value.MaxPrecision)}, func(t T) value.Value { return value.InstantOf(get(t)).Value() }}
	return f.when(func(t T) bool { return !get(t).IsZero() })
}

// when returns the field with NULL for whatever fails a test.
func (f field[T]) when(known func(T) bool) field[T] {
	return field[T]{f.column, func(t T) value.Value {
		if !known(t) {
			return value.Value{}
		}
		return f.value(t)
	}}
}

func seconds[T any](name string, get func(T) time.Duration) field[T] {
	return field[T]{column{name, value.DoubleType}, func(t T) value.Value { return value.Float(get(t).Round(time.Microsecond).Seconds()) }}
}

func rowOf[T any](t T, fields []field[T]) []value.Value {
	row := make([]value.Value, len(fields))
	for i, f := range fields {
		row[i] = f.value(t)
	}
	return row
}

// view is the definition of a system table.
type view struct {
	columns []result.Column
	rows    func(*sql.Context, *engine.Node) ([][]value.Value, error)
}

func newView[T any](list func(*sql.Context, *engine.Node) ([]T, error), fields ...field[T]) view {
	return view{columnsOf(fields), func(ctx *sql.Context, node *engine.Node) ([][]value.Value, error) {
		items, err := list(ctx, node)
		rows := make([][]value.Value, len(items))
		for i, item := range items {
			rows[i] = rowOf(item, fields)
		}
		return rows, err
	}}
}

func columnsOf[T any](fields []field[T]) (columns []result.Column) {
	for _, f := range fields {
		columns = append(columns, result.Column{Name: f.name, Type: f.kind, Nullable: true})
	}
	return columns
}

// fromMemory adapts a list that cannot fail.
func fromMemory[T any](list func(*engine.Node) []T) func(*sql.Context, *engine.Node) ([]T, error) {
	return func(_ *sql.Context, node *engine.Node) ([]T, error) { return list(node), nil }
}

// report is the one row that a procedure returns.
func report[T any](t T, fields ...field[T]) result.Table {
	return result.Table{Columns: columnsOf(fields), Rows: [][]value.Value{rowOf(t, fields)}}
}
