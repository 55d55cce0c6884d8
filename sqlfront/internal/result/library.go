package result

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Columns describes the rows of one of the library's schemas.
func Columns(schema sql.Schema) []Column {
	columns := make([]Column, len(schema))
	for i, c := range schema {
		columns[i] = Column{
			Name: c.Name, OriginalName: c.Name, Table: c.Source, OriginalTable: c.Source, Database: c.DatabaseSource,
			Type: value.TypeOf(c.Type), Nullable: c.Nullable,
		}
		if columns[i].Type.Base == value.Null { // The library also gives this type to what it could not type.
			columns[i].Type = TextType
		}
	}
	return columns
}

// FromLibrary converts one of the library's rows, whose times are readings of a zone's clock.
func FromLibrary(row sql.Row, columns []Column, zone value.Zone) (converted []value.Value, err error) {
	converted = make([]value.Value, len(columns))
	for i, c := range columns {
		given := row[i]
		if t, ok := given.(time.Time); ok && c.Type.Base == value.Timestamp && t.Year() > 0 {
			instant, _ := zone.Instant(value.CivilOf(t)) // It was read from an instant.
			given = instant.Time()
		}
		if converted[i], err = value.FromLibrary(given, c.Type); err != nil {
			return nil, err
		}
	}
	return converted, nil
}
