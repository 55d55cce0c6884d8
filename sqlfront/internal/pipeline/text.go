package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// AppendText appends a value of the current row, which must not be NULL, as the
// text protocol carries it.
func (r *Result) AppendText(b []byte, column int) []byte {
	t, v, settings := &r.Columns[column].Type, r.row[column], r.conn.Settings()
	switch kind := v.Kind(); {
	case kind == value.KindJSON && settings.Results != sql.CharacterSet_utf8mb4:
		set := field.TextCollation(value.StringType(-1, value.DefaultCollation), settings.Results).CharacterSet()
		return append(b, value.Encode(r.printing.ToText(v, *t), set)...)
	case kind != value.KindString && kind != value.KindMember:
		r.printing.Zone = settings.TimeZone
		return value.AppendText(b, v, *t, &r.printing)
	case settings.Results == sql.CharacterSet_utf8mb4 || !t.IsText():
		return append(b, v.Str()...)
	}
	return append(b, value.Encode(v.Str(), field.TextCollation(*t, settings.Results).CharacterSet())...)
}

// Civil returns a date of the current row, which must not be NULL, as the connection's clock shows it.
func (r *Result) Civil(column int) value.Civil {
	v := r.row[column]
	if v.Kind() == value.KindInstant {
		return r.conn.Settings().TimeZone.Civil(v.Instant())
	}
	return v.Civil()
}
