package embedded

import (
	"database/sql"
	"math"
	"reflect"

	library "github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// layout describes a result's columns to database/sql. It is worked out once for
// as long as the pipeline returns the same slice of them.
type layout struct {
	first   *pipeline.Column
	charset library.CharacterSetID
	names   []string
	fields  []field.Field
}

func (l *layout) describe(columns []pipeline.Column, charset library.CharacterSetID) {
	if len(columns) == len(l.fields) && (len(columns) == 0 || l.first == &columns[0]) && l.charset == charset {
		return
	}
	// The caller of Columns may keep the old names.
	l.charset, l.names, l.fields = charset, make([]string, len(columns)), l.fields[:0]
	for i := range columns {
		l.first, l.names[i] = &columns[0], columns[i].Name
		l.fields = append(l.fields, field.Describe(&columns[i], charset))
	}
}

func (l *layout) Columns() []string { return l.names }

func (l *layout) ColumnTypeDatabaseTypeName(i int) string { return l.fields[i].TypeName() }

func (l *layout) ColumnTypeNullable(i int) (nullable, ok bool) {
	return l.fields[i].Flags&field.NotNull == 0, true
}

func (l *layout) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	f := l.fields[i]
	decimals := int64(f.Decimals)
	switch f.Type {
	case field.Decimal:
		return int64(f.Length) - 1 - min(decimals, 1), decimals, true // without sign and point, as go-sql-driver counts
	case field.Datetime, field.Timestamp, field.Time:
		return decimals, decimals, true
	case field.Float, field.Double:
		return math.MaxInt64, math.MaxInt64, true
	}
	return 0, 0, false
}

// scanTypes are for a column that is NOT NULL, and for one that may be.
type scanTypes struct{ notNull, nullable reflect.Type }

func scanAs[NotNull, Nullable any]() scanTypes {
	return scanTypes{reflect.TypeFor[NotNull](), reflect.TypeFor[Nullable]()}
}

var (
	signedTypes = map[int]scanTypes{
		1: scanAs[int8, sql.NullInt64](), 2: scanAs[int16, sql.NullInt64](),
		4: scanAs[int32, sql.NullInt64](), 8: scanAs[int64, sql.NullInt64](),
	}
	unsignedTypes = map[int]scanTypes{
		1: scanAs[uint8, sql.NullInt64](), 2: scanAs[uint16, sql.NullInt64](),
		4: scanAs[uint32, sql.NullInt64](), 8: scanAs[uint64, sql.Null[uint64]](),
	}
	otherTypes = map[field.Type]scanTypes{
		field.Float: scanAs[float32, sql.NullFloat64](), field.Double: scanAs[float64, sql.NullFloat64](),
		field.Date: scanAs[sql.NullTime, sql.NullTime](), field.Datetime: scanAs[sql.NullTime, sql.NullTime](),
		field.Timestamp: scanAs[sql.NullTime, sql.NullTime](), field.Null: scanAs[*any, *any](),
	}
)

func (l *layout) ColumnTypeScanType(i int) reflect.Type {
	f := l.fields[i]
	types, known := otherTypes[f.Type]
	switch size := f.Type.IntegerSize(); {
	case known:
	case size > 0 && f.Flags&field.Unsigned != 0:
		types = unsignedTypes[size]
	case size > 0:
		types = signedTypes[size]
	case f.Binary():
		types = scanAs[[]byte, []byte]()
	default:
		types = scanAs[string, sql.NullString]()
	}
	if f.Flags&field.NotNull != 0 {
		return types.notNull
	}
	return types.nullable
}
