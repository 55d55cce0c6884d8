package dictionary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var schemataTable = perDatabase(columns{
	identifier("CATALOG_NAME"), identifier("SCHEMA_NAME"), identifier("DEFAULT_CHARACTER_SET_NAME"), identifier("DEFAULT_COLLATION_NAME"),
	optional(varchar("SQL_PATH", 512)), varchar("DEFAULT_ENCRYPTION", 3),
}, func(s *Source, database string, _ filter) ([]row, error) {
	id, err := s.databaseCollation(database)
	if err != nil {
		return nil, err
	}
	return []row{{catalog, text(database), text(id.CharacterSet().Name()), text(id.Name()), null, yesOrNo(false)}}, nil
})

var schemataExtensionsTable = perDatabase(columns{identifier("CATALOG_NAME"), identifier("SCHEMA_NAME"), optional(varchar("OPTIONS", 256))},
	func(_ *Source, database string, _ filter) ([]row, error) {
		return []row{{catalog, text(database), empty}}, nil
	})

func (s *Source) databaseCollation(name string) (sql.CollationID, error) {
	if stored, ok := s.Catalog.Database(name); ok {
		return objects.CollationOf(stored)
	}
	if name == Name {
		return collation, nil
	}
	return sql.Collation_utf8mb4_0900_ai_ci, nil
}

// sizes are the columns that measure a table in TABLES and PARTITIONS.
var sizes = columns{
	optional(count("TABLE_ROWS")), optional(count("AVG_ROW_LENGTH")), optional(count("DATA_LENGTH")),
	optional(count("MAX_DATA_LENGTH")), optional(count("INDEX_LENGTH")), optional(count("DATA_FREE")),
}

// times are not kept: DDL takes no timestamp.
var times = columns{optional(timestamp("CREATE_TIME", 0)), optional(datetime("UPDATE_TIME")), optional(datetime("CHECK_TIME"))}

var kindNames = map[kind]string{baseTable: "BASE TABLE", view: "VIEW", systemView: "SYSTEM VIEW"}

// namesTable is the start of TABLES, which is all that SHOW TABLES needs.
var namesTable = perRelation(allKinds|namesOnly, slices.Concat(ofTable, columns{varchar("TABLE_TYPE", 11)}),
	func(_ *Source, r *relation) ([]row, error) { return []row{r.identity(text(kindNames[r.kind]))}, nil })

// definitionVersion is what MySQL reports for every table.
const definitionVersion = 10

var tablesTable = perRelation(allKinds|namesOnly, slices.Concat(namesTable.columns,
	columns{optional(identifier("ENGINE")), optional(integer("VERSION")), optional(varchar("ROW_FORMAT", 10))},
	sizes, columns{optional(count("AUTO_INCREMENT"))}, times,
	columns{
		optional(identifier("TABLE_COLLATION")), optional(bigint("CHECKSUM")), optional(varchar("CREATE_OPTIONS", 256)),
		optional(longText("TABLE_COMMENT")),
	},
), func(s *Source, r *relation) ([]row, error) {
	identity := r.identity(text(kindNames[r.kind]))
	if r.kind != baseTable {
		unknown := make(row, 3+len(sizes)+1+len(times)+3)
		if accounts.IsGrantTable(r.name.Database, r.name.Table) { // mysqldump takes no rows from a table without an engine.
			unknown[0] = text(codec.DefaultEngine)
		}
		return []row{slices.Concat(identity, unknown, row{either(r.kind == view, "VIEW", "")})}, nil
	}
	measured, err := s.sizesOf(r, 1)
	var next value.Value
	if n, counts := r.nextAutoIncrement(); counts && n > 1 {
		next = unsigned(n)
	}
	format := cmp.Or(r.Option("ROW_FORMAT"), "DYNAMIC")
	return []row{slices.Concat(identity,
		row{text(engineOf(r.Table)), value.Int(definitionVersion), text(format[:1] + strings.ToLower(format[1:]))},
		measured, row{next}, make(row, len(times)),
		row{text(r.Collation), null, createOptions(r.Table), text(r.Comment)},
	)}, err
})

func createOptions(t *codec.Table) value.Value {
	var w words
	for _, option := range t.Options {
		w = append(w, strings.ToLower(option.Name)+"="+option.Value)
	}
	w.addIf(t.Partitioning != nil, "partitioned")
	return text(w.String())
}

var tablesExtensionsTable = perRelation(allKinds|namesOnly, slices.Concat(ofTable, attributes),
	func(_ *Source, r *relation) ([]row, error) { return []row{r.identity(null, null)}, nil })
