package wire

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/charset"
	"github.com/layersql/layersql/sqlfront/internal/field"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// layout is the description of a result's columns, encoded once for as long as
// the pipeline returns the same slice of them.
type layout struct {
	binary bool // rows go in the format of prepared statements

	first     *pipeline.Column
	charset   sql.CharacterSetID
	collation sql.CollationID // the connection's
	fields    []field.Field
	packets   writer
}

func (l *layout) describe(columns []pipeline.Column, settings *variables.Settings) {
	results, collation := settings.Results, settings.Collation
	sameColumns := len(columns) == len(l.fields) && (len(columns) == 0 || l.first == &columns[0])
	if sameColumns && l.charset == results && l.collation == collation {
		return
	}
	l.charset, l.collation = results, collation
	l.fields, l.packets.buffer = l.fields[:0], l.packets.buffer[:0]
	for i := range columns {
		l.first = &columns[0]
		f := field.Describe(&columns[i], results)
		if f.Collation != sql.Collation_binary && collation.CharacterSet() == results && results != sql.CharacterSet_binary {
			f.Collation = collation // A driver may know the width of a character only in the collation that it asked for.
		}
		l.fields = append(l.fields, f)
		l.packets.end(appendColumn(l.packets.begin(), &columns[i], f, results))
	}
}

func appendColumn(b []byte, column *pipeline.Column, f field.Field, results sql.CharacterSetID) []byte {
	const fixedSize, longestName = 12, 256
	for _, name := range [...]string{"def", column.Database, column.Table, column.OriginalTable, column.Name, column.OriginalName} {
		b = appendCounted(b, encode(clip(name, longestName), results))
	}
	b = appendUint32(appendUint16(append(b, fixedSize), uint16(f.Collation)), f.Length)
	return append(appendUint16(append(b, byte(f.Type)), uint16(f.Flags)), f.Decimals, 0, 0)
}

// encode returns a name or a message in the character set of results.
func encode(text string, results sql.CharacterSetID) string {
	set, _ := charset.Of(results) // In a set that no client may use, they stay in UTF-8.
	return set.Encode(text)
}

// clip keeps the first n characters. A column is named after its whole expression.
func clip(text string, n int) string {
	if len(text) > n {
		for at := range text {
			if n--; n < 0 {
				return text[:at]
			}
		}
	}
	return text
}
