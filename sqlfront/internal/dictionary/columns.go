package dictionary

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// ofTable are the columns that start most tables, and relation.identity their values.
var ofTable = columns{identifier("TABLE_CATALOG"), identifier("TABLE_SCHEMA"), identifier("TABLE_NAME")}

func (r *relation) identity(more ...value.Value) row {
	return append(row{catalog, text(r.name.Database), text(r.name.Table)}, more...)
}

var columnsColumns = slices.Concat(ofTable,
	columns{optional(identifier("COLUMN_NAME")), ordinal("ORDINAL_POSITION"), optional(longText("COLUMN_DEFAULT")), varchar("IS_NULLABLE", 3)},
	measures,
	columns{
		longText("COLUMN_TYPE"), varchar("COLUMN_KEY", 3), optional(varchar("EXTRA", 256)), optional(varchar("PRIVILEGES", 154)),
		longText("COLUMN_COMMENT"), longText("GENERATION_EXPRESSION"), optional(ordinal("SRS_ID")),
	},
)

var columnsTable = perRelation(allKinds, columnsColumns, func(s *Source, r *relation) ([]row, error) {
	return s.describeColumns(r, r.declaredColumns()), nil
})

// extendedColumnsTable is for SHOW EXTENDED COLUMNS. It adds the columns of functional indexes, and
// those that InnoDB lists for a row's key, writer and older version. None of them can be selected.
var extendedColumnsTable = perRelation(allKinds, columnsColumns, func(s *Source, r *relation) ([]row, error) {
	all := make([]*codec.Column, len(r.Columns))
	for i := range all {
		all[i] = &r.Columns[i]
	}
	rows := s.describeColumns(r, all)
	var internal words
	internal.addIf(r.kind == baseTable && r.Keyless(), "DB_ROW_ID")
	internal.addIf(r.kind == baseTable, "DB_TRX_ID", "DB_ROLL_PTR")
	for _, name := range internal {
		rows = append(rows, slices.Concat(
			r.identity(text(name), unsigned(len(rows)+1), null, yesOrNo(false)),
			make(row, len(measures)), row{empty, empty, empty, s.columnPrivileges(r), empty, empty, null},
		))
	}
	return rows, nil
})

func (s *Source) describeColumns(r *relation, described []*codec.Column) (rows []row) {
	privileges := s.columnPrivileges(r)
	for i, c := range described {
		t := typeOf(c)
		rows = append(rows, slices.Concat(
			r.identity(text(c.Name), unsigned(i+1), s.shownDefault(c), yesOrNo(c.Nullable)),
			measure(t),
			row{
				text(t.String()), text(keyOf(r.Table, c)), extraOf(c), privileges,
				text(c.Comment), text(escaped(bare(c.Generated))), sridOf(c.Type),
			},
		))
	}
	return rows
}

var columnsExtensionsTable = perRelation(allKinds, slices.Concat(ofTable, columns{optional(identifier("COLUMN_NAME"))}, attributes),
	func(_ *Source, r *relation) (rows []row, _ error) {
		for _, c := range r.declaredColumns() {
			rows = append(rows, r.identity(text(c.Name), null, null))
		}
		return rows, nil
	})

var attributes = columns{document("ENGINE_ATTRIBUTE"), document("SECONDARY_ENGINE_ATTRIBUTE")}

var geometryColumnsTable = perRelation(allKinds, slices.Concat(ofTable, columns{
	optional(identifier("COLUMN_NAME")), optional(varchar("SRS_NAME", 80)), optional(ordinal("SRS_ID")),
	optional(longText("GEOMETRY_TYPE_NAME")),
}), func(_ *Source, r *relation) (rows []row, _ error) {
	for _, c := range r.declaredColumns() {
		if t := typeOf(c); t.Base == value.Geometry {
			rows = append(rows, r.identity(text(c.Name), referenceSystemOf(c.Type), sridOf(c.Type), text(t.Name())))
		}
	}
	return rows, nil
})

func sridOf(t codec.Type) value.Value {
	if t.SRID == nil {
		return null
	}
	return unsigned(*t.SRID)
}

func referenceSystemOf(t codec.Type) value.Value {
	if t.SRID == nil {
		return null
	}
	return text(types.SupportedSRIDs[*t.SRID].Name)
}

// declaredColumns leaves out those that hold the parts of functional indexes.
func (r *relation) declaredColumns() (visible []*codec.Column) {
	for i := range r.Columns {
		if !r.Columns[i].Functional {
			visible = append(visible, &r.Columns[i])
		}
	}
	return visible
}

func (s *Source) columnPrivileges(r *relation) value.Value {
	if strings.EqualFold(r.name.Database, Name) {
		return text("select")
	}
	var held []string
	for _, p := range []sql.PrivilegeType{
		sql.PrivilegeType_Select, sql.PrivilegeType_Insert, sql.PrivilegeType_Update, sql.PrivilegeType_References,
	} {
		if s.Rights.Has(r.object(), p) {
			held = append(held, strings.ToLower(p.String()))
		}
	}
	return text(strings.Join(held, ","))
}

// keyOf returns COLUMN_KEY.
func keyOf(t *codec.Table, c *codec.Column) string {
	switch traits := result.TraitsOf(t, t.ColumnAt(c.Slot)); {
	case traits&result.PrimaryKey != 0:
		return "PRI"
	case traits&result.UniqueKey != 0:
		return "UNI"
	case traits&result.MultipleKey != 0:
		return "MUL"
	}
	return ""
}
